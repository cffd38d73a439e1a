package replay_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func home(page string) map[string]string { return map[string]string{"/": page} }

func warnings(result *labs.Result) string { return strings.Join(result.Warnings, "\n") }

func TestAReplayDoesWhatWasRecorded(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	const slider = `<div id=rail style="position:absolute;left:%[1]dpx;top:100px;width:400px;height:20px"></div>
		<div id=thumb style="position:absolute;left:%[1]dpx;top:100px;width:20px;height:20px" onmousedown="return false">||</div>
		<script>onmouseup = e => tell(e.clientX - rail.offsetLeft)</script>`
	const notice = `<input id=code aria-label=Code oninput="value == '42' && tell(value)">
		<button id=ok style="visibility:hidden" onclick="code.disabled = false">Got it</button>
		<script>code.addEventListener('focus', () => { code.disabled = true; ok.style = '' }, {once: true})</script>`
	const suggestions = `<input aria-label=Town oninput="clearTimeout(this.timer); this.timer = setTimeout(() => hint.textContent = '%s', 400)"
		onkeydown="event.key == 'Enter' && tell(hint.textContent)"><p id=hint></p>`
	// patient presses Enter once it has seen the page answer.
	patient := func(answer string) labs.Rule {
		return func(_ context.Context, req labs.Request) (labs.Turn, error) {
			switch {
			case req.Turn == 1:
				return labs.Turn{Actions: []labs.Action{row(1), labs.Type("Ber")}}, nil
			case !strings.Contains(req.Observation.Text, answer):
				time.Sleep(200 * time.Millisecond) // as a model thinks
				return labs.Turn{Actions: []labs.Action{{Kind: labs.ActionScreenshot}}}, nil
			}
			return labs.Turn{Actions: []labs.Action{labs.Press("Enter")}}, nil
		}
	}
	fill := labs.Fill(labs.Field("Code"), "42")
	hasty := fill
	hasty.Wait = 100 * time.Millisecond

	type change struct {
		before, after, told string
		actor               labs.Rule
	}
	together(t, map[string]change{
		"a drag ends where it did": {fmt.Sprintf(slider, 100), fmt.Sprintf(slider, 30), "320",
			inOrder(labs.Action{Kind: labs.ActionDrag, Path: []labs.Point{{X: 110, Y: 110}, {X: 420, Y: 110}}})},
		"a failed step had an effect": {notice, notice, "42", func(_ context.Context, req labs.Request) (labs.Turn, error) {
			missing := labs.Action{Kind: labs.ActionClick, Target: labs.Button("Help"), Wait: time.Millisecond}
			return labs.Turn{Actions: []labs.Action{[]labs.Action{missing, hasty, row(2), fill}[min(req.Turn-1, 3)]}}, nil
		}},
		"a text came late":   {fmt.Sprintf(suggestions, "Bergen"), "", "Bergen", patient("Bergen")},
		"a number came late": {fmt.Sprintf(suggestions, "5003"), "", "5003", patient("5003")},
	}, func(t *testing.T, c change) {
		lab := pageLab(t, home(c.before), told(c.told))
		lab.Actor, lab.SkipReplayCheck = c.actor, true
		reach(t, lab, labs.ModeLive)
		assert.Check(t, !strings.Contains(contents(lab), "Help"), "a step that touched nothing is kept")
		if c.after != "" {
			lab.Subject = serve(home(c.after))
		}
		reach(t, lab, labs.ModeReplay)
	})
}

func TestPasswordsInRecordings(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	form := home(`<input aria-label=User><input type=password aria-label="Your Password"><button onclick="tell('in')">Sign in</button>`)
	field := labs.Field("Your Password")
	type entry struct {
		secret, warning string
		actions         []labs.Action
	}
	together(t, map[string]entry{
		"declared":     {"hunter-two", "", []labs.Action{row(1), labs.Type("me"), row(2), labs.Type("hunter-two")}},
		"in the label": {"password", "wording holds the secret PW", []labs.Action{labs.Fill(field, "{{PW}}")}},
	}, func(t *testing.T, e entry) {
		lab := pageLab(t, form, told("in"), append(e.actions, row(3))...)
		if lab.SkipReplayCheck = true; e.secret != "" {
			lab.Secrets = []labs.Secret{{Name: "PW", Value: e.secret}}
		}
		warned := warnings(reach(t, lab, labs.ModeLive))
		assert.Equal(t, strings.Contains(warned, "the journey of"), e.warning != "", warned)
		assertHas(t, warned, e.warning)
		if e.secret != "" {
			assert.Assert(t, !strings.Contains(strings.ToLower(contents(lab)), e.secret) && strings.Count(contents(lab), "{{PW}}") == 1, contents(lab))
			lab.Secrets[0].Value = "another value"
			reach(t, lab, labs.ModeReplay)
		}
	})
}

