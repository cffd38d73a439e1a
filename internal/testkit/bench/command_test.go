package bench

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/fs"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// BenchmarkCommand times humanish run from start to exit. Its floor is a browser
// that starts, shows the first page and stops.
func BenchmarkCommand(b *testing.B) {
	lab, _ := journeys(b)
	address := string(lab.Subject.(labs.URL))
	command := filepath.Join(b.TempDir(), "humanish")
	icmd.RunCommand("go", "build", "-o", command, "../../../humanishtest/cmd/humanish").Assert(b, icmd.Success)
	manifest, err := os.ReadFile("testdata/journey.yaml")
	assert.NilError(b, err)

	for _, frames := range []labs.FramePolicy{labs.FramesAll, labs.FramesLastAndFailed} {
		b.Run(string(frames), func(b *testing.B) {
			text := strings.ReplaceAll(string(manifest), "SHOP_URL", address) + "policies: {keepFrames: " + string(frames) + "}\n"
			dir := fs.NewDir(b, "project", fs.WithFile("journey.yaml", text))
			for b.Loop() {
				icmd.RunCmd(icmd.Command(command, "run", "journey.yaml"), icmd.Dir(dir.Path())).Assert(b, icmd.Success)
			}
		})
	}
	b.Run("floor", func(b *testing.B) {
		assert.NilError(b, browser.Shutdown(b.Context()))
		for b.Loop() {
			session, err := browser.Open(b.Context(), browser.Options{URL: address})
			assert.NilError(b, err)
			assert.NilError(b, session.Close(b.Context()))
			assert.NilError(b, browser.Shutdown(context.Background()))
		}
	})
}
