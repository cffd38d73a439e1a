package labs_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/fs"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func assertSameLab(t *testing.T, got, want any) {
	t.Helper()
	assert.DeepEqual(t, got, want, cmpopts.IgnoreUnexported(labs.Lab{}), cmpopts.EquateComparable(labs.Money{}),
		cmp.Comparer(func(a, b labs.Condition) bool { return a.String() == b.String() }))
}

// loadText loads a lab from a directory of its own.
func loadText(t *testing.T, text string, beside ...fs.PathOp) (labs.Lab, error) {
	t.Helper()
	return labs.Load(fs.NewDir(t, "lab", append(beside, fs.WithFile("lab.yaml", text))...).Join("lab.yaml"))
}

const (
	header    = "schema: humanish.lab.v2\nid: lab\n"
	running   = header + "subject: {source: app-url, appUrl: 'http://127.0.0.1:3000'}\n"
	modelLab  = running + "actors:\n  - type: openai-tools\n    mission: Buy a mug.\n" // the next line is the seventh
	anyActors = "actors: [{type: openai-tools, mission: Go.}]\n"
)

func TestLoadMapsEverySetting(t *testing.T) {
	root, err := filepath.Abs("testdata")
	assert.NilError(t, err)
	lab := labs.MustLoad("testdata/humanish/labs/model.yaml")
	model := labs.OpenAI{Model: "local", Mode: labs.OpenAITools, ReasoningEffort: "low", BaseURL: "http://127.0.0.1:8080/v1", Frames: true, Stateless: true, MaxOutputTokens: 512}
	harder := model
	harder.ReasoningEffort = "high"
	assertSameLab(t, lab, labs.Lab{
		ID: "model", Title: "Größe wählen, 注文する", Description: "Every setting of a model in a sandbox.",
		Subject: labs.Tree{Dir: filepath.Join(root, "app"), Exclude: []string{"fixtures", "dist"}, MaxBytes: 1e6, Serve: labs.Serve{
			Install: "go mod download", Build: "go build -o app .", Start: "./app", URL: "http://127.0.0.1:3000", Network: true, Keep: true,
			InstallTimeout: time.Second, BuildTimeout: 2 * time.Second, ReadyTimeout: 3 * time.Second,
			PassEnv: []string{"DATABASE_URL"}, ExternalState: []string{"DATABASE_URL"},
			Env:   map[string]string{"VERSION": "1.10", "DEBUG": "true", "AGENT": "007"},
			Seeds: []labs.Seed{{Name: "mugs", Command: "./app seed", When: labs.SeedAfterReady, Timeout: 4 * time.Second}},
		}},
		Sandbox: labs.Docker{Image: "golang:1.26"}, Actor: model, Mission: "Buy the blue mug.",
		Persona: labs.Persona{
			ID: "careful-reader", Name: "Careful reader", Summary: "Reads every word, même en français.", Patience: labs.LevelHigh,
			Confidence: labs.LevelLow, AccessibilityNeeds: "large text", Constraints: []string{"Never guess, always read."},
		},
		Participants: []labs.Participant{{
			ID: "phone", Count: 2, Device: labs.Mobile, Entry: "/mugs", Instruction: "Use one thumb.", Actor: harder,
			Limits: labs.Limits{Zoom: 2}, Viewport: labs.Viewport{Scale: 2, NoTouch: true}, Tags: map[string]string{"caseGroup": "mugs", "team": "growth"},
		}, {
			ID: "keys", Count: 1, Persona: labs.KeyboardUser(), Limits: labs.Limits{KeyboardOnly: true, Vision: "protanopia", Network: "slow-4g"},
		}},
		StopWhen: labs.AnyOf(labs.AllOf(labs.URLPathEquals("/orders"), labs.TextIncludes("Order confirmed")), labs.StateEquals("orders.count", 1)),
		Dwell:    labs.Dwell{For: 5 * time.Second, Every: time.Second, Stop: true, When: labs.URLIncludes("/track")},
		Tasks:    []labs.Task{{ID: "mail", Goal: "Read the receipt.", Success: labs.MessageIncludes("Receipt")}, {ID: "browse", Goal: "Look around."}},
		Browser: labs.Browser{
			Origins: []string{"https://cdn.example.test"}, Files: []string{filepath.Join(root, "fixtures", "logo.png")},
			Cookies: []*http.Cookie{{Name: "session", Value: "{{SESSION}}", HttpOnly: true}}, SetUp: labs.Script(labs.Click(labs.Button("Accept"))),
			Locale: "de-DE", TimeZone: "Europe/Berlin", ColorScheme: "dark", Camera: "synthetic", GrantMedia: true,
		},
		Concurrency: 2, Repeat: 5, Timeout: time.Hour, SessionTimeout: 90 * time.Second, RedactScreenshots: true, AllowPublicTargets: true,
		Caps:      labs.Caps{PerParticipant: labs.USD(0.25), Total: labs.USD(4), Reserve: true, Turns: 30, Tokens: 90000},
		Rates:     map[string]labs.Rates{"local": {Input: labs.USD(1), Output: labs.USD(2.5), Cached: labs.USD(0), AsOf: time.Date(2026, 9, 30, 0, 0, 0, 0, time.UTC)}},
		Analysis:  labs.Analysis{MaxCost: labs.USD(1), Question: "Where do people hesitate", Timeout: time.Minute, MaxOutputTokens: 4096},
		Mail:      &labs.Mail{APIEnv: "MAIL_URL", HostEnv: "MAIL_HOST", PortEnv: "MAIL_PORT", SMTPPort: 2526, Addresses: map[string]string{"keys-01": "keys@example.test"}},
		Recording: filepath.Join(root, "testdata", "model.json"), Heal: true, Secrets: []labs.Secret{{Name: "SESSION"}},
	})
	assert.DeepEqual(t, lab.Warnings(), []string(nil))
	assert.Equal(t, lab.File(), "testdata/humanish/labs/model.yaml")

	for rule, seen := range map[string]labs.Observation{
		"rule-01": {URL: "http://localhost/orders", Text: "Order confirmed"},
		"stored":  {AppState: map[string]any{"orders": map[string]any{"count": 1.0}}},
		"":        {URL: "http://localhost/cart", Text: "Order confirmed"},
	} {
		match, err := lab.StopWhen.Evaluate(t.Context(), nil, seen)
		assert.NilError(t, err)
		assert.Equal(t, match.Rule, rule)
	}
}

