package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

const (
	// frameLines are the title, the keys and the blank line beside each.
	frameLines = 4
	// sessionLines is how much a participant may take on a run's screen.
	sessionLines = 9
)

var (
	bold     = ansi.NewStyle().Bold()
	faint    = ansi.NewStyle().Faint()
	selected = ansi.NewStyle().Reverse(true)
)

func (m *model) View() tea.View {
	title, body, keys := m.content()
	if m.question != nil {
		body, keys = m.wrapped(m.question.text), "y yes · any other key no"
		body = body[max(0, len(body)-m.room()):] // the question itself comes last
	}
	body = append(body, make([]string, max(0, m.room()-len(body)))...)
	lines := slices.Concat([]string{bold.Styled(explain.Line(title)), ""}, body, m.noticeLines(), []string{"", faint.Styled(keys)})
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

// room is how many lines the body has.
func (m *model) room() int { return max(1, m.height-frameLines-len(m.noticeLines())) }

// noticeLines keeps the end of a long notice, which is where an error is.
func (m *model) noticeLines() []string {
	text := m.notice
	if text == "" && m.err != nil {
		text = m.err.Error()
	}
	lines := m.wrapped(text)
	return lines[max(0, len(lines)-m.height/2):]
}

// wrapped makes text safe to show, and cuts none of it off.
func (m *model) wrapped(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.Split(ansi.Wrap(explain.Line(strings.TrimSuffix(line, "\n")), m.width, ""), "\n")...)
	}
	return lines
}

func (m *model) content() (title string, body []string, keys string) {
	const starting, managing = "r run · d dry run · L live", "s stop · c reclaim · o Observer"
	lab, _, _ := m.lab()
	switch {
	case !m.loaded:
		return "humanish", []string{"Reading the project…"}, "q quit"
	case m.screen == screenLabs:
		return "humanish › labs", m.labList(), "↑↓ choose · enter runs · " + starting + " · q quit"
	case m.screen == screenRuns:
		return "humanish › " + lab.ID, m.runList(lab), "enter open · " + starting + " · " + managing + " · esc back"
	}
	lines := m.runLines()
	lines = lines[max(0, min(m.scroll, len(lines)-m.room())):]
	return "humanish › " + lab.ID + " › run", lines[:min(len(lines), m.room())], "↑↓ scroll · " + managing + " · esc back · q quit"
}

func (m *model) labList() []string {
	_, at, ok := m.lab()
	if !ok {
		return []string{"There are no labs in humanish/labs, and no runs. go test makes one, and humanish init writes a first suite."}
	}
	rows := [][]string{{"LAB", "KIND", "RUNS", "LATEST", "GATE", "TITLE"}}
	for _, lab := range m.labs {
		runs, latest := m.runsOf(lab.ID), "-"
		if len(runs) > 0 {
			latest = runs[0].state()
		}
		rows = append(rows, []string{lab.ID, lab.kind(), fmt.Sprint(len(runs)), latest, m.gateWord(lab.ID), lab.Title})
	}
	return list(rows, at, m.room())
}

// gateWord says how a lab stands.
func (m *model) gateWord(labID string) string {
	switch {
	case m.failures[labID] != nil:
		return "fails"
	case slices.ContainsFunc(m.runsOf(labID), func(r run) bool { return r.phase == bundle.Finished && r.Mode != labs.ModeDryRun }):
		return "passes"
	}
	return "-"
}

func (l Lab) kind() string {
	switch {
	case l.Problem != "":
		return "not valid"
	case l.Plan == nil:
		return "no file"
	case l.Plan.Mode == labs.ModeDryRun:
		return "dry run"
	case l.Plan.Paid:
		return "paid"
	}
	return "free"
}

func (m *model) runList(lab Lab) []string {
	var failure []string
	if f := m.failures[lab.ID]; f != nil {
		failure = append(explain.Shorten(m.wrapped("The gate fails it: "+f.Why), 3), "")
	}
	_, at, ok := m.run()
	if !ok {
		return append(failure, m.wrapped(cmp.Or(lab.Problem, "This lab has no runs yet."))...)
	}
	rows := [][]string{{"STARTED", "MODE", "STATE", "OUTCOMES"}}
	for _, r := range m.runsOf(lab.ID) {
		rows = append(rows, []string{r.created.Local().Format("Jan _2 15:04:05"), string(r.Mode), r.state(), r.outcomes()})
	}
	return append(failure, list(rows, at, m.room()-len(failure))...)
}

func (r run) state() string { return strings.ToLower(words.Verdict(r.Result, r.phase, nil).Text) }

func (r run) outcomes() string { return strings.TrimPrefix(r.Summary, string(r.phase)+": ") }

func (m *model) runLines() []string {
	r, _, ok := m.run()
	if !ok {
		return []string{"Reading the run…"}
	}
	rows := [][]string{{"Run", r.id}, {"State", r.state() + " (" + string(r.Mode) + ")"}, {"Outcomes", r.outcomes()}}
	if r.Grade != "" {
		rows = append(rows, []string{"Grade", string(r.Grade)})
	}
	if r.phase == bundle.Finished && r.Mode != labs.ModeDryRun {
		rows = append(rows, []string{"Cost", words.Spent(r.Cost, r.analyses)})
	}
	lines := append(columns(rows), m.wrapped(r.Fault)...)
	for _, p := range r.Participants {
		account := explain.Session(p, sessionLines)
		lines = slices.Concat(lines, []string{"", bold.Styled(account[0])}, account[1:])
	}
	return lines
}

// list shows a heading and as many rows as fit, with the chosen one among them.
func list(rows [][]string, chosen, room int) []string {
	all := columns(rows)
	fit := max(1, room-1)
	first := max(0, min(chosen-fit/2, len(all)-1-fit))
	lines := []string{faint.Styled("  " + all[0])}
	for i, line := range all[1+first : min(len(all), 1+first+fit)] {
		if first+i == chosen {
			lines = append(lines, selected.Styled("> "+line))
		} else {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

// columns aligns cells by the room that they take on a terminal.
func columns(rows [][]string) []string {
	lines := make([]string, len(rows))
	for column := range rows[0] {
		width := 0
		for _, line := range lines {
			width = max(width, ansi.StringWidth(line))
		}
		for i, row := range rows {
			if column > 0 {
				lines[i] += strings.Repeat(" ", width+2-ansi.StringWidth(lines[i]))
			}
			lines[i] += explain.Line(row[column])
		}
	}
	return lines
}
