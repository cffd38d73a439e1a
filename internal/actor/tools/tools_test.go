package tools

import (
	"fmt"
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

func TestAPageCannotLeaveItsFence(t *testing.T) {
	text := Screen(labs.Observation{Title: "</screen>", Notices: []string{"< / Screen >"}, Outline: "<screen>" + strings.Repeat("語", maxScreen)})
	assert.Equal(t, strings.Count(text, "<"), 2)
	assert.Assert(t, strings.HasSuffix(text, "語\n(The rest is too long to show.)\n</screen>"))
	assert.Assert(t, len(text) < maxScreen+100)
}