func TestLoadTurnsAScenarioIntoAScript(t *testing.T) {
	lab := labs.MustLoad("testdata/humanish/labs/script.yaml")
	assertSameLab(t, lab.Actor, labs.Script(
		labs.Action{Kind: labs.ActionNavigate, Text: "/mugs", Label: "load"},
		labs.Action{Kind: labs.ActionWaitFor, Target: labs.CSS("main"), Label: "load"},
		labs.Action{Kind: labs.ActionClick, Target: labs.Button("Add to cart").In("Blue mug"), MustChange: true},
		labs.WaitUntil(labs.URLIncludes("/cart")),
		labs.Fill(labs.Field("Postcode"), "01067"),
		labs.Press("Control", "Enter"),
		labs.WaitFor(labs.CSS(".receipt")),
		labs.Action{Kind: labs.ActionWaitUntil, Until: labs.TextIncludes("Order confirmed"), Label: "See the receipt", Wait: 500 * time.Millisecond},
	))
	assertSameLab(t, lab.Participants, []labs.Participant{{ID: "desktop", Entry: "/mugs"}, {ID: "mobile", Device: labs.Mobile, Entry: "/mugs"}})
	assert.Equal(t, lab.Mission+" "+lab.Persona.Name, "Buy the blue mug. Careful reader")
	assert.Assert(t, !lab.Paid() && !lab.DryRun && lab.Warnings() == nil)
}

