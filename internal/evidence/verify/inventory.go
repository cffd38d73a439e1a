package verify

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/bundle/frame"
)

// Limits beyond which a bundle is refused before any of it is read.
const (
	maxEntries   = 200_000
	maxDepth     = 8
	maxTotal     = 16 << 30
	maxDocuments = 512 << 20 // held in memory
)

// inventory is a bundle's files, each read once.
type inventory struct {
	files  []*file
	byName map[string]*file
	// unsafe is what the public-safety scan found.
	unsafe []string
	// opaque counts files that the scan cannot see into.
	opaque int

	entries          int
	total, documents int64
}

type file struct {
	name   string
	size   int64
	sha256 string
	// data is kept only for documents.
	data []byte
	// width and height are 0 unless the file is a sound PNG.
	width, height int

	findings []redact.Finding
	opaque   bool
	err      error
}

func isDocument(name string) bool {
	return bundle.Sealed(name) && slices.Contains([]string{".json", ".ndjson", ".md"}, path.Ext(name)) || name == bundle.ManifestFile
}

func takeInventory(dir string) (*inventory, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	inv := &inventory{byName: map[string]*file{}}
	if err := inv.walk(root, ".", 0); err != nil {
		return nil, err
	}
	slices.SortFunc(inv.files, func(a, b *file) int { return strings.Compare(a.name, b.name) })

	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 4) {
		workers.Go(func() {
			var buf []byte
			for i := next.Add(1); i <= int64(len(inv.files)); i = next.Add(1) {
				buf = inv.files[i-1].examine(root, buf)
			}
		})
	}
	workers.Wait()

	inv.files = slices.DeleteFunc(inv.files, func(f *file) bool { return errors.Is(f.err, fs.ErrNotExist) })
	for _, f := range inv.files {
		if f.err != nil {
			return nil, f.err
		}
		inv.byName[f.name] = f
		for _, found := range f.findings {
			inv.unsafe = append(inv.unsafe, fmt.Sprintf("%s holds %s at byte %d", f.name, found.Kind, found.Offset))
		}
		if f.opaque {
			inv.opaque++
		}
	}
	return inv, nil
}

func (inv *inventory) walk(root *os.Root, dir string, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("its directories are nested deeper than the limit of %d", maxDepth)
	}
	d, err := root.Open(dir)
	if err != nil {
		return err
	}
	defer d.Close()
	for {
		entries, err := d.ReadDir(1024)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			// A file that is replaced meanwhile, as the heartbeat's is, has a passing name.
			if err := inv.add(root, path.Join(dir, entry.Name()), entry, depth); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
}

func (inv *inventory) add(root *os.Root, name string, entry fs.DirEntry, depth int) error {
	if inv.entries++; inv.entries > maxEntries {
		return fmt.Errorf("it has more files than the limit of %d", maxEntries)
	}
	info, err := entry.Info()
	if err != nil {
		return err
	}
	if problem := unsafeEntry(info); problem != "" {
		inv.unsafe = append(inv.unsafe, name+" "+problem)
		return nil
	}
	if info.IsDir() {
		return inv.walk(root, name, depth+1)
	}
	if inv.total += info.Size(); isDocument(name) {
		inv.documents += info.Size()
	}
	switch {
	case info.Size() > bundle.MaxFileSize:
		return fmt.Errorf("%s is larger than the limit of %d MiB", name, bundle.MaxFileSize>>20)
	case inv.total > maxTotal || inv.documents > maxDocuments:
		return fmt.Errorf("it is larger than the limit of %d GiB, or %d MiB of documents", maxTotal>>30, maxDocuments>>20)
	}
	inv.files = append(inv.files, &file{name: name})
	return nil
}

// unsafeEntry says why an entry must be neither read nor published.
func unsafeEntry(info fs.FileInfo) string {
	name := strings.ToLower(info.Name())
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return "is a symbolic link"
	case !info.IsDir() && !info.Mode().IsRegular():
		return "is a special file"
	case !info.IsDir() && hardLinked(info):
		return "is a hard link"
	case len(redact.Scan([]byte(info.Name()))) > 0:
		return "has a secret-shaped name"
	case slices.Contains([]string{".git", ".ssh", ".aws", "local storage", "session storage", "indexeddb"}, name):
		return "belongs to a repository, a key store or a browser profile"
	case info.IsDir():
	case slices.Contains([]string{"cookies", "cookies.sqlite", "login data", "logins.json", "local state", "web data", "key4.db", "preferences"}, name):
		return "belongs to a browser profile"
	case strings.HasPrefix(name, ".env") || slices.Contains([]string{".npmrc", ".netrc", "id_rsa", "id_ed25519"}, name) ||
		slices.Contains([]string{".pem", ".key", ".p12"}, path.Ext(name)):
		return "is named as a file of credentials is"
	}
	return ""
}

// examine reads, hashes and scans f by its content, whatever its name says. It
// returns a buffer for the next file.
func (f *file) examine(root *os.Root, buf []byte) []byte {
	data, err := bundle.ReadRegular(root, f.name, buf)
	if f.err = err; err != nil {
		return buf
	}
	f.size, f.sha256 = int64(len(data)), bundle.Digest(data)
	if info, err := frame.Inspect(data); err == nil {
		f.width, f.height, f.findings = info.Width, info.Height, redact.Scan(info.Extra)
		return data
	}
	f.findings, f.opaque = redact.Scan(data), bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data)
	if isDocument(f.name) {
		f.data = data
		return nil
	}
	return data
}

func (inv *inventory) digests() map[string]string {
	digests := make(map[string]string, len(inv.files))
	for _, f := range inv.files {
		digests[f.name] = f.sha256
	}
	return digests
}
