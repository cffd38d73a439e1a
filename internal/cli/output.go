package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/explain"
)

const codeUsage = "HUMANISH_USAGE"

// errFailed ends a verb with status 2 when its output has already said why.
var errFailed = errors.New("failed")

// problem is an error as --json prints it.
type problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// codedError gives an error the code under which --json reports it.
type codedError struct {
	code string
	error
}

func (e codedError) Code() string  { return e.code }
func (e codedError) Unwrap() error { return e.error }

// withCode labels err for --json. Any error with a method Code() string is labelled already.
func withCode(code string, err error) error { return codedError{code, err} }

// usageError is a mistake on the command line, which ends the command with status 1.
func usageError(format string, args ...any) error {
	return withCode(codeUsage, fmt.Errorf(format, args...))
}

// problemOf redacts err, and returns nil for nil.
func problemOf(err error) *problem {
	if err == nil {
		return nil
	}
	p := &problem{Code: "HUMANISH_FAILED", Message: redact.New().Secrets(err.Error())}
	var coded interface{ Code() string }
	if errors.As(err, &coded) {
		p.Code = coded.Code()
	} else if errors.Is(err, bundle.ErrNotFound) {
		p.Code = verify.CodeNotFound
	}
	return p
}

// report prints a verb's error, as JSON too if the verb printed none, and returns the exit status.
func (a *app) report(cmd *cobra.Command, err error) int {
	if errors.Is(err, errFailed) {
		return 2
	}
	p := problemOf(err)
	if a.json && !a.printed {
		_ = a.print(map[string]any{"ok": false, "error": p}, nil) // the same goes to stderr next
	}
	fmt.Fprintln(a.stderr, "humanish:", p.Message)
	if p.Code != codeUsage {
		return 2
	}
	fmt.Fprintf(a.stderr, "See %s --help.\n", cmd.CommandPath())
	return 1
}

// print writes a verb's result: value under --json, otherwise what human writes.
func (a *app) print(value any, human func(w io.Writer)) error {
	a.printed = true
	var out bytes.Buffer
	if a.json {
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return err
		}
	} else {
		human(&out)
	}
	_, err := out.WriteTo(a.stdout)
	return err
}

// conclude prints a verb's result, and ends the verb with status 2 unless ok.
func (a *app) conclude(ok bool, value any, human func(w io.Writer)) error {
	if err := a.print(value, human); err != nil || ok {
		return err
	}
	return errFailed
}

// command returns a call of this command for the user to paste, on the same project.
func (a *app) command(args ...string) string {
	if a.dir != "" {
		args = append(args, "--dir", a.dir)
	}
	line := project.Command()
	for _, arg := range args {
		line += " " + project.Quote(arg)
	}
	return line
}

// warn writes warnings to stderr. Under --json they belong in the result instead.
func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		if !a.json {
			fmt.Fprintln(a.stderr, "warning:", explain.Line(warning))
		}
	}
}

// table aligns rows in columns. Cells are made safe to print.
func table(w io.Writer, rows ...[]string) {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = explain.Line(cell)
		}
		fmt.Fprintln(aligned, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	_ = aligned.Flush() // w is print's buffer
}

func printLines(w io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(w, line)
	}
}

// isTerminal reports whether one of the app's streams is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(f.Fd())
}
