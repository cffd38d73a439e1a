// Package gocache spares a Go build inside a sandbox from compiling what this
// machine has compiled already.
//
// The go command inside asks for entries by action id, a hash of all that goes
// into them. So a sandbox cannot list the user's cache, and gets from it only
// what it has the sources to make. It never writes there: what it compiles is
// kept apart, for later sandboxes of the same subject.
package gocache

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
	"github.com/humanishtest/humanish/internal/world/sandbox/link"
)

const (
	// keepFor is how long an unused entry lasts, as in the go command's own cache.
	keepFor  = 5 * 24 * time.Hour
	maxEntry = 1 << 30
)

// Toolchain locates this machine's Go installation. It is zero if there is none.
type Toolchain struct{ GOROOT, GOMODCACHE, GOCACHE string }

// Find asks the go command.
func Find(ctx context.Context) Toolchain {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOMODCACHE", "GOCACHE")
	cmd.Env = proc.Env(nil)
	var found Toolchain
	if out, err := cmd.Output(); err == nil {
		_ = json.Unmarshal(out, &found)
	}
	return found
}

// Variable returns the setting that sends a box's go command to the guest
// program, which keeps its files in dir.
func Variable(guestProgram, dir string) string {
	return "GOCACHEPROG=" + guestProgram + " " + guest.GoCacheVerb + " " + dir
}

// Attach serves the cache to a box in which dir exists. What the box compiles is
// kept under name, or dropped if that is empty.
func (t Toolchain) Attach(ctx context.Context, l *link.Link, dir, name string) (err error) {
	c := cache{user: t.GOCACHE}
	if name != "" {
		if c.own, err = Dir(name); err != nil {
			return err
		}
		trim(filepath.Dir(c.own))
	}
	_, err = l.Serve(ctx, "unix", path.Join(dir, guest.GoCacheSocket), func(stream *guest.Stream) { c.serve(stream) })
	return err
}

// Dir returns the directory for what is kept under name.
func Dir(name string) (string, error) {
	base, err := sandbox.CacheDir("go-build")
	return filepath.Join(base, fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))), err
}

// cache holds two directories in the go command's layout. Either may be empty.
type cache struct{ user, own string }

func (c cache) serve(conn io.ReadWriter) {
	for {
		var entry guest.CacheEntry
		if guest.Receive(conn, &entry) != nil || len(entry.Action) != sha256.Size {
			return
		}
		answer := c.get
		if entry.Output != nil {
			answer = c.put
		}
		if answer(conn, entry) != nil {
			return
		}
	}
}

func file(dir string, id []byte, suffix string) string {
	return filepath.Join(dir, fmt.Sprintf("%x", id[:1]), fmt.Sprintf("%x-%s", id, suffix))
}

func (c cache) get(conn io.ReadWriter, entry guest.CacheEntry) error {
	for _, dir := range []string{c.user, c.own} {
		found, body := open(dir, entry.Action)
		if body == nil {
			continue
		}
		defer body.Close()
		if now := time.Now(); dir == c.own {
			_, _ = os.Chtimes(body.Name(), now, now), os.Chtimes(file(dir, entry.Action, "a"), now, now)
		}
		if err := guest.Send(conn, found); err != nil {
			return err
		}
		_, err := io.CopyN(conn, body, found.Size)
		return err
	}
	return guest.Send(conn, guest.CacheEntry{})
}

func open(dir string, action []byte) (entry guest.CacheEntry, body *os.File) {
	if !filepath.IsAbs(dir) { // unset, or "off"
		return entry, nil
	}
	index, _ := os.ReadFile(file(dir, action, "a"))
	if _, err := fmt.Sscanf(string(index), "v1 %x %x %d", &entry.Action, &entry.Output, &entry.Size); err != nil {
		return entry, nil
	}
	name := file(dir, entry.Output, "d")
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() != entry.Size {
		return entry, nil
	}
	body, _ = os.Open(name)
	return entry, body
}

func (c cache) put(conn io.ReadWriter, entry guest.CacheEntry) error {
	if len(entry.Output) != sha256.Size || entry.Size < 0 || entry.Size > maxEntry {
		return fmt.Errorf("a malformed entry of %d bytes", entry.Size)
	}
	body := io.LimitReader(conn, entry.Size)
	if c.own != "" && write(file(c.own, entry.Output, "d"), body, entry.Size) == nil {
		index := fmt.Sprintf("v1 %x %x %d\n", entry.Action, entry.Output, entry.Size)
		_ = write(file(c.own, entry.Action, "a"), strings.NewReader(index), int64(len(index)))
	}
	if _, err := io.Copy(io.Discard, body); err != nil {
		return err
	}
	return guest.Send(conn, guest.CacheEntry{})
}

func write(name string, content io.Reader, size int64) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return guest.WriteWhole(name, content, size)
}

// trim removes entries that no sandbox has used lately, and directories that are
// left empty. It looks once a day.
func trim(base string) {
	stamp := filepath.Join(base, "trimmed")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < 24*time.Hour {
		return
	}
	_ = os.WriteFile(stamp, []byte("\n"), 0o600)
	for _, pattern := range []string{"*/*/*", "*/*", "*"} {
		names, _ := filepath.Glob(filepath.Join(base, pattern))
		for _, name := range names {
			if info, err := os.Lstat(name); err == nil && time.Since(info.ModTime()) > keepFor {
				_ = os.Remove(name)
			}
		}
	}
}
