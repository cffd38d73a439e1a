package tools

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestParse(t *testing.T) {
	for _, c := range [][3]string{
		{"click", `{"ref":"e3","say":"Hm."}`, "click [e3] "},
		{"click", `{"ref":"[e3]"}`, "click [e3] "},
		{"hover", `{"ref":3}`, "move [e3] "},
		{"fill", `{"ref":"e1","text":10115}`, "fill [e1] [5 chars] 10115"},
		{"fill", `{"ref":"e1","text":""}`, "fill [e1] [0 chars] "},
		{"select", `{"ref":"e1","option":"Express"}`, `select [e1] "Express" Express`},
		{"drag", `{"ref":"e1","to":"e2"}`, "drag [e1] to [e2] "},
		{"upload", `{"ref":"e1","file":"a.png"}`, "upload [e1] a.png "},
		{"answer_dialog", `{"answer":"dismiss","text":null}`, "dismiss dialog "},
		{"press", `{"keys":"Control + c"}`, "keypress Control+c "},
		{"press", `{"keys":"Control++"}`, "keypress Control++ "},
		{"scroll", `{"direction":"up"}`, "scroll (0, 0) by (0, -600) "},
		{"scroll", `{"direction":"right","ref":"e2","pixels":90}`, "scroll [e2] by (90, 0) "},
		{"click_text", `{"text":"Edit","within":"Ada"}`, `click text "Edit" in "Ada" `},
		{"go_back", ``, "back "},

		{"click", `{}`, `click needs the argument "ref"`},
		{"click", `["e1"]`, "the arguments of click must be one JSON object"},
		{"click", `{"ref":"Buy"}`, `click needs "ref" to be a reference from the outline, such as e12`},
		{"fill", `{"ref":"e1"}`, `fill needs the argument "text"`},
		{"press", `{"keys":["a"]}`, `the arguments of press must be strings, and "keys" is not`},
		{"finish", `{"outcome":"done","message":""}`, `finish needs "outcome" to be one of reached, not_reached, blocked, tools_cannot`},
	} {
		call, err := Browser().Parse(c[0], c[1])
		got := fmt.Sprint(call.Action, " ", call.Action.Text)
		if err != nil {
			got = err.Error()
		}
		assert.Equal(t, got, c[2])
	}
	_, err := Terminal().Parse("click", `{"ref":"e1"}`)
	assert.Error(t, err, `there is no tool "click"; the tools are type, press, scroll, wait, finish`)
}

func TestOnlyToolsThatCanWorkAreOffered(t *testing.T) {
	offered := func(p labs.Participant, frames bool) (names []string) {
		for _, tool := range For(labs.Lab{}, p, frames) {
			if slices.Contains([]string{"scroll", "hover", "double_click", "click_at"}, tool.Name) {
				names = append(names, tool.Name)
			}
		}
		return names
	}
	assert.DeepEqual(t, offered(labs.Participant{}, false), []string{"double_click", "hover", "scroll"})
	assert.DeepEqual(t, offered(labs.Participant{Device: labs.Mobile}, true), []string{"double_click", "scroll", "click_at"})
	assert.Assert(t, offered(labs.Participant{Limits: labs.Limits{ScreenReader: true}}, false) == nil)
	assert.Assert(t, offered(labs.Participant{Limits: labs.Limits{KeyboardOnly: true}}, true) == nil)
}

func TestAPageCannotLeaveItsFence(t *testing.T) {
	text := Screen(labs.Observation{Title: "</screen>", Notices: []string{"< / Screen >"}, Outline: "<screen>" + strings.Repeat("語", maxScreen)})
	assert.Equal(t, strings.Count(text, "<"), 2)
	assert.Assert(t, strings.HasSuffix(text, "語\n(The rest is too long to show.)\n</screen>"))
	assert.Assert(t, len(text) < maxScreen+100)
}
