package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/suggest"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
)

const (
	codeLabInvalid  = "HUMANISH_LAB_INVALID"
	codeLabNotFound = "HUMANISH_LAB_NOT_FOUND"
)

// labFile is a YAML file in one of a project's lab directories.
type labFile struct {
	// name is the file's, without its extension.
	name, path string
	// origin is "committed" or "ignored".
	origin string
}

func labFiles(p project.Project) []labFile {
	var files []labFile
	for _, place := range [][2]string{{"humanish/labs", "committed"}, {".humanish/labs", "ignored"}, {".humanish/local/labs", "ignored"}} {
		dir := filepath.Join(p.Root, filepath.FromSlash(place[0]))
		entries, _ := os.ReadDir(dir) // a project need have none of them
		for _, entry := range entries {
			name, ext := entry.Name(), filepath.Ext(entry.Name())
			if !entry.IsDir() && !strings.HasPrefix(name, ".") && (strings.EqualFold(ext, ".yaml") || strings.EqualFold(ext, ".yml")) {
				files = append(files, labFile{strings.TrimSuffix(name, ext), filepath.Join(dir, name), place[1]})
			}
		}
	}
	return files
}

// findLab returns the file that arg names: by its path, else by its name in
// the project's lab directories, else by the id that it declares.
func (a *app) findLab(p project.Project, arg string) (string, error) {
	paths := []string{arg, filepath.Join(p.Root, arg)}
	if a.dir != "" && !filepath.IsAbs(arg) {
		slices.Reverse(paths)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	var names, byName, byID []string
	for _, file := range labFiles(p) {
		names = append(names, file.name)
		if file.name == arg || filepath.Base(file.path) == arg {
			byName = append(byName, file.path)
		} else if lab, err := labs.Load(file.path); err == nil && lab.ID == arg {
			byID = append(byID, file.path)
		}
	}
	if len(byName) == 0 {
		byName = byID
	}
	switch {
	case len(byName) == 1:
		return byName[0], nil
	case len(byName) > 1:
		return "", withCode(codeLabInvalid, fmt.Errorf("the lab %s could be %s; give its path", arg, strings.Join(byName, " or ")))
	case len(names) == 0:
		return "", withCode(codeLabNotFound, fmt.Errorf("there is no lab %s; give the path of a YAML file, or run humanish init", arg))
	}
	return "", withCode(codeLabNotFound, fmt.Errorf("there is no lab %s; %s", arg, suggest.Advice(arg, names)))
}

// openLab finds and loads the lab that arg names, and refuses one that could run nowhere.
func (a *app) openLab(arg string) (project.Project, labs.Lab, error) {
	p, err := a.project()
	if err != nil {
		return p, labs.Lab{}, err
	}
	path, err := a.findLab(p, arg)
	if err != nil {
		return p, labs.Lab{}, err
	}
	lab, err := loadLab(p, path)
	return p, lab, err
}

func loadLab(p project.Project, path string) (labs.Lab, error) {
	lab, err := labs.Load(shortPath(path))
	if err == nil {
		_, err = engine.Check(lab, p)
	}
	if err != nil {
		return lab, withCode(codeLabInvalid, err)
	}
	if command, ok := lab.Subject.(labs.Command); ok && command.Dir == "" {
		command.Dir = p.Root // in a test it would be the package's directory
		lab.Subject = command
	}
	return lab, nil
}

// shortPath gives a path below the working directory from there.
func shortPath(path string) string {
	if wd, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(wd, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}
