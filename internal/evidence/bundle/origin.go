package bundle

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/labs"
)

// Origin says what asked for a run. It tells a second try, which replaces the
// first, from another use of the same lab id. Older bundles have none.
type Origin struct {
	// Store tells apart the .humanish directories of runs that were copied together.
	Store string `json:"store,omitempty"`
	// Spec names the test, or the lab's file if the command ran it.
	Spec string `json:"spec,omitempty"`
	// Attempt is shared by the runs of one go of a test.
	Attempt string `json:"attempt,omitempty"`
}

// storeID returns the random name of a store that exists, and gives it one if need be.
func storeID(p project.Project) (string, error) {
	lock := flock.New(filepath.Join(p.Store, "id.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	const name, size = "id", 12
	if id, err := ReadFile(p.Store, name); err == nil && len(id) == size {
		return string(id), nil
	}
	id := strings.ToLower(rand.Text()[:size])
	return id, Replace(filepath.Join(p.Store, name), []byte(id))
}

// Head returns the short id of the commit that is checked out in dir, or "".
func Head(dir string) string { return captureGit(dir, time.Time{}).Commit() }

// Commit returns the short id of the commit, or "" if there was none.
func (g Git) Commit() string {
	if g.Head.ShortSHA == nil {
		return ""
	}
	return *g.Head.ShortSHA
}

// Refusal is the record of a lab that was asked to run, and left no bundle. It is
// a file among the runs, so that it is copied with them.
type Refusal struct {
	Schema string `json:"schema"`
	// Lab is empty if the lab's file could not be loaded, and Mode if no mode was chosen.
	Lab       string    `json:"lab,omitempty"`
	Mode      labs.Mode `json:"mode,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	Origin    Origin    `json:"startedBy"`
	Reason    string    `json:"reason"`

	// File is the name under which it was found.
	File string `json:"-"`
}

const refusalPrefix = "refused-"

// WriteRefusal keeps a refusal whose text is already redacted.
func WriteRefusal(p project.Project, r Refusal) (err error) {
	if err := errors.Join(p.Create(), os.MkdirAll(p.Runs(), 0o755)); err != nil {
		return err
	}
	r.Schema, r.CreatedAt = "humanish.refusal.v1", time.Now().UTC()
	if r.Origin.Store, err = storeID(p); err != nil {
		return err
	}
	return Replace(filepath.Join(p.Runs(), NewRunID(strings.TrimSuffix(refusalPrefix, "-"))+".json"), Indented(r))
}

// Refusals returns those among runs. One that cannot be read says so as its Reason.
func Refusals(runs string) (refusals []Refusal, err error) {
	entries, err := os.ReadDir(runs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.HasPrefix(name, refusalPrefix) && strings.HasSuffix(name, ".json") {
			r := Refusal{File: name}
			if err := ReadJSON(runs, name, &r); err != nil {
				r = Refusal{File: name, Reason: "its record cannot be read: " + err.Error()}
			}
			refusals = append(refusals, r)
		}
	}
	return refusals, err
}
