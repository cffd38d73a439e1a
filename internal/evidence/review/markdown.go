package review

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Bounds that keep review.md readable.
const (
	lastSteps  = 5
	lastEvents = 5
	maxLine    = 600
)

// Markdown returns review.md, with the run's recorded verdict.
func Markdown(r *bundle.Run, sessions []Session) string {
	var page page
	page.line("# %s\n", Plain(r.Scenario.Title))
	page.line("**%s**: %s\n", r.Review.Verdict, Summary(r, sessions))
	page.line("- run: `%s`", r.RunID)
	page.line("- mode: %s", r.RunMode())
	page.line("- verdict: %s", r.Review.Verdict)
	page.line("- mission: %s", Plain(r.Scenario.Goal))
	if s := r.Subject; s != nil {
		page.line("- subject: %s (state %s)", Plain(strings.TrimSpace(cmp.Or(s.Description, s.Source)+" "+s.Commit)), Plain(s.State.Provenance))
	}
	if r.Mode == labs.ModeLive {
		cost := words.Cost(r.Cost.Cost())
		if !words.IsNothing(r.Cost.Cost()) { // this page is sealed before any analysis
			cost += ", for the sessions; `humanish review` adds any analysis"
		}
		page.line("- estimated cost: %s", cost)
	}
	results := make([]labs.ParticipantResult, len(sessions))
	for i, s := range sessions {
		results[i] = participant(r, s)
	}
	page.participants(results)
	page.tasks(Funnel(sessions))
	page.signals(results)
	for _, p := range results {
		page.account(p)
	}
	page.list("What this run does not show", Gaps(r, sessions))
	page.list("Warnings", r.Warnings)
	// Texts that are safe apart may look like a secret once joined or cut.
	return (*redact.Redactor)(nil).Text(page.String())
}

// Plain returns text as one bounded line that Markdown shows as it is.
func Plain(text string) string {
	var out strings.Builder
	for i, r := range strings.Join(strings.Fields(text), " ") {
		if i > maxLine {
			out.WriteString("…")
			break
		}
		if strings.ContainsRune("\\`*[]<>|&~#", r) {
			out.WriteByte('\\')
		}
		if !unicode.IsControl(r) {
			out.WriteRune(r)
		}
	}
	return out.String()
}

type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) list(title string, lines []string) {
	if len(lines) > 0 {
		p.line("\n## %s\n", title)
	}
	for _, line := range lines {
		p.line("- %s", Plain(line))
	}
}

func (p *page) participants(results []labs.ParticipantResult) {
	p.line("\n## Participants\n\n| Participant | Persona | Status | Ended by | Source | Turns | Steps |\n| --- | --- | --- | --- | --- | --: | --: |")
	for _, r := range results {
		ending := strings.Trim(string(r.Reason)+", "+string(r.Cause), ", ")
		p.line("| %s | %s | %s | %s | %s | %d | %d |", Plain(r.ID), Plain(r.Persona), Plain(string(r.Status)), Plain(ending), r.Source, r.Turns, len(r.Steps))
	}
}

func (p *page) tasks(funnel *bundle.StudyFunnel) {
	if funnel == nil {
		return
	}
	p.line("\n## Tasks\n\n| Task | Completed |\n| --- | --- |")
	for _, t := range funnel.Tasks {
		p.line("| %s | %s |", Plain(t.ID), words.Task(t))
	}
}

// account tells of a session that has something to learn from.
func (p *page) account(r labs.ParticipantResult) {
	var lines []string
	if !r.ReachedGoal() {
		for _, step := range r.Steps[max(0, len(r.Steps)-lastSteps):] {
			lines = append(lines, stepLine(step))
		}
	}
	for _, e := range r.Events[max(0, len(r.Events)-lastEvents):] {
		lines = append(lines, fmt.Sprintf("%s at step %d: %s", e.Kind, e.Step, e.Text))
	}
	for _, opinion := range r.Opinions {
		lines = append(lines, words.Opinion(opinion))
	}
	for _, friction := range r.Friction {
		if friction != r.Message {
			lines = append(lines, "friction: "+friction)
		}
	}
	if r.Message != "" && words.Speaks(r) {
		lines = append(lines, "said: "+r.Message)
	}
	p.list(Plain(r.ID), lines)
}
