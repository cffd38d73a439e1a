package replay_test

import (
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// assertNowhere searches the recording, and all that the run has written so far.
func assertNowhere(t *testing.T, lab labs.Lab, dir string, secrets ...string) {
	t.Helper()
	files := map[string]string{"the recording": contents(lab)}
	assert.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	for name, text := range files {
		for _, secret := range secrets {
			assert.Check(t, !strings.Contains(text, secret), "%s holds %s", name, secret)
		}
	}
}

func TestAnUndeclaredPasswordIsWrittenNowhere(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	const password = "Horse!battery7"
	form := func(rule string) map[string]string {
		return home(`<input aria-label=User><input type=password id=p aria-label=Secret><button onclick="if (` + rule + `) tell('in')">Go</button>`)
	}
	known, strong := form(`p.value == 'Horse!' + 'battery7'`), form(`p.value.length == 14 && /[A-Z].*/.test(p.value) && /\d/.test(p.value) && /!/.test(p.value)`)
	field := labs.Field("Secret")
	type entry struct {
		pages             map[string]string
		mission, variable string
		actions           []labs.Action
	}
	together(t, map[string]entry{
		"from the mission": {known, "Get in as ada with " + password + ".", "PASSWORD", []labs.Action{row(1), labs.Type("ada\t" + password)}},
		"known to the app": {known, "Get in.", "PASSWORD", []labs.Action{row(2), labs.Type("Hor"), labs.Press("s"), labs.Type("e!battery7")}},
		"made up":          {strong, "Join.", "MADE_UP_PASSWORD", []labs.Action{labs.Fill(field, password)}},
	}, func(t *testing.T, e entry) {
		lab, dir := pageLab(t, e.pages, told("in"), append(e.actions, row(3))...), t.TempDir()
		steps := lab.Actor.(labs.Rule)
		lab.Mission = e.mission
		lab.Actor = labs.Rule(func(ctx context.Context, req labs.Request) (labs.Turn, error) {
			if req.Turn == len(e.actions)+1 { // as a kill would leave it
				assertNowhere(t, lab, dir, password)
			}
			turn, err := steps(ctx, req)
			turn.Reasoning = "I shall use " + password
			return turn, err
		})
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Bounds: quickly})
		assert.NilError(t, err)
		assert.Equal(t, result.Verdict, labs.VerdictPass)
		assertNowhere(t, lab, dir, password, "battery", "keypress s")
		assert.Equal(t, strings.Count(contents(lab), "{{"+e.variable+"}}"), 1, contents(lab))

		if e.variable == "PASSWORD" {
			_, err := try(t, lab, labs.ModeReplay)
			assert.ErrorContains(t, err, "declare PASSWORD in Lab.Secrets")
			lab.Secrets = []labs.Secret{{Name: "PASSWORD", Value: password}}
		}
		reach(t, lab, labs.ModeReplay)
	})
}

func TestCookiesAndTokensAreWrittenNowhere(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	const fromServer, fromScript, token = "s3rv3r0c00kie41x", "k9f2m1x7q4z8w3b6", "tok-4f9a1c77e2"
	pages := home(`<button onclick="document.cookie = 'mine=' + 'k9f2m1x7' + 'q4z8w3b6'; console.error('state: ' + document.cookie);
		console.error('key ' + location.hash.split('=')[1]); fetch('/out').then(() => tell('in'))">Go</button>`)
	lab := pageLab(t, pages, told("in"), labs.Visit("/#access_token="+token), labs.Click(labs.Button("Go")))
	app := lab.Subject.(labs.App)
	lab.Subject = labs.App(func(ctx context.Context, w *labs.World) (http.Handler, error) {
		inner, err := app(ctx, w)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				http.SetCookie(w, &http.Cookie{Name: "id", Value: fromServer})
				http.SetCookie(w, &http.Cookie{Name: "theme", Value: "solarized-dark"})
			} else {
				http.SetCookie(w, &http.Cookie{Name: "id", MaxAge: -1})
			}
			inner.ServeHTTP(w, r)
		}), err
	})
	result := reach(t, lab, labs.ModeLive)
	assertNowhere(t, lab, result.Dir, fromServer, fromScript, token)
	evidence, _ := os.ReadFile(filepath.Join(result.Dir, "run.json"))
	assertHas(t, string(evidence), "id=[REDACTED_SECRET]", "theme=solarized-dark")
	assertHas(t, contents(lab), "#access_token={{ACCESS_TOKEN}}", `"needs": ["ACCESS_TOKEN"]`)
}

// ownLab has a user's executor, which shows this and takes every action.
func ownLab(t *testing.T, shown labs.Observation, actions ...labs.Action) labs.Lab {
	return labs.Lab{
		ID: "own", Subject: serve(nil), Mission: "Get in.", Actor: inOrder(actions...), Recording: tempRecording(t), StopWhen: labs.StateEquals("done", len(actions)),
		Executor: func(context.Context, *labs.World) (labs.Executor, error) {
			done := 0
			return labtest.Executor{
				OnExecute: func(context.Context, labs.Action) error { done++; return nil },
				OnObserve: func(context.Context) (labs.Observation, error) {
					o := shown
					o.AppState = map[string]any{"done": done, "user": shown.AppState}
					return o, nil
				},
			}, nil
		},
	}
}

