package sharedworld_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/need"
	"github.com/humanishtest/humanish/examples/sharedworld"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestSharedWorld(t *testing.T) {
	need.Browser(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Shared world")
}

const headline = "Harbour bridge reopens"

func stories(w *labs.World) []sharedworld.Story { return w.Value.(*sharedworld.Newsroom).Stories() }

// newsroom has an author publish a story, which a reviewer then sees and approves.
func newsroom(id string, concurrency int) labs.Lab {
	return labs.Lab{
		ID: id,
		Subject: labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
			room := new(sharedworld.Newsroom)
			w.Value = room
			return room.Handler(), nil
		}),
		Concurrency: concurrency,
		SharedWorld: &labs.SharedWorld{Checkpoints: []labs.Checkpoint{{
			Name: "stories",
			Read: func(_ context.Context, w *labs.World) (string, error) { return fmt.Sprint(stories(w)), nil },
		}}},
		Participants: []labs.Participant{{
			ID: "author", Entry: "/write",
			Actor:    labs.Script(labs.Fill(labs.Field("Headline"), headline), labs.Click(labs.Button("Publish"))),
			StopWhen: labs.TextIncludes("Published: " + headline),
		}, {
			ID: "reviewer", Entry: "/review",
			Actor: labs.Script(labs.Click(labs.Button("Approve").In(headline))),
			StopWhen: labs.WorldSatisfies("the story is approved", func(_ context.Context, w *labs.World) (bool, error) {
				return slices.Contains(stories(w), sharedworld.Story{Title: headline, Approved: true}), nil
			}),
		}},
	}
}

var _ = humanishtest.DescribeLab(newsroom("in-turn", 1), func(run *labs.Result) {
	It("shows the reviewer what the author published", func() {
		Expect(run).To(CompleteBy(labs.ConditionMatched))
	})
	It("attributes a change to each turn", func() {
		Expect(run).To(HaveParticipant("author", ChangeWorld()))
		Expect(run).To(HaveParticipant("reviewer", ChangeWorld()))
		Expect(run).NotTo(HaveOverlap())
	})
})

var _ = humanishtest.DescribeLab(newsroom("at-once", 2), func(run *labs.Result) {
	It("shows the waiting reviewer what the author publishes", func() {
		Expect(run).To(CompleteBy(labs.ConditionMatched))
	})
	It("has both in the world while it changes", func() {
		Expect(run).To(HaveOverlap("author", "reviewer"))
		Expect(run).To(HaveVerdict(labs.VerdictPass))
	})
})