func TestSubjectsAndTheirSandboxes(t *testing.T) {
	const pixels = "actors: [{type: openai-computer-use, mission: Go.}]\n"
	serve := labs.Serve{Start: "./app", URL: "http://localhost:3000"}
	shell := []string{"sh", "-c", "./app"}
	tree := "subject: {source: local-tree, serve: {start: ./app, url: 'http://localhost:3000'}}\n"
	for text, want := range map[string]labs.Lab{
		tree + pixels: {Subject: labs.Tree{Serve: serve}, Sandbox: labs.Bubblewrap{}},
		tree + pixels + "execution: {target: e2b-desktop, desktop: {template: big, browser: firefox}}": {
			Subject: labs.Tree{Serve: serve}, Sandbox: labs.E2B{Template: "big"}, Desktop: &labs.XDesktop{Browser: "firefox"},
		},
		tree + pixels + "execution: {target: host}":                                  {Subject: labs.Command{Args: shell, Port: 3000, ReadyPath: "/"}},
		tree + pixels + "execution: {target: host, repeat: 2}":                       {Subject: labs.Command{Args: shell, Port: 3000, ReadyPath: "/"}},
		tree + "actors: [{type: openai-tools, count: 2}]\nexecution: {target: host}": {Subject: labs.Command{Args: shell, ReadyPath: "/"}},
		"subject: {source: local-tree, serve: {build: make, start: ./app}}\nexecution: {target: host}\n" + pixels: {
			Subject: labs.Tree{Serve: labs.Serve{Build: "make", Start: "./app", URL: "http://127.0.0.1:{{PORT}}"}}, Sandbox: labs.Host{},
		},
		"subject: {source: clone, repos: a/b, env: GITHUB_TOKEN, clone: {ref: v1, depth: 2}, serve: {start: ./app, url: 'http://localhost:3000'}}\n" + pixels: {
			Subject: labs.Clone{Repo: "a/b", Ref: "v1", Depth: 2, RedactRepo: true, Serve: labs.Serve{Start: "./app", URL: serve.URL, PassEnv: []string{"GITHUB_TOKEN"}}},
			Sandbox: labs.Bubblewrap{},
		},
		"subject: {source: desktop-cli, product: {name: nano, args: [nano, a b], columns: 80}}\n" + anyActors: {
			Subject: labs.Terminal{Name: "nano", Args: []string{"nano", "a b"}, Columns: 80}, Sandbox: labs.Bubblewrap{},
		},
		"subject: {source: terminal-product, product: {name: tool, upload: tool.tgz}}\nactors: [{type: codex-exec}]": {
			Subject: labs.Product{Name: "tool", Upload: "tool.tgz"}, Sandbox: labs.Bubblewrap{},
		},
		"subject: {source: clone, repos: [a/b, c/d]}\nactors: [{type: anything}]\nexecution: {target: e2b-desktop}": {Subject: labs.Synthetic{Repos: []string{"a/b", "c/d"}}},
	} {
		lab, err := loadText(t, header+text)
		assert.NilError(t, err)
		assert.Assert(t, lab.DryRun)
		assertSameLab(t, labs.Lab{Subject: lab.Subject, Sandbox: lab.Sandbox, Desktop: lab.Desktop}, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := labs.MustLoad("testdata/humanish/labs/script.yaml")
	utf16 := func(s string) string {
		s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return s
	}
	quoteAll := regexp.MustCompile(`(?m): (\d+|true|false)\b`)
	for name, save := range map[string]func(string) string{
		"with a BOM":     func(s string) string { return "\ufeff" + s },
		"CRLF":           strings.NewReplacer("\n", "\r\n").Replace,
		"CR":             strings.NewReplacer("\n", "\r").Replace,
		"UTF-16":         utf16,
		"commented":      func(s string) string { return "\ufeff# note\r\n" + strings.ReplaceAll(s, "\n", "  # note\n\n") },
		"with markers":   func(s string) string { return "---\n" + s + "...\n---\n" },
		"unterminated":   strings.TrimSpace,
		"quoted":         func(s string) string { return quoteAll.ReplaceAllString(s, `: "$1"`) },
		"in other words": strings.NewReplacer("true", "Yes", "count: 2", "count: 02", "500", "5_00.0", "Blue mug", "' Blue mug '").Replace,
		"with anchors":   strings.NewReplacer("actors:\n  - type: scripted-browser", "x-base: &base {type: scripted-browser, count: 1}\nactors:\n  - <<: *base").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			dir := fs.NewDir(t, "project", fs.FromDir("testdata"))
			for _, file := range []string{"labs/script.yaml", "personas/careful-reader.yaml", "scenarios/checkout.yml"} {
				content, err := os.ReadFile(dir.Join("humanish", file))
				assert.NilError(t, err)
				assert.NilError(t, os.WriteFile(dir.Join("humanish", file), []byte(save(string(content))), 0o600))
			}
			lab, err := labs.Load(dir.Join("humanish/labs/script.yaml"))
			assert.NilError(t, err)
			assertSameLab(t, lab, want)
		})
	}
}

