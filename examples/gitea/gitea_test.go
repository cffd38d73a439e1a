package gitea_test

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/gitea"
	"github.com/humanishtest/humanish/examples/need"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestGitea(t *testing.T) {
	need.Browser(t)
	need.Programs(t, "gitea", "git")
	RegisterFailHandler(Fail)
	RunSpecs(t, "Gitea")
}

const repository, title, comment = "field-notes", "The kettle is empty", "I have filled it."

// password differs for each lab. Participants type it as {{PASSWORD}}, and no evidence holds it.
func password() []labs.Secret { return []labs.Secret{{Name: "PASSWORD", Value: rand.Text()}} }

func signUp(user, email string) labs.Steps {
	return labs.Script(
		labs.Click(labs.Link("Register")),
		labs.Fill(labs.Field("Username"), user),
		labs.Fill(labs.Field("Email Address"), email),
		labs.Fill(labs.Field("Password"), "{{PASSWORD}}"),
		labs.Fill(labs.Field("Confirm Password"), "{{PASSWORD}}"),
		labs.Click(labs.Button("Register Account")),
	)
}

var openAnIssue = labs.Script(
	labs.Visit("/repo/create"),
	labs.Fill(labs.Field("Repository Name"), repository),
	labs.Click(labs.Button("Create Repository")),
	labs.Click(labs.Link("Issues").In("Code")),
	labs.Click(labs.Link("New Issue")),
	labs.Fill(labs.Field("Title"), title),
	labs.Click(labs.Button("Create Issue")),
)

var _ = Describe("A newcomer to Gitea", Ordered, func() {
	lab := labs.Lab{
		ID:       "gitea-first-issue",
		Subject:  gitea.Subject(),
		Mission:  "Sign up as {{UNIQUE}}, create a repository and open an issue in it.",
		Actor:    slices.Concat(signUp("{{UNIQUE}}", "{{UNIQUE}}@example.test"), openAnIssue),
		Secrets:  password(),
		StopWhen: gitea.HasIssue(repository, title),
	}
	BeforeAll(func() { lab.Recording = filepath.Join(GinkgoT().TempDir(), "first-issue.json") })

	It("signs up, creates a repository and opens an issue", func(ctx SpecContext) {
		run := humanishtest.Run(ctx, GinkgoT(), lab)
		Expect(run).To(CompleteBy(labs.ConditionMatched))
		Expect(run).To(VerifyAtLeast(labs.LocalOnly))
	})
	It("does so again from the recording, under another name on a fresh Gitea", func(ctx SpecContext) {
		Expect(os.ReadFile(lab.Recording)).NotTo(ContainSubstring(lab.Secrets[0].Value))
		lab.Secrets = password()
		replay(ctx, lab)
	})
})

var _ = Describe("Two people on a Gitea that confirms addresses by e-mail", Ordered, func() {
	confirm := labs.Script(
		labs.Visit("{{MAIL_LINK}}"),
		labs.Fill(labs.Field("Password"), "{{PASSWORD}}"),
		labs.Click(labs.Button("Confirm Password")),
	)
	lab := labs.Lab{
		ID:          "gitea-conversation",
		Subject:     gitea.Subject(),
		Mail:        &labs.Mail{},
		Secrets:     password(),
		SharedWorld: &labs.SharedWorld{Checkpoints: []labs.Checkpoint{{Name: "issues", Read: gitea.Issues}}},
		Concurrency: 1,
		// The second spec replays the recording, so the first need not.
		SkipReplayCheck: true,
		Mission:         "Sign up and confirm your address. The author opens an issue, and the helper answers it.",
		Participants: []labs.Participant{{
			ID:       "author",
			Actor:    slices.Concat(signUp("author", "{{EMAIL}}"), confirm, openAnIssue),
			StopWhen: gitea.HasIssue(repository, title),
		}, {
			ID: "helper",
			Actor: slices.Concat(signUp("helper", "{{EMAIL}}"), confirm, labs.Script(
				labs.Visit("/author/"+repository+"/issues"),
				labs.Click(labs.Link(title)),
				labs.Fill(labs.Field("Leave a comment"), comment),
				labs.Click(labs.Button("Comment")),
			)),
			StopWhen: gitea.HasComment(repository, "helper", comment),
		}},
	}
	BeforeAll(func() { lab.Recording = filepath.Join(GinkgoT().TempDir(), "conversation.json") })

	It("follow their mails, and one answers the other's issue", func(ctx SpecContext) {
		run := humanishtest.Run(ctx, GinkgoT(), lab)
		Expect(run).To(CompleteBy(labs.ConditionMatched))
		Expect(run).To(HaveParticipant("author", ChangeWorld()))
		Expect(run).To(HaveParticipant("helper", ChangeWorld()))
		Expect(run).To(VerifyAtLeast(labs.LocalOnly))
	})
	It("do so again from the recording, with new links", func(ctx SpecContext) {
		Expect(os.ReadFile(lab.Recording)).NotTo(Or(ContainSubstring("127.0.0.1"), ContainSubstring("commented now")))
		replay(ctx, lab)
	})
})

// replay gives the lab a model for an actor. That makes it paid, so in a spec
// without the label "live" it replays its recording instead.
func replay(ctx SpecContext, lab labs.Lab) {
	GinkgoHelper()
	lab.Actor, lab.Participants = labs.OpenAI{}, slices.Clone(lab.Participants)
	for i := range lab.Participants {
		lab.Participants[i].Actor = nil
	}
	run := humanishtest.Run(ctx, GinkgoT(), lab)
	Expect(run.Mode).To(Equal(labs.ModeReplay))
	Expect(run).To(CompleteBy(labs.ConditionMatched))
	Expect(run).To(VerifyAtLeast(labs.LocalOnly))
}
