package recording_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/labs"
)

const scripted = "labs.Script (fixed steps, no model)"

func lab() labs.Lab {
	return labs.Lab{
		ID: "checkout", Mission: "Buy the blue mug.", Actor: labs.Script(),
		Participants: []labs.Participant{
			{ID: "first", Persona: labs.Persona{ID: "shopper", Summary: "Likes mugs."}},
			{ID: "second", Device: labs.Mobile},
		},
	}
}

func steps(t testing.TB, actions ...labs.Action) []recording.Step {
	t.Helper()
	s, err := stepsOf(actions, nil, nil)
	assert.NilError(t, err)
	return s
}

func clicks(t testing.TB, participant string, names ...string) recording.Found {
	var actions []labs.Action
	for _, name := range names {
		actions = append(actions, labs.Click(labs.Button(name)))
	}
	return recording.Found{Participant: participant, Actor: scripted, Steps: steps(t, actions...)}
}

// everyKind uses each field of an action that a file can hold.
func everyKind() []labs.Action {
	return []labs.Action{
		{Kind: labs.ActionClick, Target: labs.Target{Role: "button", Name: "Add <to> \"cart\",\n\tnow", Within: "青いマグ", Exact: true, Section: "Mugs"}, MustChange: true, Label: "pick"},
		{Kind: labs.ActionClick, Target: labs.Target{CSS: "canvas", Nth: 2, Of: 3}, Offset: &labs.Point{}, Button: "right"},
		{Kind: labs.ActionDoubleClick, X: 0, Y: 0},
		{Kind: labs.ActionScroll, X: 10, Y: 20, DX: 1, DY: -300},
		{Kind: labs.ActionDrag, Path: []labs.Point{{X: 1, Y: 2}, {X: 3, Y: 4}}},
		labs.Drag(labs.Text("Card"), labs.Text("Done")),
		labs.Fill(labs.Field("Password"), "{{PASSWORD}}"),
		labs.Press("Control", "a"),
		labs.Upload(labs.Button("Attach"), "photo.png"),
		{Kind: labs.ActionWait, Wait: 1500 * time.Millisecond},
	}
}

func sample(t testing.TB) recording.File {
	f, _ := recording.File{}.Update(lab(), []recording.Found{{Participant: "first", Actor: scripted, Steps: steps(t, everyKind()...)}, clicks(t, "second")}, false)
	return f
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "checkout.json")
	assert.NilError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Users commit recordings, so a file of this release must stay readable, and
// current, in every later one. Do not regenerate it.
func TestTheFirstReleasesFileStillFits(t *testing.T) {
	f, err := recording.Open(golden.Path("v1.json"), lab())
	assert.NilError(t, err)
	assert.NilError(t, f.Fits(lab()))
	for i, want := range everyKind() {
		assert.Check(t, reflect.DeepEqual(f.Journeys[0].Steps[i].Action(), want), "step %d", i+1)
	}
}

func TestTheSameJourneysGiveTheSameBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "directory", "checkout.json")
	assert.NilError(t, recording.Write(path, sample(t)))
	f, err := recording.Read(path)
	assert.NilError(t, err)
	golden.Assert(t, string(f.Encode()), "v1.json")
	left, err := os.ReadDir(filepath.Dir(path))
	assert.NilError(t, err)
	assert.Equal(t, len(left), 1)
}

func TestEveryFieldOfAnActionIsKept(t *testing.T) {
	later := labs.Action{Kind: labs.ActionDrag, Target: labs.Text("Card"), To: labs.Target{Role: "row", Within: "Done", Column: "Name"}, ToOffset: &labs.Point{X: 5}}
	assert.Check(t, reflect.DeepEqual(steps(t, later)[0].Action(), later))
	for _, field := range reflect.VisibleFields(reflect.TypeFor[labs.Action]()) {
		used := slices.ContainsFunc(append(everyKind(), later), func(a labs.Action) bool { return !reflect.ValueOf(a).FieldByName(field.Name).IsZero() })
		assert.Check(t, used || field.Name == "Until", "no recorded action uses %s", field.Name)
	}
}

