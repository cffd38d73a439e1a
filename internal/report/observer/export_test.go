package observer_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/report/export"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/internal/report/serve"
)

// story is what a page tells, whatever its frames look like.
type story struct {
	Cost                              struct{ Text, Note string }
	Obstacles, Analysis, Participants any
}

func storyOf(t *testing.T, page []byte) (s story) {
	t.Helper()
	assert.NilError(t, json.Unmarshal(regexp.MustCompile(`id="data">(.*)</script>`).FindSubmatch(page)[1], &s))
	return s
}

func TestABlurredExportTellsWhatTheServedPageDoes(t *testing.T) {
	b := observer.ModelsRun(t)
	server, err := serve.Start(t.Context(), serve.Options{Project: project.Project{Store: filepath.Join(b.Dir, "..", "..")}})
	assert.NilError(t, err)
	defer server.Close()
	reply, err := http.Get(server.URL + serve.PagePath(b.RunID))
	assert.NilError(t, err)
	defer reply.Body.Close()
	served, err := io.ReadAll(reply.Body)
	assert.NilError(t, err)

	result, err := export.HTML(b.Dir, export.Options{Out: filepath.Join(t.TempDir(), "run.html"), RedactScreenshots: true})
	assert.NilError(t, err)
	exported, err := os.ReadFile(result.Path)
	assert.NilError(t, err)
	assert.DeepEqual(t, storyOf(t, exported), storyOf(t, served))
	assert.Equal(t, storyOf(t, exported).Cost.Text, "$0.024")
	for _, text := range []string{"The wrong mug goes", `in \"Blue mug\"`} {
		assert.Check(t, is.Contains(string(exported), text))
	}

	copied, err := export.Bundle(b.Dir, export.Options{Out: filepath.Join(t.TempDir(), "copy"), RedactScreenshots: true})
	assert.NilError(t, err)
	assert.Equal(t, copied.Images, 2, "a signal's frame is blurred, and verifies, as any other")
	assert.Check(t, is.Contains(copied.Warnings[len(copied.Warnings)-1], "$0.016"))
}
