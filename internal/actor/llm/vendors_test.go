package llm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

func driverOf(a labs.Actor, lab labs.Lab) actor.Driver {
	switch a := a.(type) {
	case labs.Anthropic:
		return Anthropic(a, lab)
	case labs.Chat:
		return Chat(a, lab)
	}
	return OpenAI(a.(labs.OpenAI), lab)
}

func batch(replies ...mock.Reply) (all mock.Reply) {
	for _, r := range replies {
		all.Calls = append(all.Calls, r.Calls...)
	}
	return all
}

func TestMostOfAToolsSessionIsReadFromTheCache(t *testing.T) {
	for _, a := range []labs.Actor{labs.OpenAI{Mode: labs.OpenAITools}, labs.OpenAI{Mode: labs.OpenAITools, Model: mock.Deployment}, labs.Anthropic{}, gatewayClaude} {
		s := start(t, a, func(r mock.Request) mock.Reply {
			reply := mock.Use("click", "ref", "e1", "say", fmt.Sprintf("I will try the product in row %d next.", r.Turn))
			reply.Metered, reply.Reasoning = true, "The list is long."
			if r.Model == mock.Deployment {
				reply.Model = "gpt-6.1-sol"
			}
			return reply
		})
		s.req.Instructions = prompt.Brief{Persona: labs.Newcomer(), Mission: "Buy the blue mug."}.Instructions()
		var sum labs.Usage
		for turn := range 30 {
			s.req.Observation.Outline = ""
			for row := range 40 {
				s.req.Observation.Outline += fmt.Sprintf("- button \"Add product %d to the cart\" [e%d]\n", turn*40+row, row+1)
			}
			u := s.next().Usage
			sum.Input, sum.CachedInput = sum.Input+u.Input, sum.CachedInput+u.CachedInput
		}
		share := 100 * sum.CachedInput / sum.Input
		t.Logf("%T: %d%% of %d input tokens", a, share, sum.Input)
		assert.Check(t, share >= 70, "%T read %d%% from the cache", a, share)
	}
}

func TestTheAnalystIsAModelThatTheServerHas(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "")
	const gateway, azure = "https://gateway.example/v1", "https://shop.openai.azure.com/openai/v1"
	for _, c := range []struct{ model, base, want string }{
		{"gpt-6-luna", "", "gpt-6.1-sol"},
		{"gpt-6-luna", gateway, "gpt-6.1-sol"},
		{"", azure, "gpt-6.1-sol"},
		{"gpt-6-luna", azure, "gpt-6-luna"},
		{"openai/gpt-6-luna", gateway, "openai/gpt-6-luna"},
		{mock.Deployment, gateway, mock.Deployment},
	} {
		assert.Check(t, is.Equal(OpenAI(labs.OpenAI{Model: c.model, BaseURL: c.base}, labs.Lab{}).Describe().Analyst, c.want), c)
	}
}

func TestAnOlderModelIsSentNoBreakpoint(t *testing.T) {
	s := start(t, labs.OpenAI{Mode: labs.OpenAITools, Model: "gpt-5.5"}, mock.Sequence(mock.Use("wait")))
	s.next()
	s.next() // the mock fails the test for a request that it rejects
}

