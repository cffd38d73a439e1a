package bundle_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// play records turns of one message and one action, with a frame each if there are any.
func play(turns int, frames [][]byte) func(*bundle.Session) {
	return func(s *bundle.Session) {
		for n := range turns {
			s.Turn(n + 1)
			s.Message("Sending the next message.")
			s.Action(bundle.Step{Action: labs.Type("hello")})
			if frames != nil {
				s.Frame(fmt.Sprintf("turn-%02d", n+1), frames[n])
			}
		}
		s.End(bundle.Ending{Reason: labs.GoalSatisfied})
	}
}

func BenchmarkWriteAndVerifyTurns(b *testing.B) {
	for _, turns := range []int{2, 2000, 20000} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			b.ReportAllocs()
			p := bt.Project(b)
			for b.Loop() {
				sound(b, bt.Write(b, p, bt.Plan("a"), play(turns, nil)))
			}
		})
	}
}

// captures returns 100 distinct files of real 1440x950 captures. Each ends its
// pixel data with another number of empty chunks.
func captures(b *testing.B) (frames [][]byte) {
	empty := binary.BigEndian.AppendUint32([]byte("\x00\x00\x00\x00IDAT"), crc32.ChecksumIEEE([]byte("IDAT")))
	for n := range 100 {
		data, err := os.ReadFile(filepath.Join(testenv.Peer(b), "frames", fmt.Sprintf("f%d.png", n%4)))
		assert.NilError(b, err)
		end := len(data) - len(empty)
		frames = append(frames, slices.Concat(data[:end], bytes.Repeat(empty, n), data[end:]))
	}
	return frames
}

func BenchmarkWriteAndVerify100Frames(b *testing.B) {
	frames := captures(b)
	for _, kind := range []string{"raw", "blurred"} {
		b.Run(kind, func(b *testing.B) {
			p, plan := bt.Project(b), bt.Plan("a")
			plan.Lab.RedactScreenshots = kind == "blurred"
			for b.Loop() {
				sound(b, bt.Write(b, p, plan, play(100, frames)))
			}
		})
	}
}

func BenchmarkVerify100Frames(b *testing.B) {
	dir := bt.Write(b, bt.Project(b), bt.Plan("a"), play(100, captures(b)))
	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			sound(b, dir)
		}
	})
	b.Run("read and hash only", func(b *testing.B) {
		for b.Loop() {
			for _, data := range bt.Files(b, dir) {
				sha256.Sum256(data)
			}
		}
	})
}
