package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// errDialog ends a call that an open dialog would keep waiting.
var errDialog = errors.New("a dialog is open")

// unlessDialog is for a step that has done its part if the page answers with a dialog.
func unlessDialog(err error) error {
	if errors.Is(err, errDialog) {
		return nil
	}
	return err
}

// dialog is an open alert, confirm, prompt or beforeunload dialog.
type dialog struct {
	session       chrome.Session
	kind          page.DialogType
	message, page string
	// answer is what a prompt's field holds. The first typing replaces it.
	answer string
	edited bool
}

func (d *dialog) String() string { return fmt.Sprintf("%s %q", d.kind, d.message) }

func (s *Session) openDialog() *dialog { return locked(s, func() *dialog { return s.dialog }) }

func (s *Session) followPrompts(t *tab, session chrome.Session, e chrome.Event) {
	chrome.On(e, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		s.dialog = &dialog{session: session, kind: e.Type, message: e.Message, answer: e.DefaultPrompt}
		if e.FrameID == t.id {
			s.dialog.page = e.URL
		}
		if e.Type == page.DialogTypeBeforeunload {
			s.dialog.message = "Leave this page? Changes that you made may not be saved."
		}
		s.show(t)
		s.raise(t)
		s.report(labs.EventDialog, "%s opened", s.dialog)
		if s.interrupt != nil {
			s.interrupt(errDialog)
		}
	})
	chrome.On(e, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) {
		if s.dialog != nil && s.dialog.session == session {
			s.dialog = nil
		}
	})
	chrome.On(e, page.FileChooserOpened, func(e page.EventFileChooserOpened) {
		s.chooser = &chooser{session: session, input: e.BackendNodeID, multiple: e.Mode == page.FileChooserOpenedModeSelectMultiple}
		s.report(labs.EventDialog, "a file picker opened")
	})
}

func (s *Session) blockedByDialog() error {
	if d := s.openDialog(); d != nil {
		return surface.Refuse("the page is blocked by a dialog, %s; accept or dismiss it first", d)
	}
	return surface.Refuse("a dialog interrupted the action")
}

// underDialog is an observation made without the page, which is frozen. Its text
// is the dialog's alone, since what the page showed may no longer be so.
func (s *Session) underDialog(d *dialog, inFull bool) (o labs.Observation, err error) {
	notice := fmt.Sprintf("A dialog is open: %s. Accept it (Enter) or dismiss it (Escape) before anything else.", d)
	if d.kind == page.DialogTypePrompt {
		notice += fmt.Sprintf(" Type your answer first; the field holds %q.", d.answer)
	}
	o = labs.Observation{
		URL: cmp.Or(d.page, s.lastSeen.URL, s.opts.URL), Text: d.message, Notices: []string{notice},
		StateSignature: signature(d.kind, d.message, d.answer), ScrollY: s.lastSeen.ScrollY,
	}
	var behind []byte
	if o.URL == s.lastSeen.URL {
		o.Title, behind = s.lastSeen.Title, s.lastSeen.Screenshot
	}
	if inFull && s.opts.Outline {
		o.Outline = d.String() + "\n"
	}
	if inFull && s.opts.Frames {
		o.Screenshot, err = s.layOut(d).draw(behind)
	}
	return o, err
}

// asAnswer turns a key, or a click on a button that underDialog drew, into the
// answer that it gives. Any other action is returned as it is.
func (s *Session) asAnswer(d *dialog, a labs.Action) labs.Action {
	accept, dismiss := labs.AcceptDialog(""), labs.DismissDialog()
	if d.edited {
		accept.Text = d.answer
	}
	c, _ := parseChord(a.Keys)
	pressed := func(names ...string) bool { return a.Kind == labs.ActionKeypress && slices.Contains(names, c.String()) }
	clicked := func(button image.Rectangle) bool {
		return a.Kind == labs.ActionClick && a.Target.IsZero() && image.Pt(a.X, a.Y).In(button)
	}
	switch picture := s.layOut(d); {
	case pressed("Enter") || pressed(" ") && d.kind != page.DialogTypePrompt || clicked(picture.ok):
		return accept
	case pressed("Escape") || clicked(picture.cancel):
		return dismiss
	}
	return a
}

// answerDialog performs a if it is meant for a dialog.
func (s *Session) answerDialog(ctx context.Context, a labs.Action) (handled bool, err error) {
	if d := s.openDialog(); d != nil {
		if a = s.asAnswer(d, a); d.kind == page.DialogTypePrompt && a.Target.IsZero() && s.editAnswer(d, a) {
			if !strings.HasSuffix(a.Text, "\n") {
				return true, nil
			}
			a = labs.AcceptDialog(d.answer)
		}
	}
	if !actions[a.Kind].answersDialog {
		return false, nil
	}
	err = s.until(ctx, cmp.Or(a.Wait, surface.DefaultWait), func() bool { return s.dialog != nil || s.chooser != nil || s.life.Err() != nil })
	d := s.openDialog()
	switch {
	case err != nil && !errors.Is(err, errTimeout) || s.life.Err() != nil:
		return true, cmp.Or(context.Cause(s.life), err)
	case d == nil && a.Kind == labs.ActionDismissDialog && s.takeChooser() != nil:
		return true, nil
	case d == nil:
		return true, surface.Refuse("no dialog is open")
	case a.Target.Name != "" && a.Target.Name != d.message:
		return true, surface.Refuse("%s is not open; the dialog that is open is %s", a.Target, d)
	}
	return true, s.closeDialog(ctx, d, a)
}

// editAnswer reports whether a was meant for a prompt's field.
func (s *Session) editAnswer(d *dialog, a labs.Action) bool {
	c, _ := parseChord(a.Keys)
	switch {
	case a.Kind == labs.ActionType:
		if !d.edited {
			d.answer = ""
		}
		d.answer, d.edited = d.answer+strings.TrimRight(a.Text, "\r\n"), true
	case a.Kind == labs.ActionKeypress && slices.Contains([]string{"Control+a", "Backspace", "Delete"}, c.String()):
		d.answer, d.edited = "", true
	default:
		return a.Kind == labs.ActionClick && image.Pt(a.X, a.Y).In(s.layOut(d).field)
	}
	return true
}

func (s *Session) closeDialog(ctx context.Context, d *dialog, a labs.Action) error {
	params := page.HandleJavaScriptDialogParams{Accept: a.Kind == labs.ActionAcceptDialog, PromptText: cmp.Or(a.Text, d.answer)}
	s.update(func() {
		switch {
		case !params.Accept:
			s.report(labs.EventDialog, "%s was dismissed", d)
		case d.kind == page.DialogTypePrompt:
			s.report(labs.EventDialog, "%s was answered %q", d, params.PromptText)
		default:
			s.report(labs.EventDialog, "%s was accepted", d)
		}
	})
	if err := chrome.Do(ctx, d.session, page.HandleJavaScriptDialog, params); err != nil && !isStale(err) {
		return err
	}
	return s.until(ctx, time.Minute, func() bool { return s.dialog != d || s.life.Err() != nil })
}
