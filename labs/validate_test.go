package labs_test

import (
	"context"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func soundLab() labs.Lab {
	return labs.Lab{ID: "checkout", Subject: labs.URL("http://127.0.0.1:3000"), Actor: labs.OpenAI{}, Mission: "Buy a mug."}
}

var (
	servedApp = labs.Serve{Start: "./app", URL: "http://localhost:{{PORT}}"}
	twoRoles  = []labs.Participant{{ID: "author"}, {ID: "reviewer"}}
	oneProbe  = []labs.Checkpoint{{Name: "notes", Command: "wc -l notes"}}
)

func seated(p labs.Participant) func(*labs.Lab) {
	return func(l *labs.Lab) { l.Participants = []labs.Participant{p} }
}

func studying(s labs.Subject) func(*labs.Lab) { return func(l *labs.Lab) { l.Subject = s } }
func actedBy(a labs.Actor) func(*labs.Lab)    { return func(l *labs.Lab) { l.Actor = a } }

func serving(change func(*labs.Serve)) func(*labs.Lab) {
	serve := servedApp
	change(&serve)
	return studying(labs.Tree{Serve: serve})
}

func TestValidateRefuses(t *testing.T) {
	for want, change := range map[string]func(*labs.Lab){
		`ID "../x" must start with`:                   func(l *labs.Lab) { l.ID = "../x" },
		"Timeout is 30ns; give it a unit":             func(l *labs.Lab) { l.Timeout = 30 },
		"Subject is missing":                          studying(nil),
		"Subject is a nil function":                   studying(labs.Handler(nil)),
		"Subject is a *labs.Command":                  studying(&labs.Command{}),
		"example.test is not on loopback":             studying(labs.URL("https://example.test")),
		"127.0.0.1.example.test is not on loopback":   studying(labs.URL("http://127.0.0.1.example.test")),
		`"localhost:3000" is not a whole address`:     studying(labs.URL("localhost:3000")),
		`"file:///notes" is not a whole address`:      studying(labs.URL("file:///notes")),
		"Subject.Args is missing":                     studying(labs.Command{}),
		"allows dry runs only; set DryRun":            studying(labs.Synthetic{}),
		"Subject.Repo is not a repository":            studying(labs.Clone{Repo: "--help", Serve: servedApp}),
		"Subject.Exclude[0]":                          studying(labs.Tree{Exclude: []string{"*.log"}, Serve: servedApp}),
		"use the openai-tools mode":                   studying(labs.Terminal{}),
		"takes a codex-exec agent":                    studying(labs.Product{Name: "tool"}),
		"Subject.Serve.URL example.test is not on":    serving(func(s *labs.Serve) { s.URL = "http://example.test" }),
		"the harness's own ANTHROPIC_API_KEY":         serving(func(s *labs.Serve) { s.PassEnv = []string{"ANTHROPIC_API_KEY"} }),
		"the harness's own OPENAI_API_KEY":            serving(func(s *labs.Serve) { s.PassEnv = []string{"OPENAI_API_KEY"} }),
		"ExternalState[0] must be one of":             serving(func(s *labs.Serve) { s.ExternalState = []string{"DB"} }),
		`did you mean "after-ready"?`:                 serving(func(s *labs.Serve) { s.Seeds = []labs.Seed{{Name: "a", Command: "a", When: "after_ready"}} }),
		"Subject.Port is fixed":                       func(l *labs.Lab) { l.Subject, l.Count = labs.Command{Args: []string{"app"}, Port: 3000}, 2 },
		"Sandbox does not hold a Command":             func(l *labs.Lab) { l.Subject, l.Sandbox = labs.Command{Args: []string{"app"}}, labs.Bubblewrap{} },
		"Sandbox is a *labs.E2B":                      func(l *labs.Lab) { l.Sandbox = &labs.E2B{} },
		"Sandbox.Image is missing":                    func(l *labs.Lab) { l.Sandbox = labs.Docker{} },
		"Browser.Origins[0] cdn.example.test is not":  func(l *labs.Lab) { l.Browser.Origins = []string{"https://cdn.example.test"} },
		"would allow the whole site":                  func(l *labs.Lab) { l.Browser.Origins = []string{"http://localhost:1/assets"} },
		"Browser.Cookies[0] has no name":              func(l *labs.Lab) { l.Browser.Cookies = []*http.Cookie{nil} },
		`Browser.Files[1] "a.txt" is used twice`:      func(l *labs.Lab) { l.Browser.Files = []string{"x/a.txt", "y/a.txt"} },
		"Actor is missing":                            actedBy(nil),
		"Actor.New is missing":                        actedBy(labs.Custom{}),
		"set Actor.BaseURL to a server of yours":      actedBy(labs.OpenAI{Free: true}),
		"Actor.Free cannot be said of OpenAI's":       actedBy(labs.OpenAI{Free: true, BaseURL: "https://api.openai.com/v1"}),
		"a script with no steps":                      actedBy(labs.Script()),
		"Actor[1] names no control":                   actedBy(labs.Script(labs.Back(), labs.Fill(labs.Target{}, "x"))),
		`uploads "a.txt", which is not`:               actedBy(labs.Script(labs.Upload(labs.Button("Add"), "a.txt"))),
		"and the subject is none":                     actedBy(labs.CodexExec{}),
		"Count is 17":                                 func(l *labs.Lab) { l.Count = 17 },
		"adds up to more than the 16":                 func(l *labs.Lab) { l.Participants = []labs.Participant{{ID: "a", Count: 9}, {ID: "b", Count: 8}} },
		"Participants[0].Count is 2147483647":         seated(labs.Participant{Count: math.MaxInt32}),
		"Repeat makes 416 sessions":                   func(l *labs.Lab) { l.Count, l.Repeat = 16, 26 },
		`"A-01" is used twice`:                        func(l *labs.Lab) { l.Participants = []labs.Participant{{ID: "a", Count: 1}, {ID: "A-01"}} },
		`Device cannot be "mobil"; did you mean`:      seated(labs.Participant{Device: "mobil"}),
		`Entry "//example.test" must be a path`:       seated(labs.Participant{Entry: "//example.test"}),
		"Target example.test is not on loopback":      seated(labs.Participant{Target: "https://example.test"}),
		"a screen reader does not give":               seated(labs.Participant{Limits: labs.Limits{ScreenReader: true}}),
		"Limits.Zoom is 200":                          seated(labs.Participant{Limits: labs.Limits{Zoom: 200}}),
		"Viewport.Scale is NaN":                       seated(labs.Participant{Viewport: labs.Viewport{Scale: math.NaN()}}),
		"StopWhen cannot be checked":                  func(l *labs.Lab) { l.StopWhen = labs.AnyOf(labs.TextIncludes("")) },
		"Tasks[0].Goal is missing":                    func(l *labs.Lab) { l.Tasks = []labs.Task{{ID: "pay"}} },
		"Dwell.For is missing":                        func(l *labs.Lab) { l.Dwell.Stop = true },
		"Dwell.Every is 1m0s":                         func(l *labs.Lab) { l.Dwell = labs.Dwell{For: time.Second, Every: time.Minute} },
		"Recording needs a hidden criterion":          func(l *labs.Lab) { l.Recording = "a.json" },
		"Heal has nothing to heal":                    func(l *labs.Lab) { l.Heal = true },
		"SharedWorld needs at least two":              func(l *labs.Lab) { l.SharedWorld = &labs.SharedWorld{} },
		"Caps.Total must be an amount":                func(l *labs.Lab) { l.Caps.Total = labs.USD(math.NaN()) },
		"Rates.local.AsOf is missing":                 func(l *labs.Lab) { l.Rates = map[string]labs.Rates{"local": {Input: labs.USD(1), Output: labs.USD(1)}} },
		"Analysis.MaxCost must be above $0":           func(l *labs.Lab) { l.Analysis.MaxCost = labs.USD(0) },
		`Mail.Addresses names "lane-1", who is not a`: func(l *labs.Lab) { l.Mail = &labs.Mail{Addresses: map[string]string{"lane-1": "a@example.test"}} },
		"runs only under a cap":                       func(l *labs.Lab) { l.Subject, l.Actor = labs.Product{Name: "tool"}, labs.CodexExec{} },
		"SharedWorld.Owner is missing": func(l *labs.Lab) {
			l.Subject, l.AllowPublicTargets, l.Participants, l.SharedWorld = labs.URL("https://example.test"), true, twoRoles, &labs.SharedWorld{}
		},
	} {
		lab := soundLab()
		change(&lab)
		assert.ErrorContains(t, lab.Validate(), want)
	}
}

func TestValidateListsEveryProblemAtOnce(t *testing.T) {
	lab := labs.Lab{ID: "checkout", Subject: labs.URL("https://example.test"), Actor: labs.OpenAI{ReasoningEffort: "hihg"}, Heal: true}
	assert.Error(t, lab.Validate(), `lab checkout is not valid:
  Subject example.test is not on loopback; if the site is yours to study, set AllowPublicTargets
  Actor.ReasoningEffort cannot be "hihg"; did you mean "high"?
  Heal has nothing to heal; set Recording`)
}

func TestValidateRepeatsNoCredential(t *testing.T) {
	for _, change := range []func(*labs.Lab){
		studying(labs.URL("http://admin:hush@localhost")),
		studying(labs.URL("admin:hush@localhost")),
		studying(labs.Clone{Repo: "https://hush@example.test/a.git", Serve: servedApp}),
		serving(func(s *labs.Serve) { s.PassEnv = []string{"TOKEN=hush"} }),
		func(l *labs.Lab) { l.Secrets = []labs.Secret{{Name: "hush hush"}} },
	} {
		lab := soundLab()
		change(&lab)
		err := lab.Validate()
		assert.Assert(t, err != nil && !strings.Contains(err.Error(), "hush"), err)
	}
}

func TestSensibleCombinationsPassWithoutAWord(t *testing.T) {
	handler := labs.Handler(func() http.Handler { return http.NotFoundHandler() })
	rule := labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) { return labs.Turn{}, nil })
	subjects := []labs.Subject{
		handler, labs.URL("http://[::1]:3000/app"), labs.Command{Args: []string{"app"}}, labs.Terminal{},
		labs.Tree{Serve: servedApp}, labs.Clone{Repo: "git@example.test:a/b.git", Serve: servedApp},
	}
	actors := []labs.Actor{labs.Script(labs.Press("Enter")), rule, labs.OpenAI{Mode: labs.OpenAITools}, labs.LocalAgent{}}
	for _, subject := range subjects {
		for _, actor := range actors {
			for _, shared := range []*labs.SharedWorld{nil, {Checkpoints: oneProbe}} {
				lab := labs.Lab{
					ID: "any", Subject: subject, Actor: actor, Participants: twoRoles, SharedWorld: shared, Recording: "a.json",
					Tasks: []labs.Task{{ID: "pay", Goal: "Pay.", Success: labs.TextIncludes("Paid")}},
				}
				assert.NilError(t, lab.Validate())
				assert.Check(t, len(lab.Warnings()) == 0, "%T, %T: %v", subject, actor, lab.Warnings())
			}
		}
	}
}

