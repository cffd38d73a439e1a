package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/fs"
	"gotest.tools/v3/icmd"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// projectWith makes a project whose lab "door" ends in the given lines.
func projectWith(t *testing.T, lines string) string {
	t.Helper()
	return fs.NewDir(t, "project", fs.WithDir("humanish", fs.WithDir("labs",
		fs.WithFile("door.yaml", "schema: humanish.lab.v2\nid: front-door\n"+lines)))).Path()
}

// doorProgram lets in whoever types "open". It needs no browser. It always shows
// a prompt, since a terminal without one is given seconds to settle.
const doorProgram = `subject:
  source: desktop-cli
  product:
    name: door
    args: [sh, -c, 'while printf "Password: "; read word; do [ "$word" = open ] && echo Welcome; done']
execution: {target: host}
scenario: {mode: live}
`

func doorLab(t *testing.T, actor string) string {
	t.Helper()
	testenv.Program(t, "sh")
	return projectWith(t, doorProgram+"actors:\n  - stopWhen: {any: [{textIncludes: Welcome}]}\n"+actor)
}

const (
	twoVisitors = `    type: scripted-browser
    lanes:
      - {id: friend, steps: [{action: type, value: open}, {action: press, keys: Enter}, {action: waitForText, value: Welcome}]}
      - {id: stranger, steps: [{action: waitForText, value: Come in, timeoutMs: 50}]}
`
	loiterer   = "    type: scripted-browser\n    steps: [{action: waitForText, value: Never, timeoutMs: 600000}]\n"
	modelVisit = "    type: openai-tools\n    mission: Get in.\nreview: {analysis: false}\n"
)

func (i invocation) outcome() (out runOutcome) {
	i.t.Helper()
	i.decode(&out)
	return out
}

func TestRunAScriptInTheBrowser(t *testing.T) {
	testenv.Browser(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(`<!DOCTYPE html><form><input name="word"><button>Knock</button></form>`))
		if r.FormValue("word") == "größe" {
			_, _ = w.Write([]byte("<h1>Welcome</h1>"))
		}
	}))
	defer app.Close()
	dir := projectWith(t, "subject: {source: app-url, appUrl: '"+app.URL+"'}\nactors: [{type: scripted-browser, count: 2}]\nscenario: {mode: live, ref: knock}")
	fs.Apply(t, fs.DirFromPath(t, filepath.Join(dir, "humanish")), fs.WithDir("scenarios", fs.WithFile("knock.yaml", `browser:
  steps:
    - {action: goto, expect: {selectorVisible: form}}
    - {action: fill, selector: input, value: größe}
    - {action: click, role: button, name: Knock, expect: {stateChanged: true, text: Welcome}}
`)))
	humanish(t, dir, "lab", "preflight", "door").exits(0, "could run live")
	humanish(t, dir, "run", "door").exits(0, "ok  lab front-door: 2/2", "local_only", "Observer:")
	humanish(t, dir, "gate", "--min-grade", "local_only", "--require-goal").exits(0)
	humanish(t, dir, "gate", "--min-grade", "share_ready").exits(2, "below share_ready")
	app.Close()
	humanish(t, dir, "lab", "preflight", "door").exits(2, "nothing answers at")
}

