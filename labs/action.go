package labs

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/base/vars"
)

// ActionKind says what an [Action] does.
type ActionKind string

// The kinds of action. An executor answers a kind that it does not know with
// an [ActionError].
const (
	ActionClick       ActionKind = "click"
	ActionDoubleClick ActionKind = "double_click"
	ActionMove        ActionKind = "move"
	ActionScroll      ActionKind = "scroll"
	ActionType        ActionKind = "type"
	ActionKeypress    ActionKind = "keypress"
	ActionDrag        ActionKind = "drag"
	ActionWait        ActionKind = "wait"
	ActionScreenshot  ActionKind = "screenshot"

	ActionFill          ActionKind = "fill"
	ActionSelect        ActionKind = "select"
	ActionCheck         ActionKind = "check"
	ActionUncheck       ActionKind = "uncheck"
	ActionUpload        ActionKind = "upload"
	ActionNavigate      ActionKind = "navigate"
	ActionBack          ActionKind = "back"
	ActionForward       ActionKind = "forward"
	ActionAcceptDialog  ActionKind = "accept_dialog"
	ActionDismissDialog ActionKind = "dismiss_dialog"
	// ActionWaitFor waits until Target is visible.
	ActionWaitFor ActionKind = "wait_for"
	// ActionWaitUntil waits until Until holds. Executors never receive it.
	ActionWaitUntil ActionKind = "wait_until"
)

// Action is one thing that a participant does, and one step of a script.
//
// In Text, {{NAME}} stands for a secret or a variable of the world. Braces
// around any other name are left as they are.
type Action struct {
	Kind ActionKind
	// Target is the control to act on. If it is zero, X and Y are a place in
	// the screenshot.
	Target Target
	X, Y   int
	// Offset, with Target, is a place within the control in CSS pixels. The
	// default is its middle.
	Offset *Point
	// Button is "left" (the default), "right" or "middle".
	Button string
	// DX and DY are how far to scroll.
	DX, DY int
	// Path is the course of a drag, unless it goes from Target to To.
	Path []Point
	To   Target
	// ToOffset is to To what Offset is to Target.
	ToOffset *Point
	// Text is what to type, the option to select, the address to visit or the
	// answer to a prompt.
	Text string
	// Keys are pressed together, as a chord. With a pointer action they are the
	// modifiers that are held meanwhile.
	Keys []string
	// Files are base names from Browser.Files.
	Files []string
	// Until is what ActionWaitUntil waits for.
	Until Condition
	// Wait is the length of an ActionWait. For other kinds it bounds the wait
	// for the target or condition, by default ten seconds.
	Wait time.Duration
	// MustChange fails the action if the subject looks the same afterwards.
	MustChange bool
	// Label describes the step in evidence and messages.
	Label string
}

// Point is a place on the screen.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Visit goes to a path of the subject, or to a URL on a declared origin.
func Visit(path string) Action { return Action{Kind: ActionNavigate, Text: path} }

// Click clicks a control.
func Click(t Target) Action { return Action{Kind: ActionClick, Target: t} }

// Hover moves the pointer over a control.
func Hover(t Target) Action { return Action{Kind: ActionMove, Target: t} }

// Drag drags one control onto another.
func Drag(from, to Target) Action { return Action{Kind: ActionDrag, Target: from, To: to} }

// Fill replaces a field's content by typing.
func Fill(t Target, text string) Action { return Action{Kind: ActionFill, Target: t, Text: text} }

// Type types into whatever has the focus.
func Type(text string) Action { return Action{Kind: ActionType, Text: text} }

// Press presses keys together, as in Press("Control", "a").
func Press(keys ...string) Action { return Action{Kind: ActionKeypress, Keys: keys} }

// Select picks the option with that text from a list.
func Select(t Target, option string) Action {
	return Action{Kind: ActionSelect, Target: t, Text: option}
}

// Check turns a checkbox or radio button on.
func Check(t Target) Action { return Action{Kind: ActionCheck, Target: t} }

// Uncheck turns a checkbox off.
func Uncheck(t Target) Action { return Action{Kind: ActionUncheck, Target: t} }

// Upload opens a control's file picker and chooses files from Browser.Files.
func Upload(t Target, files ...string) Action {
	return Action{Kind: ActionUpload, Target: t, Files: files}
}

// Back goes back in the history.
func Back() Action { return Action{Kind: ActionBack} }

// AcceptDialog confirms the open dialog, with an answer if it is a prompt.
func AcceptDialog(answer string) Action { return Action{Kind: ActionAcceptDialog, Text: answer} }

// DismissDialog cancels the open dialog.
func DismissDialog() Action { return Action{Kind: ActionDismissDialog} }

// WaitFor waits until a control is visible.
func WaitFor(t Target) Action { return Action{Kind: ActionWaitFor, Target: t} }

// WaitUntil waits until a condition holds.
func WaitUntil(c Condition) Action { return Action{Kind: ActionWaitUntil, Until: c} }

// String describes the action for evidence. Typed text is given by its length
// and its placeholders only.
func (a Action) String() string {
	parts := []string{strings.ReplaceAll(string(a.Kind), "_", " ")}
	add := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }
	if !a.Target.IsZero() && a.Target.Role != "screen" { // a terminal's whole screen is too long to give
		add("%s", a.Target)
	} else if a.Kind == ActionClick || a.Kind == ActionDoubleClick || a.Kind == ActionMove || a.Kind == ActionScroll {
		add("(%d, %d)", a.X, a.Y)
	}
	switch a.Kind {
	case ActionType, ActionFill:
		add("[%s]", lengthOf(a.Text))
	case ActionSelect, ActionAcceptDialog:
		if a.Text != "" {
			add("%q", a.Text)
		}
	case ActionNavigate:
		add("to %s", a.Text)
	case ActionKeypress:
		add("%s", strings.Join(a.Keys, "+"))
	case ActionScroll:
		add("by (%d, %d)", a.DX, a.DY)
	case ActionUpload:
		add("%s", strings.Join(a.Files, ", "))
	case ActionWaitUntil:
		add("%s", a.Until)
	case ActionDrag:
		if !a.To.IsZero() {
			add("to %s", a.To)
		} else {
			add("through %d points", len(a.Path))
		}
	case ActionWait:
		if a.Wait > 0 {
			add("%s", a.Wait)
		}
	}
	return strings.Join(parts, " ")
}

// lengthOf counts text without its placeholders, which it names.
func lengthOf(text string) string {
	var parts []string
	rest, _ := vars.Expand(text, func(name string) (string, bool, error) {
		parts = append(parts, "{{"+name+"}}")
		return "", true, nil
	})
	if rest != "" || parts == nil {
		parts = append(parts, fmt.Sprintf("%d chars", utf8.RuneCountInString(rest)))
	}
	return strings.Join(parts, " and ")
}

// ActionError is what an executor returns for an action that did not work
// although the session can go on: the control is missing, covered or disabled,
// say. The rest of the batch is skipped and the participant is told Reason.
type ActionError struct {
	Reason string
	// Blame defaults to BlameApp.
	Blame Blame
}

// Blame says why an action failed.
type Blame string

// The causes of a failed action.
const (
	// BlameApp means that the app stood in the way, as it would for a person.
	BlameApp Blame = "app"
	// BlameHarness means that the harness could not do what was asked: it met a
	// limit of its own, or the request was malformed. It says nothing of the app.
	BlameHarness Blame = "harness"
)

func (e *ActionError) Error() string { return e.Reason }
