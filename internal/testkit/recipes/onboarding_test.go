package recipes_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/recipes"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/internal/cli"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func onboarding(newApp func() http.Handler, steps ...labs.Action) labs.Lab {
	return labs.Lab{
		ID:           "onboarding",
		Subject:      labs.Handler(newApp),
		Participants: []labs.Participant{{ID: "newcomer", Entry: "/welcome"}},
		Actor:        labs.Script(steps...),
		StopWhen:     labs.TextIncludes("Your stock"),
	}
}

func TestATourMakesOnboardingWorse(t *testing.T) {
	testenv.Browser(t)
	base, change := t.TempDir(), t.TempDir()
	start := labs.Click(labs.Link("Get started"))

	t.Setenv("HUMANISH_DIR", base)
	run := humanishtest.Run(t.Context(), t, onboarding(func() http.Handler { return recipes.NewApp() }, start))
	NewWithT(t).Expect(run).To(EffortAtMost(labs.Effort{Clicks: 1}))

	t.Setenv("HUMANISH_DIR", change)
	run = humanishtest.Run(t.Context(), t, onboarding(func() http.Handler {
		app := recipes.NewApp()
		app.Tour = true
		return app
	}, start, labs.Click(labs.Link("Skip"))))
	NewWithT(t).Expect(run).To(ReachGoal())

	var out strings.Builder
	status := cli.Main(t.Context(), []string{"compare", base, "--max-effort-growth", "25%"}, nil, &out, &out)
	NewWithT(t).Expect(out.String()).To(ContainSubstring("lab onboarding: newcomer: clicks grew from 1 to 2, by more than 25%"))
	NewWithT(t).Expect(status).To(Equal(2))
}
