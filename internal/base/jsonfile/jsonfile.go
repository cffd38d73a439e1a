// Package jsonfile reads and writes the JSON files that users commit and edit,
// with errors that name the line and a layout that suits a diff.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/base/rename"
)

// Format is a kind of file.
type Format struct {
	// Name is what messages call it. Its schemas start with "humanish.", the name and a dot.
	Name     string
	Schema   string
	MaxBytes int64
}

// Read decodes the file at path into v, and refuses keys that v lacks. A file
// that is absent or empty gives an error that wraps fs.ErrNotExist.
func (f Format) Read(path string, v any) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: a %s must be a file", path, f.Name)
	case info.Size() > f.MaxBytes:
		return f.tooLarge(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return fmt.Errorf("%s is empty: %w", path, fs.ErrNotExist)
	}
	if err := f.decode(data, v); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (f Format) tooLarge(path string) error {
	return fmt.Errorf("%s: a %s holds at most %d MiB", path, f.Name, f.MaxBytes>>20)
}

func (f Format) decode(data []byte, v any) error {
	var header struct{ Schema string }
	if err := json.Unmarshal(data, &header); err != nil {
		return f.locate(data, err)
	}
	switch {
	case header.Schema == f.Schema:
	case strings.HasPrefix(header.Schema, "humanish."+f.Name+"."):
		return fmt.Errorf("it is in the format %s, and this release reads %s: upgrade the module", header.Schema, f.Schema)
	default:
		return fmt.Errorf(`it is not a %s: its "schema" is not %q`, f.Name, f.Schema)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return f.locate(data, err)
	}
	return nil
}

// locate adds to a decoding error the line on which it arose, if that can be told.
func (f Format) locate(data []byte, err error) error {
	offset := -1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset)
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = int(mistyped.Offset)
		err = fmt.Errorf("%q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	} else if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		offset = bytes.Index(data, []byte(key+":"))
		err = fmt.Errorf("a %s has no key %s", f.Name, key)
	}
	if conflict := bytes.Index(data, []byte("\n<<<<<<< ")); conflict >= 0 {
		offset, err = conflict+1, errors.New("a merge conflict is unresolved")
	}
	if offset < 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(offset, len(data))], []byte("\n")), err)
}

// Write replaces the file at path in one step: a reader, or a crash, finds
// either the old content or the new. A symbolic link is followed. Data that does
// not pass the public-safety scan is not written.
func (f Format) Write(path string, data []byte) error {
	if int64(len(data)) > f.MaxBytes {
		return f.tooLarge(path)
	}
	if found := redact.Scan(data); len(found) > 0 {
		return fmt.Errorf("%s would hold what looks like %s", path, found[0].Kind)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp, err := f.tempBeside(path)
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

// Writable reports why Write would fail for want of a place. It creates the file's directory.
func (f Format) Writable(path string) error {
	temp, err := f.tempBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(temp.Close(), os.Remove(temp.Name()))
}

func (f Format) tempBeside(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.CreateTemp(filepath.Dir(path), "."+f.Name+"-*")
}

// Block puts items between brackets, each on a line of its own.
func Block(brackets string, depth int, items ...string) string {
	if len(items) == 0 {
		return brackets
	}
	margin := "\n" + strings.Repeat("  ", depth)
	return brackets[:1] + margin + "  " + strings.Join(items, ","+margin+"  ") + margin + brackets[1:]
}

// Inline returns v as JSON on one line, with a space after each comma and colon.
func Inline(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(v) // strings and integers always encode
	// JSON escapes these characters within strings, so those that remain are layout.
	return strings.NewReplacer(",\n", ", ", "\n", "", "\t", "").Replace(text.String())
}
