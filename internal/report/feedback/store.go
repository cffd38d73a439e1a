package feedback

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
)

// readIssue takes the stored issue for d's own if someone has edited it. fresh is
// the draft as it was first made.
func (d *Draft) readIssue(dir string, fresh *Draft) error {
	data, err := bundle.ReadFile(dir, IssueFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if text := string(data); bundle.Digest(data) != d.IssueDigest && text != d.Markdown() && text != fresh.Markdown() {
		d.edited = text
	}
	return err
}

// Write stores d, and its issue, in the unsealed part of the bundle in dir. A new
// draft first moves aside the files that it would change, and returns their new names.
func (d *Draft) Write(dir string) (aside []string, err error) {
	if err := os.MkdirAll(filepath.Join(dir, path.Dir(DraftFile)), 0o755); err != nil {
		return nil, err
	}
	if d.edited != "" {
		return nil, nil
	}
	issue := []byte(d.Markdown())
	d.IssueDigest = bundle.Digest(issue)
	for _, file := range []struct {
		name string
		data []byte
	}{{IssueFile, issue}, {DraftFile, bundle.Indented(d)}} {
		if old, err := bundle.ReadFile(dir, file.name); err == nil && !d.stored && !bytes.Equal(old, file.data) {
			name := strings.Replace(file.name, ".", "."+bundle.Digest(old)[:8]+".", 1)
			if err := bundle.Replace(filepath.Join(dir, name), old); err != nil {
				return aside, err
			}
			aside = append(aside, name)
		}
		if err := bundle.Replace(filepath.Join(dir, file.name), file.data); err != nil {
			return aside, err
		}
	}
	return aside, nil
}

// Edited reports whether the issue is as someone left it, and no longer follows the draft.
func (d *Draft) Edited() bool { return d.edited != "" }
