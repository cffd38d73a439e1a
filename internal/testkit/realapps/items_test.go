//go:build realapps

package realapps

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

// item is a kind of thing that an app's menus lead to.
type item struct {
	Name string
	// Can lists what a user can do with one. The default is "made edited deleted".
	Can string
	// Table holds its rows: those for which Where holds, in which ROW is the row.
	Table, Where string
	// Columns are those whose change is an edit. By default every update is one.
	Columns string
}

func (i item) can() []string {
	if i.Can == "" {
		return []string{"made", "edited", "deleted"}
	}
	return strings.Fields(i.Can)
}

// journal collects what happened to items in an app's worlds, as lines such as "book made".
type journal struct {
	mu    sync.Mutex
	lines map[string]bool
}

// watch has the subject's worlds add their lines when they end. read is given a world's folder.
func (j *journal) watch(subject labs.Command, read func(ctx context.Context, dir string) ([]byte, error)) labs.Command {
	prepare := subject.Prepare
	subject.Prepare = func(ctx context.Context, w *labs.World) error {
		w.Cleanup(func(ctx context.Context) error {
			text, err := read(ctx, w.Vars["DIR"])
			j.mu.Lock()
			defer j.mu.Unlock()
			for line := range strings.Lines(string(text)) {
				j.lines[strings.TrimSpace(line)] = true
			}
			return err
		})
		return prepare(ctx, w)
	}
	return subject
}

// triggers has an SQLite database in the prepared folder note each change of an item,
// and returns the reader of those notes.
func triggers(t *testing.T, prepared, database string, items []item) func(context.Context, string) ([]byte, error) {
	list, err := json.Marshal(items)
	assert.NilError(t, err)
	run(t, nil, "python3", testdata("journal.py"), filepath.Join(prepared, database), string(list))
	return func(ctx context.Context, dir string) ([]byte, error) {
		if _, err := os.Stat(filepath.Join(dir, database)); err != nil {
			return nil, err
		}
		return exec.CommandContext(ctx, "python3", testdata("journal.py"), filepath.Join(dir, database)).Output()
	}
}
