package loop

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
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
	if !s.FewFrames || s.Screens || failed && !s.ViewFrames || strings.HasPrefix(name, "dwell") {
		s.saveFrame(ctx)
	}
}

// keepView saves the frame on which a turn was decided, if it is the first of its view.
func (s *session) keepView(ctx context.Context) {
	if scout, ok := s.Provider.(actor.Scout); ok && s.ViewFrames && s.unsaved != "" && scout.NewView() {
		s.saveFrame(ctx)
	}
}

// address is where an explorer is. It is recorded for nobody else, since an
// address may repeat what was typed, and only an explorer makes all of that up.
func (s *session) address() string {
	u, err := url.Parse(s.seen.URL)
	if _, explores := s.Provider.(actor.Scout); !explores || err != nil || u.Host == "" {
		return ""
	}
	u.Scheme, u.User, u.Host = "", nil, ""
	return u.String()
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
