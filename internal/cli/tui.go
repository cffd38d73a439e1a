package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/cli/tui"
	"github.com/humanishtest/humanish/internal/report/serve"
)

func (a *app) tuiCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tui",
		Short: "Browse, start and stop runs on the terminal",
		Long: `Browse the project's labs and their runs on the terminal, and follow a run as it
goes. Runs are started detached, so they go on after you quit. A start that can
spend shows the lab's ceiling and asks first.`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.tui(cmd.Context()) },
	}
}

func (a *app) tui(ctx context.Context) error {
	if a.json || !isTerminal(a.stdin) || !isTerminal(a.stdout) {
		return usageError("tui needs a terminal, and prints no JSON; in a script use lab list, runs and review")
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	// One server shows every run that is opened, for as long as the view lasts.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	observer := sync.OnceValues(func() (string, error) {
		server, err := serve.Start(ctx, serve.Options{Project: p})
		if err != nil {
			return "", err
		}
		context.AfterFunc(ctx, func() { _ = server.Close() }) // it has no tunnel that could fail to end
		return server.URL, nil
	})
	return tui.Run(ctx, tui.Commands{
		Runs: p.Runs(),
		Labs: func() []tui.Lab { return tuiLabs(p) },
		Verb: a.verb,
		Observe: func(_ context.Context, runID string) (string, error) {
			origin, err := observer()
			if err != nil {
				return "", err
			}
			page := origin + serve.PagePath(runID)
			if err := serve.OpenBrowser(page); err != nil {
				return "No browser could be opened. Until you quit, the Observer is at\n" + page, nil
			}
			return "Until you quit, the Observer is at\n" + page, nil
		},
	}, a.stdin, a.stdout)
}

func tuiLabs(p project.Project) []tui.Lab {
	var list []tui.Lab
	for _, l := range labListings(p) {
		list = append(list, tui.Lab{ID: cmp.Or(l.ID, l.Name), Title: l.Title, Path: l.Path, Plan: l.Plan, Problem: cmp.Or(l.Error, &problem{}).Message})
	}
	return list
}

// verb runs another verb on the same project. If it fails, its output is the error.
func (a *app) verb(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	if Main(ctx, append(args, "--dir="+a.dir), strings.NewReader(""), &out, &out) != 0 {
		return "", errors.New(out.String())
	}
	return out.String(), nil
}
