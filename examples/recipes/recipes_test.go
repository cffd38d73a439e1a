package recipes

import (
	"context"
	"net/http"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/need"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestRecipes(t *testing.T) {
	need.Browser(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Recipes")
}

var seeded = labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
	app := NewApp() // yours would open a fresh database, and close it in w.Cleanup
	app.AddItems("Blue mug", "Red mug", "Teapot")
	w.Vars["PASSWORD"] = "pw-" + w.Vars["UNIQUE"]
	w.Vars["ADMIN_TOKEN"] = app.AddUser("admin", w.Vars["PASSWORD"])
	app.AddUser("clerk", w.Vars["PASSWORD"])
	w.Value = app
	return app, nil
})

var _ = humanishtest.DescribeLab(labs.Lab{
	ID:      "signed-in",
	Subject: seeded,
	Participants: []labs.Participant{{
		ID:     "admin",
		SignIn: labs.SignIn{Cookies: []*http.Cookie{{Name: "session", Value: "{{ADMIN_TOKEN}}"}}},
		Actor:  labs.Script(labs.WaitUntil(labs.TextIncludes("Signed in as admin"))),
	}, {
		ID: "clerk",
		SignIn: labs.SignIn{Steps: []labs.Action{
			labs.Visit("/sign-in"),
			labs.Fill(labs.Field("Name"), "clerk"),
			labs.Fill(labs.Field("Password"), "{{PASSWORD}}"),
			labs.Click(labs.Button("Sign in")),
		}},
		Actor: labs.Script(labs.WaitUntil(labs.TextIncludes("Signed in as clerk"))),
	}},
}, nil)

var _ = humanishtest.DescribeLab(labs.Lab{
	ID:      "explore-signed-in",
	Subject: seeded,
	SignIn:  labs.SignIn{Cookies: []*http.Cookie{{Name: "session", Value: "{{ADMIN_TOKEN}}"}}},
	Actor:   labs.Explorer{},
}, nil)

var _ = humanishtest.DescribeLab(labs.Lab{
	ID:      "delete-a-row",
	Subject: seeded,
	Actor:   labs.Script(labs.Click(labs.Button("Delete").In("Red mug"))),
	StopWhen: labs.AllOf(
		labs.Gone(labs.Text("Red mug")),
		labs.HasCount(labs.CSS("tbody tr"), 2),
		labs.WorldSatisfies("the other two are still stored", func(_ context.Context, w *labs.World) (bool, error) {
			return slices.Equal(w.Value.(*App).Items(), []string{"Blue mug", "Teapot"}), nil
		}),
	),
}, nil)

var _ = humanishtest.DescribeLab(labs.Lab{
	ID:      "search",
	Subject: seeded,
	SignIn:  labs.SignIn{LocalStorage: map[string]string{"token": "{{ADMIN_TOKEN}}"}},
	Actor: labs.Script(
		labs.Visit("/app/"),
		labs.Fill(labs.Field("Search"), "mug"),
		labs.Click(labs.Button("Find")),
		labs.WaitUntil(labs.HasState(labs.Button("Find"), "enabled")),
	),
	StopWhen: labs.AllOf(labs.URLMatches(`/search\?q=mug$`), labs.HasCount(labs.CSS("li"), 2)),
}, func(run *labs.Result) {
	It("finds both mugs, with no error in the console", func() {
		Expect(run).To(ReachGoal())
		Expect(run).To(HaveNoPageErrors())
	})
})
