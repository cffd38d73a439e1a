package verify_test

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/observer"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// FuzzReader gives every reader a record and a journal. None may panic, and a
// record without the rest of its bundle never verifies.
func FuzzReader(f *testing.F) {
	unfinished := bt.Start(f, bt.Project(f), bt.Plan("buyer"))
	bt.Browse(unfinished.Session(0))
	unfinished.Close()
	for _, dir := range []string{unfinished.Dir(), sample(f, true), skipping(f), together(f, bundle.ConcurrentLocal, "posted"), together(f, bundle.ConcurrentPublic, "")} {
		files := bt.Files(f, dir)
		f.Add(files[bundle.RunFile], files[bundle.JournalFile])
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, record, journal []byte) {
		assert.NilError(t, os.WriteFile(filepath.Join(dir, bundle.RunFile), record, 0o644))
		assert.NilError(t, os.WriteFile(filepath.Join(dir, bundle.JournalFile), journal, 0o644))
		assert.Equal(t, verify.Run(dir).Grade(), labs.Blocked)
		readEverything(t, dir)
	})
}

func readEverything(t *testing.T, dir string) {
	if b, err := bundle.Open(dir); err == nil {
		assert.Equal(t, len(review.Result(b, labs.Blocked).Participants), len(b.Streams))
		review.Complete(b.Run)
		_, _ = observer.Render(b, observer.Options{})
	}
}

// A fuzzer seldom removes a whole field, so this does: each in turn.
func TestAnyFieldCanBeMissing(t *testing.T) {
	for _, dir := range []string{sample(t, true), skipping(t), together(t, bundle.ConcurrentLocal, "posted")} {
		var record any
		assert.NilError(t, bundle.ReadJSON(dir, bundle.RunFile, &record))
		tried := map[string]bool{}
		var visit func(path string, v any)
		visit = func(path string, v any) {
			list, _ := v.([]any)
			for _, element := range list {
				visit(path, element)
			}
			object, _ := v.(map[string]any)
			for name, member := range object {
				if _, isText := member.(string); !isText && !tried[path+name] {
					tried[path+name], object[name] = true, nil
					data, _ := bundle.Encode(record)
					bt.Put(t, dir, bundle.RunFile, data)
					assert.Equal(t, verify.Run(dir).Grade(), labs.Blocked)
					readEverything(t, dir)
					object[name] = member
				}
				visit(path+name+".", member)
			}
		}
		visit("", record)
	}
}
