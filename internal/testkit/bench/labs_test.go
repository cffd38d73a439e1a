package bench

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

// run runs a lab, which includes sealing, verifying and writing the Observer.
func run(b *testing.B, lab labs.Lab, dir string) *labs.Result {
	b.Helper()
	result, err := engine.Run(b.Context(), lab, engine.Options{Dir: dir})
	assert.NilError(b, err)
	for _, p := range result.Participants {
		assert.Assert(b, p.ReachedGoal(), p.Detail)
	}
	return result
}

func timeLab(b *testing.B, lab labs.Lab) {
	b.ReportAllocs()
	dir := b.TempDir()
	for b.Loop() {
		run(b, lab, dir)
	}
}

func BenchmarkStateOnly(b *testing.B) {
	for _, turns := range []int{2000, 20000} {
		b.Run(fmt.Sprint(turns, "-turns"), func(b *testing.B) {
			lab := labtest.Counter(labtest.Turns(labtest.Raise()))
			lab.StopWhen = labs.StateEquals("n", turns)
			timeLab(b, lab)
		})
	}
}

var hundredFrames = sync.OnceValue(func() (frames [][]byte) {
	for i := range uint64(100) {
		frames = append(frames, labtest.Frame(1440, 950, i))
	}
	return frames
})

func BenchmarkHundredFrames(b *testing.B) {
	lab := labtest.Filmed(hundredFrames())
	b.Run("raw", func(b *testing.B) {
		timeLab(b, lab)
		b.ReportMetric(float64(len(hundredFrames()[0]))/1000, "KB/frame")
	})
	b.Run("blurred", func(b *testing.B) {
		blurred := lab
		blurred.RedactScreenshots = true
		timeLab(b, blurred)
	})

	dir := run(b, lab, b.TempDir()).Dir
	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			assert.NilError(b, verify.Run(dir).Err())
		}
	})
	b.Run("read-and-hash", func(b *testing.B) {
		for b.Loop() {
			assert.NilError(b, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := os.ReadFile(path)
				sha256.Sum256(data)
				return err
			}))
		}
	})
}
