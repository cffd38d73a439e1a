// Package desktop seats a participant at an X screen inside a sandbox. It shows
// one window, a browser's or a terminal's, and drives it with xdotool.
package desktop

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/internal/surface/pixels"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// startTimeout bounds the start of the screen and its window.
const startTimeout = 3 * time.Minute

// Options say what a desktop shows. Set either URL or Terminal.
type Options struct {
	// Box must have Xvfb and xdotool. It may hold other desktops.
	Box           sandbox.Box
	Width, Height int
	Report        surface.Reporter
	// Secrets, if set, learns the browser's cookies.
	Secrets *redact.Redactor

	// URL is the entry page. The browser reaches its origin and Origins only.
	URL     string
	Origins []string
	// Inside is the address of a subject that Box itself serves. Every other
	// origin is reached from this machine.
	Inside string
	// Browser is "chrome", "chromium", "firefox", or empty for the first installed.
	Browser string
	// Camera and GrantMedia are those of labs.Browser.
	Camera     string
	GrantMedia bool

	// Terminal is a program to show in a terminal window. Its streams are not used.
	Terminal *sandbox.Cmd
}

// Geometry is what was measured once the window was open.
type Geometry struct {
	Screen, Window Rect
	// Viewport is zero for a terminal.
	Viewport Rect
}

// Rect is in pixels of the screen.
type Rect struct{ X, Y, Width, Height int }

// Session is one desktop: a surface.Surface, Peeker and Locator.
type Session struct {
	// Browser is the browser that was started, if one was.
	Browser  string
	Geometry Geometry

	options Options
	dir     string // inside the box
	env     []string
	screen  *program
	window  *program
	origins confine.Origins
	proxy   *confine.Proxy
	page    page // nil for a terminal

	point  *labs.Point
	hidden pixels.Hidden // since the last action
	closed sync.Once
	// concealed is what has been typed where it does not show.
	concealed []string
}

// program is a process that lasts as long as the session.
type program struct {
	sandbox.Process
	name string
	log  proc.Tail
}

// Open starts a desktop. The caller must close it.
func Open(ctx context.Context, options Options) (*Session, error) {
	if options.Report == nil {
		options.Report = func(labs.PageEventKind, string) {}
	}
	s := &Session{options: options}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("the desktop was not ready within %s", startTimeout))
	defer cancel()
	show := s.openBrowser
	if options.Terminal != nil {
		show = s.openTerminal
	}
	err := s.openScreen(ctx)
	if err == nil {
		err = show(ctx)
	}
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		return nil, errors.Join(err, s.Close(cleanup))
	}
	return s, nil
}

// commandError is a command in the box that ran and failed.
type commandError struct {
	status int
	said   string
}

func (e *commandError) Error() string { return fmt.Sprintf("exit status %d: %s", e.status, e.said) }

