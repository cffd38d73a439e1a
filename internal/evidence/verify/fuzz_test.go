package verify_test

import (
	"bytes"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/observer"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// FuzzReader edits a file of a bundle and reseals it, so that the checks behind
// the digests run. No reader may panic, and a bundle that still verifies must
// still give each session the status that it had.
func FuzzReader(f *testing.F) {
	unfinished := bt.Start(f, bt.Project(f), bt.Plan("buyer"))
	bt.Browse(unfinished.Session(0))
	unfinished.Close()
	dirs := []string{unfinished.Dir(), sample(f, true), skipping(f), together(f, bundle.ConcurrentLocal, "posted"), together(f, bundle.ConcurrentPublic, "")}
	names := []string{bundle.RunFile, bundle.JournalFile, bundle.ReviewFile, bundle.EventsFile}
	for i, dir := range dirs {
		files := bt.Files(f, dir)
		for j, name := range names {
			if data, ok := files[name]; ok {
				f.Add(uint8(i), uint8(j), data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, which, file uint8, data []byte) {
		dir, name := bt.Copy(t, dirs[int(which)%len(dirs)]), names[int(file)%len(names)]
		was, unchanged := verify.Run(dir), bytes.Equal(bt.Files(t, dir)[name], data)
		bt.Put(t, dir, name, data)
		bt.Reseal(t, dir)
		now := verify.Run(dir)
		readEverything(t, dir)
		assert.Assert(t, !unchanged || now.OK == was.OK, "resealing failed: %v", now.Err())
		if now.OK {
			assert.Assert(t, was.OK)
			assert.DeepEqual(t, statuses(now), statuses(was))
		}
	})
}

func statuses(report *verify.Report) (list []labs.Status) {
	for _, s := range review.Sessions(report.Bundle.Run) {
		list = append(list, s.Status)
	}
	return list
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
