//go:build widgets

package widgets_test

import "github.com/humanishtest/humanish/labs"

func do(actions ...labs.Action) []labs.Action { return actions }

func click(role, name string) labs.Action { return labs.Click(labs.Role(role, name)) }

// widgets are the same tasks for each library, in the same words wherever the libraries allow.
func widgets() []widget {
	wood, due, volume := labs.Field("Wood"), labs.Field("Due"), labs.Field("Volume")
	selectAll := labs.Press("ControlOrMeta", "a")
	choose := func(name string, yew labs.Target, typed ...labs.Action) widget {
		return widget{name: name, want: "Yew", steps: do(labs.Select(wood, "Yew")),
			clicks: append(append(do(labs.Click(wood)), typed...), labs.Click(yew))}
	}
	option, row := labs.Role("option", "Yew"), labs.CSS("[title=Yew]")
	slider := func(library string, clicks ...labs.Action) widget {
		const toSixtyFive = 250 // pixels, on a track of about 560
		return widget{name: library + "/slider", want: "65", steps: do(labs.Fill(volume, "65")),
			clicks: or(clicks, do(labs.Action{Kind: labs.ActionDrag, Target: volume, DX: toSixtyFive}))}
	}
	editor := func(name, label, text, want string) widget {
		return widget{name: name, want: want, steps: do(labs.Fill(labs.Field(label), text))}
	}
	code := editor("codemirror/editor", "Config", "a:\n  b: [1\nc: 2", `a:\n__b:_[1\nc:_2`)
	code.clicks, code.clicked = do(labs.Click(labs.Field("Config")), selectAll, labs.Type("a: [1")), "a:_[1]" // it closes the bracket
	code5, ace := code, code
	code5.name, ace.name = "codemirror5/editor", "ace/editor"
	notes := editor("quill/editor", "Notes", "Milk\n- eggs", `Milk\n-_eggs`)
	notes.clicks = do(labs.Click(labs.Field("Notes")), selectAll, labs.Type("Milk\nx eggs"), labs.Press("Home"), labs.Press("Delete"), labs.Type("-"))

	all := []widget{
		choose("mui/select", option), choose("antd/select", row), choose("radix/select", option),
		choose("react-select/select", option), choose("shoelace/select", option),
		choose("mui/autocomplete", option, labs.Type("Ye")), choose("antd/autocomplete", row, labs.Type("Ye")),
		choose("react-select/autocomplete", option, labs.Type("Ye")),
		{name: "react-select/multiple", want: "Oak,Yew", steps: do(labs.Select(wood, "Yew")), clicks: do(labs.Click(wood), labs.Click(option))},
		{name: "mui/multiple", want: "Oak,Yew", steps: do(labs.Select(wood, "Yew")), clicks: do(labs.Click(wood), labs.Click(option))},
		{name: "antd/multiple", want: "Oak,Yew", steps: do(labs.Select(wood, "Yew")), clicks: do(labs.Click(wood), labs.Click(row))},
		{name: "antd/code", want: "481516", steps: do(labs.Fill(labs.Field("Character 1 of 6"), "481516")),
			clicks: do(labs.Click(labs.Field("Character 1 of 6")), labs.Type("481516"))},
		{name: "radix/range", want: "200,637", steps: do(labs.Fill(labs.Field("To"), "637")),
			clicks: do(labs.Click(labs.Field("From")), labs.Press("Home")), clicked: "0,800"},
		{name: "antd/virtual", want: "Room_40", steps: do(labs.Select(labs.Field("Room"), "Room 40")), clicks: do(
			labs.Click(labs.Field("Room")), labs.Action{Kind: labs.ActionScroll, Target: labs.CSS(`[title="Room 4"]`), DY: 1150},
			labs.Click(labs.CSS(`[title="Room 40"]`)))},

		{name: "mui/date", want: "2027-04-09", steps: do(labs.Fill(due, "2027-04-09")), clicks: do(click("button", "Choose date"), click("gridcell", "9"))},
		{name: "mui/date#calendar", want: "2027-04-17", steps: do(click("button", "Choose date"), click("gridcell", "17"))},
		{name: "antd/date", want: "2027-04-09", steps: do(labs.Fill(due, "2027-04-09"), labs.Press("Enter")),
			clicks: do(labs.Click(due), labs.Click(labs.CSS(`[title="2027-04-09"]`)))},
		{name: "shoelace/date", want: "2027-04-09", steps: do(labs.Fill(due, "2027-04-09")),
			clicks: do(labs.Action{Kind: labs.ActionClick, Target: due, Offset: &labs.Point{X: 24, Y: 19}}, labs.Type("04092027"))},

		slider("mui"), slider("antd"), slider("radix"),
		slider("shoelace", labs.Action{Kind: labs.ActionClick, Target: volume, Offset: &labs.Point{X: 362, Y: 3}}),

		{name: "mui/table", want: "Di", steps: do(labs.Check(labs.Role("checkbox", "Select row").In("Di"))),
			clicks: do(labs.Click(labs.Role("checkbox", "Select row").In("Di")))},
		{name: "antd/table", want: "Di", steps: do(labs.Check(labs.Role("checkbox", "Select row").In("Di"))),
			clicks: do(labs.Click(labs.Role("checkbox", "Select row").In("Di")))},

		{name: "dnd-kit/list", want: "Build,Ship,Plan", steps: do(labs.Drag(labs.Button("Plan"), labs.Button("Ship"))), keys: do(
			labs.Action{Kind: labs.ActionKeypress, Target: labs.Button("Plan"), Keys: []string{"Space"}},
			labs.Press("Down"), labs.Press("Down"), labs.Press("Space"))},
		code, code5, ace, notes,
	}
	for _, library := range []string{"mui", "antd", "radix", "shoelace"} {
		name := labs.Field("Name")
		all = append(all,
			widget{name: library + "/menu", want: "Archive", steps: do(click("button", "Actions"), click("menuitem", "Archive"))},
			widget{name: library + "/dialog", want: "Robin", steps: do(click("button", "Edit"), labs.Fill(name, "Robin"), click("button", "Save")),
				clicks: do(click("button", "Edit"), labs.Click(name), labs.Type("Robin"), click("button", "Save"))},
			widget{name: library + "/tabs", want: "Billing", steps: do(click("tab", "Billing"))},
			widget{name: library + "/toast", want: "Undone", steps: do(click("button", "Delete"), click("button", "Undo"))},
		)
	}
	return all
}
