package provision

import (
	"archive/tar"
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// packed describes a subject's source, which is in a tar file.
type packed struct {
	file   string
	sha256 string
	isGo   bool
	commit string
	dirty  *bool
}

// tarOverhead is the header of an entry, and what ends an archive is two of it.
const tarOverhead = 512

// pack writes the named files of dir to a tar file in scratch. It follows no
// link. Equal content gives an equal digest, whatever the times and owners.
func pack(ctx context.Context, dir string, names []string, maxBytes int64, scratch string) (*packed, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	slices.Sort(names)
	headers, err := describe(root, slices.Compact(names), maxBytes)
	if err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(scratch, "source.tar"))
	if err != nil {
		return nil, err
	}
	defer file.Close()

	p, hash := &packed{file: file.Name()}, sha256.New()
	buffered := bufio.NewWriterSize(io.MultiWriter(file, hash), 256<<10)
	w := tar.NewWriter(buffered)
	for _, header := range headers {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		p.isGo = p.isGo || path.Base(header.Name) == "go.mod"
		if err := add(w, root, header); err != nil {
			return nil, fmt.Errorf("pack %s: %w", header.Name, err)
		}
	}
	err = errors.Join(w.Close(), buffered.Flush(), file.Close())
	p.sha256 = fmt.Sprintf("%x", hash.Sum(nil))
	return p, err
}

// describe refuses a tree that is too large before any of it is read.
func describe(root *os.Root, names []string, maxBytes int64) (headers []*tar.Header, err error) {
	total, largest := int64(2*tarOverhead), &tar.Header{}
	for _, name := range names {
		header := &tar.Header{Name: name, Mode: 0o755}
		info, err := root.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrPermission):
			return nil, err
		case err != nil: // git still lists it, but it was deleted or replaced
			continue
		case info.IsDir():
			header.Typeflag = tar.TypeDir
		case info.Mode()&fs.ModeSymlink != 0:
			header.Typeflag = tar.TypeSymlink
			if header.Linkname, err = root.Readlink(name); err != nil {
				return nil, err
			}
		case !info.Mode().IsRegular():
			continue
		default:
			header.Size = info.Size()
			if !executable(info) {
				header.Mode = 0o644
			}
		}
		if header.Size > largest.Size {
			largest = header
		}
		total += tarOverhead + (header.Size+tarOverhead-1)/tarOverhead*tarOverhead
		headers = append(headers, header)
	}
	if total > maxBytes {
		return nil, fmt.Errorf("the tree needs %d bytes, over the limit of %d; its largest file is %s (%d bytes). Leave files out with Exclude, or raise MaxBytes",
			total, maxBytes, largest.Name, largest.Size)
	}
	return headers, nil
}

// executable is true of every file on Windows, which has no such bit to copy.
func executable(info fs.FileInfo) bool { return info.Mode()&0o100 != 0 || filepath.Separator == '\\' }

func add(w *tar.Writer, root *os.Root, header *tar.Header) error {
	if err := w.WriteHeader(header); err != nil || header.Size == 0 {
		return err
	}
	file, err := root.Open(header.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.CopyN(w, file, header.Size)
	return err
}

// walk lists everything below dir that skip does not refuse.
func walk(dir string, skip func(name string) bool) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case !skip(name):
			names = append(names, name)
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}
