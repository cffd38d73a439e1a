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
	return new(bundle.Marking(marker.LastMark(ctx)))
}