// saying has the lab's rule say text in every turn.
func saying(lab labs.Lab, text string) labs.Lab {
	steps := lab.Actor.(labs.Rule)
	lab.Actor = labs.Rule(func(ctx context.Context, req labs.Request) (labs.Turn, error) {
		turn, err := steps(ctx, req)
		turn.Reasoning = text
		return turn, err
	})
	return lab
}

func TestAUsersExecutorNeedsNoDeclaringEither(t *testing.T) {
	const secret = "Horse!battery7"
	for name, lab := range map[string]labs.Lab{
		"a label":    ownLab(t, labs.Observation{}, labs.Fill(labs.Field("Your password"), secret), labs.Type("\t"), labs.Type("in plain sight")),
		"a selector": ownLab(t, labs.Observation{}, labs.Click(labs.CSS("[type=password]")), labs.Type(secret+"\t"), labs.Type("in plain sight")),
		"a prompt":   ownLab(t, labs.Observation{Text: "Hello\nPassphrase: "}, labs.Type(secret+"\n"), labs.Fill(labs.Field("Note"), "in plain sight")),
		"an address": ownLab(t, labs.Observation{}, labs.Visit("/in?pwd="+secret), labs.Type("in plain sight")),
		"its state":  ownLab(t, labs.Observation{AppState: map[string]any{"accessToken": secret, "note": "in plain sight"}}, labs.Type("in plain sight")),
	} {
		t.Run(name, func(t *testing.T) {
			assertNowhere(t, lab, reach(t, saying(lab, "I have "+secret), labs.ModeLive).Dir, secret)
			assertHas(t, contents(lab), "in plain sight")
		})
	}
}

func TestTheCookiesThatAUsersExecutorGetsAreWrittenNowhere(t *testing.T) {
	const cookie = "s3rv3r0c00kie41x"
	app := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "id", Value: cookie})
	})
	running := httptest.NewServer(app)
	defer running.Close()
	for _, subject := range []labs.Subject{labs.Handler(func() http.Handler { return app }), labs.URL(running.URL)} {
		lab := saying(ownLab(t, labs.Observation{}, labs.Back()), "I have "+cookie)
		open := lab.Executor
		lab.Subject, lab.Executor = subject, func(ctx context.Context, w *labs.World) (labs.Executor, error) {
			client := w.Client
			if w.URL != running.URL {
				client = running.Client() // any but the world's
			}
			answer, err := client.Get(w.URL)
			if err != nil {
				return nil, err
			}
			defer answer.Body.Close()
			return open(ctx, w)
		}
		assertNowhere(t, lab, reach(t, lab, labs.ModeLive).Dir, cookie)
	}
}

func TestACommonPasswordLeavesItsPlacesAndNoOthers(t *testing.T) {
	for _, password := range []string{"admin", "qw7"} {
		lab := ownLab(t, labs.Observation{}, labs.Fill(labs.Field("Password"), password), labs.Visit("/in?p="+password), labs.Click(labs.Link("admin")))
		lab.Mission = "Get in as ada with " + password + ", and open the admin page."
		dir := reach(t, saying(lab, "I shall use "+password+" now"), labs.ModeLive).Dir
		assertNowhere(t, lab, dir, "with "+password, "use "+password, "p="+password, `"value": "`+password)
		evidence, _ := os.ReadFile(filepath.Join(dir, "run.json"))
		assertHas(t, string(evidence), "as ada with [REDACTED_SECRET], and open the admin page.", `click link \"admin\"`)
		assertHas(t, contents(lab), `"value": "{{PASSWORD}}"`, "?p={{PASSWORD}}", `"name": "admin"`)
	}
}

func TestWhatAPromptDoesNotEchoIsWrittenNowhere(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("labs.Host needs Linux or macOS")
	}
	const phrase = "correct horse staple"
	lab := labs.Lab{
		ID: "prompt", Mission: "Unlock it with " + phrase, Sandbox: labs.Host{}, Recording: tempRecording(t),
		Subject:  labs.Terminal{Args: []string{"sh", "-c", `stty -echo; printf 'Kennwort: '; read -r p; echo; echo "Opened by $p"; read -r end`}},
		Actor:    inOrder(labs.WaitUntil(labs.TextIncludes("Kennwort")), labs.Type(phrase+"\n")),
		StopWhen: labs.TextIncludes("Opened by"),
	}
	assertNowhere(t, lab, reach(t, lab, labs.ModeLive).Dir, phrase)
	assertHas(t, contents(lab), `"{{PASSWORD}}\n"`)
}

func TestAPlainRunKeepsEditsToItsRecording(t *testing.T) {
	lab := withButtons(wizardLab(t), "Start", "Save")
	plain := func() string {
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Bounds: quickly})
		assert.NilError(t, err)
		return warnings(result)
	}
	plain()
	lab = withButtons(lab, "Begin", "Save")
	plain()
	written := contents(lab)
	assertHas(t, written, "Begin")

	for _, edit := range []string{`"name": "Begin", "note": "mine"`, `"name": "Begin", "wait": "30s"`} {
		edited := strings.Replace(written, `"name": "Begin"`, edit, 1)
		assert.NilError(t, os.WriteFile(lab.Recording, []byte(edited), 0o600))
		assertHas(t, plain(), "may have been edited")
		assert.Equal(t, contents(lab), edited)
	}
	reach(t, lab, labs.ModeLive) // one that is armed was asked to record
	assert.Equal(t, contents(lab), written)
}
