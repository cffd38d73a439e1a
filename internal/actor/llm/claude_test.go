package llm

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/budget"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

// gatewayClaude is the example of the docs.
var gatewayClaude = labs.Chat{Model: "anthropic/claude-sonnet-5.5"}

func member(name, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":"id_%s","toolset_name":"computer","name":%[1]q,"input":%s}`, name, input)
}

func TestARefusalIsTheVendorsAndNotTheParticipants(t *testing.T) {
	for want, c := range map[string]struct {
		actor labs.Actor
		reply mock.Reply
	}{
		"of the app (cyber: Not allowed.)": {labs.Anthropic{}, mock.Reply{Message: "BLOCKED. The shop", Refusal: "Not allowed."}},
		"nothing of the app":               {gatewayClaude, mock.Reply{Message: "BLOCKED. The shop", Incomplete: "refusal"}},
	} {
		s := start(t, c.actor, mock.Sequence(c.reply))
		turn := s.next()
		assert.Check(t, turn.Interruption == labs.InterruptionIncomplete && turn.Message == "" && turn.Outcome == "", "%+v", turn)
		assert.Check(t, strings.HasSuffix(s.Interrupted(), want), s.Interrupted())
	}
}

func TestClaudeIsNeitherAskedForItsThinkingNorShownIt(t *testing.T) {
	click := mock.Use("click", "ref", "e1")
	click.Reasoning = "The mug may be cheaper."
	s := start(t, labs.Anthropic{}, mock.Sequence(click))
	s.next()
	assert.Check(t, !regexp.MustCompile(`think|reason|\bnote`).MatchString(s.last().Instructions))
	_, err := s.Debrief(t.Context(), s.req)
	assert.NilError(t, err)
	assert.Check(t, !strings.Contains(s.last().Text, click.Reasoning))
}

func TestAGatewaysClaudeIsTheDeclaredModel(t *testing.T) {
	s := start(t, gatewayClaude, mock.Sequence(mock.Use("wait"), mock.Reply{Status: 400, Code: "context_length_exceeded", Relayed: true}))
	assert.Equal(t, budget.Family(s.next().Model), budget.Family(gatewayClaude.Model))
	assert.Equal(t, s.next().Interruption, labs.InterruptionTokenLimit)
}

func TestTheLimitOfAReplyReachesEveryChatServer(t *testing.T) {
	for _, name := range []string{"qwen3:8b", "gpt-oss:20b", "gpt-6.1-sol"} {
		s := start(t, labs.Chat{Model: name, MaxOutputTokens: 300, ReasoningEffort: "none"}, mock.Sequence(mock.Use("wait")))
		s.next()
		assert.Check(t, is.Equal(s.last().MaxOutput, int64(300)), name)
	}
}

func TestAClickInAPictureLandsWhereClaudeSawIt(t *testing.T) {
	for _, name := range []string{"claude-haiku-4-5", "claude-opus-4-6", "claude-sonnet-5-5"} {
		for _, size := range []labs.Point{{X: 1440, Y: 960}, {X: 3840, Y: 2160}} {
			s := start(t, labs.Anthropic{Model: name, Frames: true}, func(r mock.Request) mock.Reply {
				width, height := r.Sees()
				return mock.Use("click_at", "x", fmt.Sprint(width*3/4), "y", fmt.Sprint(height*3/4))
			})
			s.resize(size.X, size.Y)
			a := s.next().Actions[0]
			dx, dy := a.X-size.X*3/4, a.Y-size.Y*3/4
			assert.Check(t, dx*dx+dy*dy <= 9, "%s at %v: %v", name, size, a)
		}
	}
}

func TestComputerUseIsRefusedForAClaudeWithoutTheToolset(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", mock.Key)
	for name, refused := range map[string]bool{
		"claude-haiku-4-5-20251001": true, "claude-opus-4-7": true, "claude-3-7-sonnet-latest": true, "claude-sonnet-4-20250514": true,
		"claude-opus-4-8": false, "claude-sonnet-5": false, "claude-mythos-preview": false, "": false,
	} {
		_, err := Anthropic(labs.Anthropic{Model: name, Mode: labs.AnthropicComputerUse}, labs.Lab{}).Check()
		assert.Check(t, (err != nil) == refused, "%s: %v", name, err)
		_, err = Anthropic(labs.Anthropic{Model: name}, labs.Lab{}).Check()
		assert.Check(t, err)
	}
}

func TestAnActionWithoutACoordinateIsAtThePointer(t *testing.T) {
	scroll := member("scroll", `{"scroll_direction":"down"}`)
	s := start(t, labs.Anthropic{Mode: labs.AnthropicComputerUse}, mock.Sequence(
		mock.Reply{Items: []string{scroll}},
		mock.Reply{Items: []string{member("mouse_move", `{"coordinate":[7,8]}`), member("left_click", `{}`)}},
		mock.Act(labs.Type("a"), mock.ClickAt(1, 1)),
		mock.Reply{Items: []string{member("double_click", `{}`), scroll}},
	))
	sameActions(t, s.next().Actions, labs.Action{Kind: labs.ActionScroll, X: 32, Y: 24, DY: 100})
	sameActions(t, s.next().Actions, labs.Action{Kind: labs.ActionMove, X: 7, Y: 8}, mock.ClickAt(7, 8))
	s.next()
	s.req.Results[1].Failure = "skipped"
	sameActions(t, s.next().Actions, labs.Action{Kind: labs.ActionDoubleClick, X: 7, Y: 8}, labs.Action{Kind: labs.ActionScroll, X: 7, Y: 8, DY: 100})

	s = start(t, labs.Anthropic{Mode: labs.AnthropicComputerUse}, mock.Sequence(mock.Reply{Items: []string{member("left_click", `{}`)}}))
	sameActions(t, s.next().Actions, actor.Invalid("the pointer is nowhere yet, so give a coordinate"))
}
