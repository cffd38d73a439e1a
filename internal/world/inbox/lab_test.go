package inbox_test

import (
	"context"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	testfs "gotest.tools/v3/fs"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// journey signs up, reaching the mailed link by the given steps.
func journey(toLink ...labs.Action) labs.Steps {
	answer := func(label, text string) []labs.Action {
		return []labs.Action{labs.Fill(labs.Field(label), text), labs.Click(labs.Button("Continue"))}
	}
	steps := append(answer("E-mail", "{{EMAIL}}"), toLink...)
	steps = append(append(steps, answer("Phone", "{{PHONE}}")...), answer("Code", "{{MAIL_CODE}}")...)
	for i := range steps {
		steps[i].Wait = patience
	}
	return steps
}

var (
	byVariable = journey(labs.Visit("{{MAIL_LINK}}"))
	byInbox    = journey(labs.Visit("{{INBOX}}"), labs.Click(labs.Link("Confirm")))

	inProcess = labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
		return signUp("https://app.example", net.JoinHostPort(w.Vars["SMTP_HOST"], w.Vars["SMTP_PORT"]), w.Vars["MAIL_API"]), nil
	})
)

func signUpLab(subject labs.Subject) labs.Lab {
	return labs.Lab{
		ID: "sign-up", Subject: subject, Actor: byInbox, StopWhen: labs.TextIncludes("Welcome aboard"),
		Tasks: []labs.Task{{ID: "mailed", Goal: "Get the mail", Success: labs.MessageIncludes("Private words")}},
		Mail:  &labs.Mail{HostEnv: "MAIL_HOST", PortEnv: "MAIL_PORT", APIEnv: "SMS_URL", LinkOrigin: "https://app.example"},
	}
}

func run(t *testing.T, lab labs.Lab) *labs.Result {
	t.Helper()
	testenv.Browser(t)
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	return result
}

func assertSignedUp(t *testing.T, result *labs.Result) {
	t.Helper()
	for _, p := range result.Participants {
		assert.Assert(t, p.ReachedGoal(), "%s: %s", p.ID, p.Detail)
		assert.Equal(t, *p.Messages, labs.MessageCounts{Email: 1, SMS: 1})
	}
	assert.Check(t, !strings.Contains(strings.Join(result.Warnings, "\n"), "message"), result.Warnings)
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	assert.NilError(t, err)
	return path
}

func TestAHandlersMailIsFollowedAndOnlyItsDigestsAreKept(t *testing.T) {
	lab := signUpLab(inProcess)
	lab.Tasks = nil // a criterion's own words are evidence
	lab.Participants = []labs.Participant{{ID: "reading"}, {ID: "direct", Actor: byVariable}}
	result := run(t, lab)
	assertSignedUp(t, result)

	assert.NilError(t, filepath.WalkDir(result.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, private := range []string{"Private", "/confirm/", "Your code", "@example.test", "+1202555"} {
			assert.Check(t, !strings.Contains(string(content), private), "%s holds %q", path, private)
		}
		return err
	}))
}

func TestRolesOfASharedWorldHaveAnInboxEach(t *testing.T) {
	lab := signUpLab(inProcess)
	lab.Count, lab.Concurrency, lab.SharedWorld = 2, 1, &labs.SharedWorld{}
	result := run(t, lab)
	assertSignedUp(t, result)
	assert.Equal(t, *result.Messages, labs.MessageCounts{Email: 2, SMS: 2})
}

func TestACommandIsToldWhereToSend(t *testing.T) {
	assertSignedUp(t, run(t, signUpLab(labs.Command{Args: []string{self(t)}, Env: map[string]string{asApp: "{{PORT}}"}})))
}

func TestASandboxWithoutNetworkReachesTheCatch(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	tree := testfs.NewDir(t, "tree", testfs.WithFile("README", "The app is the test binary."))
	lab := signUpLab(labs.Tree{Dir: tree.Path(), Serve: labs.Serve{
		Start: self(t), URL: "http://127.0.0.1:3000", Env: map[string]string{asApp: "3000"},
	}})
	lab.Sandbox = labs.Bubblewrap{ReadOnly: []string{filepath.Dir(self(t))}}
	lab.Mail.SMTPPort = 2525
	assertSignedUp(t, run(t, lab))
}

