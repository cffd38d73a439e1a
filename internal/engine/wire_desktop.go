package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface/desktop"
	"github.com/humanishtest/humanish/internal/surface/terminal"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// openDesktop puts a participant at a desktop in the subject's sandbox or, if
// the subject has none, in a sandbox of the desktop's own.
func (r *run) openDesktop(ctx context.Context, s *session) (labs.Executor, error) {
	screen, settings := s.Screen(), r.lab.Browser
	options := desktop.Options{
		Box: s.world.Box, Width: screen.Width, Height: screen.Height, Report: s.log.PageEvent, Secrets: r.redactor,
		URL: s.entry, Origins: slices.Concat(settings.Origins, s.origins),
		Browser: r.lab.Desktop.Browser, Camera: settings.Camera, GrantMedia: settings.GrantMedia,
	}
	if options.Box != nil {
		options.Inside = s.world.URL
	} else {
		box, err := r.sandboxes.Create(ctx, sandbox.Spec{Owner: s.id})
		if err != nil {
			return nil, err
		}
		s.world.Cleanup(box.Release)
		options.Box = box
	}
	if _, ok := r.lab.Subject.(labs.Terminal); ok {
		program := r.terminalOptions(s)
		if len(program.Args) == 0 {
			program.Args = terminal.Shell()
		}
		options.Terminal = &sandbox.Cmd{Args: program.Args, Dir: program.Dir, Env: program.Env}
	}
	if screen.Scale != 1 || screen.Mobile || screen.Touch || screen.UserAgent != "" {
		r.bundle.Warn(s.ID + ": a desktop has the device's size, but not its pixel ratio, touch or user agent")
	}
	opened, err := desktop.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	r.recordDesktop(s, opened)
	return opened, nil
}

func (r *run) recordDesktop(s *session, opened *desktop.Session) {
	if opened.Browser != "" {
		hosted, _ := sandboxOf(r.lab).(labs.E2B)
		r.bundle.Desktop(hosted.Template, &bundle.DesktopBrowser{Requested: cmp.Or(r.lab.Desktop.Browser, "default"), Resolved: opened.Browser})
	}
	measured := opened.Geometry
	content := cmp.Or(measured.Viewport, measured.Window)
	s.log.Geometry(bundle.Geometry{
		Width: content.Width, Height: content.Height, Scale: 1, Browser: opened.Browser,
		FrameWidth: measured.Screen.Width, FrameHeight: measured.Screen.Height, FrameScale: 1,
	})
}
