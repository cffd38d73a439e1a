package budget

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

var paying = Payer{Model: "gpt-5.6-sol"}

// cent costs $0.01 at the default model's rates, and may cost $0.0125.
func cent() *labs.Usage { return &labs.Usage{Input: 2000} }

func open(t testing.TB, dir, limit string) *Project {
	t.Setenv(EnvBudget, limit)
	p := OpenProject(dir)
	p.now = func() time.Time { return time.Date(2026, 12, 1, 23, 0, 0, 0, time.UTC) }
	return p
}

func study(t testing.TB, limit string, caps labs.Caps) *Study {
	return open(t, t.TempDir(), limit).Study(labs.Lab{ID: "lab", Caps: caps}, "run")
}

// spend makes requests until one is stopped, and returns how many were sent.
func spend(m *Meter, most int) (int, *Stop) {
	for turn := 1; turn <= most; turn++ {
		if stop := m.Admit(context.Background(), turn, cent()); stop != nil {
			return turn - 1, stop
		}
		if stop := m.Charge(cent(), ""); stop != nil {
			return turn, stop
		}
	}
	return most, nil
}

func standing(t *testing.T, p *Project) Standing {
	s, err := p.Standing()
	assert.NilError(t, err)
	return s
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		budget string
		caps   labs.Caps
		sent   int
		cause  labs.StopCause
		detail string
	}{
		"participant":       {"", labs.Caps{PerParticipant: labs.USD(0.03)}, 4, labs.CauseSpendLimit, "$0.04 crossed its cap of $0.03"},
		"zero":              {"", labs.Caps{PerParticipant: labs.USD(0)}, 1, labs.CauseSpendLimit, "cap of $0.00"},
		"lab":               {"", labs.Caps{Total: labs.USD(0.015)}, 2, labs.CauseStudySpendLimit, "the lab's estimated spend"},
		"reserving":         {"", labs.Caps{PerParticipant: labs.USD(0.03), Reserve: true}, 2, labs.CauseSpendLimit, "might cost an estimated $0.0125"},
		"reserving zero":    {"", labs.Caps{Total: labs.USD(0), Reserve: true}, 0, labs.CauseStudySpendLimit, "$0.00 is left"},
		"turns":             {"", labs.Caps{Turns: 3}, 3, labs.CauseAdapterLimit, "all of its 3 turns"},
		"tokens":            {"", labs.Caps{Tokens: 5000}, 3, labs.CauseAdapterLimit, "6000 tokens crossed"},
		"reserving tokens":  {"", labs.Caps{Tokens: 5000, Reserve: true}, 2, labs.CauseAdapterLimit, "1000 tokens left"},
		"project":           {"0.025", labs.Caps{}, 3, labs.CauseStudySpendLimit, "raise HUMANISH_BUDGET_USD"},
		"project exactly":   {"$0.02", labs.Caps{}, 2, labs.CauseStudySpendLimit, "is used up"},
		"project reserving": {"0.03", labs.Caps{Reserve: true}, 2, labs.CauseStudySpendLimit, "has no room"},
	} {
		t.Run(name, func(t *testing.T) {
			sent, stop := spend(study(t, c.budget, c.caps).Meter("a", paying), 100)
			assert.Equal(t, sent, c.sent)
			assert.Equal(t, stop.Reason, labs.BudgetReached)
			assert.Equal(t, stop.Cause, c.cause)
			assert.Assert(t, is.Contains(stop.Detail, c.detail))
		})
	}
}

func TestFreeActorsNeverTouchTheLedger(t *testing.T) {
	s := study(t, "nonsense", labs.Caps{Total: labs.USD(0), Reserve: true})
	for _, a := range []Payer{Nobody(), {Model: "gpt-5.6-sol", Free: true}, {Free: true}} {
		m := s.Meter("a", a)
		_, stop := spend(m, 3)
		assert.Assert(t, stop == nil && m.Charge(nil, "") == nil)
		assert.Equal(t, m.Account().Estimate().Cost(), labs.Cost{Estimate: labs.USD(0), Complete: true})
		_, err := s.project.Admit(labs.Lab{}, a)
		assert.NilError(t, err)
	}
	_, err := os.Stat(s.project.dir)
	assert.Assert(t, os.IsNotExist(err))
}

