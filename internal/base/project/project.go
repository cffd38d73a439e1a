// Package project locates a user's project and the evidence kept in it.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Project is a directory whose labs keep their evidence in one place.
type Project struct {
	// Root is the project's absolute directory.
	Root string
	// Store is the .humanish directory, which may not exist yet.
	Store string
}

// Find returns the project in dir or, if dir is empty, the module around the
// working directory, else the working directory itself. HUMANISH_DIR, unless
// dir is given, names another directory to hold .humanish; a relative one is
// taken from the project's root, so that every package of a module agrees.
func Find(dir string) (Project, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, err
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return Project{}, fmt.Errorf("the project directory %s does not exist", root)
	}
	home := root
	if dir == "" {
		root = moduleRoot(root)
		home = os.Getenv("HUMANISH_DIR")
		if !filepath.IsAbs(home) {
			home = filepath.Join(root, home)
		}
	}
	return Project{Root: root, Store: filepath.Join(home, ".humanish")}, nil
}

func moduleRoot(start string) string {
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// Runs returns the directory that holds the bundles.
func (p Project) Runs() string { return filepath.Join(p.Store, "runs") }

// Create makes the store, which keeps itself out of git.
func (p Project) Create() error {
	if err := os.MkdirAll(p.Store, 0o755); err != nil {
		return fmt.Errorf("cannot keep evidence (HUMANISH_DIR names another place): %w", err)
	}
	ignore := filepath.Join(p.Store, ".gitignore")
	if _, err := os.Lstat(ignore); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o644)
}
