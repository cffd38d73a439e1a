package replay_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/report/rate"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
)

// wizard is an app without a browser: its buttons must be pressed in order.
type wizard struct {
	buttons []string
	typed   string
}

func (w *wizard) Observe(context.Context) (labs.Observation, error) {
	return labs.Observation{Text: append(w.buttons, "Finished")[0], AppState: map[string]any{"left": len(w.buttons), "typed": w.typed}}, nil
}

func (w *wizard) Execute(_ context.Context, a labs.Action) error {
	switch {
	case a.Kind == labs.ActionType:
		w.typed += a.Text
	case len(w.buttons) > 0 && a.Target.Name == w.buttons[0]:
		w.buttons = w.buttons[1:]
	default:
		return &labs.ActionError{Reason: "there is no such button"}
	}
	return nil
}

func withButtons(lab labs.Lab, buttons ...string) labs.Lab {
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		app := &wizard{buttons: slices.Clone(buttons)}
		w.Value = app
		return app, nil
	}
	return lab
}

// pressWhatIsShown finds its way through any wizard, unless it is told to leave.
var pressWhatIsShown = labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
	if strings.Contains(req.Instructions, "Leave.") {
		return giveUp(context.Background(), req)
	}
	return labs.Turn{Actions: []labs.Action{labs.Click(labs.Button(req.Observation.Text))}}, nil
})

var giveUp = labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) {
	return labs.Turn{Outcome: labs.OutcomeNotReached, Message: "Too hard."}, nil
})

// neverAsked fails the run if it is asked for a turn.
var neverAsked = labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) {
	return labs.Turn{}, errors.New("the actor was asked")
})

func wizardLab(t *testing.T, participants ...labs.Participant) labs.Lab {
	return withButtons(labs.Lab{
		ID: "wizard", Subject: serve(nil), Actor: pressWhatIsShown, Mission: "Finish.", Participants: participants,
		StopWhen: labs.StateEquals("left", 0), Recording: tempRecording(t),
	}, "Start", "Next", "Save")
}

func replayed(p labs.ParticipantResult) (marks []bool) {
	for _, step := range p.Steps {
		marks = append(marks, step.Replayed)
	}
	return marks
}

func TestAReplayIsLabelledFreeAndNoSample(t *testing.T) {
	lab := wizardLab(t)
	reach(t, lab, labs.ModeLive)
	recorded := contents(lab)

	lab.Actor, lab.Repeat, lab.Caps.Turns = neverAsked, 10, 1
	var replays []*labs.Result
	for range 10 {
		replays = append(replays, reach(t, lab, labs.ModeReplay))
	}
	result := replays[0]
	assert.Equal(t, result.Mode, labs.ModeReplay)
	assert.Equal(t, len(result.Participants), 1)
	assert.DeepEqual(t, replayed(result.Participants[0]), []bool{true, true, true})
	assert.Assert(t, result.Cost.Complete && result.Cost.Estimate == labs.USD(0))
	assertHas(t, result.Summary, "replay")
	_, err := rate.Judge(rate.Rule{Floor: 0.5}, replays...)
	assert.ErrorIs(t, err, rate.ErrNoSamples)
	assert.Equal(t, contents(lab), recorded)
}

func TestAMissingOrStaleRecordingGivesTheCommand(t *testing.T) {
	lab := wizardLab(t)
	paid := lab
	paid.Actor = labs.OpenAI{Mode: labs.OpenAITools}
	const command = "go test github.com/humanishtest/humanish/internal/actor/replay" // a test is told its own command; see humanishtest
	_, err := try(t, paid, labs.ModeReplay)
	assert.ErrorIs(t, err, recording.ErrMissing)
	assert.ErrorContains(t, err, "journeys.json has not been recorded; to record it: "+command)

	reach(t, lab, labs.ModeLive)
	assert.NilError(t, engine.CheckRecording(paid))
	paid.Mission = "Finish quickly."
	_, err = try(t, paid, labs.ModeReplay)
	assert.ErrorIs(t, err, recording.ErrStale)
	assert.ErrorContains(t, err, "is stale: the mission of lane-01 changed; to record it: "+command)
}

func TestWhatCouldNotBeRecordedIsRefusedBeforeItRuns(t *testing.T) {
	lab := wizardLab(t)
	lab.Actor = neverAsked
	assert.NilError(t, os.WriteFile(lab.Recording, []byte(`{"name": "something else"}`), 0o644))
	_, err := try(t, lab, labs.ModeLive)
	assert.ErrorContains(t, err, "it is not a recording")
	assert.Equal(t, contents(lab), `{"name": "something else"}`)

	lab.Recording = filepath.Join(lab.Recording, "below-a-file.json")
	_, err = try(t, lab, labs.ModeLive)
	assert.ErrorContains(t, err, "cannot start")

	lab.Recording, lab.StopWhen = tempRecording(t), labs.Condition{}
	_, err = try(t, lab, labs.ModeLive)
	assert.ErrorContains(t, err, "needs a hidden criterion, or a replay would prove nothing")
}

