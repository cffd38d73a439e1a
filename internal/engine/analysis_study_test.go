package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/model/analyst"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

func TestWhatTheAnalystIsAndIsNotShown(t *testing.T) {
	const friction = "The plus key was hard to find."
	for _, frames := range []bool{false, true} {
		var shown analysis.Input
		server := mock.Start(t, func(r mock.Request) mock.Reply {
			switch {
			case r.Closing():
				return mock.Report("I counted.", friction)
			case r.Analysis():
				return mock.Reading(r, func(in analysis.Input, result *analysis.Result) {
					for _, e := range in.Evidence {
						if shown = in; e.Text == friction {
							result.Participants[0].Feedback = []analysis.Quote{{EvidenceID: e.ID, Text: friction}}
						}
					}
				})
			}
			return []mock.Reply{
				mock.Fail(500, "", "server-trouble"), mock.Use("tap"), mock.Use("type", "text", "ours"), mock.Use("type", "text", "gone"), mock.Use("type", "text", "+"),
			}[r.Turn-1]
		})
		lab := seenCounter(labs.OpenAI{Mode: labs.OpenAITools, Frames: frames})
		open := lab.Executor
		lab.Executor = func(ctx context.Context, w *labs.World) (labs.Executor, error) {
			e, err := open(ctx, w)
			return labtest.Executor{OnObserve: e.Observe, OnExecute: func(ctx context.Context, a labs.Action) error {
				if a.Text == "ours" {
					return surface.Cannot("harness-limit")
				}
				return e.Execute(ctx, a)
			}}, err
		}
		lab.StopWhen = labs.StateEquals("n", 1)
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true, Bounds: impatient})
		assert.NilError(t, err)
		assert.Assert(t, result.Analysis.Unavailable == "" && !result.Analysis.Partial, "%+v", result.Analysis)

		sent := server.Requests()[server.Count()-1]
		assert.Check(t, is.Contains(sent.Text, friction))
		assert.Check(t, is.Contains(sent.Text, "the control is gone"))
		for _, ours := range []string{"harness-limit", "server-trouble", "there is no tool"} {
			assert.Check(t, !strings.Contains(sent.Text, ours), ours)
		}
		assert.Equal(t, sent.Images > 0, frames)
		assert.Equal(t, strings.Contains(shown.Participants[0].Perceived, "saw no frame"), !frames)
		assert.Equal(t, shown.Participants[0].HarnessFailures, 2)
	}
}

func TestALargeStudyIsReadWholeOrFailuresFirst(t *testing.T) {
	mock.Start(t, func(r mock.Request) mock.Reply {
		switch {
		case r.Analysis():
			return oneFinding(r)
		case r.Turn < 6:
			return typing("+")
		case strings.Contains(r.Instructions, "You are number 11."), strings.Contains(r.Instructions, "You are number 12."):
			return mock.Say("BLOCKED.")
		}
		return mock.Done()
	})
	lab := seenCounter(labs.OpenAI{})
	for i := range 12 {
		lab.Participants = append(lab.Participants, labs.Participant{Instruction: fmt.Sprintf("You are number %d.", i+1)})
	}
	lab.Repeat = 3
	dir := t.TempDir()
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Armed: true, Bounds: impatient})
	assert.NilError(t, err)
	assert.Assert(t, result.Analysis.Read == 36 && result.Analysis.Sessions == 36 && len(result.Analysis.Findings) == 1, "%+v", result.Analysis)
	assert.Assert(t, !strings.Contains(strings.Join(result.Warnings, "\n"), "analysis"))

	lab.Analysis.MaxCost = labs.USD(0.26)
	request, err := analyst.Prepare(result.Dir, analyst.Options{Analysis: lab.Analysis})
	assert.NilError(t, err)
	read, blocked := len(request.Draft.Participants), 0
	for _, p := range request.Draft.Participants {
		if p.RecordedStatus == labs.StatusBlocked {
			blocked++
		}
	}
	assert.Assert(t, blocked == 6 && read < 36, "%d of %d", blocked, read)
	assert.Assert(t, request.Draft.Usage.Admitted.Micros() <= lab.Analysis.MaxCost.Micros())
	assert.Equal(t, request.Draft.Coverage.Note(), fmt.Sprintf("the analysis read %d of 36 sessions", read))

	proj, err := project.Find(dir)
	assert.NilError(t, err)
	assert.Assert(t, is.Regexp(`can read only about \d+ of the 36 sessions.*raise Analysis.MaxCost`, engine.Preview(lab, labs.ModeLive, proj).String()))
}