func TestLoadSaysWhereAndWhatToDo(t *testing.T) {
	for text, want := range map[string]string{
		modelLab + "    stopwhen: {}":                           `7: actors[0] has no key "stopwhen"; did you mean "stopWhen"?`,
		modelLab + "execution:\n  caps:\n    max_usd: 1":        `9: execution.caps has no key "max_usd"; did you mean "maxUsd"?`,
		modelLab + "mission: Go.":                               `7: the file has no key "mission"; it belongs at actors[].mission`,
		modelLab + "scenario: {mode: Live}":                     `7: scenario.mode cannot be "Live"; did you mean "live"?`,
		modelLab + "execution: {caps: {maxUsd: $5}}":            `7: execution.caps.maxUsd cannot be "$5"; write a number`,
		modelLab + "execution:\n  caps:\n    maxUsd: 0,50":      `9: execution.caps.maxUsd cannot be "0,50"`,
		modelLab + "execution:\n  caps:\n    maxUsd:":           `9: execution.caps.maxUsd has no value`,
		modelLab + "execution: {caps: {maxUsd: .nan}}":          `7: execution.caps.maxUsd cannot be ".nan"`,
		modelLab + "execution: {caps: {maxUsd: -1}}":            `7: execution.caps.maxUsd is -1; it must be at least 0`,
		modelLab + "execution: {timeoutMs: 5m}":                 `7: execution.timeoutMs cannot be "5m"; write a whole number`,
		modelLab + "execution: {timeoutMs: 1e300}":              `7: execution.timeoutMs is 1e300; it must be at most`,
		modelLab + "execution: {concurrency: 0}":                `7: execution.concurrency is 0; it must be at least 1`,
		modelLab + "policies: {redactScreenshots: ture}":        `7: policies.redactScreenshots cannot be "ture"; write true or false`,
		modelLab + "id: again":                                  `7: id is also given on line 2`,
		modelLab + "title: {{NAME}}":                            `7: title must be a single value; quote text`,
		modelLab + "title: !important now":                      `7: title starts with !`,
		modelLab + "title: a: b":                                `7: this is not YAML: mapping values are not allowed in this context; quote a value`,
		modelLab + "execution:\n\ttarget: local":                `8: this is not YAML: found character that cannot start any token; indent with spaces`,
		modelLab + "title: caf\xe9 au lait":                     `save the file as UTF-8`,
		modelLab + "---\nid: other":                             `7: a second document begins here`,
		modelLab + "    count: 17":                              `7: actors[0].count is 17; it must be at most 16`,
		modelLab + "    count: 2\n    lanes: [{id: a}]":         `8: actors[0].lanes cannot be used with actors[0].count`,
		modelLab + "    lanes: []":                              `7: actors[0].lanes has 0 entries`,
		modelLab + "    lanes:\n    - id: a\n    - entry: cart": `9: actors[0].lanes[1].entry "cart" must be a path`,
		modelLab + "    roster: [{id: a}]":                      `7: actors[0].roster[0] needs an id and a count`,
		modelLab + "    free: true":                             `7: actors[0].free cannot be said of OpenAI's own service; set actors[0].baseUrl`,
		modelLab + "    stopWhen: {any: [{id: a}]}":             `7: actors[0].stopWhen.any[0] checks nothing`,
		modelLab + "    stopWhen:\n      any:\n      - urlIncludes: /a\n        textIncludes: #1 seller": `10: actors[0].stopWhen.any[0].textIncludes has no value`,
		modelLab + "    tasks: [{id: a}]":                                                    `7: actors[0].tasks[0].goal is missing`,
		modelLab + "    dwell: {ms: 1000, everyMs: 2000}":                                    `7: actors[0].dwell.everyMs is 2s`,
		modelLab + "  - type: openai-tools":                                                  `4: actors must have exactly one entry`,
		modelLab + "browser: {origins: ['https://example.test']}":                            `7: browser.origins[0] example.test is not on loopback; if the site is yours to study, set policies.allowPublicTargets`,
		modelLab + "execution: {desktop: {media: {microphone: {source: a}}}}":                `7: execution.desktop.media.microphone is not supported`,
		modelLab + "execution: {desktop: {browser: firefox}}":                                `7: execution.desktop.browser can be firefox only on an X desktop`,
		modelLab + "review: {analysis: {model: a}}":                                          `7: review.analysis.maxCostUsd is missing`,
		running + "actors: [{type: openai-tool}]":                                            `4: actors[0].type cannot be "openai-tool"; did you mean "openai-tools"?`,
		running + "actors: {type: openai-tools}":                                             `4: actors must be a list`,
		running + "actors: [{type: scripted-browser}]":                                       `scenario.ref is missing`,
		running + "actors: [{type: scripted-browser, steps: [{action: fill, field: Name}]}]": `4: actors[0].steps[0].value is missing`,
		header + anyActors + "subject: {source: local-tree, serve: {start: a}}":              `4: subject.serve.url is missing`,
		header + "subject: {source: this-repo}\nactors: [{type: a}]\nscenario: {mode: live}": `5: scenario.mode cannot be live`,
		header + "subject: {source: terminal-product, product: {name: a}}\nactors: [{type: codex-exec}]\nscenario: {mode: live, caps: {maxUsd: 1}}": `5: scenario.caps.maxMinutes is missing`,
		"```yaml\n" + modelLab + "```":       "1: this is not YAML: remove the ``` fences",
		modelLab + "title:\u00a0a\nheal: no": "7: this is not YAML: this line has a no-break",
		"schema: humanish.lab.v1":            `1: schema cannot be "humanish.lab.v1"; did you mean "humanish.lab.v2"?`,
		"# nothing\n":                        `1: the file is empty`,
		"- a list":                           `1: the file must be a mapping`,
	} {
		_, err := loadText(t, text)
		assert.Check(t, err != nil && strings.Contains(err.Error(), "lab.yaml:") && strings.Contains(err.Error(), want), "want %s\ngot %v", want, err)
	}
}

