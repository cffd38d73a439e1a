//go:build unix

package terminal

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/host"
	"github.com/humanishtest/humanish/labs"
)

// patient bounds waits that end at once on an idle machine.
const patient = time.Minute

type seat struct {
	*Session
	t *testing.T
}

func open(t *testing.T, opts Options) seat {
	t.Helper()
	box, err := host.New().Create(t.Context(), sandbox.Spec{})
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, box.Release(context.Background())) })
	session, err := Open(t.Context(), box, opts)
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, session.Close(context.Background())) })
	return seat{session, t}
}

func script(t *testing.T, line string) seat {
	t.Helper()
	t.Parallel()
	return open(t, Options{Args: sandbox.Shell(line)})
}

func (s seat) do(actions ...labs.Action) {
	s.t.Helper()
	for _, action := range actions {
		if action.Wait == 0 {
			action.Wait = patient
		}
		assert.NilError(s.t, s.Execute(s.t.Context(), action), "%s on\n%s", action, s.see().Text)
	}
}

func (s seat) see() labs.Observation {
	s.t.Helper()
	observation, err := s.Observe(s.t.Context())
	assert.NilError(s.t, err)
	return observation
}

// ended waits for the program's end, and returns the last screen.
func (s seat) ended() labs.Observation {
	s.t.Helper()
	s.do(labs.Action{Kind: labs.ActionWait})
	observation := s.see()
	assert.Assert(s.t, observation.ExitStatus != nil, observation.Text)
	return observation
}

func (s seat) refuses(action labs.Action, reason string) {
	s.t.Helper()
	err := s.Execute(s.t.Context(), action)
	assert.Assert(s.t, errors.As(err, new(*labs.ActionError)), "%s: %v", action, err)
	assert.ErrorContains(s.t, err, reason)
}

func shows(text string) labs.Action { return labs.WaitFor(labs.Text(text)) }

func TestAConversationAndItsExitStatus(t *testing.T) {
	s := script(t, `printf 'Name? '; read name; echo "Hello, $name."; exit 3`)
	s.do(shows("Name?"))
	assert.Assert(t, s.see().ExitStatus == nil)
	assert.Equal(t, s.see().Outline, "Name?\n\n[The cursor is on line 1, column 7.]")

	s.do(labs.Type("世界 ą 👩‍👩‍👧\n"))
	last := s.ended()
	assert.Equal(t, *last.ExitStatus, 3)
	assert.Check(t, is.Contains(last.Text, "Hello, 世界 ą 👩‍👩‍👧."))
	assert.Check(t, is.Contains(last.Outline, "ended with status 3"))
	s.refuses(labs.Type("more"), "has ended with status 3")
	s.refuses(shows("Goodbye"), `ended with status 3, and the screen does not show "Goodbye"`)
}

func TestTheDefaultShellHasJobControl(t *testing.T) {
	t.Parallel()
	s := open(t, Options{Columns: 71, Rows: 9, Env: []string{"TERM=vt100"}})
	s.do(shows("$"), labs.Type("echo $TERM; stty size\n"), shows("vt100 9 71"),
		labs.Type("sh -c 'echo wait''ing; exec cat'\n"), shows("waiting"), labs.Press("Control", "c"),
		labs.Action{Kind: labs.ActionType, Text: "echo status=$?\n", Target: labs.Target{Role: screenRole, Name: "$"}}, shows("status=130"))
}

func TestAQueryIsAnswered(t *testing.T) {
	s := script(t, `stty raw -echo; printf 'abc\033[6n'; head -c 6 | tr -d '\033'`)
	assert.Equal(t, s.ended().Text, "abc[1;4R")
}

func TestArrowsFollowTheProgramsMode(t *testing.T) {
	s := script(t, `stty raw -echo; printf 'plain '; head -c 3 | tr '\033' E; printf '\033[?1h application '; head -c 3 | tr '\033' E`)
	s.do(shows("plain"), labs.Press("Up"), shows("application"), labs.Press("Up"))
	assert.Equal(t, s.ended().Text, "plain E[A application EOA")
}

func TestSettlingHasACeiling(t *testing.T) {
	s := script(t, `while :; do printf '\033[?2026h\rbusy'; sleep 0.01; done`)
	s.do(labs.Press("x"))
	assert.Check(t, is.Contains(s.see().Text, "busy"))
}

func TestWhatATerminalCannotDoIsRefused(t *testing.T) {
	s := script(t, `printf 'ready> '; exec sleep 600`)
	s.do(shows("ready>"))
	s.refuses(labs.Click(labs.Button("OK")), "a terminal cannot click")
	s.refuses(labs.WaitFor(labs.Button("OK")), "only text on its screen")
	s.refuses(labs.WaitFor(labs.Target{}), "nothing to wait for")
	s.refuses(labs.Press("Hyperspace"), `no key called "Hyperspace"`)
	s.refuses(labs.Type(strings.Repeat("x", maxUnread+1)), "waiting for the program")
	s.refuses(labs.Action{Kind: labs.ActionType, Text: "x", Target: labs.Text("steady>"), Wait: time.Millisecond}, `the nearest: "ready>"`)
	assert.Equal(t, s.see().Text, "ready>")
}

