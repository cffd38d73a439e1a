package browser_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func labOf(s site, actor labs.Actor) labs.Lab {
	return labs.Lab{
		ID: "browser", Mission: "Try the page.", Actor: actor, Subject: labs.Handler(func() http.Handler { return s }),
		Participants: []labs.Participant{{ID: "visitor", Viewport: labs.Viewport{Width: 800, Height: 600}}},
	}
}

func tryLab(lab labs.Lab) (*labs.Result, error) {
	dir := GinkgoT().TempDir()
	GinkgoT().Setenv("HUMANISH_DIR", filepath.Join(dir, ".humanish"))
	return engine.Run(context.Background(), lab, engine.Options{Dir: dir, Armed: true})
}

func runLab(lab labs.Lab) *labs.Result {
	GinkgoHelper()
	run, err := tryLab(lab)
	Expect(err).NotTo(HaveOccurred())
	return run
}

// textIn returns all that the files under dir hold, other than pictures.
func textIn(dir string) string {
	var all strings.Builder
	Expect(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) == ".png" {
			return err
		}
		content, err := os.ReadFile(path)
		all.Write(content)
		return err
	})).To(Succeed())
	return all.String()
}

func plainly(v any) string { return fmt.Sprint(v) }

func quickly(a labs.Action) labs.Action {
	a.Wait = briefly
	return a
}

