package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
)

func (a *app) labCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "lab", Short: "List, inspect and check YAML labs"}
	alias := a.runCommand()
	alias.Hidden = true // humanish spells it lab run
	cmd.AddCommand(alias, &cobra.Command{
		Use:   "list",
		Short: "List the project's labs",
		Long:  "List the labs in humanish/labs, .humanish/labs and .humanish/local/labs.\nThe exit status is 2 if one of them is not valid.",
		RunE:  func(*cobra.Command, []string) error { return a.listLabs() },
	}, &cobra.Command{
		Use:   "inspect LAB",
		Short: "Show what a lab would do, and the most that it could spend",
		Args:  arguments("LAB"),
		RunE:  func(_ *cobra.Command, args []string) error { return a.inspectLab(args[0]) },
	}, &cobra.Command{
		Use:   "preflight LAB",
		Short: "Check that a lab could run live on this machine",
		Long: `Check that a lab could run live on this machine: its keys, secrets, budget,
browser and sandbox, and that an app which should be running takes connections.
A local sandbox is tried out; no participant starts and nothing is spent.`,
		Args: arguments("LAB"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.preflight(cmd.Context(), args[0]) },
	})
	return cmd
}

// labListing is one of a project's labs.
type labListing struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Origin string `json:"origin"`
	ID     string `json:"id,omitempty"`
	Title  string `json:"title,omitempty"`
	// Plan is that of the lab's own mode, were it allowed to spend.
	Plan  *engine.Plan `json:"plan,omitempty"`
	Error *problem     `json:"error,omitempty"`
}

func planOf(lab labs.Lab, p project.Project) *engine.Plan {
	return new(engine.Preview(lab, engine.Choose(lab, labs.ModeLive).Mode, p))
}

func labListings(p project.Project) []labListing {
	listings := []labListing{}
	for _, file := range labFiles(p) {
		lab, err := loadLab(p, file.path)
		listing := labListing{Name: file.name, Path: file.path, Origin: file.origin, ID: lab.ID, Title: lab.Title, Error: problemOf(err)}
		if err == nil {
			listing.Plan = planOf(lab, p)
		}
		listings = append(listings, listing)
	}
	return listings
}

func (a *app) listLabs() error {
	p, err := a.project()
	if err != nil {
		return err
	}
	listings := labListings(p)
	ok := !slices.ContainsFunc(listings, func(l labListing) bool { return l.Error != nil })
	return a.conclude(ok, map[string]any{"ok": ok, "labs": listings}, func(w io.Writer) {
		if len(listings) == 0 {
			fmt.Fprintln(w, "There are no labs in humanish/labs. humanish init writes a first one.")
			return
		}
		rows, problems := [][]string{{"LAB", "MODE", "COST", "PARTICIPANTS", "TITLE"}}, []string{}
		for _, l := range listings {
			if l.Error != nil {
				rows, problems = append(rows, []string{l.Name, "not valid", "-", "-", l.Title}), append(problems, "", l.Error.Message)
				continue
			}
			cost := "free"
			if l.Plan.Paid {
				cost = "paid"
			}
			rows = append(rows, []string{l.Name, string(l.Plan.Mode), cost, fmt.Sprint(len(l.Plan.Participants)), l.Title})
		}
		table(w, rows...)
		printLines(w, problems)
	})
}

func (a *app) inspectLab(arg string) error {
	p, lab, err := a.openLab(arg)
	if err != nil {
		return err
	}
	plan := planOf(lab, p)
	standing, err := budget.OpenProject(p.Store).Standing()
	if err != nil {
		return err
	}
	value := map[string]any{"ok": true, "id": lab.ID, "path": lab.File(), "plan": plan, "budget": standing, "warnings": append([]string{}, plan.Warnings...)}
	return a.print(value, func(w io.Writer) {
		if fmt.Fprintln(w, plan); plan.Paid {
			fmt.Fprintf(w, "  %-13s %s\n", "budget", standing)
		}
	})
}

func (a *app) preflight(ctx context.Context, arg string) error {
	p, lab, err := a.openLab(arg)
	if err != nil {
		return err
	}
	warnings := planOf(lab, p).Warnings
	if lab.DryRun {
		warnings = append(warnings, "the lab is a dry run until it has scenario.mode: live")
	}
	err = errors.Join(engine.Preflight(ctx, lab, a.dir), listening(ctx, lab))
	if a.warn(warnings...); err != nil {
		return withCode("HUMANISH_PREFLIGHT_FAILED", err)
	}
	return a.print(map[string]any{"ok": true, "id": lab.ID, "warnings": append([]string{}, warnings...)}, func(w io.Writer) {
		fmt.Fprintf(w, "ok  lab %s could run live on this machine\n", lab.ID)
	})
}

// listening connects to each running app at which this machine's browser would start, and sends nothing.
func listening(ctx context.Context, lab labs.Lab) error {
	subject, running := lab.Subject.(labs.URL)
	if !running || lab.Desktop != nil {
		return nil
	}
	var addresses []string
	for _, p := range lab.Roster() {
		u, _ := url.Parse(cmp.Or(p.Target, string(subject))) // the lab is valid
		addresses = append(addresses, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), u.Scheme)))
	}
	slices.Sort(addresses)
	for _, address := range slices.Compact(addresses) {
		dialing, cancel := context.WithTimeout(ctx, 10*time.Second)
		conn, err := loopback.Dial(dialing, "tcp", address)
		cancel()
		if err != nil {
			return fmt.Errorf("nothing answers at %s; start the app first: %w", address, err)
		}
		conn.Close()
	}
	return nil
}
