package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

// threeRoles puts a, b and c into one counter, in turn.
func threeRoles(actor labs.Actor) labs.Lab {
	lab := labtest.Counter(actor)
	lab.Participants = []labs.Participant{{ID: "a"}, {ID: "b"}, {ID: "c"}}
	lab.Concurrency = 1
	lab.SharedWorld = &labs.SharedWorld{Checkpoints: []labs.Checkpoint{{
		Name: "count",
		Read: func(_ context.Context, w *labs.World) (string, error) { return fmt.Sprint(labtest.Count(w)), nil },
	}}}
	return lab
}

func sharedRecord(t *testing.T, r *labs.Result) *bundle.SharedWorld {
	t.Helper()
	b, err := bundle.Open(r.Dir)
	assert.NilError(t, err)
	return b.SharedWorld
}

var finished = labs.Turn{Done: true, Message: "Finished."}

func TestRolesTakeTurnsInOneWorld(t *testing.T) {
	lab := threeRoles(labtest.Turns(labtest.Raise(), finished))
	lab.Participants[1].Actor = labs.Script(labs.WaitUntil(labs.StateEquals("n", 1)))
	lab.Participants[2].StopWhen = labs.StateEquals("n", 2)
	result, err := conduct(t, lab)
	assert.NilError(t, err)
	assert.Equal(t, result.Verdict, labs.VerdictPass)
	for i, changed := range []bool{true, false, true} {
		assert.Check(t, result.Participants[i].ReachedGoal() && *result.Participants[i].ChangedWorld == changed, "role %d", i)
	}
	assert.Equal(t, len(sharedRecord(t, result).Timeline), 7)
}

func TestASharedWorldThatNobodyChangedIsNoPass(t *testing.T) {
	result, err := conduct(t, threeRoles(labtest.Turns(finished)))
	assert.NilError(t, err)
	assert.Equal(t, result.Verdict, labs.VerdictFail)
}

func TestAFailingCheckpointStopsTheStudy(t *testing.T) {
	lab := threeRoles(labtest.Turns(labtest.Raise(), finished))
	lab.SharedWorld.Checkpoints[0].Read = func(_ context.Context, w *labs.World) (string, error) {
		if labtest.Count(w) > 0 {
			return "", errors.New("no such table")
		}
		return "", nil
	}
	result, err := conduct(t, lab)
	assert.ErrorContains(t, err, "checkpoint count failed: no such table")
	assert.DeepEqual(t, fates(result), []string{"a passed", "b blocked session_error", "c blocked session_error"})
	assert.Equal(t, result.Grade, labs.ShareReady)
}

// billed is a paid provider that raises the counter, and then is done or reports.
type billed struct {
	turn, closing *labs.Usage
	model         string
	requests      *atomic.Int32
}

func (b billed) NextTurn(_ context.Context, req labs.Request) (labs.Turn, error) {
	b.requests.Add(1)
	turn := finished
	if req.Turn == 1 {
		turn = labtest.Raise()
	}
	turn.Usage, turn.Model = b.turn, b.model
	return turn, nil
}

func (b billed) Debrief(context.Context, labs.Request) (labs.Turn, error) {
	b.requests.Add(1)
	return labs.Turn{Usage: b.closing, Report: &labs.ClosingReport{Summary: "Fine."}}, nil
}

