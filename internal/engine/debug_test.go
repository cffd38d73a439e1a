package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestInspectInMidJourney(t *testing.T) {
	testenv.Browser(t)
	recording := filepath.Join(t.TempDir(), "journey.json")
	var printed strings.Builder
	result, err := engine.Run(t.Context(), labs.Lab{
		ID: "edit", Recording: recording, Secrets: []labs.Secret{{Name: "KEY", Value: "hunter2-hunter2"}},
		Subject: servingHTML(`<title>Keys</title><button onclick="d.showModal()">Edit</button>
			<dialog id=d><button onclick="this.after('Saved')">Save hunter2-hunter2</button></dialog>`),
		Actor:    labs.Script(labs.Click(labs.Button("Edit")), labs.Inspect(), labs.Pause(), labs.Click(labs.Button("Save {{KEY}}"))),
		StopWhen: labs.TextIncludes("Saved"),
	}, engine.Options{Dir: t.TempDir(), Debug: &printed})
	assert.NilError(t, err)
	assert.Assert(t, result.Participants[0].ReachedGoal(), result.Participants[0].Detail)
	assert.Assert(t, is.Regexp(`^lab edit, participant 1: the page offers\n// "Keys" at "http.*"\nlabs.Click\(labs.Button\("Save {{KEY}}"\)\),\n\n$`, printed.String()))
	assert.Assert(t, is.Contains(strings.Join(result.Warnings, "\n"), "does not pause without Browser.Visible"))
	recorded, err := os.ReadFile(recording)
	assert.NilError(t, err, result.Warnings)
	assert.Assert(t, !strings.Contains(string(recorded), "inspect") && !strings.Contains(string(recorded), "pause"), string(recorded))
}

func TestWhatAMissingTargetSuggestsFirst(t *testing.T) {
	testenv.Browser(t)
	const crowd = `<main style="height: 100vh"><button>Save draft</button><button>Save all</button><button>Saved items</button></main>`
	for _, c := range []struct {
		page   string
		target labs.Target
		want   string
	}{
		{crowd + `<div role=dialog><button>Apply</button></div>`, labs.Button("Save"), `button "Apply"`},
		{crowd + `<aside style="position: fixed; inset: 0 0 0 70%; background: #fff"><button>Apply</button></aside>`, labs.Button("Save"), `button "Apply"`},
		{`<input aria-label=Search><div><p>Town</p><input name=town></div><div><p>Postcode *</p><input name=zip></div>`, labs.Field("Postcode"), `textbox .*(Postcode|zip)`},
		{`<input aria-label=Search><table><tr><td>Town<td><input aria-label=a><tr><td>Country<td><select aria-label=b></select></table>`, labs.Field("Country"), `combobox "b"`},
	} {
		step := labs.Click(c.target)
		step.Wait = time.Millisecond
		result, err := conduct(t, labs.Lab{ID: "missing", Subject: servingHTML(c.page), Actor: labs.Script(step)})
		assert.NilError(t, err)
		assert.Check(t, is.Regexp(`the nearest are: `+strings.ReplaceAll(c.want, ".*", "[^,]*"), result.Participants[0].Detail))
	}
}
