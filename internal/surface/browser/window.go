package browser

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// The address bar and the file picker belong to the browser's window, so they
// are told of in notices and worked by typing.

// windowInput is where keys go when they do not go to the page.
type windowInput struct {
	inAddressBar bool
	address      string
	// picked is set once typing has chosen a file. An Enter that follows is
	// meant for the picker, and would open it again.
	picked bool
}

// chooser is an open file picker.
type chooser struct {
	session  chrome.Session
	input    cdp.BackendNodeID
	multiple bool
}

func (s *Session) openChooser() *chooser { return locked(s, func() *chooser { return s.chooser }) }

func (s *Session) takeChooser() (c *chooser) {
	s.update(func() { c, s.chooser = s.chooser, nil })
	return c
}

// inWindow reports whether keys now go to the browser's window.
func (op *operator) inWindow() bool {
	return op.window != windowInput{} || op.session.openChooser() != nil
}

func (op *operator) promptState() string {
	return fmt.Sprint(op.window, op.session.openChooser() != nil)
}

// standingNotices tell of what is open now. picker is the type of the focused field.
func (op *operator) standingNotices(picker string) (notices []string) {
	if op.window.inAddressBar {
		notices = append(notices, fmt.Sprintf("The address bar has the focus and holds %q. Type an address and press Enter, or press Escape.", op.window.address))
	}
	if op.session.openChooser() != nil {
		notices = append(notices, fmt.Sprintf("A file picker is open, and %s. Type a name to choose it, or press Escape.", op.session.offeredFiles()))
	}
	if picker != "" && picker != "color" && op.session.opts.Frames {
		notices = append(notices, "A date or time field has the focus. Its pop-up picker cannot be shown; type the digits in the order that the field shows.")
	}
	return notices
}

func (s *Session) offeredFiles() string {
	if len(s.files) == 0 {
		return "there is no file to choose"
	}
	return "the files to choose from are " + strings.Join(slices.Sorted(maps.Keys(s.files)), ", ")
}

// answerBrowser performs a if it is meant for the address bar or the file
// picker. An action on the page closes them.
func (op *operator) answerBrowser(ctx context.Context, a labs.Action) (handled bool, err error) {
	if !op.inWindow() || actions[a.Kind].idle || a.Kind == labs.ActionUpload && a.Target.IsZero() {
		return false, nil
	}
	was, picker := op.window, op.session.takeChooser()
	op.window = windowInput{}
	c, _ := parseChord(a.Keys)
	line, entered := strings.CutSuffix(a.Text, "\n")
	switch {
	case a.Kind == labs.ActionType && was.inAddressBar:
		if was.address += line; entered {
			return true, op.session.navigate(ctx, was.address)
		}
		op.window = was
	case a.Kind == labs.ActionType && picker != nil:
		if err = op.session.chooseFiles(ctx, picker, op.session.typedNames(line)); err != nil {
			op.session.update(func() { op.session.chooser = picker })
		}
		op.window.picked = err == nil && !entered
	case a.Kind != labs.ActionKeypress:
		return false, nil
	case c.String() == "Enter" && was.inAddressBar:
		return true, op.session.navigate(ctx, was.address)
	case c.String() == "Enter" && was.picked, c.String() == "Escape" && !was.picked:
	case was.inAddressBar && slices.Contains([]string{"Control+a", "Backspace", "Delete"}, c.String()):
		op.window.inAddressBar = true
	default:
		return false, nil
	}
	return true, err
}

// typedNames takes one name, or several with commas between.
func (s *Session) typedNames(line string) []string {
	if line = strings.TrimSpace(line); s.files[line] != "" {
		return []string{line}
	}
	names := strings.Split(line, ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

// upload opens the picker with a's target, unless it has none, and chooses files.
func (op *operator) upload(ctx context.Context, a labs.Action) error {
	if _, err := op.session.declaredFiles(a.Files); err != nil {
		return err
	}
	if !a.Target.IsZero() {
		if err := op.session.withTarget(ctx, a.Target, a.Wait, func(el element) error { return op.activate(ctx, el, a.Target) }); err != nil {
			return err
		}
	}
	if err := op.session.until(ctx, cmp.Or(a.Wait, surface.DefaultWait), func() bool { return op.session.chooser != nil }); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return surface.Refuse("%s opened no file picker", cmp.Or(a.Target.String(), "the page"))
	}
	return op.session.chooseFiles(ctx, op.session.takeChooser(), a.Files)
}

func (s *Session) declaredFiles(names []string) (paths []string, err error) {
	for _, name := range names {
		path := s.files[name]
		if path == "" {
			path = s.sampleFile(name)
		}
		if path == "" {
			return nil, surface.Cannot("%q is not in Browser.Files; %s", name, s.offeredFiles())
		}
		paths = append(paths, path)
	}
	if len(paths) == 0 {
		return nil, surface.Cannot("the upload names no file; %s", s.offeredFiles())
	}
	return paths, nil
}

func (s *Session) chooseFiles(ctx context.Context, picker *chooser, names []string) error {
	paths, err := s.declaredFiles(names)
	switch {
	case err != nil:
		return err
	case picker == nil || picker.input == 0:
		return surface.Cannot("this file picker does not belong to a file field, so it cannot be answered")
	case len(paths) > 1 && !picker.multiple:
		return surface.Refuse("this file picker takes one file, not %d", len(paths))
	}
	s.update(func() { s.report(labs.EventDialog, "the file picker was answered with %s", strings.Join(names, ", ")) })
	return unlessDialog(chrome.Do(ctx, picker.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: picker.input}))
}