func TestAParticipantWithoutAJourneyFailsItsReplay(t *testing.T) {
	lab := wizardLab(t, labs.Participant{ID: "quitter", Instruction: "Leave."}, labs.Participant{ID: "finisher"})
	assertHas(t, fmt.Sprint(run(t, lab, labs.ModeLive).Warnings), "quitter was not recorded; it has no journey")

	diverge(t, lab, "quitter has no journey in journeys.json; to record one: go test")
	result := run(t, lab, labs.ModeReplay)
	assert.Assert(t, result.Participants[1].ReachedGoal())
	assertHas(t, fmt.Sprint(result.Warnings), "quitter has no journey")

	diverge(t, withButtons(lab), "quitter has no journey") // even if its criterion holds at once
}

func TestAFailedRunLeavesTheRecordingAlone(t *testing.T) {
	lab := wizardLab(t, labs.Participant{ID: "first"}, labs.Participant{ID: "second"})
	reach(t, lab, labs.ModeLive)
	good := contents(lab)

	lab = withButtons(lab, "Other")
	for _, second := range []labs.Actor{giveUp, neverAsked, inOrder(labs.Type("all done"))} {
		lab.Participants[1].Actor = second
		result, _ := try(t, lab, labs.ModeLive)
		assert.Assert(t, result.Participants[0].ReachedGoal() && !result.Participants[1].ReachedGoal())
		assert.Equal(t, contents(lab), good)
	}
}

func TestARunThatTookNoStepLeavesTheRecordingAlone(t *testing.T) {
	lab := labtest.Filmed([][]byte{labtest.Frame(200, 100, 1), labtest.Frame(200, 100, 2)})
	lab.Recording = tempRecording(t)
	reach(t, lab, labs.ModeLive)
	good := contents(lab)

	lab.StopWhen = labs.TextIncludes("count")
	assertHas(t, fmt.Sprint(run(t, lab, labs.ModeLive).Warnings), "held before the participant did anything", "its earlier journey stays")
	assert.Equal(t, contents(lab), good)
	diverge(t, lab, "before the first recorded step")
}

func TestOnlyHiddenCriteriaPassAReplay(t *testing.T) {
	lab := wizardLab(t)
	reach(t, lab, labs.ModeLive)
	diverge(t, withButtons(lab, "Start", "Next", "Save", "Confirm"), "every recorded step was replayed, but this did not hold again: state left is 0")
	diverge(t, withButtons(lab), "before the first recorded step")
	assertHas(t, fmt.Sprint(reach(t, withButtons(lab, "Start"), labs.ModeReplay).Warnings), "held after 1 of 3 recorded steps")

	// A task counts once it has held, and needs no StopWhen.
	lab.StopWhen, lab.Actor = labs.Condition{}, labs.Script(labs.Click(labs.Button("Start")), labs.WaitUntil(labs.TextIncludes("Next")), labs.Click(labs.Button("Next")))
	lab.Tasks = []labs.Task{{ID: "begin", Goal: "Begin.", Success: labs.TextIncludes("Next")}, {ID: "go-on", Goal: "Go on.", Success: labs.TextIncludes("Save")}}
	reach(t, lab, labs.ModeLive)
	assert.Equal(t, len(reach(t, lab, labs.ModeReplay).Participants[0].Steps), 3)
	diverge(t, withButtons(lab, "Start", "Next", "Cancel"), `did not hold again: text includes "Save"`)
}

// restless is a wizard that finishes by itself while a step is being refused.
type restless struct{ wizard }

func (w *restless) Execute(ctx context.Context, a labs.Action) error {
	err := w.wizard.Execute(ctx, a)
	if err != nil {
		w.buttons = nil
	}
	return err
}

func TestAStepThatFailedDoesNotCountAsReplayed(t *testing.T) {
	lab := wizardLab(t)
	reach(t, lab, labs.ModeLive)
	buttons := []string{"Other"}
	lab.Executor = func(context.Context, *labs.World) (labs.Executor, error) {
		return &restless{wizard{buttons: buttons}}, nil
	}
	diverge(t, lab, "before the first recorded step")

	buttons = []string{"Start", "Next", "Other"}
	assertHas(t, fmt.Sprint(reach(t, lab, labs.ModeReplay).Warnings), "held after 2 of 3 recorded steps")
}

