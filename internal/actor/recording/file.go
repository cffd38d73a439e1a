// Package recording reads and writes the file in which a lab keeps its
// participants' journeys, so that later runs can replay them without a model.
package recording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/jsonfile"
)

// Schema names the version of the format that this package reads and writes.
const Schema = "humanish.recording.v1"

// MaxBytes is the largest file, and MaxSteps the longest journey.
const (
	MaxBytes = 4 << 20
	MaxSteps = 1000
)

var format = jsonfile.Format{Name: "recording", Schema: Schema, MaxBytes: MaxBytes}

// File is a recording. It holds no time, port or run id, so that the same
// journeys give the same bytes.
type File struct {
	Schema string `json:"schema"`
	Lab    string `json:"lab"`
	// RecordedBy sums up the journeys' actors. Encode fills it in.
	RecordedBy string    `json:"recordedBy"`
	Journeys   []Journey `json:"journeys"`
}

// Journey is the way by which one participant met its hidden criteria.
type Journey struct {
	Participant string `json:"participant"`
	// Actors found the way: the first recorded it, and any others healed it.
	Actors []string `json:"actors"`
	Brief  Brief    `json:"brief"`
	Variables
	// Written is a digest of the steps as a run wrote them, by which edits show.
	Written string `json:"written,omitempty"`
	Steps   []Step `json:"steps"`
}

// Edited reports whether the steps may be other than a run wrote them.
func (j Journey) Edited() bool { return j.Written != digest(jsonfile.Inline(j.Steps)) }

// SameSteps reports whether two journeys would be written with the same steps.
func (j Journey) SameSteps(other Journey) bool {
	return slices.EqualFunc(j.Steps, other.Steps, func(a, b Step) bool { return jsonfile.Inline(a) == jsonfile.Inline(b) })
}

// Journey returns a participant's journey.
func (f File) Journey(participant string) (Journey, bool) {
	i := slices.IndexFunc(f.Journeys, func(j Journey) bool { return j.Participant == participant })
	if i < 0 {
		return Journey{}, false
	}
	return f.Journeys[i], true
}

// Read reads a recording. A file that is absent or empty gives an error that
// wraps fs.ErrNotExist.
func Read(path string) (File, error) {
	var f File
	if err := format.Read(path, &f); err != nil {
		return File{}, err
	}
	if err := f.check(); err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f File) check() error {
	seen := map[string]bool{}
	for _, j := range f.Journeys {
		switch {
		case seen[j.Participant]:
			return fmt.Errorf("participant %q has two journeys", j.Participant)
		case len(j.Steps) > MaxSteps:
			return fmt.Errorf("the journey of %q has %d steps, and the most is %d", j.Participant, len(j.Steps), MaxSteps)
		}
		seen[j.Participant] = true
		for i, step := range j.Steps {
			if err := step.check(); err != nil {
				return fmt.Errorf("step %d of %q: %w", i+1, j.Participant, err)
			}
		}
	}
	return nil
}

// Encode returns the file's text: JSON with one step to a line, so that a diff
// shows which steps changed.
func (f File) Encode() []byte {
	var actors, journeys []string
	for _, j := range f.Journeys {
		for _, actor := range j.Actors {
			if !slices.Contains(actors, actor) {
				actors = append(actors, actor)
			}
		}
		steps := make([]string, len(j.Steps))
		for i, step := range j.Steps {
			steps[i] = jsonfile.Inline(step)
		}
		lines := []string{`"participant": ` + jsonfile.Inline(j.Participant), `"actors": ` + jsonfile.Inline(j.Actors), `"brief": ` + jsonfile.Inline(j.Brief)}
		if len(j.MadeUp) > 0 {
			lines = append(lines, `"madeUp": `+jsonfile.Inline(j.MadeUp))
		}
		if len(j.Needs) > 0 {
			lines = append(lines, `"needs": `+jsonfile.Inline(j.Needs))
		}
		if j.Written != "" {
			lines = append(lines, `"written": `+jsonfile.Inline(j.Written))
		}
		journeys = append(journeys, jsonfile.Block("{}", 2, append(lines, `"steps": `+jsonfile.Block("[]", 3, steps...))...))
	}
	return []byte(jsonfile.Block("{}", 0,
		`"schema": `+jsonfile.Inline(Schema),
		`"lab": `+jsonfile.Inline(f.Lab),
		`"recordedBy": `+jsonfile.Inline(strings.Join(actors, "; ")),
		`"journeys": `+jsonfile.Block("[]", 1, journeys...)) + "\n")
}

// Write replaces the file at path in one step: a reader, or a crash, finds
// either the old recording or the new one. A symbolic link is followed. A
// file that does not pass the public-safety scan is not written.
func Write(path string, f File) error { return format.Write(path, f.Encode()) }

// Writable reports why Write would fail for want of a place, so that a run can
// be refused before it has spent anything. It creates the file's directory.
func Writable(path string) error { return format.Writable(path) }