func TestRunAndReviewListSignals(t *testing.T) {
	testenv.Browser(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!DOCTYPE html><button>Knock</button>`))
	}))
	defer app.Close()
	const dead = `dead_control on /: button "Knock" does nothing`
	dir := projectWith(t, "subject: {source: app-url, appUrl: '"+app.URL+"'}\nactors: [{type: explorer, disposable: true}]\nscenario: {mode: live}")
	humanish(t, dir, "run", "door").exits(0, "1/1 finished exploring", "1 signal,", dead)
	humanish(t, dir, "review").exits(0, dead, `labs.Click(labs.Button("Knock")),`)
	humanish(t, dir, "gate", "--min-grade", "local_only", "--require-no-signals").exits(2, dead)
}

func TestRunFailsWhenSomeoneMissesTheGoalAndCanRerunThem(t *testing.T) {
	dir := doorLab(t, twoVisitors)
	humanish(t, dir, "run", "door", "--run-id", "first").exits(2, "FAIL  lab front-door", "stranger: failed", `unmet StopWhen: text includes "Welcome"`)
	humanish(t, dir, "run", "door", "--run-id", "first", "--dry-run").exits(2, "there already is a run first")

	out := humanish(t, dir, "run", "door", "--rerun-failed-from", "first", "--json").exits(2).outcome()
	assert.DeepEqual(t, out.Error, &problem{"HUMANISH_GOAL_NOT_REACHED", "the goal was not reached by stranger"})
	rerun, err := bundle.Open(out.Dir)
	assert.NilError(t, err)
	assert.Assert(t, len(rerun.Streams) == 1 && rerun.Rerun.SourceRunID == "first")
	humanish(t, dir, "verify").exits(0, out.RunID)

	humanish(t, dir, "run", "door", "--rerun-failed-from", "first", "--lanes", "friend").exits(0, "participants  friend\n", "rerun: 1/1")
	humanish(t, dir, "run", "door", "--rerun-failed-from", "latest").exits(2, "everyone reached the goal")
	humanish(t, dir, "run", "door", "--rerun-failed-from", "first", "--lanes", "nobody").exits(2, `no participant "nobody"`)
}

func TestOnlyLiveSpendsAndThenTheRecordingIsReplayed(t *testing.T) {
	t.Setenv("CI", "")
	model := mockmodel.Start(t, mockmodel.Sequence(mockmodel.Use("type", "text", "open\n"), mockmodel.Done()))
	dir := doorLab(t, modelVisit+"recording: door.json\n")

	out := humanish(t, dir, "run", "door", "--json").exits(0).outcome()
	assert.Assert(t, out.OK && out.Mode == labs.ModeDryRun && strings.Contains(strings.Join(out.Warnings, ""), "pass --live"), out)
	humanish(t, dir, "run", "door", "--replay").exits(2, "recorded")
	humanish(t, dir, "lab", "preflight", "door").exits(0)
	t.Setenv("CI", "true")
	humanish(t, dir, "run", "door").exits(2, "recorded")
	assert.Equal(t, model.Count(), 0)

	humanish(t, dir, "run", "door", "--live").exits(0, "(paid)", "ceiling")
	asked := model.Count()
	assert.Assert(t, asked > 0)

	t.Setenv("OPENAI_API_KEY", "")
	humanish(t, dir, "run", "door").exits(0, "ok  the replay of lab front-door")
	assert.Equal(t, model.Count(), asked)
}

func TestLiveDoesNotOverrideALabThatIsADryRun(t *testing.T) {
	model := mockmodel.Start(t, mockmodel.Sequence(mockmodel.Done()))
	dir := projectWith(t, strings.Replace(doorProgram, "live", "dry-run", 1)+"actors:\n  -\n"+modelVisit)
	humanish(t, dir, "run", "door", "--live").exits(0, "the dry run of", "set scenario.mode: live")
	assert.Equal(t, model.Count(), 0)
}

func TestALiveRunTakesItsKeyFromAnEnvFileOrFails(t *testing.T) {
	mockmodel.Start(t, mockmodel.Sequence(mockmodel.Use("type", "text", "open\n"), mockmodel.Done()))
	t.Setenv("OPENAI_API_KEY", "")
	dir := doorLab(t, modelVisit)
	humanish(t, dir, "lab", "preflight", "door").exits(2, "OPENAI_API_KEY")
	humanish(t, dir, "run", "door", "--live").exits(2, "OPENAI_API_KEY")
	humanish(t, dir, "run", "door", "--live", "--env-file", fs.NewFile(t, "env", fs.WithContent("OPENAI_API_KEY="+mockmodel.Key)).Path()).exits(0)
}

func awaitRun(t *testing.T, dir, id string, phase bundle.Phase) {
	t.Helper()
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if b, err := bundle.Open(filepath.Join(dir, ".humanish", "runs", id)); err != nil || b.Phase != phase {
			return poll.Continue("run %s is not %s", id, phase)
		}
		return poll.Success()
	}, poll.WithTimeout(2*time.Minute), poll.WithDelay(20*time.Millisecond))
}

func TestADetachedRunGoesOnUntilItIsStopped(t *testing.T) {
	dir := doorLab(t, loiterer)
	started := icmd.RunCmd(humanishProcess(t, dir, "run", "door", "--detach", "--json")).Assert(t, icmd.Success)
	out := invocation{t: t, stdout: started.Stdout()}.outcome()
	t.Cleanup(permit(filepath.Join(dir, ".humanish", "running", out.RunID)).release)
	humanish(t, dir, "verify").exits(2, "blocked")

	humanish(t, dir, "run", "door", "--dry-run").exits(0) // a newer run, which has ended
	humanish(t, dir, "stop").exits(0, "Stopped run "+out.RunID)
	humanish(t, dir, "stop", "--run", out.RunID).exits(0, "had already ended")
	humanish(t, dir, "verify").exits(0)
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if log, _ := os.ReadFile(out.Log); !strings.Contains(string(log), `"ok": false`) {
			return poll.Continue("the log holds %q", log)
		}
		return poll.Success()
	}, poll.WithTimeout(2*time.Minute))
}

func TestARunIsKnownToBeDeadAsSoonAsItsProcessIs(t *testing.T) {
	dir := doorLab(t, loiterer)
	started := icmd.StartCmd(humanishProcess(t, dir, "run", "door", "--run-id", "doomed"))
	run := filepath.Join(dir, ".humanish", "runs", "doomed")
	poll.WaitOn(t, poll.FileExists(filepath.Join(run, bundle.StatusFile)), poll.WithTimeout(2*time.Minute))
	humanish(t, dir, "review", "--run", "doomed", "--json").exits(0, `"state": "running"`)
	assert.NilError(t, started.Cmd.Process.Kill())
	_ = started.Cmd.Wait()
	status := bundle.ReadStatus(run)
	status.UpdatedAt = time.Now().Add(time.Hour) // so that the heartbeat cannot tell
	assert.NilError(t, bundle.Replace(filepath.Join(run, bundle.StatusFile), bundle.Indented(status)))
	poll.WaitOn(t, func(poll.LogT) poll.Result { // a child that it was starting holds the lock for a moment
		return poll.Compare(is.Contains(humanish(t, dir, "review", "--json").stdout, `"state": "interrupted"`))
	}, poll.WithTimeout(2*time.Minute))
}

func TestADetachedRunThatIsRefusedSaysWhy(t *testing.T) {
	dir := doorLab(t, loiterer+"secrets: [DOOR_WORD]\n")
	icmd.RunCmd(humanishProcess(t, dir, "run", "door", "--detach")).Assert(t, icmd.Expected{ExitCode: 2, Err: "the secret DOOR_WORD has no value"})
}

func TestCtrlCKeepsTheEvidence(t *testing.T) {
	dir := doorLab(t, loiterer)
	process := icmd.StartCmd(humanishProcess(t, dir, "run", "door", "--run-id", "cut"))
	t.Cleanup(func() { _ = process.Cmd.Process.Kill() })
	awaitRun(t, dir, "cut", bundle.Running)
	assert.NilError(t, process.Cmd.Process.Signal(os.Interrupt))
	icmd.WaitOnCmd(2*time.Minute, process).Assert(t, icmd.Expected{ExitCode: 2, Out: "FAIL  lab front-door"})
	humanish(t, dir, "verify").exits(0)
}

func TestProgressShowsEachThingOnce(t *testing.T) {
	run := &labs.Result{Participants: []labs.ParticipantResult{{ID: "a", Status: labs.StatusRunning, Steps: []labs.Step{{Action: "back"}}}}}
	shown := progress{}
	assert.DeepEqual(t, shown.advance(run), []string{"  a, step 1: back"})
	p := &run.Participants[0]
	p.Status, p.Turns, p.Steps = labs.StatusFailed, 2, append(p.Steps, labs.Step{Action: "click", Failure: "it is covered"})
	assert.DeepEqual(t, shown.advance(run), []string{"  a, step 2: click: failed: it is covered", "  a: failed after 2 turns"})
	assert.Equal(t, len(shown.advance(run)), 0)
}

func TestLabsAreFoundByNameIDAndPath(t *testing.T) {
	dir := projectWith(t, "title: Knock\nsubject: {source: this-repo}\nactors: [{type: anyone}]")
	for _, name := range []string{"door", "door.yaml", "front-door", "humanish/labs/door.yaml", filepath.Join(dir, "humanish/labs/door.yaml")} {
		humanish(t, dir, "lab", "inspect", name).exits(0, "lab front-door (dry run")
	}
	humanish(t, dir, "lab", "list").exits(0, "door  dry-run  free  4", "Knock")
	humanish(t, dir, "run", "door", "--live").exits(2, "dry runs only")
	out := humanish(t, dir, "run", "dor", "--json").exits(2).outcome()
	assert.DeepEqual(t, out.Error, &problem{codeLabNotFound, `there is no lab dor; did you mean "door"?`})

	fs.Apply(t, fs.DirFromPath(t, dir), fs.WithDir(".humanish", fs.WithDir("labs", fs.WithFile("door.yml", "shema: humanish.lab.v2"))))
	humanish(t, dir, "run", "door").exits(2, "give its path")
	humanish(t, dir, "lab", "list").exits(2, "not valid", `door.yml:1: the file has no key "shema"; did you mean "schema"?`)
	out = humanish(t, dir, "run", ".humanish/labs/door.yml", "--json").exits(2).outcome()
	assert.Equal(t, out.Error.Code, codeLabInvalid)
}

func TestEveryLabOfHumanishPreviewsAndGivesADryRunThatVerifies(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Peer(t), "humanish", "labs", "*.yaml"))
	assert.Assert(t, err == nil && len(paths) > 0)
	dir := t.TempDir()
	for _, path := range paths {
		humanish(t, dir, "lab", "inspect", path).exits(0, "participants")
		out := humanish(t, dir, "run", path, "--json").exits(0).outcome()
		assert.Assert(t, out.OK && out.Verdict == labs.VerdictPlanned, out)
		humanish(t, dir, "verify", "--run", out.RunID).exits(0, "share_ready")
	}
}

func TestUsageErrors(t *testing.T) {
	dir := t.TempDir()
	for line, want := range map[string]string{
		"rnu":                                "did you mean run",
		"lab lst":                            "did you mean list",
		"run":                                "LAB is missing",
		"run a b":                            `"b" is one argument too many`,
		"run a --live --dry-run":             "exclude each other",
		"run a --run-id ../b":                "--run-id takes",
		"verify --nope":                      "unknown flag",
		"verify --dir " + dir + "/absent":    "not a directory",
		"verify --env-file " + dir:           "--env-file",
		"gate --min-grade blocked":           "use one of: local_only, share_ready",
		"gate --min-rate 80":                 "as 0.8 or 80%",
		"gate --min-grade local_only --lab=": "--lab is empty",
		"prune --keep 0 --lab=":              "--lab is empty",
		"verify --run=":                      "--run is empty",
		"compare a b c":                      `"c" is one argument too many`,
		"watch a --detach --port 8000":       "nothing is served",
		"analyze --timeout 1h":               "humanish: --timeout is 1h",
		"analyze correct F1 dismised":        `did you mean "dismissed"`,
		"gate --per-persona":                 "--min-rate",
	} {
		humanish(t, dir, strings.Fields(line)...).exits(1, want, "--help")
		out := humanish(t, dir, append(strings.Fields(line), "--json")...).exits(1).outcome()
		assert.Assert(t, !out.OK && out.Error.Code == codeUsage, line)
	}
	humanish(t, dir).exits(0, "Run labs:")
	humanish(t, dir, "lab", "--json").exits(1, codeUsage, "a command is missing")
}