func TestWhatAModelIsToldOfBatchesTasksAndEndings(t *testing.T) {
	brief := prompt.Brief{Mission: "Shop.", Goals: []string{"Find a mug.", "Pay."}}.Instructions()
	for _, api := range mock.APIs() {
		fill := mock.Use("fill", "ref", "e2", "text", "Ada")
		s := start(t, api.Actor(0), mock.Sequence(batch(mock.Use("click", "ref", "e1"), fill, fill, fill)))
		s.req.Instructions = brief
		s.next()
		s.req.Results[0].Control = `button "Buy" in "Blue mug"`
		s.req.Results[1].Failure = "it is disabled"
		s.req.Results[2].Failure, s.req.Results[3].Failure = "skipped, because it failed", "skipped, because it failed"
		s.next()
		r := s.last()
		assert.Check(t, is.Contains(r.Instructions, "one that fails skips the rest"))
		assert.Check(t, is.Contains(r.Instructions, "call finish"))
		assert.Check(t, !strings.Contains(r.Instructions, prompt.Reached) && !strings.Contains(r.Text, "one call"))
		assert.Check(t, is.Contains(r.Last, "Your mission: Shop.\nYour tasks:\n1. Find a mug.\n2. Pay."))
		assert.Check(t, is.Contains(r.Text, "FAILED: it is disabled\nThe rest of that reply was skipped (2 more).\n"))
		assert.Equal(t, strings.Count(r.Text, "FAILED"), 1)
		_, err := s.Debrief(t.Context(), s.req)
		assert.NilError(t, err)
		assert.Check(t, is.Contains(s.last().Text, `click button "Buy" in "Blue mug"`))
	}

	s := start(t, labs.Chat{Model: "small", Free: true}, mock.Sequence(mock.Done()))
	s.next()
	assert.Check(t, strings.Contains(s.last().Last, "Make one call.") && !strings.Contains(s.last().Instructions, "several actions"))
}

func TestAJournalNamesWhatAClickByCoordinatesHit(t *testing.T) {
	s := start(t, labs.OpenAI{}, mock.Sequence(mock.Act(mock.ClickAt(4, 5))))
	s.next()
	s.req.Results[0].Control = `button "Remove" in "Order 7"`
	_, err := s.Debrief(t.Context(), s.req)
	assert.NilError(t, err)
	assert.Check(t, is.Contains(s.last().Text, `click (4, 5) on button "Remove" in "Order 7"`))
}

func TestAFirstReplyOfComputerUseIsKeptShort(t *testing.T) {
	s := start(t, labs.OpenAI{}, mock.Sequence(mock.Reply{Incomplete: "max_output_tokens"}, mock.Act(mock.ClickAt(1, 1))))
	_, err := s.NextTurn(t.Context(), s.req)
	assert.ErrorIs(t, err, actor.ErrCutShort)
	s.next()
	s.next()
	var limits []int64
	for _, r := range s.server.Requests() {
		limits = append(limits, r.MaxOutput)
	}
	assert.DeepEqual(t, limits, []int64{1024, 16384, 4096})
}

func TestClaudeUsesAComputer(t *testing.T) {
	actions := []labs.Action{
		mock.ClickAt(1, 2), {Kind: labs.ActionClick, X: 3, Y: 4, Button: "right", Keys: []string{"ctrl", "shift"}},
		{Kind: labs.ActionDoubleClick, X: 5, Y: 6}, {Kind: labs.ActionMove, X: 7, Y: 8}, {Kind: labs.ActionScroll, X: 9, Y: 10, DY: -300},
		labs.Type("naïve 語"), labs.Press("ctrl", "a"), {Kind: labs.ActionDrag, Path: []labs.Point{{X: 1, Y: 1}, {X: 9, Y: 9}}},
		{Kind: labs.ActionWait, Wait: time.Second}, {Kind: labs.ActionScreenshot},
	}
	s := start(t, labs.Anthropic{Mode: labs.AnthropicComputerUse}, mock.Sequence(
		mock.Reply{Reasoning: "I see a shop.", Actions: actions},
		mock.Reply{Reasoning: "Further down.", Items: []string{member("key", `{"text":"Page_Down","repeat":2}`), member("zoom", `{}`), member("mouse_move", `{}`)}},
		mock.Reply{Reasoning: "Again.", Actions: actions[:1]},
	))
	turn := s.next()
	sameActions(t, turn.Actions, actions...)
	assert.Equal(t, turn.Reasoning, "I see a shop.")
	sameActions(t, s.next().Actions, labs.Press("PageDown"), labs.Press("PageDown"),
		actor.Invalid(`the action kind "zoom" is not supported`), actor.Invalid("mouse_move needs a coordinate"))
	assert.Equal(t, s.last().Images, 2, "one screenshot answers a batch")

	s.req.Results = s.req.Results[:3]
	s.next()
	assert.Equal(t, s.last().Images, 3, "a batch that failed is answered with the screen too")
	assert.Check(t, is.Contains(s.last().Text, "Not executed"))
	assert.Equal(t, strings.Count(s.last().Body, `"signature"`), 2, "thinking is sent back")
	for range 20 {
		s.next()
	}
}

