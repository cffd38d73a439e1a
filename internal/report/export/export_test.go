package export

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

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
