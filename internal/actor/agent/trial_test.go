//go:build unix

package agent_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

const reached = "REACHED THE GOAL. It was easy."

func trial(t *testing.T, actor labs.CodexExec) labs.Lab {
	return labs.Lab{
		Subject: labs.Product{Name: "widget", Upload: "widget"},
		Sandbox: sandboxed(t),
		Actor:   actor,
		Mission: "Make a mug.",
		Tasks:   []labs.Task{{ID: "mug", Goal: "Have a mug made.", Success: succeeds("grep -q 'made a mug' made")}},
		Caps:    labs.Caps{PerParticipant: labs.USD(1)},
	}
}

func TestAnAgentTriesAProduct(t *testing.T) {
	service := serveMock(t, reply{run: "ls missing"}, reply{run: "./widget mug"}, reply{say: reached})
	got := run(t, trial(t, labs.CodexExec{}))

	got.endedWith(labs.TurnCompleted, "")
	assert.Check(t, got.session.ReachedGoal())
	assert.Equal(t, got.session.Message, reached)
	assert.DeepEqual(t, got.session.Steps, []labs.Step{{Turn: 1, Action: "$ ls missing"}, {Turn: 2, Action: "$ ./widget mug"}})
	assert.Check(t, is.Regexp(`(?s)ls missing.*\[exit status 2\].*widget mug.*\nmade a mug\n\[agent\] REACHED`, got.file(ledgers.TranscriptFile)))

	requests := service.seen()
	assert.Equal(t, len(requests), 3)
	assert.Check(t, strings.Contains(requests[0], "Make a mug.") && !strings.Contains(requests[0], "1440 by 950"))
	assert.Check(t, !strings.Contains(strings.Join(requests, ""), "grep -q"), "the hidden criterion reached the model")

	l := got.ledgers()
	assert.Check(t, got.Cost.Complete && got.Cost.Estimate.Micros() > 0)
	assert.Equal(t, l.Cost.Lines["provider"].USD, got.Cost.Estimate)
	assert.DeepEqual(t, l.NoSpendProof.UnmeasuredLines, []string{"product", "media", "payment"})
	assert.Check(t, is.Regexp(`"media": \{\s*"(usd|count)": null`, got.file(ledgers.File)))
	assert.Check(t, l.Cleanup.Killed && len(l.CommandLog) == 2 && !l.NoSpendProof.Satisfied)
}

func TestAnAgentsWordIsNoEvidence(t *testing.T) {
	serveMock(t, reply{run: "true # made a mug"}, reply{say: "REACHED THE GOAL. I made a mug."})
	lab := trial(t, labs.CodexExec{})
	lab.Tasks, lab.StopWhen = nil, labs.AnyOf(labs.TextIncludes("made a mug"), labs.TextIncludes("completed"))
	got := run(t, lab)
	assert.Check(t, got.session.Completed() && !got.session.ReachedGoal())
}

func TestAnAgentThatSaysItIsBlockedDoesNotReachTheGoal(t *testing.T) {
	serveMock(t, reply{run: "./widget mug"}, reply{say: "BLOCKED. It asks for a licence."})
	got := run(t, trial(t, labs.CodexExec{}))
	assert.Check(t, got.session.Status == labs.StatusBlocked && !got.session.ReachedGoal())
}

func TestTheKeyStaysOutside(t *testing.T) {
	// The brackets keep the search from finding itself.
	search := fmt.Sprintf(`cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline $(find ~ . /tmp -type f -size -2000k) 2>/dev/null | grep -ao '[%s]%s' | sort -u; `+
		`echo "own:${OPENAI_API_KEY:-none}"`, madeUpKey[:1], madeUpKey[1:])
	for name, outside := range map[string]bool{"by default": false, "when asked": true} {
		t.Run(name, func(t *testing.T) {
			service := serveMock(t, reply{run: "touch searched; " + search}, reply{say: reached})
			lab := trial(t, labs.CodexExec{KeyOutside: outside})
			lab.Subject = labs.Product{Name: "widget", Install: "env >installed"}
			lab.Tasks[0].Success = succeeds("test -e searched && test -s installed && ! grep -q OPENAI installed")
			got := run(t, lab)

			assert.Check(t, got.session.ReachedGoal(), "Install must not see the key")
			assert.Equal(t, got.ledgers().Runtime.Auth, ledgers.KeyOutside)
			assert.Check(t, is.Contains(got.file(ledgers.TranscriptFile), "own:none"))
			assert.Check(t, !strings.Contains(service.seen()[1], madeUpKey), "the key was found inside")
		})
	}
}