var _ = inBoth("A lab in the browser", func() {
	Context("with a secret that the page echoes everywhere", func() {
		const secret = `tr0ub4dor "&" h/rse+`
		echo := site{
			"/login": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
			"/": `<input aria-label=Password autofocus onchange="leak(this.value)"><script>function leak(v) {
				history.pushState(0, '', '/?' + new URLSearchParams({v}) + '#' + v); document.title = v;
				document.body.append(Object.assign(document.createElement('button'), {textContent: 'Hello ' + v})); say(btoa(v));
				console.error(v, JSON.stringify({v}), btoa(v), {cut: 'x'.repeat(40) + v + 'x'.repeat(99)});
				fetch('/login?v=' + encodeURIComponent(v)); throw new Error(v) }</script>`,
		}
		beFreeOfIt := And(Not(ContainSubstring("tr0ub4")), Not(ContainSubstring(url.QueryEscape("h/rse+"))),
			Not(ContainSubstring(base64.StdEncoding.EncodeToString([]byte(secret))[:16])))
		withSecret := func(actor labs.Actor) labs.Lab {
			lab := labOf(echo, actor)
			lab.Secrets = []labs.Secret{{Name: "PASSWORD", Value: secret}}
			lab.Tasks = []labs.Task{{ID: "typed", Goal: "Sign in.", Success: labs.TextIncludes("Hello " + secret)}}
			return lab
		}

		It("types it, and keeps it out of the evidence and of failures", func() {
			run := runLab(withSecret(labs.Script(labs.Fill(labs.Field("Password"), "{{PASSWORD}}"), labs.Press("Enter"), quickly(click("Hello")))))
			Expect(run).To(And(CompleteTask("typed"), EndWith(labs.StepFailed), VerifyAs(labs.LocalOnly)))
			for _, kind := range []labs.PageEventKind{labs.EventConsoleError, labs.EventException, labs.EventServerError} {
				Expect(run).To(HavePageEvent(kind, ""))
			}
			Expect(textIn(run.Dir)).To(beFreeOfIt)
			Expect(json.Marshal(run)).To(beFreeOfIt)
			Expect(ReachGoal().FailureMessage(run)).To(And(ContainSubstring(`the nearest are: button "Hello `), beFreeOfIt))
			Expect(HaveNoPageErrors().FailureMessage(run)).To(And(ContainSubstring("at step 2"), beFreeOfIt))
		})

		It("keeps it out of what a model is sent", func() {
			model := mockmodel.Start(GinkgoT(), mockmodel.Sequence(
				mockmodel.Use("click", "ref", "e1"), mockmodel.Use("type", "text", "{{PASSWORD}}\n"), mockmodel.Done()))
			lab := withSecret(labs.OpenAI{Mode: labs.OpenAITools})
			lab.RedactScreenshots, lab.Analysis.Off = true, true
			run := runLab(lab)
			Expect(run).To(And(ReachGoal(), VerifyAs(labs.ShareReady)))
			requests := model.Requests()
			Expect(requests[len(requests)-1].Text).To(ContainSubstring("Hello {{PASSWORD}}"))
			Expect(requests).To(HaveEach(HaveField("Body", beFreeOfIt)))
		})
	})

	It("names a refused origin and the setting when a criterion is not met", func() {
		cdn := serve(site{"/app.js": script(`onclick = () => say('Ready')`)})
		lab := labOf(site{"/": `<button>Start</button><script src=` + cdn + `/app.js></script>`}, labs.Script(click("Start")))
		lab.StopWhen = labs.TextIncludes("Ready")
		run := runLab(lab)
		Expect(run).To(And(Not(ReachGoal()), HavePageEvent(labs.EventRefused, cdn), HaveNoPageErrors()))
		Expect(ReachGoal().FailureMessage(run)).To(ContainSubstring(cdn + " is not declared in Browser.Origins"))

		lab.Browser.Origins = []string{cdn}
		Expect(runLab(lab)).To(CompleteBy(labs.ConditionMatched))
	})

	It("records limits and the measured screen, and sees a result that comes late", func() {
		lab := labOf(site{"/": `<button onclick="setTimeout(() => say('Saved'), 300)">Save</button>`}, labs.Script(click("Save")))
		lab.StopWhen = labs.TextIncludes("Saved")
		lab.Participants = []labs.Participant{
			{ID: "zoomed", Limits: labs.Limits{KeyboardOnly: true, Zoom: 2}},
			{ID: "phone", Device: labs.Mobile},
			{ID: "listening", Limits: labs.Limits{ScreenReader: true}},
		}
		run := runLab(lab)
		Expect(run).To(And(CompleteBy(labs.ConditionMatched), HaveNoPageErrors()))
		content, err := os.ReadFile(filepath.Join(run.Dir, "run.json"))
		Expect(err).NotTo(HaveOccurred())
		var recorded struct {
			Streams []struct {
				Viewport struct{ Width, Height int }
				Seat     struct{ Limits []string }
			}
		}
		Expect(json.Unmarshal(content, &recorded)).To(Succeed())
		Expect(recorded.Streams).To(HaveExactElements(
			WithTransform(plainly, MatchRegexp(`^{{720 475} {\[keyboard.only .*200%`)),
			WithTransform(plainly, Equal("{{414 896} {[]}}")),
			WithTransform(plainly, MatchRegexp(`^{{1440 950} .*screen.reader`)),
		))
	})

	It("begins signed in, by a cookie that stays out of the evidence and by a script", func() {
		const token = "c00kie-0f-the-session"
		lab := labOf(site{
			"/":     `<button onclick="localStorage.user = 'buyer'; location = '/home'">Sign in</button>`,
			"/home": `<button onclick="console.error(document.cookie); say(localStorage.user, document.cookie.length)">Who</button>`,
		}, labs.Script(click("Who")))
		lab.Browser = labs.Browser{Cookies: []*http.Cookie{{Name: "s", Value: token}}, SetUp: []labs.Action{click("Sign in")}}
		lab.StopWhen = labs.TextIncludes(fmt.Sprint("buyer ", len("s="+token)))
		run := runLab(lab)
		Expect(run).To(And(ReachGoal(), HavePageEvent(labs.EventConsoleError, "s=")))
		Expect(run.Participants[0].Steps).To(HaveLen(1))
		Expect(textIn(run.Dir)).NotTo(ContainSubstring(token))
	})

	It("stops a dead click for want of progress, although a clock ticks", func() {
		dead := labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) {
			return labs.Turn{Actions: []labs.Action{clickAt(400, 300)}}, nil
		})
		run := runLab(labOf(site{"/": `<p id=clock></p><p id=count>0</p><script>
			setInterval(() => { clock.textContent = new Date().toLocaleTimeString(); count.textContent++ }, 50)</script>`}, dead))
		Expect(run).To(EndWith(labs.GaveUp))
		Expect(run.Participants[0].Detail).To(ContainSubstring("progress"))
	})
})
