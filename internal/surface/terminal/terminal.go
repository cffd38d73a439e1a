// Package terminal is the surface for command-line programs: a program on a
// pseudo-terminal in a box, seen through a terminal emulator.
package terminal

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// Options says which program to run, and on what screen.
type Options struct {
	// Args are the program and its arguments. The default is a shell.
	Args []string
	// Dir is the working directory, by default the box's own.
	Dir string
	// Env holds NAME=value pairs, which override the terminal's own.
	Env []string
	// Columns and Rows default to 100 and 30.
	Columns, Rows int
	// Redact is the run's redaction. The surface does not redact what it
	// observes, but rejoins whatever Redact would miss because a line wrapped,
	// and keeps what Redact finds out of the targets that Identify makes.
	Redact func(string) string
	// Report, if set, is told of the program's end.
	Report surface.Reporter
}

// Session is one program on one terminal. It is a surface.Surface, Peeker and
// Identifier.
type Session struct {
	process  sandbox.Process
	display  *display
	keyboard *keyboard
	redact   func(string) string
	report   surface.Reporter
	reported sync.Once
	marks    landmarks
	// back is how many rows the participant has scrolled up.
	back int
	// previous is the screen on which the last input was given.
	previous screen
	// concealed is what the last input typed without an echo.
	concealed []string
	echoes    echoes

	answering sync.WaitGroup
}

// Shell returns the arguments of an interactive shell that reads no start-up
// files, so that it looks the same on every machine.
func Shell() []string {
	return sandbox.Shell(`export PS1='$ ' HISTFILE=; if command -v bash >/dev/null; then exec bash --norc --noprofile; fi; exec sh -i`)
}

// Open starts the program in box and waits for its first screen.
func Open(ctx context.Context, box sandbox.Box, opts Options) (*Session, error) {
	size := sandbox.Size{Columns: cmp.Or(opts.Columns, 100), Rows: cmp.Or(opts.Rows, 30)}
	args := opts.Args
	if len(args) == 0 {
		args = Shell()
	}
	s := &Session{display: newDisplay(size.Columns, size.Rows), keyboard: newKeyboard(), redact: opts.Redact, report: opts.Report}
	if s.redact == nil {
		s.redact = func(text string) string { return text }
	}
	s.marks = newLandmarks(path.Base(args[0]))
	// The emulator blocks until its answer to a query has been read.
	s.answering.Go(func() { _, _ = io.Copy(answers{s.keyboard}, s.display.emulator) })

	var err error
	s.process, err = box.Start(ctx, sandbox.Cmd{
		Args: args, Dir: opts.Dir, Env: environment(opts.Env),
		Stdin: s.keyboard, Stdout: s.display, Terminal: &size,
	})
	if err != nil {
		s.unplug()
		return nil, fmt.Errorf("starting %s on a terminal: %w", args[0], err)
	}
	if err := s.settle(ctx, 0, afterStart); err != nil {
		s.process.Kill()
		s.unplug()
		return nil, err
	}
	return s, nil
}

func environment(own []string) []string {
	defaults := slices.DeleteFunc([]string{"TERM=xterm-256color", "LANG=C.UTF-8"}, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(own, func(set string) bool { return strings.HasPrefix(set, name+"=") })
	})
	return append(defaults, own...)
}

// Observe returns the screen. Text is what it shows; Outline adds what plain
// text loses: the cursor, the highlights and the program's end.
func (s *Session) Observe(ctx context.Context) (labs.Observation, error) {
	observation, seen, err := s.look(ctx)
	if err == nil {
		observation.Outline = seen.outline(observation.ExitStatus)
	}
	return observation, err
}

// Peek is Observe without the outline.
func (s *Session) Peek(ctx context.Context) (labs.Observation, error) {
	observation, _, err := s.look(ctx)
	return observation, err
}

func (s *Session) look(ctx context.Context) (labs.Observation, screen, error) {
	// The status is read first, so that it never comes without the last output.
	status, err := s.exitStatus(ctx)
	if err != nil {
		return labs.Observation{}, screen{}, err
	}
	seen, err := s.display.capture(s.back, s.redact)
	return labs.Observation{
		Text: seen.text(), Title: seen.title, ExitStatus: status, StateSignature: seen.signature(status),
	}, seen, err
}

// exitStatus is nil while the program runs.
func (s *Session) exitStatus(ctx context.Context) (*int, error) {
	select {
	case <-s.process.Done():
		status, err := s.process.Wait(ctx)
		if err != nil {
			return nil, fmt.Errorf("the terminal was lost: %w", err)
		}
		if s.report != nil {
			s.reported.Do(func() { s.report(labs.EventHarness, fmt.Sprintf("The program ended with status %d.", status)) })
		}
		return &status, nil
	default:
		return nil, nil
	}
}

// Execute types, presses a chord, scrolls or waits. An action with a target
// first waits until the screen shows that target.
func (s *Session) Execute(ctx context.Context, action labs.Action) error {
	switch action.Kind {
	case labs.ActionScreenshot:
		return nil
	case labs.ActionWait:
		return s.pause(ctx, cmp.Or(action.Wait, time.Second))
	case labs.ActionWaitFor:
		if action.Target.IsZero() {
			return surface.Cannot("there is nothing to wait for: name text on the screen")
		}
		return s.await(ctx, action)
	case labs.ActionScroll:
		return s.scroll(action.DY)
	case labs.ActionType, labs.ActionKeypress:
		return s.input(ctx, action)
	}
	return surface.Cannot("a terminal cannot %s: type, press keys, scroll or wait", strings.ReplaceAll(string(action.Kind), "_", " "))
}

// pause waits for length, or until the program ends.
func (s *Session) pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-s.process.Done():
	case <-ctx.Done():
	}
	return ctx.Err()
}

// scroll moves the view by a page through what has left the top of the screen.
func (s *Session) scroll(dy int) error {
	page, history, fullScreen := s.display.history()
	switch {
	case fullScreen:
		return surface.Cannot("this program fills the screen and scrolls by itself: use its keys, such as PageUp and PageDown")
	case dy < 0 && s.back < history:
		s.back = min(s.back+page, history)
	case dy > 0 && s.back > 0:
		s.back = max(s.back-page, 0)
	default:
		return surface.Refuse("there is nothing more to scroll to in that direction")
	}
	return nil
}

// Close ends the program.
func (s *Session) Close(ctx context.Context) error {
	defer s.unplug()
	s.process.Kill()
	select {
	case <-s.process.Done():
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the terminal's program did not end: %w", ctx.Err())
	}
}

func (s *Session) unplug() {
	s.keyboard.close()
	s.display.close()
	s.answering.Wait()
}