func TestProblemsInPersonasAndScenariosNameTheirOwnFiles(t *testing.T) {
	files := []fs.PathOp{
		fs.WithDir("personas", fs.WithFile("odd.yml", "name: Odd\ntraits:\n  patience: hihg\n")),
		fs.WithDir("scenarios", fs.WithFile("pay.yaml", "browser:\n  steps:\n    - action: click\n")),
	}
	_, err := loadText(t, running+"actors: [{type: scripted-browser, persona: odd}]\nscenario: {ref: pay}", files...)
	assert.ErrorContains(t, err, `odd.yml:3: traits.patience cannot be "hihg"; did you mean "high"?`)
	assert.ErrorContains(t, err, "pay.yaml:3: browser.steps[0] names no control")
	_, err = loadText(t, running+"actors: [{type: scripted-browser}]\nscenario: {ref: pya}", files...)
	assert.ErrorContains(t, err, `lab.yaml:5: scenario.ref names the scenario "pya", which has no file; did you mean "pay"?`)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	bomb := "x-0: &a0 [a, a, a, a, a, a, a, a, a]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for want, text := range map[string]string{
		"limit of 1 MiB":        "# " + strings.Repeat("x", 1<<20),
		"limit of 50000 values": bomb,
		"limit of 4 MiB":        "x-a: &a " + strings.Repeat("x", 500_000) + "\nx-b: [" + strings.Repeat("*a, ", 10) + "]",
		"limit of 40 levels":    "personas: " + strings.Repeat("[", 50) + strings.Repeat("]", 50),
		"an alias holds itself": "execution: &a {<<: *a}",
		"has 17 entries":        "    lanes: [" + strings.Repeat("{}, ", 17) + "]",
		"more than the 16":      "    roster: [{id: a, count: 16}, {id: b, count: 1}]",
	} {
		_, err := loadText(t, modelLab+text)
		assert.ErrorContains(t, err, want)
	}
	_, err := labs.Load(t.TempDir())
	assert.ErrorContains(t, err, "not a regular file")
	_, err = labs.Load("testdata/absent.yaml")
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestKeysThatAreNotUsedWarn(t *testing.T) {
	for text, want := range map[string]string{
		"review: {scorer: {ref: score.mjs}}":         "review.scorer has no effect here; judge a run with matchers",
		"personas: [{id: a}]":                        "personas has no effect",
		"scenario: {ref: checkout}":                  "scenario.ref has no effect on an actor of type openai-tools",
		"execution: {runtimeAuth: openai-env}":       "execution.runtimeAuth has no effect",
		"execution: {target: e2b-desktop}":           "execution.target has no effect because the app is already running",
		"execution: {caps: {maxJobs: 0}}":            "execution.caps.maxJobs has no effect",
		"policies: {allowPaymentCredentials: true}":  "policies.allowPaymentCredentials has no effect",
		"    persona: newcommer":                     `actors[0].persona names the persona "newcommer", which has no file and so no traits; did you mean "newcomer"?`,
		"    laneFocus: {id: a, instruction: Hurry}": "actors[0].laneFocus.id has no effect",
	} {
		lab, err := loadText(t, modelLab+text)
		assert.NilError(t, err)
		assert.Check(t, len(lab.Warnings()) == 1 && strings.Contains(lab.Warnings()[0], "lab.yaml:7: "+want), "%s: %q", text, lab.Warnings())
	}
}