func TestWhatIsNotUsedWarns(t *testing.T) {
	script := labs.Script(labs.Back())
	for want, change := range map[string]func(*labs.Lab){
		"Sandbox has no effect":                     func(l *labs.Lab) { l.Sandbox = labs.Bubblewrap{} },
		"Browser has no effect":                     func(l *labs.Lab) { l.Subject, l.Actor, l.Browser.Locale = labs.Terminal{}, script, "de" },
		"Subject.Rows has no effect":                func(l *labs.Lab) { l.Subject, l.Desktop = labs.Terminal{Rows: 40}, &labs.XDesktop{} },
		"Caps limits money or tokens":               func(l *labs.Lab) { l.Actor, l.Caps.Total = script, labs.USD(1) },
		"Caps.Jobs has no effect":                   func(l *labs.Lab) { l.Caps.Jobs = new(0) },
		"Caps.Reserve has no cap":                   func(l *labs.Lab) { l.Caps.Reserve = true },
		"Analysis is off":                           func(l *labs.Lab) { l.Analysis = labs.Analysis{Off: true, Question: "Why?"} },
		"Mission is empty":                          func(l *labs.Lab) { l.Mission, l.Count = "", 3 },
		"Repeat cannot give a running app":          func(l *labs.Lab) { l.Repeat = 2 },
		"Mail fixes a port":                         func(l *labs.Lab) { l.Mail = &labs.Mail{ExternalURL: "http://127.0.0.1:8025", Port: 8025} },
		"Mail.HostEnv is left unset":                func(l *labs.Lab) { l.Mail = &labs.Mail{ExternalURL: "http://127.0.0.1:8025", HostEnv: "H"} },
		"Mail has a user or password":               func(l *labs.Lab) { l.Mail = &labs.Mail{ExternalURL: "http://127.0.0.1:8025", User: "shop"} },
		"Mail cannot tell an app":                   func(l *labs.Lab) { l.Mail = &labs.Mail{} },
		"SharedWorld.Checkpoints is empty":          func(l *labs.Lab) { l.Participants, l.SharedWorld = twoRoles, &labs.SharedWorld{} },
		"Actor.Frames has no effect":                actedBy(labs.OpenAI{Frames: true}),
		"Actor.Model was shut down":                 actedBy(labs.OpenAI{Model: "computer-use-preview"}),
		"Participants has a host":                   seated(labs.Participant{Host: true}),
		"Participants[0].Instruction has no effect": seated(labs.Participant{Actor: script, Instruction: "Hurry."}),
		"Subject.Serve.BuildTimeout has no effect":  serving(func(s *labs.Serve) { s.BuildTimeout = time.Minute }),
		"Sandbox.Template is E2B's base": func(l *labs.Lab) {
			serving(func(s *labs.Serve) { s.Build = "cd app && go build ." })(l)
			l.Sandbox = labs.E2B{}
		},
	} {
		lab := soundLab()
		change(&lab)
		assert.NilError(t, lab.Validate())
		assert.Check(t, len(lab.Warnings()) == 1 && strings.HasPrefix(lab.Warnings()[0], want), "%s: %q", want, lab.Warnings())
	}
}
