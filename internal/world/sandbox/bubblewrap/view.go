package bubblewrap

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/world/sandbox/gocache"
)

// Paths inside a box.
const (
	workDir   = "/sandbox/work"
	homeDir   = "/sandbox/home"
	cacheDir  = "/sandbox/go-cache"
	guestPath = "/sandbox/guest"
)

// view is what a box sees of this machine.
type view struct {
	bwrap     string
	toolchain gocache.Toolchain
	mounts    []string // as bwrap's arguments
	env       []string // likewise
}

func newView(bwrap, guestProgram string, toolchain gocache.Toolchain, readOnly []string) (*view, error) {
	v := &view{bwrap: bwrap, toolchain: toolchain}
	var visible []string
	show := func(path string) {
		v.mounts = append(v.mounts, "--ro-bind-try", path, path)
		visible = append(visible, path)
	}
	for _, path := range []string{"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/var/cache/fontconfig"} {
		if target, err := os.Readlink(path); err == nil {
			v.mounts = append(v.mounts, "--symlink", target, path)
		} else {
			show(path)
		}
	}
	v.mounts = append(v.mounts, hidePrivate("/etc")...)
	if resolver, err := filepath.EvalSymlinks("/etc/resolv.conf"); err == nil && !within(resolver, visible) {
		show(resolver)
	}
	for _, path := range []string{toolchain.GOROOT, toolchain.GOMODCACHE} {
		if path != "" && !within(path, visible) {
			show(path)
		}
	}
	for _, path := range readOnly {
		path, err := filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, fmt.Errorf("Bubblewrap.ReadOnly: %w", err)
		}
		show(path)
	}
	v.mounts = append(v.mounts, "--ro-bind-try", guestProgram, guestPath)
	v.env = environment(toolchain, visible)
	return v, nil
}

func within(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") })
}

// hidePrivate covers what not every user may read. A box that root starts has no
// capabilities, but it still owns root's files.
func hidePrivate(dir string) (args []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		info, err := entry.Info()
		switch {
		case err != nil || info.Mode()&0o004 != 0:
		case entry.IsDir():
			args = append(args, "--tmpfs", path, "--remount-ro", path)
			return fs.SkipDir
		case info.Mode().IsRegular():
			args = append(args, "--ro-bind", os.DevNull, path)
		}
		return nil
	})
	return args
}

// environment keeps those directories of our PATH that can be seen inside.
func environment(toolchain gocache.Toolchain, visible []string) (args []string) {
	set := func(name, value string) { args = append(args, "--setenv", name, value) }
	var path []string
	if toolchain.GOROOT != "" {
		path = append(path, filepath.Join(toolchain.GOROOT, "bin"))
		set("GOMODCACHE", toolchain.GOMODCACHE)
		set("GOTOOLCHAIN", "local")
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH") + ":/usr/local/bin:/usr/bin:/bin") {
		if (dir == "/bin" || within(dir, visible)) && !slices.Contains(path, dir) {
			path = append(path, dir)
		}
	}
	set("PATH", strings.Join(path, ":"))
	set("HOME", homeDir)
	set("USER", "sandbox")
	set("LANG", "C.UTF-8")
	return args
}

// writeAccounts names the box's one user, who is not root: some servers refuse that.
func writeAccounts(dir string) error {
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "passwd"), []byte("sandbox:x:1000:1000::"+homeDir+":/bin/sh\nnobody:x:65534:65534::/:/bin/false\n"), 0o644),
		os.WriteFile(filepath.Join(dir, "group"), []byte("sandbox:x:1000:\nnogroup:x:65534:\n"), 0o644),
	)
}

// args returns bwrap's arguments, up to the program, for the box whose files are in dir.
func (v *view) args(dir string, network bool) []string {
	args := []string{
		"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL", "--die-with-parent",
		"--proc", "/proc", "--dev", "/dev",
		"--bind", dir + "/files/work", workDir,
		"--bind", dir + "/files/home", homeDir,
		"--bind", dir + "/files/tmp", "/tmp",
		"--bind", dir + "/cache", cacheDir,
	}
	if network {
		args = append(args, "--share-net")
	}
	return slices.Concat(args, v.mounts, v.env, []string{
		"--ro-bind", dir + "/passwd", "/etc/passwd",
		"--ro-bind", dir + "/group", "/etc/group",
		"--remount-ro", "/", "--chdir", workDir, "--",
	})
}
