package engine_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/onsi/gomega"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/examples/shop"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
	"github.com/humanishtest/humanish/matchers"
)

func TestAModelShopsByOutline(t *testing.T) {
	testenv.Browser(t)
	server := mock.Start(t, func(r mock.Request) mock.Reply {
		switch r.Turn {
		case 1:
			return mock.Use("click", "ref", r.Ref("Blue mug", "Add to cart"), "say", "That one.")
		case 2:
			return mock.Use("click", "ref", "e9999")
		case 3:
			return mock.Use("click", "ref", r.Ref(`link "Check out"`))
		case 4:
			reply := mock.Use("fill", "ref", r.Ref(`textbox "Name"`), "text", "Test Buyer")
			reply.Calls = append(reply.Calls,
				mock.Use("fill", "ref", r.Ref(`textbox "Address"`), "text", "1 Example Street").Calls[0],
				mock.Use("click", "ref", r.Ref(`button "Place order"`)).Calls[0])
			return reply
		}
		return mock.Report("I bought the mug.", "I missed a button once.")
	})
	store := shop.New()
	result, err := conduct(t, labs.Lab{
		ID: "shop", Subject: labs.Handler(func() http.Handler { return store }), Actor: labs.OpenAI{Mode: labs.OpenAITools},
		Mission: "Buy the blue mug.", StopWhen: labs.TextIncludes("Order confirmed"), Caps: labs.Caps{Total: labs.USD(1), Reserve: true},
	})
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.Assert(t, p.ReachedGoal() && store.Sold("Blue mug"), "%s %v", p.Detail, p.Steps)
	assert.Assert(t, is.Contains(p.Steps[0].Action, `button "Add to cart"`))
	assert.Assert(t, is.Contains(server.Requests()[2].Text, "FAILED: "+p.Steps[1].Failure))
	assert.DeepEqual(t, p.Friction, []string{"I missed a button once."})
}

func TestAModelThatBelievesAFalseThankYouDoesNotReachTheGoal(t *testing.T) {
	testenv.Browser(t)
	server := mock.Start(t, func(r mock.Request) mock.Reply {
		if r.Turn == 1 {
			return mock.Use("click", "ref", r.Ref(`button "Order"`))
		}
		return mock.Done()
	})
	page := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusInternalServerError)
			_, _ = io.WriteString(w, "<p>Thank you</p>")
			return
		}
		_, _ = io.WriteString(w, `<form method=post action=/orders><button>Order</button></form>`)
	})
	result, err := conduct(t, labs.Lab{
		ID: "thanks", Subject: labs.Handler(func() http.Handler { return page }), Actor: labs.OpenAI{Mode: labs.OpenAITools}, Mission: "Order.",
		StopWhen: labs.WorldSatisfies("an order is stored", func(context.Context, *labs.World) (bool, error) { return false, nil }),
	})
	assert.NilError(t, err)
	assert.Assert(t, is.Contains(server.Requests()[1].Text, "Thank you"))
	assert.Equal(t, result.Participants[0].Source, labs.ParticipantReported)
	g := gomega.NewWithT(t)
	g.Expect(result).NotTo(matchers.CompleteBy(labs.ConditionMatched))
	g.Expect(result).NotTo(matchers.ReachGoal())
	g.Expect(result).To(matchers.HavePageEvent(labs.EventServerError, "500"))
}

func TestAModelByPixelsIsStoppedOnADeadButtonBesideATickingClock(t *testing.T) {
	testenv.Browser(t)
	server := mock.Start(t, mock.Sequence(mock.Act(mock.ClickAt(30, 20))))
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><button>Save</button><p id=clock></p>
			<script>setInterval(() => { clock.textContent = new Date().toTimeString().slice(0, 8) }, 1000)</script>`)
	})
	result, err := conduct(t, labs.Lab{
		ID: "clock", Subject: labs.Handler(func() http.Handler { return page }), Actor: labs.OpenAI{}, Mission: "Save.",
		Participants: []labs.Participant{{Viewport: labs.Viewport{Width: 400, Height: 300}}}, Caps: labs.Caps{Turns: 40},
	})
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.Assert(t, p.Reason == labs.GaveUp && strings.Contains(p.Detail, "progress"), "%s: %s", p.Reason, p.Detail)
	assert.Assert(t, server.Count() < 30)
}

func TestAClosingReportIsToldWhichRowAClickByCoordinatesHit(t *testing.T) {
	testenv.Browser(t)
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><style>body{margin:0} td{height:50px;padding:0} button{width:100px;height:40px}</style>
			<table onclick="event.target.closest('tr').remove(); document.body.append('Removed')">
			<tr><td><button>Remove</button><td>Order 6<tr><td><button>Remove</button><td>Order 7</table>`)
	})
	for _, actor := range []labs.Actor{labs.OpenAI{}, labs.Anthropic{Mode: labs.AnthropicComputerUse}} {
		server := mock.Start(t, mock.Sequence(mock.Act(mock.ClickAt(50, 80))))
		result, err := conduct(t, labs.Lab{
			ID: "rows", Subject: labs.Handler(func() http.Handler { return page }), Actor: actor, Mission: "Remove the last order.",
			StopWhen: labs.TextIncludes("Removed"), Analysis: labs.Analysis{Off: true},
			Participants: []labs.Participant{{Viewport: labs.Viewport{Width: 400, Height: 300}}},
		})
		assert.NilError(t, err)
		assert.Assert(t, result.Participants[0].ReachedGoal())
		assert.Assert(t, is.Regexp(`click \(50, 80\) on button "Remove" .*Order 7`, server.Requests()[1].Text))
	}
}