// run runs a shell script on the desktop. Its arguments, from $1, stay text.
func (s *Session) run(ctx context.Context, stdin io.Reader, script string, args ...string) ([]byte, error) {
	var out bytes.Buffer
	var log proc.Tail
	err := sandbox.Run(ctx, s.options.Box, sandbox.Cmd{
		Args: slices.Concat(sandbox.Shell(script), []string{"desktop"}, args), Env: s.env, Stdin: stdin, Stdout: &out, Stderr: &log,
	})
	if exit, ok := errors.AsType[*sandbox.ExitError](err); ok {
		return nil, &commandError{exit.Status, strings.TrimSpace(log.String())}
	} else if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// firstInstalled returns the first of names that the box has, or "".
func (s *Session) firstInstalled(ctx context.Context, names ...string) (string, error) {
	out, err := s.run(ctx, nil, `for name; do command -v "$name" >/dev/null && echo "$name" && break; done; true`, names...)
	return strings.TrimSpace(string(out)), err
}

func (s *Session) start(ctx context.Context, name string, cmd sandbox.Cmd) (*program, error) {
	p := &program{name: name}
	cmd.Env, cmd.Stdout, cmd.Stderr = slices.Concat(cmd.Env, s.env), &p.log, &p.log
	var err error
	if p.Process, err = s.options.Box.Start(ctx, cmd); err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	return p, nil
}

// ended returns an error once the program is gone.
func (p *program) ended() error {
	select {
	case <-p.Done():
		return subject.WithLog(fmt.Errorf("%s ended", p.name), p.log.String())
	default:
		return nil
	}
}

// await polls until ready says so, for as long as the program runs.
func (p *program) await(ctx context.Context, ready func() bool) error {
	for !ready() {
		select {
		case <-p.Done():
			return p.ended()
		case <-ctx.Done():
			return subject.WithLog(fmt.Errorf("waiting for %s: %w", p.name, context.Cause(ctx)), p.log.String())
		case <-time.After(sandbox.PollInterval):
		}
	}
	return nil
}

// openScreen starts an X server that picks its own display number, admits only
// holders of a fresh cookie, and keeps its pixels in a file.
func (s *Session) openScreen(ctx context.Context) error {
	// An Xauthority entry: any address, any display, then the scheme and its 16 bytes.
	authority := "\xff\xff\x00\x00\x00\x00\x00\x12MIT-MAGIC-COOKIE-1\x00\x10" + rand.Text()[:16]
	dir, err := s.run(ctx, strings.NewReader(authority), `
		for tool in Xvfb xdotool gzip cksum; do command -v $tool >/dev/null || { echo "$tool is not installed" >&2; exit 1; }; done
		mkdir -p -m 1777 /tmp/.X11-unix; dir=$(mktemp -d) && cat >"$dir/authority" && printf %s "$dir"`)
	if err != nil {
		return fmt.Errorf("the sandbox cannot hold a desktop: %w", err)
	}
	s.dir = string(dir)
	s.env = []string{"DESKTOP=" + s.dir, "XAUTHORITY=" + s.dir + "/authority", "LC_ALL=C.UTF-8"}
	s.screen, err = s.start(ctx, "Xvfb", sandbox.Cmd{Args: sandbox.Shell(fmt.Sprintf(
		`exec Xvfb -displayfd 3 -screen 0 %dx%dx24 -fbdir "$DESKTOP" -auth "$XAUTHORITY" -nolisten tcp -nocursor -noreset 3>"$DESKTOP/display"`,
		s.options.Width, s.options.Height))})
	if err != nil {
		return err
	}
	var display []byte
	err = s.screen.await(ctx, func() bool {
		display, _ = s.run(ctx, nil, `cat "$DESKTOP/display"`)
		return bytes.HasSuffix(display, []byte("\n"))
	})
	s.env = append(s.env, "DISPLAY=:"+string(bytes.TrimSpace(display)))
	return err
}

// placeWindow does a window manager's work for the one window, and measures it.
func (s *Session) placeWindow(ctx context.Context) error {
	var measured []byte
	err := s.window.await(ctx, func() bool {
		measured, _ = s.run(ctx, nil, `set -e
			window=$(xdotool search --onlyvisible --limit 1 --class 'chrom|firefox|term')
			xdotool windowmove $window 0 0 windowsize $window "$1" "$2" windowfocus $window
			xdotool getdisplaygeometry
			xdotool getwindowgeometry --shell $window | sed -n '2,5s/.*=//p'`,
			strconv.Itoa(s.options.Width), strconv.Itoa(s.options.Height))
		return measured != nil
	})
	if err != nil {
		return err
	}
	screen, window := &s.Geometry.Screen, &s.Geometry.Window
	if _, err := fmt.Sscan(string(measured), &screen.Width, &screen.Height, &window.X, &window.Y, &window.Width, &window.Height); err != nil {
		return fmt.Errorf("measure the desktop: %w", err)
	}
	if screen.Width != s.options.Width || screen.Height != s.options.Height {
		return fmt.Errorf("the screen measures %dx%d, and %dx%d was asked for", screen.Width, screen.Height, s.options.Width, s.options.Height)
	}
	return nil
}

// openTerminal keeps the window open once the program has ended, and notes its status.
func (s *Session) openTerminal(ctx context.Context) error {
	emulator, err := s.firstInstalled(ctx, "xterm", "x-terminal-emulator")
	if err != nil {
		return err
	}
	args := []string{emulator}
	switch emulator {
	case "":
		return errors.New("the sandbox has no terminal window to show; install xterm in it")
	case "xterm":
		args = append(args, "-u8", "-fa", "Monospace", "-fs", "12", "-xrm", "XTerm*selectToClipboard: true",
			"-xrm", "XTerm*logging: true", "-xrm", "XTerm*logFile: "+s.dir+"/output")
	}
	cmd := *s.options.Terminal
	cmd.Args = slices.Concat(args, []string{"-e", "/bin/sh", "-c", `trap : INT; tty >"$DESKTOP/tty"; "$@"; echo $? >"$DESKTOP/status"; exec sleep 86400`, "terminal"}, cmd.Args)
	cmd.Stdin, cmd.Terminal = nil, nil
	if s.window, err = s.start(ctx, emulator, cmd); err != nil {
		return err
	}
	return s.placeWindow(ctx)
}

// Close implements surface.Surface. It leaves the box to its owner.
func (s *Session) Close(ctx context.Context) (err error) {
	s.closed.Do(func() {
		if s.page != nil {
			s.page.close()
		}
		if s.proxy != nil {
			s.proxy.Close()
		}
		for _, p := range []*program{s.window, s.screen} {
			if p == nil {
				continue
			}
			p.Kill()
			select {
			case <-p.Done():
			case <-ctx.Done():
				err = fmt.Errorf("%s did not end: %w", p.name, context.Cause(ctx))
			}
		}
		if s.dir != "" {
			_, _ = s.run(ctx, nil, `rm -rf "$DESKTOP"`) // or it goes with the box
		}
	})
	return err
}
