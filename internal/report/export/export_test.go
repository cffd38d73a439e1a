package export

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

func TestABlurredCopyIsShareReadyAndTheRunIsUntouched(t *testing.T) {
	dir := bt.Write(t, bt.Project(t), bt.Plan("buyer"), bt.Succeed)
	before := bt.Files(t, dir)
	for name, export := range map[string]func(string, Options) (*Result, error){"copy": Bundle, "page.html": HTML} {
		options := Options{Out: filepath.Join(t.TempDir(), name), RedactScreenshots: true}
		result, err := export(dir, options)
		assert.NilError(t, err)
		assert.Equal(t, result.Grade, labs.ShareReady)
		_, err = export(dir, options)
		assert.ErrorContains(t, err, "exists")
	}
	assert.DeepEqual(t, bt.Files(t, dir), before)
}

func TestRawOrDamagedEvidenceIsRefused(t *testing.T) {
	dir := bt.Write(t, bt.Project(t), bt.Plan("buyer"), bt.Succeed)
	out := filepath.Join(t.TempDir(), "page.html")
	_, err := HTML(dir, Options{Out: out})
	assert.ErrorContains(t, err, "local")
	bt.Put(t, dir, bundle.ReviewMarkdown, []byte("All is well."))
	_, err = HTML(dir, Options{Out: out, LocalOnly: true})
	assert.ErrorContains(t, err, bundle.ReviewMarkdown)
	_, err = os.Stat(out)
	assert.Assert(t, os.IsNotExist(err))
}

func TestABlurredCopySaysWhatItDoesNotCheck(t *testing.T) {
	dir := bt.Write(t, bt.Project(t), bt.Plan("buyer"), bt.Succeed)
	folder := filepath.Join(t.TempDir(), "new")
	result, err := HTML(dir, Options{Out: folder + string(filepath.Separator), RedactScreenshots: true})
	assert.NilError(t, err)
	assert.Equal(t, result.Path, filepath.Join(folder, filepath.Base(dir)+".html"))
	assert.Check(t, is.Contains(result.Warnings, onlyFrames))
	page, err := os.ReadFile(result.Path)
	assert.NilError(t, err)
	for _, text := range []string{"Frames are blurred.", "Nothing checks its text for personal data."} {
		assert.Check(t, bytes.Contains(page, []byte(text)), text)
	}
}

func TestARawCopyNeverReplacesOneThatMayBeShared(t *testing.T) {
	dir := bt.Write(t, bt.Project(t), bt.Plan("buyer"), bt.Succeed)
	folder := t.TempDir()
	export := func(raw bool) string {
		result, err := HTML(dir, Options{Out: filepath.Join(folder, "run.html"), Replace: true, LocalOnly: raw, RedactScreenshots: !raw})
		assert.NilError(t, err)
		return filepath.Base(result.Path)
	}
	assert.DeepEqual(t, []string{export(true), export(true), export(false)}, []string{"run.html", "run.html", "run.html"})
	blurred := bt.Files(t, folder)["run.html"]
	assert.Equal(t, export(true), "run.local-only.html")
	assert.Check(t, bytes.Equal(bt.Files(t, folder)["run.html"], blurred))
}