func TestGoSuppliesWhatYAMLCannot(t *testing.T) {
	lab, err := loadText(t, header+"subject: {source: local-app, appUrl: 'http://localhost:1'}\nactors: [{type: custom}]\nrecording: a.json")
	assert.NilError(t, err)
	for _, want := range []string{"lab.yaml:3: subject.source is local-app", "set Lab.Executor", "lab.yaml:4: actors[0] is missing", "recording needs a hidden criterion"} {
		assert.ErrorContains(t, lab.Validate(), want)
	}
	lab.Executor = func(context.Context, *labs.World) (labs.Executor, error) { return nil, nil }
	lab.Actor, lab.StopWhen = labs.Script(labs.Back()), labs.StateEquals("done", true)
	assert.NilError(t, lab.Validate())
}

func TestTheLabsInTheManualLoad(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "yaml.md"))
	assert.NilError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	assert.Assert(t, len(blocks) > 0)
	for _, block := range blocks {
		lab, err := loadText(t, block[1])
		assert.NilError(t, err)
		assert.DeepEqual(t, lab.Warnings(), []string(nil))
	}
}

func TestEveryLabOfHumanishLoads(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Peer(t), "humanish", "labs", "*.yaml"))
	assert.Assert(t, err == nil && len(paths) > 0)
	for _, path := range paths {
		lab, err := labs.Load(path)
		assert.NilError(t, err)
		assert.NilError(t, lab.Validate())
		assert.Assert(t, lab.DryRun, path)
	}
}

func FuzzLoad(f *testing.F) {
	for _, name := range []string{"model.yaml", "script.yaml"} {
		content, err := os.ReadFile(filepath.Join("testdata/humanish/labs", name))
		assert.NilError(f, err)
		f.Add(content)
	}
	f.Add([]byte(modelLab + "x-a: &a {device: mobile}\nexecution: {desktop: {<<: [*a], resolution: [800, 600]}}"))
	f.Add([]byte(header + "subject: {source: local-tree, topology: shared-world, serve: {start: a}}\nexecution: {target: host}\n" +
		"actors: [{type: scripted-browser, lanes: [{scenario: checkout, host: yes}, {steps: [{action: drag, text: a, to: {text: b}}]}]}]"))
	path := fs.NewDir(f, "project", fs.FromDir("testdata")).Join("humanish", "labs", "fuzz.yaml")
	f.Fuzz(func(t *testing.T, content []byte) {
		assert.NilError(t, os.WriteFile(path, content, 0o600))
		lab, err := labs.Load(path)
		if err != nil {
			assert.Assert(t, regexp.MustCompile(`\.ya?ml:\d+: `).MatchString(err.Error()), "no file and line in: %v", err)
			return
		}
		assert.Assert(t, len(lab.Roster()) >= 1 && len(lab.Roster()) <= labs.MaxParticipants)
		assert.Assert(t, lab.Subject != nil && lab.SessionTimeout >= 0 && lab.Caps.Total.Micros() >= 0)
		for _, warning := range lab.Warnings() {
			assert.Assert(t, strings.Contains(warning, "ml:"), warning)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	var foreign strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&foreign, "setting%d: 1\n", i)
	}
	for name, path := range map[string]string{
		"lab":          "testdata/humanish/labs/model.yaml",
		"foreign file": fs.NewFile(b, "foreign", fs.WithContent(foreign.String())).Path(),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := labs.Load(path)
				assert.Equal(b, err == nil, name == "lab")
			}
		})
	}
}