func TestARowThatNothingIdentifiesIsWarnedOf(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	for other, status := range map[string]string{"Paid": "Draft", "Quarantined": "Escalated"} {
		lab := pageLab(t, home(`<ul><li><b>`+other+`</b><button>Delete</button><li><b>`+status+`</b><button onclick="tell('it')">Delete</button></ul>`), told("it"), row(2))
		assertHas(t, warnings(reach(t, lab, labs.ModeLive)), `may act on another item at step 1 (click button "Delete" in "`+status+`")`)
	}
}

// inWorlds gives the lab's worlds these buttons in turn, and counts them. The last are given for ever.
func inWorlds(lab labs.Lab, buttons ...[]string) (labs.Lab, *atomic.Int64) {
	var opened atomic.Int64
	lab.Executor = func(ctx context.Context, w *labs.World) (labs.Executor, error) {
		return withButtons(labs.Lab{}, buttons[min(int(opened.Add(1)), len(buttons))-1]...).Executor(ctx, w)
	}
	return lab, &opened
}

func TestANewJourneyIsReplayedBeforeItIsWritten(t *testing.T) {
	usual, once, changed := []string{"Start", "Save"}, []string{"Start", "Ticket 7"}, []string{"Begin", "Save"}
	base := wizardLab(t)

	lab, worlds := inWorlds(base, once, usual)
	fails := func(want ...string) *labs.Result {
		t.Helper()
		result, err := try(t, lab, labs.ModeLive)
		assert.Assert(t, err != nil && result.Verdict != labs.VerdictPass)
		assertHas(t, err.Error(), want...)
		return result
	}
	result := fails(`does not replay on a fresh world: recorded step 2 of 2 (click button "Ticket 7")`, "written all the same")
	assertHas(t, contents(lab), "Ticket 7")
	assert.Equal(t, worlds.Load(), int64(2))
	store, err := os.ReadDir(filepath.Dir(filepath.Dir(result.Dir)))
	assert.NilError(t, err)
	for _, entry := range store {
		assert.Check(t, !strings.HasPrefix(entry.Name(), "check"), "the check's evidence is left")
	}

	lab, worlds = inWorlds(base, usual)
	assert.Assert(t, !strings.Contains(warnings(reach(t, lab, labs.ModeLive)), "journey"))
	good := contents(lab)
	reach(t, lab, labs.ModeLive)
	assert.Equal(t, worlds.Load(), int64(3), "only the new journey is checked")

	lab, _ = inWorlds(base, once, usual)
	rejected, err := os.ReadFile(filepath.Join(fails("Ticket 7", "its earlier journey stays").Dir, "recording-rejected.json"))
	assert.NilError(t, err)
	assertHas(t, string(rejected), "Ticket 7")
	assert.Equal(t, contents(lab), good)

	lab, _ = inWorlds(base, once, changed) // the earlier one no longer works either
	fails("written all the same")
	assertHas(t, contents(lab), "Ticket 7")

	lab, worlds = inWorlds(wizardLab(t), usual)
	open := lab.Executor
	lab.Executor = func(ctx context.Context, w *labs.World) (labs.Executor, error) {
		if worlds.Load() > 0 {
			return nil, errors.New("no second world")
		}
		return open(ctx, w)
	}
	fails("the replay could not be run", "no second world", "written all the same")
	assertHas(t, contents(lab), "Save")

	running := httptest.NewServer(&site{})
	defer running.Close()
	for _, adjust := range []func(*labs.Lab){
		func(lab *labs.Lab) { lab.SkipReplayCheck = true },
		func(lab *labs.Lab) { lab.Subject = labs.URL(running.URL) },
	} {
		lab, worlds = inWorlds(wizardLab(t), usual)
		adjust(&lab)
		reach(t, lab, labs.ModeLive)
		assert.Assert(t, worlds.Load() == 1 && contents(lab) != "")
	}
}

func TestAJourneyThroughAPageThatDiffersInEachWorldFailsItsRun(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	lab, names := pageLab(t, nil, told("it"), row(1)), make(chan string, 2)
	names <- "Open kiwi"
	names <- "Open plum"
	lab.Subject = labs.App(func(ctx context.Context, w *labs.World) (http.Handler, error) {
		return serve(home(`<button onclick="tell('it')">`+<-names+`</button>`))(ctx, w)
	})
	_, err := tryWithin(t, lab, labs.ModeLive, quickly.Wait)
	assert.ErrorContains(t, err, `does not replay on a fresh world: recorded step 1 of 1 (click button "Open kiwi")`)
	assertHas(t, contents(lab), "Open kiwi")
}