func TestSequentialBudgets(t *testing.T) {
	usual := &labs.Usage{Input: 1000, Output: 100} // $0.008
	for name, c := range map[string]struct {
		provider billed
		caps     labs.Caps
		stopWhen labs.Condition

		fates    []string
		requests int32
		tail     labs.StopCause
		fault    string
	}{
		"within the caps": {provider: billed{turn: usual}, caps: labs.Caps{Total: labs.USD(0.048)},
			fates: []string{"a passed", "b passed", "c passed"}, requests: 6},
		"the second role crosses the total": {provider: billed{turn: usual}, caps: labs.Caps{Total: labs.USD(0.02)},
			fates:    []string{"a passed", "b incomplete study_spend_limit", "c blocked study_spend_limit"},
			requests: 3, tail: labs.CauseStudySpendLimit},
		"a role's own cap does not block the next": {provider: billed{turn: usual}, caps: labs.Caps{PerParticipant: labs.USD(0.01)},
			fates: []string{"a incomplete spend_limit", "b incomplete spend_limit", "c incomplete spend_limit"}, requests: 6},
		"a cap of zero allows one request": {provider: billed{turn: usual}, caps: labs.Caps{Total: labs.USD(0)},
			fates:    []string{"a incomplete study_spend_limit", "b blocked study_spend_limit", "c blocked study_spend_limit"},
			requests: 1, tail: labs.CauseStudySpendLimit},
		"a closing report crosses the total": {provider: billed{turn: usual, closing: usual}, caps: labs.Caps{Total: labs.USD(0.01)},
			stopWhen: labs.StateEquals("n", 1),
			fates:    []string{"a passed", "b blocked study_spend_limit", "c blocked study_spend_limit"},
			requests: 2, tail: labs.CauseStudySpendLimit},
		"a closing report has no usage": {provider: billed{turn: usual}, caps: labs.Caps{Total: labs.USD(1)},
			stopWhen: labs.StateEquals("n", 1),
			fates:    []string{"a passed", "b blocked usage_unreported", "c blocked usage_unreported"},
			requests: 2, tail: labs.CauseUsageUnreported},
		"usage is missing": {caps: labs.Caps{Total: labs.USD(1)},
			fates:    []string{"a failed usage_unreported", "b blocked usage_unreported", "c blocked usage_unreported"},
			requests: 1, tail: labs.CauseUsageUnreported, fault: "usage"},
		"usage is zero": {provider: billed{turn: &labs.Usage{}}, caps: labs.Caps{Total: labs.USD(0)},
			fates: []string{"a passed", "b passed", "c passed"}, requests: 6},
		"another model answers": {provider: billed{turn: usual, model: "gpt-6-astra"}, caps: labs.Caps{Total: labs.USD(1)},
			fates:    []string{"a passed", "b blocked session_error", "c blocked session_error"},
			requests: 2, tail: labs.CauseSessionError, fault: "gpt-6-astra"},
	} {
		t.Run(name, func(t *testing.T) {
			c.provider.requests = new(atomic.Int32)
			lab := threeRoles(labs.Custom{Model: "gpt-5.6-sol", New: func(context.Context, labs.Participant) (labs.Provider, error) {
				return c.provider, nil
			}})
			lab.Caps, lab.StopWhen = c.caps, c.stopWhen
			result, err := conduct(t, lab)
			if c.fault == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.fault)
			}
			assert.Assert(t, result.Grade == labs.ShareReady, "%v", err)
			assert.DeepEqual(t, fates(result), c.fates)
			assert.Equal(t, c.provider.requests.Load(), c.requests)

			record := sharedRecord(t, result)
			if c.tail == "" {
				assert.Assert(t, record.SkippedTail == nil)
				return
			}
			assert.Equal(t, record.SkippedTail.Cause, c.tail)
			assert.Equal(t, len(record.Sequence)+len(record.SkippedTail.Roles), 3)
			assert.Equal(t, len(record.Timeline), 2*len(record.Sequence)+1)
			assert.Equal(t, record.SkippedTail.MaxTotal.Known(), c.tail == labs.CauseStudySpendLimit)
			assert.Equal(t, result.Verdict, labs.VerdictFail)
		})
	}
}

func TestAnUnpricedCapIsRefusedBeforeTheWorldExists(t *testing.T) {
	actor := labtest.Paid(labtest.Turns(finished))
	actor.Model = "unheard-of"
	lab := threeRoles(actor)
	lab.Caps.Total = labs.USD(1)
	lab.Subject = labs.Handler(func() http.Handler { t.Error("the app was built"); return nil })
	result, err := conduct(t, lab)
	assert.ErrorContains(t, err, "unheard-of")
	assert.Equal(t, result.RunID, "")
}

func TestConcurrentRolesOverlap(t *testing.T) {
	lab := threeRoles(labs.Script(labs.Type("+"), labs.WaitUntil(labs.StateEquals("n", 3))))
	lab.Concurrency = 0
	result, err := conduct(t, lab)
	assert.NilError(t, err)
	assert.Equal(t, result.Verdict, labs.VerdictPass)
	assert.DeepEqual(t, result.Participants[0].Overlapped, []string{"b", "c"})
	record := sharedRecord(t, result)
	assert.Equal(t, record.PlaneClass, bundle.PlaneLocal)
	assert.Assert(t, cmp.Contains(record.Limits, "best-effort-causal-attribution"))
}

