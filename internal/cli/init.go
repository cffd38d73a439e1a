package cli

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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
		Short: "Write a first suite, a YAML lab and a GitHub Actions workflow",
		Long: `Write a first suite, a YAML lab and a GitHub Actions workflow into the project,
and print the commands that run them. A file that exists is left as it is.`,
		RunE: func(*cobra.Command, []string) error { return a.initialize() },
	}
}

func (a *app) initialize() error {
	p, err := a.project()
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	out := initOutcome{OK: true, Created: []string{}, Kept: []string{}, Next: nextSteps(root)}
	for _, file := range [][2]string{
		{"suite_test.go.txt", "humanish/suite_test.go"},
		{"first-visit.yaml", "humanish/labs/first-visit.yaml"},
		{"workflow.yml", ".github/workflows/humanish.yml"},
	} {
		switch err := writeStarter(root, file[0], file[1]); {
		case errors.Is(err, errStarterExists):
			out.Kept = append(out.Kept, file[1])
		case err != nil:
			return fmt.Errorf("cannot write %s: %w", file[1], err)
		default:
			out.Created = append(out.Created, file[1])
		}
	}
	return a.print(out, out.print)
}

var errStarterExists = errors.New("the file exists")

func writeStarter(root *os.Root, source, path string) error {
	content, err := starter.ReadFile("starter/" + source)
	if err = errors.Join(err, root.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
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

func nextSteps(root *os.Root) []string {
	var steps []string
	module, err := root.ReadFile("go.mod")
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
}
