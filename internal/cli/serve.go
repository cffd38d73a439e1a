package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/report/serve"
	"github.com/humanishtest/humanish/labs"
)

// serveFlags are those that serve and watch share.
type serveFlags struct {
	serve.Options
	noOpen bool
}

func (f *serveFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.Port, "port", 0, "the `port` on 127.0.0.1 (default: a free one)")
	flags.BoolVar(&f.noOpen, "no-open", false, "do not open a browser, as is done on a terminal")
	flags.BoolVar(&f.Safe, "safe", false, "show only runs that verify as share_ready")
	flags.BoolVar(&f.Expose, "expose", false, "allow other machines in, through --tunnel or --public-url")
	flags.StringVar(&f.PublicURL, "public-url", "", "the `origin` of a proxy of yours, which must do the signing in")
	flags.StringVar(&f.Tunnel, "tunnel", "", "open a tunnel with this `program`: ngrok")
	flags.StringVar(&f.TunnelDomain, "tunnel-domain", "", "a `domain` of your ngrok account")
	flags.StringVar(&f.OAuth, "oauth", "", "make the tunnel sign visitors in with this `provider`: google")
	flags.StringSliceVar(&f.AllowEmails, "allow-email", nil, "let in only these `addresses`")
	flags.StringSliceVar(&f.AllowDomains, "allow-domain", nil, "let in only addresses of these `domains`")
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the project's runs in a browser",
		Long: `Show the project's runs in a browser, until interrupted. Each page is rebuilt
from the run's evidence, and nothing is written.

The server listens on 127.0.0.1 and has no sign-in of its own. To let others in,
--expose needs a way in, and either a sign-in at the edge or --safe.`,
		Example: `  humanish serve
  humanish serve --expose --tunnel ngrok --oauth google --allow-domain example.com
  humanish serve --expose --tunnel ngrok --safe`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), f, "", nil) },
	}
	f.add(cmd)
	return cmd
}

func (a *app) watchCommand() *cobra.Command {
	f := serveFlags{Options: serve.Options{Use: serve.Use{Watch: true}}}
	var run runFlags
	cmd := &cobra.Command{
		Use:   "watch [LAB]",
		Short: "Follow a run in a browser as it goes",
		Long: `Follow runs in a browser as they go, until interrupted.

With a lab, watch starts it as run does, and Ctrl-C ends the run too. With
--json or --detach it then serves nothing.

Without a lab it follows what something else runs, such as go test, and leaves
that alone. It waits if nothing is running, and moves on to each run of a suite.
--run shows one run only, whether or not that has ended.`,
		Example: `  humanish watch
  humanish watch checkout --live`,
		Args: atMost(1),
	}
	id := cmd.Flags().String("run", "", "show only the run with this `id`, or latest")
	cmd.Flags().BoolVar(&run.live, "live", false, "allow the lab to spend money, under its caps")
	cmd.Flags().BoolVar(&run.dryRun, "dry-run", false, "write the lab's plan as a bundle, and start nothing")
	cmd.Flags().BoolVar(&run.replay, "replay", false, "replay the lab's recording, or fail")
	cmd.Flags().BoolVar(&run.detach, "detach", false, "start the lab, and return")
	f.add(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f.Unattended = run.dryRun || run.detach || a.json
		switch err := f.Check(f.Use); {
		case err != nil:
			return err
		case len(args) == 1 && cmd.Flags().Changed("run"):
			return usageError("give a lab to start or --run, not both")
		case len(args) == 1:
			return a.watchLab(cmd.Context(), f, args[0], run)
		case run.live || run.dryRun || run.replay || run.detach:
			return usageError("--live, --dry-run, --replay and --detach need a lab to start")
		case *id == "":
			return a.serve(cmd.Context(), f, "", nil)
		}
		return a.watchRun(cmd.Context(), f, *id)
	}
	return cmd
}

func (a *app) watchRun(ctx context.Context, f serveFlags, id string) error {
	dir, err := a.runDir(id)
	if err == nil {
		_, err = bundle.Open(dir)
	}
	if err != nil {
		return err
	}
	return a.serve(ctx, f, filepath.Base(dir), nil)
}

func (a *app) watchLab(ctx context.Context, f serveFlags, arg string, run runFlags) error {
	if run.detach || a.json {
		if f.Port != 0 || f.Safe {
			return usageError("with --json or --detach nothing is served, so --port and --safe do not apply")
		}
		return a.runLab(ctx, arg, run)
	}
	if err := run.check(); err != nil {
		return err
	}
	_, lab, err := a.openLab(arg)
	if err != nil {
		return err
	}
	mode, _, err := run.mode(lab)
	if err != nil {
		return err
	}
	f.Unattended, run.runID = mode == labs.ModeDryRun, bundle.NewRunID(lab.ID)
	return a.serve(ctx, f, run.runID, func() error { return a.runLab(ctx, arg, run) })
}

// serve serves until ctx ends. A watch shows the run runID, which start makes
// if it is not nil; what start returns is then the verb's outcome.
func (a *app) serve(ctx context.Context, f serveFlags, runID string, start func() error) (err error) {
	if f.Port < 0 || f.Port > 65535 {
		return usageError("--port takes a number from 0 to 65535")
	}
	if f.Project, err = a.project(); err != nil {
		return err
	}
	f.RunID = runID
	server, err := serve.Start(ctx, f.Options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if err := a.announce(server, f); err != nil {
		return err
	}

	var outcome error
	if start != nil {
		outcome = start()
		defer server.Linger(4 * time.Second)
		if _, err := bundle.Resolve(f.Project.Runs(), runID); err != nil || ctx.Err() != nil {
			return outcome
		}
		fmt.Fprintf(a.stderr, "\nThe run has ended. It is still shown at %s; press Ctrl-C to stop.\n", server.URL)
	}
	return cmp.Or(server.Wait(ctx), outcome)
}

func (a *app) announce(server *serve.Server, f serveFlags) error {
	a.warn(server.Warnings...)
	out := struct {
		OK        bool       `json:"ok"`
		Mode      serve.Mode `json:"mode"`
		URL       string     `json:"url"`
		PublicURL string     `json:"publicUrl,omitempty"`
		RunID     string     `json:"runId,omitempty"`
		Warnings  []string   `json:"warnings"`
	}{true, f.Mode(), server.URL, server.PublicURL, server.RunID(), append([]string{}, server.Warnings...)}
	if err := a.print(out, func(w io.Writer) {
		fmt.Fprintf(w, "Observer: %s\n", server.URL)
		if server.PublicURL != "" {
			fmt.Fprintf(w, "Public:   %s\n", server.PublicURL)
		}
		if f.Watch && out.RunID == "" {
			fmt.Fprintln(w, "Nothing is running, so it waits. For the last run: humanish watch --run latest")
		}
		fmt.Fprintln(w, "Press Ctrl-C to stop.")
	}); err != nil {
		return err
	}
	if !f.noOpen && !a.json && isTerminal(a.stdout) {
		if err := serve.OpenBrowser(server.URL); err != nil {
			a.warn(err.Error())
		}
	}
	return nil
}
