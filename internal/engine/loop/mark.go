package loop

import (
	"context"
	"errors"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// markOf asks what an action that ended with err was done to. After any error
// but a refusal the executor may still be busy, and is not asked.
func (s *session) markOf(ctx context.Context, marker surface.Marker, err error) *bundle.Marking {
	if _, refused := errors.AsType[*labs.ActionError](err); err != nil && !refused || ctx.Err() != nil {
		return &bundle.Marking{}
	}
	ctx, cancel := context.WithTimeout(ctx, s.Bounds.Observe)
	defer cancel()
	mark := marker.LastMark(ctx)
	s.touched = mark.Control
	return new(bundle.Marking(mark))
}

// takeControl names what the last action was done to, for the participant, once.
func (s *session) takeControl() string {
	t := s.touched
	if s.touched = (labs.Target{}); t.IsZero() {
		return ""
	}
	for _, text := range []*string{&t.Name, &t.Label, &t.Text, &t.Within, &t.Section, &t.CSS} {
		*text = s.Redactor.Placeholders(*text) // before quoting changes how a secret is spelt
	}
	return t.String()
}
