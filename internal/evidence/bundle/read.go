package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// Limits on what is read.
const (
	MaxFileSize = 128 << 20
	MaxNesting  = 64
	maxStreams  = 2000
)

// Latest stands for the run that was last started or finished.
const Latest = "latest"

// ErrNotFound is wrapped by the error for a run that does not exist.
var ErrNotFound = errors.New("no such run")

// Bundle is a run as it was read from its directory. Nothing in it is verified.
type Bundle struct {
	*Run
	Dir   string
	Phase Phase
	// Status is nil if status.json is missing or unreadable.
	Status *Status
}

// Open reads a bundle of ours or of humanish's. Of a run that has not ended it
// gives the evidence so far. It follows no link and writes nothing.
func Open(dir string) (*Bundle, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// The journal comes first: once it is gone, run.json is final.
	journal, _ := ReadFile(dir, JournalFile)
	data, err := ReadFile(dir, RunFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %s has no %s", ErrNotFound, dir, RunFile)
	} else if err != nil {
		return nil, err
	}
	b, err := Parse(dir, data)
	if err != nil {
		return nil, err
	}
	if b.Schema != RunSchema {
		return nil, fmt.Errorf("%s is not a %s document", RunFile, RunSchema)
	}
	if b.Ours() && b.CompletedAt.IsZero() {
		b.replay(journal)
		events, _ := ReadFile(dir, EventsFile)
		b.Events = Lines[Event](events)
	}
	return b, nil
}

// Parse is Open for a run.json that has been read already. It ignores the journal.
func Parse(dir string, data []byte) (*Bundle, error) {
	b := &Bundle{Run: &Run{}, Dir: dir, Phase: Finished}
	if err := Decode(data, b.Run); err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", RunFile, err)
	}
	if n := max(len(b.Streams), len(b.Simulations)); n > maxStreams {
		return nil, fmt.Errorf("%s cannot be read: it has %d sessions, and the limit is %d", RunFile, n, maxStreams)
	}
	b.Status = ReadStatus(dir)
	beating := b.Status != nil && b.Status.State == Running
	ended := !slices.ContainsFunc(b.Streams, func(s Stream) bool { return Pending(s.Status) }) && !beating
	if b.Ours() {
		_, err := os.Lstat(filepath.Join(dir, ManifestFile))
		ended = !b.CompletedAt.IsZero() && (err == nil || !beating)
	}
	if !ended {
		b.Phase = Interrupted
		if beating && b.Status.Alive(dir) {
			b.Phase = Running
		}
	}
	return b, nil
}

// Duration returns how long a finished run took, or 0 if that is not known.
func (b *Bundle) Duration() time.Duration {
	end := b.CompletedAt
	if end.IsZero() && b.Status != nil {
		end = b.Status.CompletedAt
	}
	return max(0, end.Sub(b.CreatedAt))
}

// ReadFile reads a regular file inside a bundle, by its slash-separated name.
// It follows no link, and refuses a file larger than MaxFileSize unread.
func ReadFile(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if !fs.ValidPath(name) {
		return nil, fmt.Errorf("%q is not a path inside the bundle", name)
	}
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		if info, err := root.Lstat(parent); err != nil {
			return nil, err
		} else if !info.IsDir() {
			return nil, fmt.Errorf("%s is not a directory", parent)
		}
	}
	return ReadRegular(root, name, nil)
}

// ReadRegular is ReadFile for a caller that has checked the name's directories.
// It reads into buf if that is large enough.
func ReadRegular(root *os.Root, name string, buf []byte) ([]byte, error) {
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxFileSize>>20)
	}
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	out := bytes.NewBuffer(buf[:0])
	out.Grow(int(info.Size()) + bytes.MinRead)
	_, err = out.ReadFrom(io.LimitReader(f, MaxFileSize))
	return out.Bytes(), err
}

// ReadJSON reads and decodes a file inside a bundle.
func ReadJSON(dir, name string, v any) error {
	data, err := ReadFile(dir, name)
	if err != nil {
		return err
	}
	return Decode(data, v)
}

var runIDPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,199}$`)

// ValidRunID reports whether id can name a run's directory.
func ValidRunID(id string) bool {
	return runIDPattern.MatchString(id) && id != Latest && id != LatestFile
}

// Resolve returns the directory of a run among those in runs. An empty id is Latest.
func Resolve(runs, id string) (string, error) {
	if id == "" || id == Latest {
		var pointer latest
		if ReadJSON(runs, LatestFile, &pointer) == nil && isRun(runs, pointer.RunID) {
			return filepath.Join(runs, pointer.RunID), nil
		}
		return newest(runs)
	}
	if !isRun(runs, id) {
		return "", fmt.Errorf("%w: %q is not in %s", ErrNotFound, id, runs)
	}
	return filepath.Join(runs, id), nil
}

func isRun(runs, id string) bool {
	if !ValidRunID(id) {
		return false
	}
	info, err := os.Lstat(filepath.Join(runs, id))
	return err == nil && info.IsDir()
}

// newest stands in for a pointer that is missing, or whose run was removed.
func newest(runs string) (string, error) {
	dirs, err := List(runs)
	if err != nil {
		return "", err
	}
	var found *Bundle
	for _, dir := range dirs {
		if b, err := Open(dir); err == nil && (found == nil || b.CreatedAt.After(found.CreatedAt)) {
			found = b
		}
	}
	if found == nil {
		return "", fmt.Errorf("%w: there is none in %s", ErrNotFound, runs)
	}
	return found.Dir, nil
}

// List returns the directories of the runs in runs, which need not exist.
func List(runs string) (dirs []string, err error) {
	entries, err := os.ReadDir(runs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() && ValidRunID(entry.Name()) {
			dirs = append(dirs, filepath.Join(runs, entry.Name()))
		}
	}
	return dirs, err
}
