package browser

import "context"

// Frame implements surface.Camera. A screen reader's session has no frames.
func (s *Session) Frame(ctx context.Context) ([]byte, error) {
	if s.opts.Limits.ScreenReader {
		return nil, nil
	}
	defer func(frames bool) { s.opts.Frames = frames }(s.opts.Frames)
	s.opts.Frames = true
	o, err := s.look(ctx, true)
	return o.Screenshot, err
}
