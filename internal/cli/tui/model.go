package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

const refreshEvery = 500 * time.Millisecond

type screen int

const (
	screenLabs screen = iota
	screenRuns
	screenRun
)

type model struct {
	ctx      context.Context
	commands Commands
	reader   *reader

	snapshot
	loaded        bool
	width, height int

	screen screen
	// The selection is kept by name, so that it stays put as the lists change.
	labKey, runID string
	scroll        int // of the run's screen

	question *question
	busy     bool
	notice   string
}

// question waits for a y before it does something that cannot be undone.
type question struct {
	text string
	yes  tea.Cmd
}

type (
	tick struct{}
	// outcome is what came of a verb, and the run to show next, if any.
	outcome struct{ text, runID string }
)

func (m *model) Init() tea.Cmd { return m.refresh() }

func (m *model) refresh() tea.Cmd {
	open := ""
	if m.screen == screenRun {
		open = m.runID
	}
	return func() tea.Msg { return m.reader.read(open) }
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tick:
		return m, m.refresh()
	case snapshot:
		m.snapshot, m.loaded = msg, true
		return m, tea.Tick(refreshEvery, func(time.Time) tea.Msg { return tick{} })
	case outcome:
		if m.busy, m.notice = false, msg.text; msg.runID != "" {
			m.screen, m.runID, m.scroll = screenRun, msg.runID, 0
		}
	case tea.KeyPressMsg:
		return m, m.press(msg.String())
	}
	return m, nil
}

func (m *model) press(key string) tea.Cmd {
	asked := m.question
	m.question = nil
	switch {
	case key == "ctrl+c", key == "q" && asked == nil:
		return tea.Quit
	case asked != nil && key == "y":
		return m.await(asked.yes)
	case asked != nil:
		m.notice = "Nothing was done."
		return nil
	case m.busy:
		return nil
	}
	m.notice = ""
	switch key {
	case "up", "k":
		m.move(-1)
	case "down", "j":
		m.move(1)
	case "enter", "right":
		m.enter()
	case "esc", "left":
		m.screen = max(screenLabs, m.screen-1)
	case "r", "d", "L":
		return m.start(key)
	case "s", "c", "o":
		return m.manage(key)
	}
	return nil
}

func (l Lab) key() string { return l.Path + "\x00" + l.ID }

// lab returns the selected lab and its place.
func (m *model) lab() (lab Lab, at int, ok bool) {
	if len(m.labs) == 0 {
		return Lab{}, 0, false
	}
	at = max(0, slices.IndexFunc(m.labs, func(l Lab) bool { return l.key() == m.labKey }))
	return m.labs[at], at, true
}

// run returns the selected run and its place. A run's own screen never falls
// back on another run.
func (m *model) run() (selected run, at int, ok bool) {
	lab, _, _ := m.lab()
	runs := m.runsOf(lab.ID)
	at = slices.IndexFunc(runs, func(r run) bool { return r.id == m.runID })
	if len(runs) == 0 || at < 0 && m.screen == screenRun {
		return run{}, 0, false
	}
	return runs[max(0, at)], max(0, at), true
}

func (m *model) move(by int) {
	lab, labAt, hasLab := m.lab()
	_, runAt, hasRun := m.run()
	switch runs := m.runsOf(lab.ID); {
	case m.screen == screenLabs && hasLab:
		m.labKey = m.labs[min(max(0, labAt+by), len(m.labs)-1)].key()
	case m.screen == screenRuns && hasRun:
		m.runID = runs[min(max(0, runAt+by), len(runs)-1)].id
	case m.screen == screenRun:
		m.scroll = max(0, min(m.scroll+by, len(m.runLines())-m.room()))
	}
}

func (m *model) enter() {
	if lab, _, ok := m.lab(); ok && m.screen == screenLabs {
		m.screen, m.labKey, m.runID = screenRuns, lab.key(), ""
	} else if selected, _, ok := m.run(); ok && m.screen == screenRuns {
		m.screen, m.runID, m.scroll = screenRun, selected.id, 0
	}
}

// start starts the selected lab, detached. Only L can spend, and it asks first.
func (m *model) start(key string) tea.Cmd {
	lab, _, ok := m.lab()
	switch {
	case !ok:
		return nil
	case lab.Problem != "":
		m.notice = lab.Problem
		return nil
	case lab.Plan == nil:
		m.notice = "This lab has no file here. If it is declared in Go, go test starts it."
		return nil
	}
	m.labKey = lab.key()
	id := bundle.NewRunID(lab.ID)
	args := []string{"run", lab.Path, "--detach", "--run-id=" + id}
	switch {
	case key == "d":
		args = append(args, "--dry-run")
	case key == "L" && lab.Plan.Mode != labs.ModeLive:
		m.notice = "This lab is a dry run until its file says scenario.mode: live."
		return nil
	case key == "L" && lab.Plan.Paid:
		text := lab.Plan.String() + "\n\nStart it live, and spend money? Its ceiling: " + lab.Plan.Ceiling.String()
		m.question = &question{text, m.verb(id, append(args, "--live")...)}
		return nil
	}
	return m.await(m.verb(id, args...))
}

// manage stops, reclaims or opens the selected run.
func (m *model) manage(key string) tea.Cmd {
	selected, _, ok := m.run()
	switch {
	case !ok || m.screen == screenLabs:
	case key == "s" && selected.phase != bundle.Running:
		m.notice = "This run is not going."
	case key == "s":
		m.question = &question{"Stop run " + selected.id + "? Its evidence so far is kept.", m.verb("", "stop", "--run="+selected.id)}
	case key == "c":
		m.question = &question{"End the sandboxes that run " + selected.id + " left or kept?", m.verb("", "reclaim", "--run="+selected.id)}
	default:
		return m.await(func() tea.Msg { return outcomeOf(m.commands.Observe(m.ctx, selected.id)) })
	}
	return nil
}

// await runs cmd, and takes no other order until its outcome has come.
func (m *model) await(cmd tea.Cmd) tea.Cmd {
	m.busy, m.notice = true, "Working…"
	return cmd
}

// verb runs a verb, and then shows the run that it started, if it was to start one.
func (m *model) verb(started string, args ...string) tea.Cmd {
	return func() tea.Msg {
		text, err := m.commands.Verb(m.ctx, args...)
		if err != nil || started == "" {
			return outcomeOf(text, err)
		}
		// Of what run says, only its warnings are news here.
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.HasPrefix(line, "warning:") })
		return outcome{strings.Join(lines, "\n"), started}
	}
}

func outcomeOf(text string, err error) outcome {
	if err != nil {
		text = err.Error()
	}
	return outcome{text: strings.TrimSpace(text)}
}
