// Package recording reads and writes the file in which a lab keeps its
// participants' journeys, so that later runs can replay them without a model.
package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/base/rename"
)

// Schema names the version of the format that this package reads and writes.
const Schema = "humanish.recording.v1"

// MaxBytes is the largest file, and MaxSteps the longest journey.
const (
	MaxBytes = 4 << 20
	MaxSteps = 1000
)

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
func (j Journey) Edited() bool { return j.Written != digest(inline(j.Steps)) }

// SameSteps reports whether two journeys would be written with the same steps.
func (j Journey) SameSteps(other Journey) bool {
	return slices.EqualFunc(j.Steps, other.Steps, func(a, b Step) bool { return inline(a) == inline(b) })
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
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{}, fmt.Errorf("%s: a recording must be a file", path)
	case info.Size() > MaxBytes:
		return File{}, fmt.Errorf("%s: a recording holds at most %d MiB", path, MaxBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return File{}, fmt.Errorf("%s is empty: %w", path, fs.ErrNotExist)
	}
	f, err := decode(data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func decode(data []byte) (File, error) {
	var header struct{ Schema string }
	if err := json.Unmarshal(data, &header); err != nil {
		return File{}, locate(data, err)
	}
	switch {
	case header.Schema == Schema:
	case strings.HasPrefix(header.Schema, "humanish.recording."):
		return File{}, fmt.Errorf("it is in the format %s, and this release reads %s: upgrade the module", header.Schema, Schema)
	default:
		return File{}, fmt.Errorf(`it is not a recording: its "schema" is not %q`, Schema)
	}
	var f File
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return File{}, locate(data, err)
	}
	return f, f.check()
}

// locate adds to a decoding error the line on which it arose, if that can be told.
func locate(data []byte, err error) error {
	offset := -1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset)
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = int(mistyped.Offset)
		err = fmt.Errorf("%q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	} else if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		offset = bytes.Index(data, []byte(key+":"))
		err = fmt.Errorf("a recording has no key %s", key)
	}
	if conflict := bytes.Index(data, []byte("\n<<<<<<< ")); conflict >= 0 {
		offset, err = conflict+1, errors.New("a merge conflict is unresolved")
	}
	if offset < 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(offset, len(data))], []byte("\n")), err)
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
			steps[i] = inline(step)
		}
		lines := []string{`"participant": ` + inline(j.Participant), `"actors": ` + inline(j.Actors), `"brief": ` + inline(j.Brief)}
		if len(j.MadeUp) > 0 {
			lines = append(lines, `"madeUp": `+inline(j.MadeUp))
		}
		if len(j.Needs) > 0 {
			lines = append(lines, `"needs": `+inline(j.Needs))
		}
		if j.Written != "" {
			lines = append(lines, `"written": `+inline(j.Written))
		}
		journeys = append(journeys, block("{}", 2, append(lines, `"steps": `+block("[]", 3, steps...))...))
	}
	return []byte(block("{}", 0,
		`"schema": `+inline(Schema),
		`"lab": `+inline(f.Lab),
		`"recordedBy": `+inline(strings.Join(actors, "; ")),
		`"journeys": `+block("[]", 1, journeys...)) + "\n")
}

// block puts items between brackets, each on a line of its own.
func block(brackets string, depth int, items ...string) string {
	if len(items) == 0 {
		return brackets
	}
	margin := "\n" + strings.Repeat("  ", depth)
	return brackets[:1] + margin + "  " + strings.Join(items, ","+margin+"  ") + margin + brackets[1:]
}

// inline returns v as JSON on one line, with a space after each comma and colon.
func inline(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(v) // strings and integers always encode
	// JSON escapes these characters within strings, so those that remain are layout.
	return strings.NewReplacer(",\n", ", ", "\n", "", "\t", "").Replace(text.String())
}

// Write replaces the file at path in one step: a reader, or a crash, finds
// either the old recording or the new one. A symbolic link is followed. A
// file that does not pass the public-safety scan is not written.
func Write(path string, f File) error {
	data := f.Encode()
	if len(data) > MaxBytes {
		return fmt.Errorf("%s: a recording holds at most %d MiB", path, MaxBytes>>20)
	}
	if found := redact.Scan(data); len(found) > 0 {
		return fmt.Errorf("%s would hold what looks like %s", path, found[0].Kind)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp, err := tempBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(0o644), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return rename.Over(temp.Name(), path)
}

// Writable reports why Write would fail for want of a place, so that a run can
// be refused before it has spent anything. It creates the file's directory.
func Writable(path string) error {
	temp, err := tempBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(temp.Close(), os.Remove(temp.Name()))
}

func tempBeside(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.CreateTemp(filepath.Dir(path), ".recording-*")
}