func TestScrollingBack(t *testing.T) {
	t.Parallel()
	s := open(t, Options{Args: sandbox.Shell(`seq 9; printf '> '; cat`), Rows: 6})
	up, down := labs.Action{Kind: labs.ActionScroll, DY: -1}, labs.Action{Kind: labs.ActionScroll, DY: 1}
	s.do(shows(">"))
	s.refuses(down, "nothing more")
	s.do(up)
	assert.Equal(t, s.see().Outline, "1\n2\n3\n4\n5\n6\n\n[Scrolled up by 4 lines.]")
	s.refuses(up, "nothing more")
	s.do(labs.Type("x"), shows("> x"))
	assert.Equal(t, s.see().Text, "5\n6\n7\n8\n9\n> x")
}

func TestNanoSavesWideCharacters(t *testing.T) {
	testenv.Program(t, "nano")
	s := script(t, `nano -I note.txt && cat note.txt`)
	s.do(shows("note.txt"), labs.Type("日本語x"), labs.Press("Backspace"), labs.Press("Home"), labs.Press("Right"), labs.Type("の"),
		labs.Press("^S"), shows("Wrote 1 line"), labs.Press("ctrl+x"))
	assert.Equal(t, s.ended().Text, "日の本語")
}

// record identifies and performs actions, as a recorder does.
func (s seat) record(actions ...labs.Action) (steps []labs.Action) {
	s.t.Helper()
	for _, action := range actions {
		if action.Kind == labs.ActionWaitFor {
			s.do(action)
			continue
		}
		step, err := s.Identify(s.t.Context(), action)
		assert.NilError(s.t, err)
		s.do(action)
		steps = append(steps, step)
	}
	return steps
}

func TestAReplayWaitsForEachScreen(t *testing.T) {
	t.Parallel()
	// The program throws away what is typed before it asks.
	asks := func(file, pause string) Options {
		return Options{Args: []string{testenv.Program(t, "bash"), "-c", `
			for f in old.log "$0"; do
				read -t $1 -N 99 -s; echo "$(date +%T) found $f"; read -p 'Delete? ' answer; echo "$f: $answer"
			done`, file, pause}}
	}
	steps := open(t, asks("cache.tmp", "0.01")).record(shows("old.log Delete?"), labs.Type("n\n"), shows("cache.tmp Delete?"), labs.Type("y\n"))
	assert.Equal(t, steps[1].Target, labs.Target{Role: screenRole, Name: "Delete?", Text: "Delete? n\nold.log: n\n… found cache.tmp"})

	slower := open(t, asks("cache.tmp", "3.5"))
	slower.do(steps...)
	assert.Check(t, is.Contains(slower.ended().Text, "cache.tmp: y"))

	changed := open(t, asks("thesis.tex", "0.01"))
	changed.do(steps[0], shows("thesis.tex Delete?"))
	steps[1].Wait = time.Millisecond
	changed.refuses(steps[1], `does not show the line "… found cache.tmp"`)
	assert.Assert(t, strings.HasSuffix(changed.see().Text, "Delete?"), "nothing is typed")
}

func TestAReplayNoticesAnotherSelection(t *testing.T) {
	t.Parallel()
	menu := func(items string) Options {
		return Options{Args: sandbox.Shell(`printf '\033[?25l` + items + `'; read x`)}
	}
	steps := open(t, menu(`\033[7mKeep\033[m\nErase`)).record(shows("Erase"), labs.Press("Enter"))
	other := open(t, menu(`Keep\n\033[7mErase\033[m`))
	other.do(shows("Erase"))
	assert.Check(t, is.Contains(other.see().Outline, "[Highlighted: Erase]"))
	steps[0].Wait = time.Millisecond
	other.refuses(steps[0], `"Keep" is not highlighted; the nearest: "Erase"`)
}

func TestASecretStaysOutOfTargets(t *testing.T) {
	t.Parallel()
	const secret = "left-deadbeef99-right\nsecond  line"
	redactor := redact.New()
	redactor.Add("TOKEN", secret)
	s := open(t, Options{Args: sandbox.Shell(`printf 'Use the token ` + secret + `\n> '; read x`), Columns: 20, Redact: redactor.Text})
	s.do(shows(">"))
	s.refuses(labs.Action{Kind: labs.ActionWaitFor, Target: labs.Text("the second"), Wait: time.Millisecond}, `: "Use the token [REDACTED_SECRET]", ">"`)
	steps := s.record(labs.Press("Enter"))
	assert.Equal(t, steps[0].Target.Text, "Use the token …")
}