// publicLobby is a lab on a running app whose roles go where they navigate.
func publicLobby(t *testing.T, host labs.Actor) labs.Lab {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	var joined atomic.Int32
	return labs.Lab{
		ID: "lobby", Subject: labs.URL(server.URL), AllowPublicTargets: true,
		SharedWorld:  &labs.SharedWorld{Owner: "example/lobby"},
		Actor:        labs.Script(labs.Visit("/lobby/{{HANDOFF}}"), labs.WaitUntil(labs.StateEquals("joined", 3))),
		Participants: []labs.Participant{{ID: "guest", Count: 2}, {ID: "host", Host: true, Actor: host}},
		Executor: func(_ context.Context, w *labs.World) (labs.Executor, error) {
			path := "/"
			return labtest.Executor{
				OnObserve: func(context.Context) (labs.Observation, error) {
					return labs.Observation{URL: w.URL + path, AppState: map[string]any{"joined": joined.Load()}}, nil
				},
				OnExecute: func(_ context.Context, a labs.Action) error {
					if path = a.Text; path == "/lobby/K7Q2ZP" {
						joined.Add(1)
					}
					return nil
				},
			}, nil
		},
	}
}

func TestTheHostHandsItsAddressToTheOthers(t *testing.T) {
	result, err := conduct(t, publicLobby(t, labs.Script(labs.Visit("/lobby/K7Q2ZP"), labs.WaitUntil(labs.StateEquals("joined", 3)))))
	assert.NilError(t, err)
	assert.Equal(t, result.Verdict, labs.VerdictPass)
	record := sharedRecord(t, result)
	assert.Equal(t, record.PlaneClass, bundle.PlanePublic)
	assert.Equal(t, record.LobbyDigest, bundle.Digest16("K7Q2ZP"))
	assert.Assert(t, record.StateSeries == nil && record.Plane.Exposure == "" && record.Plane.HostDigest == "")
	assert.Assert(t, cmp.Contains(record.Limits, "operator-attested-target-not-harness-controlled"))
}

func TestNoGuestStartsWithoutTheHandOff(t *testing.T) {
	result, err := conduct(t, publicLobby(t, labs.Script(labs.Visit("/settings"))))
	assert.ErrorContains(t, err, "the hand-off failed")
	assert.Assert(t, result.Grade == labs.ShareReady, "%v", err)
	assert.DeepEqual(t, fates(result), []string{"guest-01 blocked session_error", "guest-02 blocked session_error", "host passed"})
}

func TestEveryTopologyVerifiesHoweverItEnds(t *testing.T) {
	broken := labs.App(func(context.Context, *labs.World) (http.Handler, error) { return nil, errors.New("broken") })
	for _, concurrency := range []int{1, 2, 3} {
		for name, change := range map[string]func(*labs.Lab, context.CancelFunc){
			"as a dry run":       func(l *labs.Lab, _ context.CancelFunc) { l.DryRun = true },
			"with no subject":    func(l *labs.Lab, _ context.CancelFunc) { l.Subject = broken },
			"with no checkpoint": func(l *labs.Lab, _ context.CancelFunc) { l.SharedWorld.Checkpoints = nil },
			"stopped at once":    func(_ *labs.Lab, cancel context.CancelFunc) { cancel() },
			"with no executor": func(l *labs.Lab, _ context.CancelFunc) {
				l.Executor = func(context.Context, *labs.World) (labs.Executor, error) { return nil, errors.New("broken") }
			},
			"stopped midway": func(l *labs.Lab, cancel context.CancelFunc) {
				l.Actor = labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) { cancel(); return labtest.Raise(), nil })
			},
		} {
			ctx, cancel := context.WithCancel(t.Context())
			lab := threeRoles(labtest.Turns(labtest.Raise(), finished))
			lab.Concurrency = concurrency
			change(&lab, cancel)
			result, err := engine.Run(ctx, lab, engine.Options{Dir: t.TempDir()})
			cancel()
			assert.Check(t, result.Grade == labs.ShareReady && len(result.Participants) == 3, "%d at once, %s: %v", concurrency, name, err)
			wantFault := !strings.Contains(name, "dry") && !strings.Contains(name, "checkpoint")
			assert.Check(t, (err != nil) == wantFault, "%d at once, %s: %v", concurrency, name, err)
			assert.Check(t, !wantFault || result.Verdict != labs.VerdictPass, "%d at once, %s", concurrency, name)
		}
	}
}
