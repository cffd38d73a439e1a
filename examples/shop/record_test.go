package shop_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"gotest.tools/v3/golden"

	"github.com/humanishtest/humanish/examples/need"
	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

// The committed recording is not a model's: this rule made it, and its header
// says so. The test checks that the recorder still writes exactly that file.
// "make record-demo" renews it, and a live run replaces it with a model's.
func TestRecordWithoutAModel(t *testing.T) {
	need.Browser(t)
	if !golden.FlagUpdate() && !strings.Contains(string(golden.Get(t, "checkout.json")), "labs.Rule") {
		t.Skip("a live run has replaced the recording")
	}
	t.Setenv("HUMANISH_DIR", t.TempDir())
	file := filepath.Join(t.TempDir(), "checkout.json")
	run := humanishtest.Run(t.Context(), t, labs.Lab{
		ID:      "checkout",
		Subject: labs.Handler(func() http.Handler { return shop.New() }),
		Actor:   labs.Rule(buyByPage),
		Mission: "Buy the blue mug.",
		Participants: []labs.Participant{
			{ID: "newcomer", Persona: labs.Newcomer()},
			{ID: "on-a-phone", Persona: labs.Newcomer(), Device: labs.Mobile},
		},
		StopWhen:  labs.TextIncludes("Order confirmed"),
		Recording: file,
	})
	g := NewWithT(t)
	g.Expect(run).To(ReachGoal())
	recorded, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())
	golden.Assert(t, string(recorded), "checkout.json")
}

func buyByPage(_ context.Context, req labs.Request) (labs.Turn, error) {
	var actions []labs.Action
	switch page, _, _ := strings.Cut(req.Observation.Title, " · "); page {
	case "Mugs and more":
		actions = append(actions, labs.Click(labs.Button("Add to cart").In("Blue mug")))
	case "Your cart":
		actions = append(actions, labs.Click(labs.Link("Check out")))
	case "Checkout":
		actions = append(actions,
			labs.Fill(labs.Field("Name"), "Test Shopper"),
			labs.Fill(labs.Field("Address"), "1 Example Street"),
			labs.Click(labs.Button("Place order")))
	}
	return labs.Turn{Actions: actions}, nil
}