func TestHealing(t *testing.T) {
	lab := wizardLab(t)
	lab.Actor = labs.Script(labs.Click(labs.Button("Start")), labs.Click(labs.Button("Next")), labs.Click(labs.Button("Save")))
	reach(t, lab, labs.ModeLive)
	original := contents(lab)

	lab.Heal, lab.Actor = true, neverAsked
	reach(t, lab, labs.ModeLive)
	assert.Equal(t, contents(lab), original)

	lab = withButtons(lab, "Start", "Continue", "Save")
	lab.Actor = giveUp
	run(t, lab, labs.ModeLive)
	assert.Equal(t, contents(lab), original)

	var requests []labs.Request
	lab.Actor = labs.Rule(func(ctx context.Context, req labs.Request) (labs.Turn, error) {
		requests = append(requests, req)
		return pressWhatIsShown(ctx, req)
	})
	healed := reach(t, lab, labs.ModeLive).Participants[0]
	assert.DeepEqual(t, replayed(healed), []bool{true, true, false, false})
	assert.Assert(t, !rate.Fresh(healed))
	assert.Assert(t, requests[0].Turn == 1 && requests[0].Results == nil)
	assert.DeepEqual(t, requests[0].Observation.Notices, []string{`Your last steps were: click button "Start"`})
	assert.DeepEqual(t, read(t, lab).Journeys[0].Actors, []string{"labs.Script (fixed steps, no model)", "labs.Rule (a Go function, no model)"})
	reach(t, lab, labs.ModeReplay)

	// Every step fits, but the goal is now further off.
	lab, requests = withButtons(lab, "Start", "Continue", "Save", "Confirm"), nil
	assert.DeepEqual(t, replayed(reach(t, lab, labs.ModeLive).Participants[0]), []bool{true, true, true, false})
	assert.Assert(t, !strings.Contains(fmt.Sprint(requests), "state left is"), "the criterion is hidden")
	reach(t, lab, labs.ModeReplay)

	// A journey for another mission is no place to start.
	lab.Mission = "Finish quickly."
	assert.Assert(t, rate.Fresh(reach(t, lab, labs.ModeLive).Participants[0]))
}

func TestRepeatsGiveARateForEachPersona(t *testing.T) {
	var participants []labs.Participant
	for i := range 10 {
		id := fmt.Sprint("persona-", i)
		participants = append(participants, labs.Participant{ID: id, Persona: labs.Persona{ID: id}})
	}
	participants[6].Instruction = "Leave."
	lab := wizardLab(t, participants...)
	lab.Repeat = 2
	result := run(t, lab, labs.ModeLive)

	pooled, err := rate.Judge(rate.Rule{Floor: 0.9}, result)
	assert.NilError(t, err)
	assert.Assert(t, pooled.Holds)
	each, err := rate.Judge(rate.Rule{Floor: 0.9, PerPersona: true}, result)
	assert.NilError(t, err)
	assert.Equal(t, each.String(), "overall: 18/20 reached the goal (90%); persona-6: 0/2 reached the goal (0%), below 90%")
	assert.Equal(t, len(read(t, lab).Journeys), 9)

	lab.Heal = true
	healing, err := rate.Judge(rate.Rule{Floor: 0.5}, run(t, lab, labs.ModeLive))
	assert.NilError(t, err)
	assert.Equal(t, healing.String(), "overall: 9/11 reached the goal (81.8%); not counted, because they replayed a recording: 9")
}

func TestValuesThatDifferAreVariables(t *testing.T) {
	const first, second = "first pass phrase", "second pass phrase"
	lab := wizardLab(t)
	lab.Mission = "Type: {{UNIQUE}} at {{URL}}/home."
	lab.Secrets = []labs.Secret{{Name: "PASSWORD", Value: first}}
	lab.Actor = labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		_, told, _ := strings.Cut(req.Instructions, "Type: ")
		told, _, _ = strings.Cut(told, "/home")
		return labs.Turn{Actions: []labs.Action{labs.Type(told + " {{PASSWORD}} " + first)}}, nil
	})
	typedWith := func(password string) labs.Condition {
		return labs.WorldSatisfies("this world's values were typed", func(_ context.Context, w *labs.World) (bool, error) {
			return w.Value.(*wizard).typed == fmt.Sprintf("%s at %s %s %[3]s", w.Vars["UNIQUE"], w.URL, password), nil
		})
	}
	lab.StopWhen = typedWith(first)
	reach(t, lab, labs.ModeLive)
	assert.Equal(t, read(t, lab).Journeys[0].Steps[0].Value, "{{UNIQUE}} at {{URL}} {{PASSWORD}} {{PASSWORD}}")

	lab.Secrets[0].Value, lab.StopWhen = second, typedWith(second)
	reach(t, lab, labs.ModeReplay)
}

func TestAJourneyThatLooksSensitiveIsNotWritten(t *testing.T) {
	lab := withButtons(wizardLab(t), "Save")
	lab.Actor = inOrder(labs.Type("ghp_"+strings.Repeat("a1B2", 9)), labs.Click(labs.Button("Save")))
	_, err := try(t, lab, labs.ModeLive)
	assert.ErrorContains(t, err, "the journey of participant 1 cannot be recorded: step 1 (type) holds what looks like a GitHub token")
	assert.Equal(t, contents(lab), "")
}