func TestAKeyThatIsPrintedIsRedacted(t *testing.T) {
	serveMock(t, reply{run: "echo key " + madeUpKey}, reply{say: "It is " + madeUpKey})
	got := run(t, trial(t, labs.CodexExec{}))
	assert.Check(t, is.Contains(got.file(ledgers.TranscriptFile), "\nkey [REDACTED_SECRET]\n"))
}

func TestEgressIsBounded(t *testing.T) {
	testenv.Program(t, "curl")
	var strays atomic.Int32
	docs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "the manual") }))
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	t.Cleanup(docs.Close)
	t.Cleanup(other.Close)
	named := func(s *httptest.Server) string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }
	serveMock(t, reply{run: fmt.Sprintf("curl -s %[1]s; curl -sp %[1]s; curl -s %[2]s; curl -sp %[2]s; curl -s --noproxy '*' %[2]s; echo direct $?",
		named(docs), named(other))}, reply{say: reached})
	lab := trial(t, labs.CodexExec{Egress: []string{strings.TrimPrefix(named(docs), "http://")}})
	got := run(t, lab)

	assert.Check(t, is.Regexp(`the manual\nthe manual\nlocalhost:\d+ is outside this study.*\ndirect 7`, got.file(ledgers.TranscriptFile)))
	assert.Equal(t, strays.Load(), int32(0))
	assert.Check(t, len(got.session.Events) == 2 && got.session.Events[0].Kind == labs.EventRefused, "%v", got.session.Events)
}

func TestAnAgentNeverActsPastACap(t *testing.T) {
	service := serveMock(t, reply{run: "true"}, reply{run: "./widget mug", input: 250_000})
	got := run(t, trial(t, labs.CodexExec{}))
	got.endedWith(labs.BudgetReached, labs.CauseSpendLimit)
	assert.Equal(t, len(service.seen()), 2)
	assert.Check(t, !strings.Contains(got.file(ledgers.TranscriptFile), "widget mug"))
	assert.Check(t, is.Contains(got.ledgers().NoSpendProof.Exceeded, "crossed the cap of $1.00"))
}

func TestAReservingCapSendsNothingThatMightCrossIt(t *testing.T) {
	service := serveMock(t, reply{run: "true", input: 20_000})
	lab := trial(t, labs.CodexExec{})
	lab.Caps.Reserve = true
	got := run(t, lab)
	got.endedWith(labs.BudgetReached, labs.CauseSpendLimit)
	assert.Check(t, got.Cost.Estimate.Micros() <= 1e6)
	assert.Check(t, is.Contains(service.seen()[0], `"max_output_tokens":16384`))
}

func TestWhatTheProductBillsCountsToo(t *testing.T) {
	for name, test := range map[string]struct{ report, want string }{
		"jobs":  {`{"line": "media", "usd": 0, "jobs": 2}`, "billable jobs, 2, crossed the cap of 1"},
		"money": {`{"usd": 1.5}`, "crossed the cap of $1.00"},
	} {
		t.Run(name, func(t *testing.T) {
			service := serveMock(t, reply{run: "echo '" + test.report + `' >>"$HUMANISH_COSTS"`})
			lab := trial(t, labs.CodexExec{})
			lab.Caps.Jobs = new(1)
			got := run(t, lab)
			got.endedWith(labs.BudgetReached, labs.CauseSpendLimit)
			assert.Check(t, is.Contains(got.session.Detail, test.want))
			assert.Equal(t, len(service.seen()), 1)
			assert.Equal(t, len(got.ledgers().NoSpendProof.UnmeasuredLines), 2)
		})
	}
}

