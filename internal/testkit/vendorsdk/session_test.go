//go:build vendorsdk

package vendorsdk

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/llm"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/internal/model/chat"
	"github.com/humanishtest/humanish/internal/model/messages"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

func frame(t *testing.T) []byte {
	var data bytes.Buffer
	assert.NilError(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, 64, 48))))
	return data.Bytes()
}

func TestAWholeSessionPassesThroughTheSDKs(t *testing.T) {
	fillAndBuy := mock.Reply{Calls: append(mock.Use("fill", "ref", "e2", "text", "Ada").Calls, mock.Use("click", "ref", "e1").Calls...)}
	pointing := []labs.Action{
		mock.ClickAt(1, 2), {Kind: labs.ActionClick, X: 3, Y: 4, Button: "right", Keys: []string{"shift"}},
		{Kind: labs.ActionDoubleClick, X: 5, Y: 6}, {Kind: labs.ActionMove, X: 7, Y: 8}, {Kind: labs.ActionScroll, X: 9, Y: 10, DY: -300},
		labs.Type("naïve"), labs.Press("ctrl", "a"), {Kind: labs.ActionDrag, Path: []labs.Point{{X: 1, Y: 1}, {X: 9, Y: 9}}},
		{Kind: labs.ActionWait, Wait: time.Second}, {Kind: labs.ActionScreenshot},
	}
	claude := func(a labs.Anthropic) func(string) actor.Driver {
		return func(url string) actor.Driver { a.BaseURL = url; return llm.Anthropic(a, labs.Lab{}) }
	}
	other := func(a labs.Chat) func(string) actor.Driver {
		return func(url string) actor.Driver { a.BaseURL = url; return llm.Chat(a, labs.Lab{}) }
	}
	for name, c := range map[string]struct {
		driver    func(url string) actor.Driver
		act       mock.Reply
		reasoning string
		actions   int
	}{
		"anthropic-tools":        {claude(labs.Anthropic{Frames: true}), fillAndBuy, "Hm.", 2},
		"a small model":          {claude(labs.Anthropic{Model: "small", Free: true}), fillAndBuy, "", 2},
		"anthropic-computer-use": {claude(labs.Anthropic{Mode: labs.AnthropicComputerUse}), mock.Act(pointing...), "Hm.", len(pointing)},
		"chat-tools":             {other(labs.Chat{Model: "gpt-5.4", Frames: true, ReasoningEffort: "low"}), fillAndBuy, "", 2},
	} {
		t.Run(name, func(t *testing.T) {
			c.act.Message, c.act.Reasoning = "On I go.", c.reasoning
			c.act.Usage = &labs.Usage{Input: 900, CachedInput: 300, CacheWriteInput: 200, Output: 70}
			server := mock.Start(t, mock.Sequence(c.act, c.act, c.act, mock.Done()))
			provider, err := c.driver(relay(t, server)).Open(t.Context(), actor.Session{})
			assert.NilError(t, err)
			req := labs.Request{Instructions: "Buy the mug.", Observation: labs.Observation{
				Screenshot: frame(t), Outline: "button \"Buy\" [e1]\ntextbox \"Name\" [e2]",
			}}
			for req.Turn = 1; req.Turn <= 3; req.Turn++ {
				turn, err := provider.NextTurn(t.Context(), req)
				assert.NilError(t, err)
				assert.Equal(t, fmt.Sprint(turn.Message, turn.Reasoning, turn.Usage), fmt.Sprint(c.act.Message, c.reasoning, c.act.Usage))
				assert.Equal(t, len(turn.Actions), c.actions)
				req.Results = nil
				for _, a := range turn.Actions {
					assert.Assert(t, a.Kind != actor.KindInvalid, a.Text)
					req.Results = append(req.Results, labs.ActionResult{Action: a})
				}
				if req.Turn == 2 {
					req.Results = []labs.ActionResult{{Action: turn.Actions[0], Failure: "it is disabled"}}
				}
			}
			last, err := provider.NextTurn(t.Context(), req)
			assert.NilError(t, err)
			assert.Equal(t, last.Outcome, labs.OutcomeReached)
			closing, err := provider.(labs.Debriefer).Debrief(t.Context(), req)
			assert.NilError(t, err)
			assert.Equal(t, closing.Report.Summary, "I did what I came for.")
		})
	}
}

// The request is of the form that an analysis has.
func TestEndingsAndFailuresPassThroughTheSDKs(t *testing.T) {
	req := model.Request{
		Model: "m", System: "Read.", Messages: []model.Message{model.User(model.Text("Evidence."), model.Image(frame(t), model.DetailHigh))},
		Format: &model.Format{Name: "study_analysis", Schema: analysis.ResultSchema()}, Effort: "medium", MaxOutput: 16384,
	}
	for _, service := range []func(model.Access) model.Service{messages.Service, chat.Service} {
		for want, reply := range map[string]mock.Reply{
			`"{}", interruption ""`:                            mock.Say("{}"),
			`"{", interruption "output_limit"`:                 {Message: "{", Incomplete: "max_output_tokens"},
			`"", interruption "incomplete"`:                    {Refusal: "No."},
			"overloaded; run again later":                      mock.Fail(529, "server_is_overloaded", "Overloaded"),
			"the key was refused":                              mock.Fail(401, "invalid_api_key", "Bad key"),
			"the model server refused the request (127.0.0.1:": mock.Fail(400, "invalid_request", "Bad request"),
		} {
			server := mock.Start(t, func(mock.Request) mock.Reply { return reply })
			client, err := service(model.Access{BaseURL: relay(t, server)}).Connect()
			assert.NilError(t, err)
			got, err := model.Send(t.Context(), client, req)
			if err == nil {
				err = fmt.Errorf("%q, interruption %q", got.Text, got.Interruption)
			}
			assert.ErrorContains(t, err, want)
		}
	}
}
