package engine

import (
	"context"
	"fmt"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// surfaceOf returns what a lab's participants drive.
func surfaceOf(lab labs.Lab) bundle.Surface {
	switch {
	case lab.Executor != nil:
		return bundle.SurfaceState
	case lab.Desktop != nil:
		return bundle.SurfaceDesktop
	}
	switch lab.Subject.(type) {
	case labs.Terminal, labs.Product:
		return bundle.SurfaceTerminal
	}
	return bundle.SurfaceBrowser
}

// checkSurface refuses a run whose surface this machine lacks.
func (r *run) checkSurface() error {
	if surfaceOf(r.lab) == bundle.SurfaceBrowser && r.lab.Browser.Remote == "" {
		_, err := browser.Find()
		return err
	}
	return nil
}

// openSurface opens what a participant drives. The context ends when it returns.
func (r *run) openSurface(ctx context.Context, s *session) (labs.Executor, error) {
	switch kind := surfaceOf(r.lab); kind {
	case bundle.SurfaceBrowser:
		return r.openBrowser(ctx, s)
	case bundle.SurfaceDesktop:
		return r.openDesktop(ctx, s)
	case bundle.SurfaceState:
		return r.lab.Executor(ctx, s.world.World)
	case bundle.SurfaceTerminal:
		return r.openTerminal(ctx, s)
	default:
		return nil, fmt.Errorf("there is no %s surface", kind)
	}
}

// Shutdown ends what the runs of this process share.
func Shutdown(ctx context.Context) error {
	return browser.Shutdown(ctx)
}
