// Package baseline keeps the signals that an app is known to have, and those
// that it once had, in a file that is committed with it.
package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/humanishtest/humanish/internal/base/jsonfile"
	"github.com/humanishtest/humanish/internal/base/suggest"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

var format = jsonfile.Format{Name: "baseline", Schema: "humanish.baseline.v1", MaxBytes: 8 << 20}

// File is a baseline. Its zero value is an empty one.
type File struct {
	Schema  string  `json:"schema"`
	Signals []Entry `json:"signals"`
}

// State says whether the app still has a defect.
type State string

// A Known signal fails nothing. A Mended one fails if it returns.
const (
	Known  State = "known"
	Mended State = "mended"
)

// Entry is one defect. Kind, View and Key identify it; the rest is as it was first met.
type Entry struct {
	Kind  labs.SignalKind `json:"kind"`
	View  string          `json:"view"`
	Key   string          `json:"key"`
	State State           `json:"state"`
	// Reason is the team's, and is never changed unless they ask.
	Reason  string `json:"reason"`
	Text    string `json:"text"`
	Page    string `json:"page"`
	Control string `json:"control"`
	// Covers has the links or images that it stands for. Any other is new.
	Covers []string `json:"covers,omitempty"`
	// Lab and Participant met it, by Steps.
	Lab         string            `json:"lab"`
	Participant string            `json:"participant"`
	Steps       []labs.SignalStep `json:"steps"`
}

// Signal returns what the entry keeps of its signal.
func (e Entry) Signal() labs.Signal {
	return labs.Signal{Kind: e.Kind, View: e.View, Key: e.Key, Covers: e.Covers, Text: e.Text, Page: e.Page, Control: e.Control, Steps: e.Steps}
}

// Read reads a baseline. A file that is absent or empty is an empty one.
func Read(path string) (File, error) {
	var f File
	if err := format.Read(path, &f); errors.Is(err, fs.ErrNotExist) {
		return File{}, nil
	} else if err != nil {
		return File{}, err
	}
	for i, e := range f.Signals {
		if err := f.check(i); err != nil {
			return File{}, fmt.Errorf("%s: signal %d (%s): %w", path, i+1, cmp.Or(e.Text, e.Key), err)
		}
	}
	return f, nil
}

func (f File) check(i int) error {
	e := f.Signals[i]
	var kinds []string
	for _, kind := range labs.SignalKinds() {
		kinds = append(kinds, string(kind))
	}
	switch first := f.index(e.Signal()); {
	case !slices.Contains(kinds, string(e.Kind)):
		return fmt.Errorf("its kind cannot be %q; %s", e.Kind, suggest.Advice(string(e.Kind), kinds))
	case e.State != Known && e.State != Mended:
		return fmt.Errorf("its state is %q, and must be %q or %q", e.State, Known, Mended)
	case e.View == "" && (e.Page == "" || e.Text == ""):
		return errors.New("it has no view, so no signal can be known by it")
	case f.Signals[first].State != e.State:
		return fmt.Errorf("signal %d is the same one, and is %s; remove one of them", first+1, f.Signals[first].State)
	}
	return nil
}

// index returns the place of the entry for s, or -1.
func (f File) index(s labs.Signal) int {
	return slices.IndexFunc(f.Signals, func(e Entry) bool { return signals.Same(e.Signal(), s) })
}

// StateOf returns the state of the entry for s, or "" if there is none.
func (f File) StateOf(s labs.Signal) State {
	if i := f.index(s); i >= 0 {
		return f.Signals[i].State
	}
	return ""
}

// Write replaces the file at path with f.
func Write(path string, f File) error { return format.Write(path, f.encode()) }

// encode sorts by identity alone, so that an entry never moves, and gives each step a line.
func (f File) encode() []byte {
	sorted := slices.SortedStableFunc(slices.Values(f.Signals), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.View, a.Page), cmp.Or(b.View, b.Page)), cmp.Compare(a.Kind, b.Kind), cmp.Compare(cmp.Or(a.Key, a.Text), cmp.Or(b.Key, b.Text)))
	})
	entries := make([]string, len(sorted))
	for i, e := range sorted {
		entries[i] = e.encode()
	}
	return []byte(jsonfile.Block("{}", 0, `"schema": `+jsonfile.Inline(format.Schema), `"signals": `+jsonfile.Block("[]", 1, entries...)) + "\n")
}

func (e Entry) encode() string {
	var lines, steps []string
	for _, field := range [][2]string{
		{"kind", string(e.Kind)}, {"view", e.View}, {"key", e.Key}, {"state", string(e.State)}, {"reason", e.Reason},
		{"text", e.Text}, {"page", e.Page}, {"control", e.Control}, {"lab", e.Lab}, {"participant", e.Participant},
	} {
		if field[1] != "" || field[0] == "reason" {
			lines = append(lines, jsonfile.Inline(field[0])+": "+jsonfile.Inline(field[1]))
		}
	}
	if len(e.Covers) > 0 {
		lines = append(lines, `"covers": `+jsonfile.Inline(e.Covers))
	}
	for _, step := range e.Steps {
		steps = append(steps, jsonfile.Inline(step))
	}
	return jsonfile.Block("{}", 2, append(lines, `"steps": `+jsonfile.Block("[]", 3, steps...))...)
}