func TestASiblingCrossesTheCap(t *testing.T) {
	s := study(t, "", labs.Caps{Total: labs.USD(0.015)})
	a, b := s.Meter("a", paying), s.Meter("b", paying)
	spend(a, 1)
	assert.Assert(t, a.Check() == nil && s.Halt() == nil)
	spend(b, 1)
	assert.Equal(t, a.Check().Cause, labs.CauseStudySpendLimit)
	assert.Equal(t, s.Halt().Cause, labs.CauseStudySpendLimit)
	assert.Assert(t, is.Contains(s.Halt().Detail, "spend of $0.02"))
}

func TestNoClosingRequestUnderACapThatIsReached(t *testing.T) {
	m := study(t, "", labs.Caps{PerParticipant: labs.USD(0.02), Turns: 1}).Meter("a", paying)
	spend(m, 1)
	assert.Assert(t, m.AdmitClosing(t.Context(), nil) == nil && m.Charge(cent(), "") == nil)
	assert.Assert(t, m.Account().Requests[1].Closing)
	assert.Assert(t, m.AdmitClosing(t.Context(), nil) != nil)
}

func TestUnknownUsage(t *testing.T) {
	for _, usage := range []*labs.Usage{nil, {Input: -1}, {Input: 1, CachedInput: 2}} {
		s := study(t, "", labs.Caps{Total: labs.USD(1)})
		stop := s.Meter("a", paying).Charge(usage, "")
		assert.Equal(t, stop.Reason, labs.HarnessError)
		assert.Equal(t, stop.Cause, labs.CauseUsageUnreported)
		assert.Equal(t, s.Halt().Cause, labs.CauseUsageUnreported)
	}

	// Without caps the session goes on, but the project budget still runs out.
	s := study(t, "0.5", labs.Caps{})
	m, turn := s.Meter("a", paying), 1
	for ; m.Admit(t.Context(), turn, nil) == nil; turn++ {
		assert.Assert(t, m.Charge(nil, "") == nil)
	}
	assert.Equal(t, turn, 4)
	assert.Equal(t, standing(t, s.project).String(),
		"$0.00 left of $0.50 a day; an estimated $0.00 spent on 2026-12-01 (UTC), $0.555 set aside for requests of unknown cost")
}

func TestAnotherModelAnswers(t *testing.T) {
	s := study(t, "", labs.Caps{Total: labs.USD(1)})
	m := s.Meter("a", Payer{Model: "gpt-5.6"})
	assert.Assert(t, m.Charge(cent(), "gpt-5.6-sol-2026-07-01") == nil && s.Halt() == nil)
	assert.Assert(t, m.Charge(cent(), "gpt-6-astra") == nil)
	assert.Assert(t, m.Charge(cent(), "unheard-of") == nil)
	assert.Equal(t, m.Account().Estimate().Total, labs.USD(0.04))
	assert.Equal(t, *s.Halt(), Stop{Reason: labs.HarnessError, Detail: `a declared the model "gpt-5.6", but "gpt-6-astra" answered`})
	assert.Equal(t, len(s.Warnings()), 2)
}

func TestAReservationWaitsForItsSiblings(t *testing.T) {
	s := study(t, "", labs.Caps{Total: labs.USD(0.02), Reserve: true})
	a, b := s.Meter("a", paying), s.Meter("b", paying)
	assert.Equal(t, a.Admit(t.Context(), 1, nil).Reason, labs.HarnessError)
	assert.Assert(t, a.Admit(t.Context(), 1, cent()) == nil)
	assert.Equal(t, standing(t, s.project).SetAside, labs.USD(0.0125))

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, b.Admit(ended, 1, cent()).Cause, labs.CauseHarnessAborted)
	go a.Release()
	assert.Assert(t, b.Admit(t.Context(), 1, cent()) == nil && b.Charge(cent(), "") == nil)
	assert.Equal(t, standing(t, s.project).Left, labs.USD(19.99))
}

