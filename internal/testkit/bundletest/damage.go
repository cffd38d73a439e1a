package bundletest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
)

// Copy returns a copy of a bundle, under its own name among other runs.
func Copy(t testing.TB, dir string) string {
	t.Helper()
	copied := filepath.Join(Project(t).Runs(), filepath.Base(dir))
	assert.NilError(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// Files returns every file below dir, by its slash-separated name.
func Files(t testing.TB, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	assert.NilError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

// Put writes a file into a bundle.
func Put(t testing.TB, dir, name string, data []byte) {
	t.Helper()
	assert.NilError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	assert.NilError(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
}

// Reseal renews a bundle's manifest, if it has one.
func Reseal(t testing.TB, dir string) {
	t.Helper()
	var m bundle.Manifest
	if bundle.ReadJSON(dir, bundle.ManifestFile, &m) != nil {
		return
	}
	var sealed []bundle.SealedFile
	for name, data := range Files(t, dir) {
		if bundle.Sealed(name) {
			sealed = append(sealed, bundle.SealedFile{Path: name, Size: int64(len(data)), SHA256: bundle.Digest(data)})
		}
	}
	Put(t, dir, bundle.ManifestFile, bundle.EncodeManifest(m.RunID, sealed))
}

// Forge edits a run's record with care: it brings the copies of its review,
// events and traces into line, so that only recomputing can find the edit.
func Forge(t testing.TB, dir string, edit func(*bundle.Run)) {
	t.Helper()
	b, err := bundle.Open(dir)
	assert.NilError(t, err)
	edit(b.Run)
	encode := func(v any) []byte {
		data, err := bundle.Encode(v)
		assert.NilError(t, err)
		return data
	}
	var events []byte
	for _, e := range b.Events {
		events = append(events, encode(e)...)
	}
	for _, s := range b.Streams {
		for _, a := range s.Artifacts {
			if a.Kind == "trace" && s.Actor != nil {
				Put(t, dir, a.Path, encode(s.Actor))
			}
		}
	}
	Put(t, dir, bundle.RunFile, encode(b.Run))
	Put(t, dir, bundle.EventsFile, events)
	Put(t, dir, bundle.ReviewFile, encode(b.Review))
	Put(t, dir, bundle.ReviewMarkdown, fmt.Appendf(nil, "# Review\n**%s**: %s\n- verdict: %[1]s\n", b.Review.Verdict, b.Review.Summary))
}
