// Package cli is the humanish command. Each verb is a method of app in a file
// of its own, and is listed in verbs.go.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/project"
)

// app is one invocation: its streams, and the flags that every verb takes.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	dir     string
	json    bool
	envFile string

	// started is set once the command line has been accepted, and printed once
	// a verb has written its result.
	started, printed bool
}

// Main runs the command and returns its exit status: 0 on success, 1 for a
// usage error, and 2 when a lab, a verification, a gate or anything else fails.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !a.started {
		a.json = a.json || slices.Contains(args, "--json")
		err = usageError("%w", err)
	}
	return a.report(cmd, err)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "humanish",
		Short: "Run synthetic user studies, and judge and share their evidence",
		Long: `Run synthetic user studies, and judge and share their evidence.

Labs declared in Go run with go test; this command runs YAML labs, and reads the
evidence of both. Nothing is spent unless you pass --live or ask for an analysis.

Exit status: 0 on success, 1 for a usage error, 2 when a lab, a verification or
a gate fails.`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.dir, "dir", "", "the project's `directory` (default: the module's root, else the working directory)")
	flags.BoolVar(&a.json, "json", false, "print one JSON value instead of text")
	flags.StringVar(&a.envFile, "env-file", "", "read variables that are not yet set from this `file` of NAME=value lines")
	for _, group := range a.verbs() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, verb := range group.verbs {
			verb.GroupID = group.title
			root.AddCommand(verb)
		}
	}
	a.prepare(root)
	return root
}

// prepare makes every verb load --env-file first, and refuse what it does not take.
func (a *app) prepare(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		a.prepare(sub)
	}
	run := cmd.RunE
	if run == nil {
		cmd.Args = knownVerb
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			if a.json {
				return errors.New("a command is missing")
			}
			return cmd.Help()
		}
		return
	}
	if cmd.Args == nil {
		cmd.Args = arguments()
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.started = true
		// An unset shell variable must not widen what is pruned or judged.
		for _, name := range []string{"lab", "run"} {
			if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && strings.Trim(flag.Value.String(), "[]") == "" {
				return usageError("--%s is empty", name)
			}
		}
		if err := loadEnvFile(a.envFile); err != nil {
			return usageError("--env-file: %w", err)
		}
		return run(cmd, args)
	}
}

func knownVerb(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return fmt.Errorf("there is no command %q", args[0])
}

// arguments requires exactly the named arguments.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing", names[len(args)])
		}
		return atMost(len(names))(cmd, args)
	}
}

// atMost allows up to n arguments.
func atMost(n int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > n {
			return fmt.Errorf("%q is one argument too many", args[n])
		}
		return nil
	}
}

// project returns the project that --dir names, or the one around the working directory.
func (a *app) project() (project.Project, error) {
	if info, err := os.Stat(a.dir); a.dir != "" && (err != nil || !info.IsDir()) {
		return project.Project{}, usageError("--dir: %s is not a directory", a.dir)
	}
	return project.Find(a.dir)
}

// runFlag adds --run, which takes a run's id or "latest".
func runFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("run", "latest", "the run's `id`, or latest")
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
