package loop

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// lastFrameLimit bounds the capture of a session's last frame.
const lastFrameLimit = 10 * time.Second

// keepFrame saves the frame of the last observation under name, unless
// Config.FewFrames leaves it out. It may then still be saved as the last.
func (s *session) keepFrame(ctx context.Context, name string) {
	s.lookedAt, s.unsaved = time.Now(), name
	failed := slices.ContainsFunc(s.results, func(r labs.ActionResult) bool { return r.Failure != "" })
	if !s.FewFrames || s.Screens || failed || strings.HasPrefix(name, "dwell") {
		s.saveFrame(ctx)
	}
}

// keepLastFrame works also when the session's time has run out.
func (s *session) keepLastFrame(ctx context.Context) {
	if s.unsaved == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastFrameLimit)
	defer cancel()
	s.saveFrame(ctx)
}

func (s *session) saveFrame(ctx context.Context) {
	if camera, ok := s.Executor.(surface.Camera); ok && s.FewFrames && len(s.seen.Screenshot) == 0 {
		frame, err := drive(ctx, s, s.Bounds.Observe, camera.Frame)
		if err != nil {
			s.out.Warnings = append(s.out.Warnings, "the frame "+s.unsaved+" could not be taken: "+err.Error())
		} else if len(frame) > 0 {
			s.Log.Frame(s.unsaved, frame)
		}
	}
	s.frame(s.unsaved)
	s.unsaved = ""
}
