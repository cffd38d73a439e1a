package explain_test

import (
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

func TestAnnotations(t *testing.T) {
	repository := t.TempDir()
	place := []labs.SourceLine{{File: "a,b.go", Line: 7}, {File: "c.go", Line: 1}}
	found := []labs.Signal{
		{Kind: labs.SignalServerError, Page: "/notes/:id", Text: "100%\n::error::of it", Source: place},
		{Kind: labs.SignalDeadControl, Text: "has no place"},
		{Kind: labs.SignalDeadControl, Text: "is accepted", Source: place, Accepted: true},
	}
	t.Setenv("GITHUB_WORKSPACE", repository)
	t.Setenv("GITHUB_ACTIONS", "")
	assert.Assert(t, explain.Annotations(found, repository) == nil)
	t.Setenv("GITHUB_ACTIONS", "true")
	assert.DeepEqual(t, explain.Annotations(found, filepath.Join(repository, "web")),
		[]string{"::warning file=web/a%2Cb.go,line=7,title=server_error on /notes/%3Aid::100%25 ::error::of it"})
}
