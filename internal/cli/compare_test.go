package cli

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// onboard writes a run of a lab that takes some clicks, and meets some dead controls.
func onboard(t *testing.T, p project.Project, lab string, clicks int, dead ...string) string {
	plan := bt.Plan("buyer")
	plan.Lab.ID = lab
	return bt.Write(t, p, plan, func(s *bundle.Session) {
		s.Measuring()
		s.Effort(labs.Effort{Actions: clicks, Clicks: clicks})
		for _, text := range dead {
			s.Signal(labs.Signal{Kind: labs.SignalDeadControl, Page: "/", Text: text})
		}
		bt.Succeed(s)
	})
}

func TestCompareFailsWhenEffortGrows(t *testing.T) {
	p := bt.Project(t)
	four, five, six := onboard(t, p, "join", 4), onboard(t, p, "join", 5), onboard(t, p, "join", 6)
	humanish(t, p.Root, "compare", four, six).exits(0, "buyer: clicks grew from 4 to 6", "buyer, task cart: clicks grew")
	humanish(t, p.Root, "compare", four, six, "--max-effort-growth", "25%").exits(2, "by more than 25%")
	humanish(t, p.Root, "compare", four, five, "--max-effort-growth", "25%").exits(0)
	humanish(t, p.Root, "compare", four, five, "--max-effort-growth", "0").exits(2)
	humanish(t, p.Root, "compare", six, four, "--max-effort-growth", "0%").exits(0)
	humanish(t, p.Root, "compare", four, six, "--max-effort-growth", "25").exits(1, "write a percentage")

	uncounted, quitter := bt.Write(t, p, bt.Plan("buyer"), bt.Succeed), bt.Write(t, p, bt.Plan("buyer"), bt.GiveUp)
	humanish(t, p.Root, "compare", uncounted, six, "--max-effort-growth", "25%").exits(2, "did not count effort")
	humanish(t, p.Root, "compare", four, quitter, "--max-effort-growth", "25%").exits(2, "no counted journey")
}

func TestCompareTakesAWholeProject(t *testing.T) {
	base, head := bt.Project(t), bt.Project(t)
	onboard(t, base, "join", 1, "Export does nothing", "Help does nothing")
	onboard(t, base, "leave", 1)
	onboard(t, head, "join", 6, "Help does nothing", "<b>@all</b> | does nothing")
	onboard(t, head, "pay", 1)

	summary := filepath.Join(t.TempDir(), "pr.md")
	humanish(t, head.Root, "compare", base.Root, "--summary", summary).exits(0, "1 → 6", "signal gone: dead_control on /: Export", "not in the baseline")
	markdown, err := os.ReadFile(summary)
	assert.NilError(t, err)
	assert.Check(t, is.Contains(string(markdown), "| join | 1/1 | 1 → 6 | 0 | 1 new, 1 gone |"))
	assert.Check(t, is.Contains(string(markdown), `\<b\>@`+"\u2060"+`all\</b\> \| does nothing`))

	humanish(t, head.Root, "compare", "--baseline", base.Store, "--max-effort-growth", "25%").exits(2, "lab join: buyer: clicks grew from 1 to 6")
	humanish(t, head.Root, "compare", base.Runs(), "--fail-on-new-signals").exits(2, "lab join: new signal")
	humanish(t, head.Root, "compare", base.Root, "--fail-on-regression").exits(2, "lab leave ran in the baseline, and not now")
	humanish(t, head.Root, "compare", head.Root).exits(2, "are both")
}

func TestASignalCanBecomeAFeedbackDraft(t *testing.T) {
	p, plan := bt.Project(t), bt.Plan("buyer")
	plan.Lab.RedactScreenshots = true
	bt.Write(t, p, plan, func(s *bundle.Session) {
		s.Measuring()
		s.Signal(labs.Signal{Kind: labs.SignalDeadControl, Page: "/cart", Text: "Export does nothing."})
		bt.Succeed(s)
	})
	humanish(t, p.Root, "feedback", "list").exits(0, "signal-1: Export does nothing.")
	humanish(t, p.Root, "feedback", "issue").exits(0, "Export does nothing.", "Measured by the harness on /cart", "buyer")
}

func TestComparePairsTwoSpecsThatShareAnID(t *testing.T) {
	base, head := bt.Project(t), bt.Project(t)
	write := func(p project.Project, spec string, clicks int) {
		plan := bt.Plan("buyer")
		plan.Origin.Spec = spec
		bt.Write(t, p, plan, func(s *bundle.Session) { s.Effort(labs.Effort{Actions: clicks}); bt.Succeed(s) })
	}
	write(base, "long", 9)
	write(base, "short", 1)
	write(head, "renamed", 6)
	write(head, "long", 9)
	humanish(t, head.Root, "compare", base.Root, "--max-effort-growth", "25%").exits(2, "actions grew from 1 to 6")
}