func TestTheTimeLimitEndsTheCommand(t *testing.T) {
	sleeper := sandboxtest.NewSleeper()
	serveMock(t, reply{run: sleeper.Line()})
	lab := trial(t, labs.CodexExec{})
	lab.SessionTimeout = 4 * time.Second
	got := run(t, lab)
	assert.Equal(t, got.session.Cause, labs.CauseTimeLimit)
	assert.Check(t, !got.session.Completed() && !sleeper.Running() && got.ledgers().Cleanup.Killed)
}

func TestTroubleWithTheModelService(t *testing.T) {
	for name, test := range map[string]struct {
		replies  []reply
		reason   labs.CompletionReason
		cause    labs.StopCause
		requests int
		known    bool
	}{
		"a rate limit passes":         {[]reply{{status: 429}, {say: reached}}, labs.TurnCompleted, "", 2, true},
		"a refused key is free":       {[]reply{{status: 401}}, labs.ActorError, "", 1, true},
		"a failure is not resent":     {[]reply{{status: 500}}, labs.HarnessError, labs.CauseUsageUnreported, 1, false},
		"unknown usage is not zero":   {[]reply{{run: "true", noUsage: true}}, labs.HarnessError, labs.CauseUsageUnreported, 1, false},
		"a cut reply is not acted on": {[]reply{{run: "true", ends: "response.incomplete"}}, labs.BudgetReached, labs.CauseProviderOutputLimit, 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			service := serveMock(t, test.replies...)
			lab := trial(t, labs.CodexExec{})
			lab.Tasks = nil
			got := attempt(t, lab)
			got.endedWith(test.reason, test.cause)
			assert.Equal(t, got.Grade, labs.ShareReady, "%v", got.fault)
			assert.Equal(t, len(service.seen()), test.requests)
			assert.Equal(t, got.ledgers().Cost.Lines["provider"].USD.Known(), test.known)
			assert.Equal(t, len(got.ledgers().CommandLog), 0)
		})
	}
}

func TestSeveralAgentsHaveLedgersOfTheirOwn(t *testing.T) {
	serveMock(t, reply{say: reached})
	lab := trial(t, labs.CodexExec{})
	lab.Tasks, lab.Count = nil, 2
	assert.Check(t, is.Contains(run(t, lab).file("terminal/lane-02/"+ledgers.TranscriptFile), reached))
}

func TestATrialThatCannotStartSpendsNothing(t *testing.T) {
	for want, change := range map[string]func(*testing.T, *labs.Lab){
		"needs OPENAI_API_KEY":       func(t *testing.T, _ *labs.Lab) { t.Setenv("OPENAI_API_KEY", "") },
		"only under a cap":           func(_ *testing.T, l *labs.Lab) { l.Caps = labs.Caps{} },
		"use a sandbox":              func(_ *testing.T, l *labs.Lab) { l.Sandbox = labs.Host{} },
		"asks for codex 9.9.9":       func(_ *testing.T, l *labs.Lab) { l.Actor = labs.CodexExec{Version: "9.9.9"} },
		"has no file gadget":         func(_ *testing.T, l *labs.Lab) { l.Subject = labs.Product{Name: "gadget", Upload: "gadget"} },
		"install: exit status 7; it": func(_ *testing.T, l *labs.Lab) { l.Subject = labs.Product{Name: "widget", Install: "exit 7"} },
	} {
		t.Run(want, func(t *testing.T) {
			service := serveMock(t, reply{say: reached})
			lab := trial(t, labs.CodexExec{})
			change(t, &lab)
			got := attempt(t, lab)
			assert.ErrorContains(t, got.fault, want)
			assert.Check(t, got.RunID == "" || got.Grade == labs.ShareReady)
			assert.Equal(t, len(service.seen()), 0)
		})
	}
}