func TestAScreenTooLargeForClaudeIsShrunkAndItsClicksGrown(t *testing.T) {
	s := start(t, labs.Anthropic{Mode: labs.AnthropicComputerUse}, mock.Sequence(mock.Act(mock.ClickAt(1288, 50))))
	s.resize(5152, 200)
	sameActions(t, s.next().Actions, mock.ClickAt(2576, 100))
}

func TestOptionalPartsThatAServerRefusesAreGivenUp(t *testing.T) {
	for _, c := range []struct {
		actor   labs.Actor
		status  int
		refused string
		instead string
	}{
		{labs.Chat{Model: "m"}, 501, "tool_choice", ""},
		{labs.Chat{Model: "m"}, 404, "tool_choice", ""},
		{labs.Chat{Model: "gpt-4o"}, 422, "max_completion_tokens", `"max_tokens":4096`},
		{labs.Chat{Model: mock.Deployment}, 400, "max_tokens", `"max_completion_tokens":4096`},
		{gatewayClaude, 400, "cache_control", ""},
		{labs.Chat{Model: "m"}, 400, "response_format", "follows this schema"},
		{labs.Anthropic{Model: "claude-haiku-4-5"}, 400, "thinking", ""},
		{labs.OpenAI{Mode: labs.OpenAITools, ReasoningEffort: "minimal"}, 400, "minimal", `"effort":"low"`},
	} {
		s := start(t, c.actor, func(r mock.Request) mock.Reply {
			if strings.Contains(r.Body, `"`+c.refused+`"`) {
				return mock.Reply{Status: c.status, Message: "'" + c.refused + "' is not supported", Relayed: c.refused == "cache_control"}
			}
			return mock.Use("wait")
		})
		s.next()
		s.next()
		_, err := s.Debrief(t.Context(), s.req)
		assert.NilError(t, err)
		assert.Equal(t, s.server.Count(), 4, c.refused)
		assert.Assert(t, slices.ContainsFunc(s.server.Requests()[1:], func(r mock.Request) bool { return strings.Contains(r.Body, c.instead) }), c.refused)
	}
}

func TestChatRepliesAsLooseServersWriteThem(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"error":null,"choices":[{"finish_reason":"STOP","message":{"content":[{"type":"text","text":"Going on."}],"reasoning":"Hm.",
			"tool_calls":[{"function":{"name":"click","arguments":{"ref":"e1"}}}]}}],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":null}}`)
	}))
	defer server.Close()
	turn := start(t, labs.Chat{Model: "m", BaseURL: server.URL, Free: true}, nil).next()
	assert.Equal(t, fmt.Sprint(turn.Actions, turn.Message, turn.Reasoning, *turn.Usage), "[click [e1]]Going on.Hm.{9 2 0 0}")
}

func TestAFailedResponseKeepsItsReason(t *testing.T) {
	s := start(t, labs.OpenAI{}, mock.Sequence(
		mock.Reply{State: "failed", Code: "server_error", Message: "It broke.", NoUsage: true},
		mock.Reply{State: "failed", Code: "invalid_image", Message: "The image is bad."}))
	_, err := s.NextTurn(t.Context(), s.req)
	assert.ErrorContains(t, err, "It broke.")
	s.next()
	assert.Equal(t, s.Interrupted(), "The image is bad.")
}
