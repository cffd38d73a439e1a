package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/feedback"
)

// feedbackResult is what each feedback verb prints under --json.
type feedbackResult struct {
	Schema     string             `json:"schema"`
	OK         bool               `json:"ok"`
	RunID      string             `json:"runId"`
	Candidates []bundle.Candidate `json:"candidates,omitzero"`
	Draft      *feedback.Draft    `json:"draft,omitempty"`
	DraftPath  string             `json:"draftPath,omitempty"`
	IssuePath  string             `json:"issuePath,omitempty"`
	Markdown   string             `json:"issueMarkdown,omitempty"`
	IssueURL   string             `json:"issueUrl,omitempty"`
	Warnings   []string           `json:"warnings,omitempty"`
}

// feedbackStep fills in the result of one verb, and returns its text for people.
type feedbackStep func(*verify.Report, *feedbackResult) (string, error)

func (a *app) feedbackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "feedback",
		Short: "Draft an issue from what participants reported",
		Long: `Draft an issue from what participants reported. Nothing is ever posted.

Drafting needs a share_ready run. For one with raw screenshots, first use
humanish export --format bundle --redact-screenshots, and draft from the copy.

To reword a draft, edit feedback/draft.json or feedback/issue.md. issue and issue-url
keep your words; draft starts over, and keeps the earlier files beside the new ones.`,
	}
	cmd.AddCommand(
		a.feedbackVerb("list", "List the reports and signals that can become drafts", listCandidates),
		a.draftingVerb("draft", "Write feedback/draft.json and feedback/issue.md afresh", feedback.New, func(r *feedbackResult) string {
			return fmt.Sprintf("Drafted: %s\n%s\n%s\n%s", explain.Line(r.Draft.Summary), r.DraftPath, r.IssuePath, onItsLine(r.IssueURL))
		}),
		a.draftingVerb("issue", "Print the draft as an issue's Markdown", feedback.Current, func(r *feedbackResult) string {
			if !a.json {
				fmt.Fprint(a.stderr, onItsLine(r.IssueURL)) // stdout is the issue's body alone
			}
			r.Markdown = r.Draft.Markdown()
			return r.Markdown
		}),
		a.draftingVerb("issue-url", "Print the address of a new issue's form, filled in from the draft", feedback.Current, func(r *feedbackResult) string {
			return onItsLine(r.IssueURL)
		}),
		a.feedbackVerb("verify", "Check that the stored draft is the run's own and safe to share", func(report *verify.Report, r *feedbackResult) (_ string, err error) {
			r.Draft, err = feedback.Check(report)
			return "The draft is this run's, and the run is share_ready.\n", err
		}),
	)
	return cmd
}

// draftingVerb stores the draft that it gets from draft, and prints what text makes of it.
func (a *app) draftingVerb(use, short string, draft func(*verify.Report, string) (*feedback.Draft, error), text func(*feedbackResult) string) *cobra.Command {
	var candidate, repo string
	cmd := a.feedbackVerb(use, short, func(report *verify.Report, r *feedbackResult) (_ string, err error) {
		if (repo != "" || use == "issue-url") && !feedback.ValidRepo(repo) {
			return "", usageError("--repo takes a GitHub repository as owner/name")
		}
		if r.Draft, err = draft(report, candidate); err != nil {
			return "", err
		}
		dir := report.Bundle.Dir
		aside, err := r.Draft.Write(dir)
		if err != nil {
			return "", err
		}
		if len(aside) > 0 {
			r.Warnings = append(r.Warnings, "the earlier draft is kept as "+strings.Join(aside, " and "))
		}
		if r.Draft.Edited() {
			r.Warnings = append(r.Warnings, feedback.IssueFile+" was edited, so it is used as it is; delete it to have it written from the draft")
		}
		r.DraftPath, r.IssuePath = filepath.Join(dir, feedback.DraftFile), filepath.Join(dir, feedback.IssueFile)
		if repo != "" {
			r.link(repo)
		}
		return text(r), nil
	})
	cmd.Flags().StringVar(&candidate, "candidate", "", "the candidate's `id` (default: the first, else a summary of the run)")
	cmd.Flags().StringVar(&repo, "repo", "", "the GitHub repository for the issue's address, as `owner/name`")
	return cmd
}

func (a *app) feedbackVerb(use, short string, step feedbackStep) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short}
	id := runFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		report, err := a.verifiedRun(*id)
		if err != nil {
			return err
		}
		r := &feedbackResult{Schema: "humanish.feedback-result.v1", OK: true, RunID: report.Run}
		text, err := step(report, r)
		if err != nil {
			return err
		}
		a.warn(r.Warnings...)
		return a.print(r, func(w io.Writer) { fmt.Fprint(w, text) })
	}
	return cmd
}

func listCandidates(report *verify.Report, r *feedbackResult) (text string, err error) {
	if !report.OK {
		return "", report.Err()
	}
	if r.Candidates = report.Bundle.Candidates; len(r.Candidates) == 0 {
		return "No participant reported friction, gave up or met a signal. A draft would summarize the run.\n", nil
	}
	for _, c := range r.Candidates {
		text += onItsLine(explain.Line(c.ID + ": " + c.Actual))
	}
	return text, nil
}

func (r *feedbackResult) link(repo string) {
	var shortened bool
	if r.IssueURL, shortened = r.Draft.IssueURL(repo); shortened {
		r.Warnings = append(r.Warnings, "the text was shortened to fit an address; feedback/issue.md has all of it")
	}
}

func onItsLine(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}