func TestAFileAsGitOrAnEditorLeavesItIsTheSame(t *testing.T) {
	clean := string(sample(t).Encode())
	f, err := recording.Read(save(t, "\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")))
	assert.NilError(t, err)
	assert.Equal(t, string(f.Encode()), clean)
}

func TestABadFileIsExplained(t *testing.T) {
	clean := string(sample(t).Encode())
	edit := func(from, to string) string { return strings.Replace(clean, from, to, 1) }
	for want, text := range map[string]string{
		"line 4: invalid character":               edit(`"checkout",`, `"checkout"`),
		"unexpected end of JSON":                  clean[:200],
		"after top-level value":                   clean + clean,
		`line 11: a recording has no key "witin"`: edit(`"within"`, `"witin"`),
		`nth" cannot be a JSON string`:            edit(`"nth": 2`, `"nth": "2"`),
		"line 3: a merge conflict is unresolved":  edit(`  "lab"`, "<<<<<<< HEAD\n  \"lab\""),
		"upgrade the module":                      edit("recording.v1", "recording.v2"),
		"it is not a recording":                   `{"name": "package"}`,
		`participant "first" has two journeys`:    edit(`"second"`, `"first"`),
		`step 1 of "first": it has no "do"`:       edit(`"do": "click", `, ""),
		"names neither a control nor a place":     edit(`, "at": {"x": 0, "y": 0}`, ""),
		`the wait "soon" is not a length of time`: edit("1.5s", "soon"),
		"holds at most 4 MiB":                     clean + strings.Repeat(" ", recording.MaxBytes),
		"and the most is 1000":                    edit(`"steps": []`, `"steps": [`+strings.Repeat(`{"do": "back"},`, recording.MaxSteps)+`{"do": "back"}]`),
		`the recording of lab "other"`:            edit(`"checkout"`, `"other"`),
	} {
		_, err := recording.Open(save(t, text), lab())
		assert.Check(t, err != nil && strings.Contains(err.Error(), want) && strings.Contains(err.Error(), "checkout.json"), "want %s, got %v", want, err)
	}
	_, err := recording.Open(t.TempDir(), lab())
	assert.ErrorContains(t, err, "must be a file")
	_, err = recording.Read(save(t, "\n"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestValuesBecomeNames(t *testing.T) {
	values := []recording.Value{
		{Name: "URL", Text: "http://127.0.0.1:4711"},
		{Name: "PORT", Text: "4711"},
		{Name: "MAIL_LINK", Text: "http://127.0.0.1:4711/confirm?t=abc"},
		{Name: "MAIL_CODE", Text: "902114"},
		{Name: "UNIQUE", Text: "k3x9q2mz"},
		{Name: "COUNT", Text: "7"},
		{Name: "KIND", Text: "CODE"},
		{Name: "EMPTY"},
		{Name: "PIN", Text: "x1y", Secret: true},
	}
	for literal, want := range map[string]string{
		"http://127.0.0.1:4711/cart":          "{{URL}}/cart",
		"http://127.0.0.1:4711/confirm?t=abc": "{{MAIL_LINK}}",
		"localhost:4711, not 147110":          "localhost:{{PORT}}, not 147110",
		"Your code is 902114.":                "Your code is {{MAIL_CODE}}.",
		"userk3x9q2mz/k3x9q2mz":               "user{{UNIQUE}}/{{UNIQUE}}",
		"7":                                   "{{COUNT}}",
		"Row 7 · größer":                      "Row 7 · größer",
		"{{MAIL_CODE}}":                       "{{MAIL_CODE}}",
		"ax1yb":                               "a{{PIN}}b",
	} {
		target := func(s string) labs.Target { return labs.Target{Name: s, Label: s, Text: s, Within: s, Section: s} }
		got, err := stepsOf([]labs.Action{{Kind: labs.ActionDrag, Text: literal, Target: target(literal), To: target(literal)}}, values, nil)
		assert.NilError(t, err)
		assert.Check(t, got[0].Value == want && got[0].Target == target(want) && got[0].To == target(want), "%q became %+v", literal, got[0])
	}
}

func TestIdleStepsAreFolded(t *testing.T) {
	wait, look := labs.Action{Kind: labs.ActionWait, Wait: time.Second}, labs.Action{Kind: labs.ActionScreenshot}
	got := steps(t, look, wait, look, wait, labs.Back())
	assert.Equal(t, len(got), 2)
	assert.Equal(t, got[0].Action().Wait, 2*time.Second)
}

func TestWhatCannotBeReplayedIsNotRecorded(t *testing.T) {
	_, err := stepsOf([]labs.Action{labs.Click(labs.Target{Ref: "e4"})}, nil, nil)
	assert.ErrorContains(t, err, "only by a reference")
	_, err = stepsOf(slices.Repeat([]labs.Action{labs.Back()}, recording.MaxSteps+1), nil, nil)
	assert.ErrorContains(t, err, "at most 1000")
}

func TestNothingSensitiveIsWritten(t *testing.T) {
	secrets := redact.New()
	secrets.Add("PASSWORD", "open sesame/42")
	values := []recording.Value{{Name: "PASSWORD", Text: "open sesame/42", Secret: true}}
	token := "ghp_" + strings.Repeat("a1B2", 9)
	for text, want := range map[string]string{token: "looks like a GitHub token", "/?p=open+sesame%2F42": "holds a secret"} {
		_, err := stepsOf([]labs.Action{labs.Type(text)}, values, secrets)
		assert.ErrorContains(t, err, want)
		assert.Assert(t, !strings.Contains(err.Error(), text))
	}

	path := save(t, "earlier")
	assert.ErrorContains(t, recording.Write(path, recording.File{Lab: token}), "looks like a GitHub token")
	kept, err := os.ReadFile(path)
	assert.NilError(t, err)
	assert.Equal(t, string(kept), "earlier")
}

func TestStaleness(t *testing.T) {
	f := sample(t)
	for name, c := range map[string]struct {
		change func(*labs.Lab)
		want   string
	}{
		"mission":     {func(l *labs.Lab) { l.Mission = "Buy the red mug." }, "the mission of first changed; the mission of second changed"},
		"instruction": {func(l *labs.Lab) { l.Participants[1].Instruction = "Hurry." }, "the mission of second changed"},
		"task":        {func(l *labs.Lab) { l.Tasks = []labs.Task{{Goal: "Pay."}} }, "the mission of first changed"},
		"entry":       {func(l *labs.Lab) { l.Participants[0].Entry = "/cart" }, "the mission of first changed"},
		"persona":     {func(l *labs.Lab) { l.Participants[0].Persona.Patience = labs.LevelLow }, "the persona of first changed"},
		"device":      {func(l *labs.Lab) { l.Participants[1].Device = labs.Tablet }, "the device of second changed"},
		"limits":      {func(l *labs.Lab) { l.Participants[0].Limits.KeyboardOnly = true }, "the device of first changed"},
		"roster":      {func(l *labs.Lab) { l.Participants = nil }, "none of the lab's participants"},

		"actor":             {func(l *labs.Lab) { l.Actor = labs.OpenAI{} }, ""},
		"criteria":          {func(l *labs.Lab) { l.StopWhen = labs.TextIncludes("Thanks") }, ""},
		"wrapping":          {func(l *labs.Lab) { l.Mission = "Buy the\r\n  blue mug.\r\n" }, ""},
		"explicit defaults": {func(l *labs.Lab) { l.Device, l.Participants[0].Persona.Patience = labs.Desktop, labs.LevelMedium }, ""},
		"one more":          {func(l *labs.Lab) { l.Participants = append(l.Participants, labs.Participant{ID: "third"}) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			changed := lab()
			c.change(&changed)
			err := f.Fits(changed)
			if c.want == "" {
				assert.NilError(t, err)
				return
			}
			assert.ErrorIs(t, err, recording.ErrStale)
			assert.ErrorContains(t, err, c.want)
		})
	}
	assert.Check(t, errors.Is(recording.File{}.Fits(lab()), recording.ErrMissing))

	at := func(port string) recording.Brief {
		return recording.BriefOf(labs.Lab{Mission: "Open http://127.0.0.1:" + port + "/cart."}, labs.Participant{})
	}
	assert.Equal(t, at("4711"), at("50123"))
}

func TestUpdate(t *testing.T) {
	record := func(found ...recording.Found) recording.File {
		f, _ := recording.File{}.Update(lab(), found, false)
		return f
	}
	good, partial := record(clicks(t, "first", "old"), clicks(t, "second", "old")), record(clicks(t, "first", "old"))
	first, second := clicks(t, "first", "new"), clicks(t, "second", "new")
	healed, intact := first, first
	healed.Healed, intact.Healed, intact.Intact = true, true, true

	for name, c := range map[string]struct {
		old    recording.File
		change func(*labs.Lab)
		found  []recording.Found
		want   string
		notes  int
	}{
		"a success renews everyone":            {good, nil, []recording.Found{second, first}, "first:new second:new", 0},
		"a failure leaves a good one alone":    {good, nil, nil, "first:old second:old", 2},
		"so does a partial failure":            {good, nil, []recording.Found{first}, "first:old second:old", 2},
		"except for what it healed":            {good, nil, []recording.Found{healed}, "first:new second:old", 1},
		"a journey that still fits stays":      {good, nil, []recording.Found{first, intact, second}, "first:old second:new", 0},
		"a first run keeps what it found":      {recording.File{}, nil, []recording.Found{second}, "second:new", 1},
		"a later run fills the gap":            {partial, nil, []recording.Found{second}, "first:old second:new", 1},
		"the shortest repetition is kept":      {partial, nil, []recording.Found{clicks(t, "first", "a", "b"), first, clicks(t, "first", "c")}, "first:new", 1},
		"but not one without a step":           {partial, nil, []recording.Found{clicks(t, "first"), first, clicks(t, "first")}, "first:new", 1},
		"a stale journey is renewed":           {good, func(l *labs.Lab) { l.Mission = "Leave." }, []recording.Found{first}, "first:new second:old", 1},
		"roles are renewed together":           {partial, func(l *labs.Lab) { l.SharedWorld = &labs.SharedWorld{} }, []recording.Found{second}, "first:old", 2},
		"a success drops a former participant": {good, func(l *labs.Lab) { l.Participants = l.Participants[:1] }, []recording.Found{first}, "first:new", 0},
		"a failure does not":                   {good, func(l *labs.Lab) { l.Participants = l.Participants[:1] }, nil, "first:old second:old", 1},
	} {
		t.Run(name, func(t *testing.T) {
			l := lab()
			if c.change != nil {
				c.change(&l)
			}
			updated, notes := c.old.Update(l, c.found, false)
			var got []string
			for _, j := range updated.Journeys {
				got = append(got, j.Participant+":"+j.Steps[0].Name)
			}
			assert.Equal(t, strings.Join(got, " "), c.want)
			assert.Equal(t, len(notes), c.notes, "%q", notes)
		})
	}
}

func BenchmarkReadLongJourney(b *testing.B) {
	path := filepath.Join(b.TempDir(), "long.json")
	f, _ := recording.File{}.Update(lab(), []recording.Found{clicks(b, "first", slices.Repeat([]string{"Next"}, recording.MaxSteps)...)}, false)
	assert.NilError(b, recording.Write(path, f))
	for b.Loop() {
		_, err := recording.Read(path)
		assert.NilError(b, err)
	}
}

func stepsOf(actions []labs.Action, values []recording.Value, secrets *redact.Redactor) ([]recording.Step, error) {
	performed := make([]recording.Performed, len(actions))
	for i, a := range actions {
		performed[i].Action = a
	}
	steps, _, err := recording.Steps(performed, values, secrets)
	return steps, err
}
