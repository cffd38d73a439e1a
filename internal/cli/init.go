package cli

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/report/explain"
)

//go:embed starter
var starter embed.FS

const (
	modulePath  = "github.com/humanishtest/humanish"
	commandPath = modulePath + "/humanishtest/cmd/humanish"
)

// initOutcome is what init prints under --json.
type initOutcome struct {
	OK      bool     `json:"ok"`
	Created []string `json:"created"`
	Kept    []string `json:"kept"`
	Next    []string `json:"next"`
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write an explorer, its baseline and a GitHub Actions workflow",
		Long: `Write a first suite with an explorer, its empty baseline, and a GitHub Actions
workflow that fails on a new signal. None of it can spend. The workflow goes to
the repository's root. A file that exists is left as it is.`,
		RunE: func(*cobra.Command, []string) error { return a.initialize() },
	}
}

func (a *app) initialize() error {
	p, err := a.project()
	if err != nil {
		return err
	}
	top, module := repositoryOf(p.Root)
	out := initOutcome{OK: true, Created: []string{}, Kept: []string{}, Next: nextSteps(p.Root)}
	for _, file := range []struct{ source, dir, path string }{
		{"suite_test.go.txt", p.Root, "humanish/suite_test.go"},
		{"baseline.json", p.Root, "humanish/baseline.json"},
		{"workflow.yml", top, ".github/workflows/humanish.yml"},
	} {
		shown, _ := filepath.Rel(p.Root, filepath.Join(file.dir, file.path))
		shown = filepath.ToSlash(shown)
		content, err := starterFile(file.source, module)
		if err == nil {
			err = writeStarter(file.dir, file.path, content)
		}
		switch {
		case errors.Is(err, errStarterExists):
			out.Kept = append(out.Kept, shown)
		case err != nil:
			return fmt.Errorf("cannot write %s: %w", shown, err)
		default:
			out.Created = append(out.Created, shown)
		}
	}
	return a.print(out, out.print)
}

// repositoryOf returns the root of the repository around dir, which is the only
// place where GitHub looks for workflows, and the path from there to dir.
func repositoryOf(dir string) (top, path string) {
	for top = dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			path, _ = filepath.Rel(top, dir)
			return top, filepath.ToSlash(path)
		}
	}
	return dir, "."
}

// starterFile fills in the paths of a module that lies at dir in its repository.
func starterFile(name, dir string) ([]byte, error) {
	content, err := starter.ReadFile("starter/" + name)
	quoted := func(file string) string { return strconv.Quote(path.Join(dir, file)) }
	return []byte(strings.NewReplacer("MODULE/go.mod", quoted("go.mod"), "MODULE/go.sum", quoted("go.sum"), "MODULE/.", quoted(".")).Replace(string(content))), err
}

var errStarterExists = errors.New("the file exists")

func writeStarter(dir, path string, content []byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := root.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return errStarterExists
	} else if err != nil {
		return err
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, root.Remove(path)) // half a file would be kept by the next init
	}
	return nil
}

func nextSteps(dir string) []string {
	var steps []string
	module, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		steps = append(steps, "go mod init example.test/app")
	}
	if !bytes.Contains(module, []byte(modulePath)) {
		steps = append(steps, "go mod edit -replace "+modulePath+"=PATH/TO/YOUR/CLONE")
	}
	for _, tool := range []string{commandPath, "github.com/onsi/ginkgo/v2/ginkgo"} {
		if !bytes.Contains(module, []byte(tool)) {
			steps = append(steps, "go mod edit -tool "+tool)
		}
	}
	return append(steps, "go mod tidy", "go test ./humanish")
}

func (out initOutcome) print(w io.Writer) {
	for _, path := range out.Created {
		fmt.Fprintln(w, "created ", path)
	}
	for _, path := range out.Kept {
		fmt.Fprintln(w, "kept    ", path)
	}
	fmt.Fprintln(w, "\nNext, in the project's directory:")
	printLines(w, explain.Indent(out.Next))
	fmt.Fprintln(w, "\nThen put your app in place of newApp, and accept the signals that it has today: go tool humanish accept")
}
