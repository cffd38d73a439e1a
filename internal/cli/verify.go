package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check a run's evidence, and grade it",
		Long: `Check a run's evidence, and grade it:

  share_ready  sound, and the scan found nothing sensitive
  local_only   sound, but it holds raw screenshots
  blocked      damaged, unfinished or sensitive; the exit status is 2

A grade says nothing of whether participants succeeded; humanish gate does.`,
	}
	id := runFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error { return a.verify(*id) }
	return cmd
}

func (a *app) verify(id string) error {
	dir, err := a.runDir(id)
	if errors.Is(err, bundle.ErrNotFound) {
		return cmp.Or(a.print(absentRun(id, err), func(io.Writer) {}), err)
	} else if err != nil {
		return err
	}
	report := verify.Run(dir)
	findings := report.Failures()
	for _, reason := range report.ShareSafety.Reasons {
		if reason.Code != verify.CodeFailed {
			findings = append(findings, reason.Message)
		}
	}
	for _, warning := range report.Warnings {
		if !slices.Contains(findings, warning) {
			a.warn(warning)
		}
	}
	return a.conclude(report.OK, report, func(w io.Writer) {
		fmt.Fprintf(w, "%s  run %s is %s", passOrFail(report.OK), filepath.Base(dir), report.Grade())
		if report.OK {
			fmt.Fprintf(w, "; all %d checks hold", len(report.Checks))
		}
		fmt.Fprintln(w)
		for _, finding := range findings {
			fmt.Fprintln(w, " ", explain.Plain(finding))
		}
	})
}

// absentRun is the report on a run that could not be found.
func absentRun(id string, err error) *verify.Report {
	return &verify.Report{
		Schema: "humanish.verify-result.v1", Cwd: "[target-cwd]", Run: id, Checks: []verify.Check{}, Warnings: []string{},
		ShareSafety: verify.ShareSafety{Status: labs.Blocked, Reasons: []verify.Reason{{Code: verify.CodeFailed, Message: "there is no such run"}}},
		Error:       &verify.Reason{Code: verify.CodeNotFound, Message: err.Error()},
	}
}
