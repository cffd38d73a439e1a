package bundle

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/humanishtest/humanish/internal/base/rename"
)

// disk writes a bundle's files, and keeps their digests and the first error.
type disk struct {
	dir string

	mu     sync.Mutex
	failed error
	files  map[string]SealedFile
	logs   map[string]*logFile
}

type logFile struct {
	file   *os.File
	hash   hash.Hash
	size   int64
	broken bool
}

func newDisk(dir string) *disk {
	return &disk{dir: dir, files: map[string]SealedFile{}, logs: map[string]*logFile{}}
}

func (d *disk) err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failed
}

func (d *disk) note(err error) {
	if err == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failed == nil {
		d.failed = fmt.Errorf("cannot write the evidence: %w", err)
	}
}

func (d *disk) path(name string) string { return filepath.Join(d.dir, filepath.FromSlash(name)) }

func (d *disk) encode(v any) []byte {
	data, err := Encode(v)
	d.note(err)
	return data
}

// create writes a file that must not exist yet.
func (d *disk) create(name string, data []byte) {
	if !fs.ValidPath(name) || !Sealed(name) {
		d.note(fmt.Errorf("%q is no place for sealed evidence", name))
		return
	}
	if dir := path.Dir(name); dir != "." {
		d.note(os.MkdirAll(d.path(dir), 0o755))
	}
	d.note(writeNew(d.path(name), data))
	d.record(name, data)
}

func (d *disk) replace(name string, data []byte) {
	d.note(Replace(d.path(name), data))
	d.record(name, data)
}

func (d *disk) record(name string, data []byte) {
	if len(data) > MaxFileSize {
		d.note(fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxFileSize>>20))
	}
	file := SealedFile{name, int64(len(data)), Digest(data)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.files[name] = file
}

func (d *disk) digest(name string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.files[name].SHA256
}

func (d *disk) remove(name string) {
	d.note(os.Remove(d.path(name)))
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.files, name)
}

// append adds a line to a log in one write. Nothing follows a write that
// failed, so only the last line can be torn.
func (d *disk) append(name string, line []byte) { d.note(d.appendLine(name, line)) }

func (d *disk) appendLine(name string, line []byte) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	log := d.logs[name]
	if log == nil {
		file, err := os.OpenFile(d.path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		if err != nil {
			return err
		}
		log = &logFile{file: file, hash: sha256.New()}
		d.logs[name] = log
	}
	if log.broken {
		return nil
	}
	log.hash.Write(line)
	log.size += int64(len(line))
	_, err := log.file.Write(line)
	log.broken = err != nil
	return err
}

func (d *disk) closeLogs() {
	var err error
	d.mu.Lock()
	for name, log := range d.logs {
		err = errors.Join(err, log.file.Close())
		d.files[name] = SealedFile{name, log.size, hex.EncodeToString(log.hash.Sum(nil))}
	}
	clear(d.logs)
	d.mu.Unlock()
	d.note(err)
}

// seal writes the manifest of what was written, not of what is on the disk.
func (d *disk) seal(runID string) {
	d.mu.Lock()
	var files []SealedFile
	for _, file := range d.files {
		files = append(files, file)
	}
	failed := d.failed
	d.mu.Unlock()
	if failed == nil {
		d.note(Replace(d.path(ManifestFile), EncodeManifest(runID, files)))
	}
}

func writeNew(file string, data []byte) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// Replace writes a file so that a reader sees either all of it or the old one.
// It never writes through a link.
func Replace(file string, data []byte) error {
	temp := file + "." + rand.Text()[:8] + tempSuffix
	err := writeNew(temp, data)
	if err == nil {
		err = rename.Over(temp, file)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

const tempSuffix = ".tmp"

// Encode returns v as one line of JSON.
func Encode(v any) ([]byte, error) { return encode(v, "") }

// Indented returns v, which must be encodable, as JSON for people to read.
func Indented(v any) []byte {
	data, _ := encode(v, "  ")
	return data
}

func encode(v any, indent string) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	err := enc.Encode(v)
	return out.Bytes(), err
}