func TestAdmission(t *testing.T) {
	own, paid := Payer{Model: "own"}, labs.Lab{Actor: labs.OpenAI{}}
	for _, c := range []struct {
		budget string
		lab    labs.Lab
		payer  Payer
		want   string
	}{
		{"off", labs.Lab{Caps: labs.Caps{Total: labs.USD(1)}}, own, `the model "own" has no rates, so the lab's caps cannot be enforced`},
		{"", paid, own, "or set HUMANISH_BUDGET_USD=off"},
		{"", paid, Payer{}, "Name its Model"},
		{"off", labs.Lab{Analysis: labs.Analysis{Model: "own"}}, Nobody(), `the analysis model "own" has no rates`},
		{"0", paid, paying, "the project budget is used up"},
		{"2,50", paid, paying, `HUMANISH_BUDGET_USD is "2,50"`},
		{"-1", paid, paying, "dollars a day"},
		{"NaN", paid, paying, "dollars a day"},
	} {
		_, err := open(t, t.TempDir(), c.budget).Admit(c.lab, c.payer)
		assert.ErrorContains(t, err, c.want)
	}
	warnings, err := open(t, t.TempDir(), " OFF\r").Admit(labs.Lab{Actor: labs.OpenAI{}}, own)
	assert.NilError(t, err)
	assert.DeepEqual(t, warnings, []string{`the model "own" has no rates, so its cost is unknown and nothing limits it`})
}

func TestATornLineIsSurvivedAndANewDayStartsAfresh(t *testing.T) {
	dir := t.TempDir()
	p := open(t, dir, "")
	spend(p.Study(labs.Lab{}, "").Meter("a", paying), 2)
	data, err := os.ReadFile(p.path("2026-12-01"))
	assert.NilError(t, err)
	assert.NilError(t, os.WriteFile(p.path("2026-12-01"), append(data, data[:40]...), 0o600))

	spend(open(t, dir, "").Study(labs.Lab{}, "").Meter("a", paying), 1)
	assert.Equal(t, standing(t, p).Spent, labs.USD(0.03))
	assert.Equal(t, standing(t, open(t, dir, "")).Spent, labs.USD(0.03))

	tomorrow := p.now().Add(time.Hour)
	p.now = func() time.Time { return tomorrow }
	spend(p.Study(labs.Lab{}, "").Meter("a", paying), 1)
	assert.Equal(t, standing(t, p).Spent, labs.USD(0.01))
}

func TestALedgerThatCannotBeKeptStopsTheSpending(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	assert.NilError(t, os.WriteFile(file, nil, 0o600))
	sent, stop := spend(open(t, file, "").Study(labs.Lab{}, "").Meter("a", paying), 1)
	assert.Equal(t, sent, 0)
	assert.Assert(t, is.Contains(stop.Detail, "ledger cannot be kept"))
}

func TestFourProcessesRaceOnOneBudget(t *testing.T) {
	const envDir = "BUDGET_TEST_DIR"
	if dir := os.Getenv(envDir); dir != "" {
		m := open(t, dir, "4").Study(labs.Lab{Caps: labs.Caps{Reserve: true}}, "").Meter("a", paying)
		_, _ = os.Stdin.Read(make([]byte, 1))
		sent, _ := spend(m, 1000)
		fmt.Println(sent)
		return
	}
	dir := t.TempDir()
	gate, opener, err := os.Pipe()
	assert.NilError(t, err)
	defer gate.Close()
	var children [4]*exec.Cmd
	var outputs [4]bytes.Buffer
	for i := range children {
		children[i] = exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		children[i].Env, children[i].Stdin, children[i].Stdout = append(os.Environ(), envDir+"="+dir), gate, &outputs[i]
		assert.NilError(t, children[i].Start())
	}
	opener.Close()
	total := 0
	for i, child := range children {
		assert.NilError(t, child.Wait())
		var sent int
		_, err := fmt.Fscan(&outputs[i], &sent)
		assert.NilError(t, err)
		total += sent
	}
	s := standing(t, open(t, dir, "4"))
	assert.Equal(t, total, 399) // the next request might cost more than the cent that is left
	assert.Equal(t, s.Spent, labs.USD(3.99))
	assert.Equal(t, s.SetAside, labs.USD(0))
}

func BenchmarkAdmitAndCharge(b *testing.B) {
	m := study(b, "off", labs.Caps{}).Meter("a", paying)
	for b.Loop() {
		spend(m, 1)
	}
}
