package guest

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/progress"
	"github.com/humanishtest/humanish/internal/world/sandbox"
)

//go:embed exec_unix.go gocache.go main_linux.go mux.go protocol.go reliable.go server.go unpack.go
var source embed.FS

// Build returns the path of the guest program for Linux on arch, a GOARCH. It is
// compiled once, with the go command, and kept in the user's cache directory.
//
// The running program cannot stand in for it: that is a user's test binary, whose
// package initialisers would run, and which may be for another system.
func Build(ctx context.Context, arch string) (string, error) {
	dir, err := sandbox.CacheDir("guest")
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, sourceDigest()+"-linux-"+arch)
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	defer progress.After(os.Stderr, 3*time.Second, "building the helper that runs inside a sandbox, which is done once")()
	lock := flock.New(program + ".lock")
	if _, err := lock.TryLockContext(ctx, sandbox.PollInterval); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	return program, compile(ctx, program, arch)
}

func sourceDigest() string {
	hash := sha256.New()
	names, _ := fs.Glob(source, "*")
	for _, name := range names {
		data, _ := source.ReadFile(name)
		hash.Write(data)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func compile(ctx context.Context, program, arch string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("the first use of a sandbox needs the go command, to build the helper that runs inside: %w", err)
	}
	module := program + ".src"
	_ = os.RemoveAll(module)
	defer os.RemoveAll(module)
	if err := os.CopyFS(filepath.Join(module, "guest"), source); err != nil {
		return err
	}
	for name, text := range map[string]string{
		"go.mod":  "module humanish-guest\n\ngo 1.26.0\n",
		"main.go": "package main\n\nimport \"humanish-guest/guest\"\n\nfunc main() { guest.Main() }\n",
	} {
		if err := os.WriteFile(filepath.Join(module, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	// Without -trimpath, the standard library comes from the user's build cache.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "program", ".")
	cmd.Dir = module
	cmd.Env = proc.Env(map[string]string{
		"GOOS": "linux", "GOARCH": arch, "CGO_ENABLED": "0", "GOWORK": "off", "GOFLAGS": "-mod=mod", "GOTMPDIR": module,
	})
	if log, err := proc.Run(ctx, cmd); err != nil {
		return fmt.Errorf("build the helper that runs inside a sandbox: %w\n%s", err, log)
	}
	return os.Rename(filepath.Join(module, "program"), program)
}