func TestATerminalReachesTheCatchAfterInstall(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	testenv.Program(t, "curl")
	const logIn = `printf "Phone: "; read -r to; curl -s "$SMS_URL/Messages.json" --data-urlencode "To=$to" -d Body=Code+4711 >/dev/null
		printf "Code: "; read -r code; test "$code" = 4711`
	actor := labs.Script(labs.Type("{{PHONE}}\n"), labs.Type("{{MAIL_CODE}}\n"), labs.WaitUntil(labs.ExitedWith(0)))
	for i := range actor {
		actor[i].Wait = patience
	}
	result := run(t, labs.Lab{
		ID: "log-in", Subject: labs.Terminal{Install: "true", Args: []string{"sh", "-c", logIn}},
		Mail: &labs.Mail{APIEnv: "SMS_URL"}, Actor: actor, StopWhen: labs.ExitedWith(0),
	})
	assert.Assert(t, result.Participants[0].ReachedGoal(), result.Participants[0].Detail)
}

func TestARunningAppSendsToAnExternalCatch(t *testing.T) {
	api, mail, _ := standalone(t, "")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	address := "http://" + listener.Addr().String()
	server := &http.Server{Handler: signUp(address, mail, "http://"+api)}
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	defer server.Close()

	lab := signUpLab(labs.URL(address))
	lab.Mail = &labs.Mail{ExternalURL: "http://" + api}
	assertSignedUp(t, run(t, lab))
}

func TestNoMessageFailsTheStepAndWarns(t *testing.T) {
	lab, follow := signUpLab(inProcess), labs.Visit("{{MAIL_LINK}}")
	follow.Wait = moment
	lab.Actor = labs.Script(follow)
	result := run(t, lab)
	assert.Equal(t, result.Participants[0].Reason, labs.StepFailed)
	assert.Check(t, is.Contains(result.Participants[0].Detail, "the subject has sent none at all"))
	assert.Check(t, is.Contains(strings.Join(result.Warnings, "\n"), "no message was captured"))
}

// reader does as a model would: it copies its details from its instructions,
// and the code from its inbox.
func reader(_ context.Context, r labs.Request) (labs.Turn, error) {
	find := func(pattern, text string) string { return regexp.MustCompile(pattern).FindString(text) }
	page, next := find(`http://\S+/inbox/\w+`, r.Instructions), labs.Click(labs.Button("Continue"))
	turns := [][]labs.Action{
		{labs.Fill(labs.Field("E-mail"), find(`\S+@example\.test`, r.Instructions)), next},
		{labs.Visit(page), labs.Click(labs.Link("Confirm"))},
		{labs.Fill(labs.Field("Phone"), find(`\+1\d+`, r.Instructions)), next},
		{labs.Visit(page)},
		{labs.Back(), labs.Fill(labs.Field("Code"), find(`\b\d{6}\b`, r.Observation.Text)), next},
	}
	if r.Turn > len(turns) {
		return labs.Turn{Outcome: labs.OutcomeNotReached}, nil
	}
	return labs.Turn{Actions: turns[r.Turn-1]}, nil
}

func TestWhatWasCopiedFromAnInboxIsReplayedWithFreshValues(t *testing.T) {
	lab := signUpLab(inProcess)
	lab.Actor, lab.Recording = labs.Rule(reader), filepath.Join(t.TempDir(), "sign-up.json")
	assertSignedUp(t, run(t, lab))

	recorded, err := os.ReadFile(lab.Recording)
	assert.NilError(t, err)
	for _, variable := range []string{"{{EMAIL}}", "{{PHONE}}", "{{INBOX}}", "{{MAIL_CODE}}"} {
		assert.Check(t, is.Contains(string(recorded), variable))
	}
	replayed, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Mode: labs.ModeReplay})
	assert.NilError(t, err)
	assertSignedUp(t, replayed)
}
