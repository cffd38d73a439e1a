package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

// testdata/v1.json is kept as its release wrote it, and is never regenerated.
func TestTheKeptSampleOpensWhole(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.json")
	assert.NilError(t, err)
	f, err := Read("testdata/v1.json")
	assert.NilError(t, err)
	assert.Equal(t, f.StateOf(labs.Signal{Kind: labs.SignalBrokenText, View: "/", Key: "NaN"}), Mended)
	assert.Equal(t, f.StateOf(labs.Signal{Kind: labs.SignalNotSaved, View: "/notes/:id", Key: `textbox "Title"`, Page: "/notes/9"}), Known)
	assert.Equal(t, f.StateOf(labs.Signal{Kind: labs.SignalNotSaved, View: "/notes/:id", Key: `textbox "Title 2"`}), State(""))
	assert.Equal(t, f.Signals[1].Steps[1].Action().String(), labs.Fill(labs.Field("Title"), "Plum 41").String())
	slices.Reverse(f.Signals)
	assert.Equal(t, string(f.encode()), strings.ReplaceAll(string(sample), "\r", ""))
}

func TestEditedFiles(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.json")
	assert.NilError(t, err)
	for _, c := range []struct{ old, edited, problem string }{
		{"{\n", "\ufeff{\r\n", ""},
		{string(sample), " \n", ""},
		{"baseline.v1", "baseline.v2", "upgrade the module"},
		{"baseline.v1", "recording.v1", "it is not a baseline"},
		{`"mended"`, `"fixed"`, `its state is "fixed"`},
		{`"not_saved"`, `"not saved"`, "not_saved"},
		{`      "reason": "",`, `<<<<<<< HEAD`, "line 9: a merge conflict is unresolved"},
		{`"signals": [`, `"signals": [{"kind": "broken_text", "view": "/", "key": "NaN", "state": "known"},`, "signal 1 is the same one"},
	} {
		path := filepath.Join(t.TempDir(), "known.json")
		assert.NilError(t, os.WriteFile(path, []byte(strings.Replace(string(sample), c.old, c.edited, 1)), 0o600))
		if _, err := Read(path); c.problem == "" {
			assert.NilError(t, err)
		} else {
			assert.ErrorContains(t, err, c.problem)
		}
	}
}
