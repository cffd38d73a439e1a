package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Observe reports the tab in front. Under an open dialog it is the page as last
// seen, with the dialog over it.
func (s *Session) Observe(ctx context.Context) (labs.Observation, error) {
	if err := s.awaitTimers(ctx); err != nil {
		return labs.Observation{}, err
	}
	o, err := s.look(ctx, true)
	if err != nil {
		return o, err
	}
	s.input.typed, s.marker.marking = false, marking{}
	s.update(func() { o.Notices, s.notices = slices.Concat(s.notices, o.Notices), nil })
	return o, nil
}

// Peek is Observe without the screenshot, the outline and past notices. Its
// signature leaves out the focus, which even a dead click moves.
func (s *Session) Peek(ctx context.Context) (labs.Observation, error) { return s.look(ctx, false) }

func (s *Session) look(ctx context.Context, inFull bool) (o labs.Observation, err error) {
	for deadline := time.Now().Add(AnswerLimit); ; {
		if d := s.openDialog(); d != nil && s.life.Err() == nil {
			return s.underDialog(d, inFull)
		}
		call, done := s.begin(ctx)
		o, err = s.lookOnce(call, inFull)
		if isStale(err) && time.Now().Before(deadline) {
			start := time.Now()
			_ = errors.Join(pause(call, 10*time.Millisecond), s.awaitLoading(call, &start))
		} else if !errors.Is(err, errDialog) {
			done()
			return o, err
		}
		done()
	}
}

// reading is the agent's account of one document.
type reading struct {
	Text, URL, Title string
	Written          string // the text as the markup has it, if that differs
	ScrollY          int
	State, Focus     string
	Picker           string // the type of the focused field, if the browser has a picker for it
	Lines            []outlineLine
	NextRef          int
	Geometry
}

func (s *Session) lookOnce(ctx context.Context, inFull bool) (labs.Observation, error) {
	frames, err := s.frames(ctx)
	if err != nil {
		return labs.Observation{}, err
	}
	var r reading
	var shot []byte
	read := func() (err error) {
		r, err = s.readFrame(ctx, frames[0], inFull)
		return err
	}
	if inFull && s.opts.Frames {
		shot, err = s.readWithScreenshot(ctx, frames, read)
	} else {
		err = read()
	}
	if err != nil {
		return labs.Observation{}, err
	}
	o := labs.Observation{Screenshot: shot, URL: r.URL, Title: r.Title, Text: r.Text, ScrollY: &r.ScrollY, Notices: s.input.standingNotices(r.Picker)}
	if r.Written != r.Text {
		o.Written = r.Written
	}
	if !inFull {
		r.Focus = ""
	}
	o.StateSignature = signature(r.State, r.Focus, s.tab().id, s.input.promptState())
	if err := s.measure(ctx, frames[0], r.Geometry); err != nil {
		return o, err
	}
	o.Outline = writeOutline(abridge(r.Lines), !s.opts.Limits.ScreenReader)
	if inFull || s.lastSeen.URL != o.URL {
		s.lastSeen = o
	}
	s.addMessages(&o, inFull)
	return o, nil
}

// readWithScreenshot reads the page, and returns a screenshot that is no older than
// the reading. Where it can, it reads while the browser encodes the picture, and
// takes another if the page has not stood still.
func (s *Session) readWithScreenshot(ctx context.Context, frames []*frame, read func() error) ([]byte, error) {
	top := frames[0]
	before, err := ask[string](ctx, top, "scene")
	if err != nil {
		return nil, err
	}
	if len(frames) == 1 && s.marker.lastPicture.isFresh() && s.marker.lastPicture.shows(top, before) {
		if draws, err := ask[bool](ctx, top, "drawsByItself"); err == nil && !draws {
			if err := read(); err != nil {
				return nil, err
			}
			if after, err := ask[string](ctx, top, "scene"); err != nil || after == before {
				return s.marker.lastPicture.png, err
			}
		}
	}
	early := make(chan error, 1)
	var png []byte
	// A scene says nothing of other frames, and a scaled capture lays the page out anew.
	atOnce := !s.changing && len(frames) == 1 && !s.scalesScreenshots()
	if atOnce {
		go func() {
			var err error
			png, err = s.screenshot(ctx)
			early <- err
		}()
		_, err = ask[any](ctx, top, "nextFrame") // the one that is captured
	} else {
		close(early)
	}
	after := before
	if err == nil {
		err = read()
	}
	if err == nil {
		after, err = ask[string](ctx, top, "scene")
	}
	if err = cmp.Or(err, <-early); err != nil {
		return nil, err
	}
	if s.changing = after != before; s.changing || !atOnce {
		png, err = s.screenshot(ctx)
	}
	s.marker.lastPicture = picture{png, top.unique, after, time.Now()}
	return png, err
}

// readFrame reads f with its frames in their places.
func (s *Session) readFrame(ctx context.Context, f *frame, inFull bool) (r reading, err error) {
	nextRef := 0
	if inFull && s.opts.Outline {
		nextRef = s.prepareOutline(f)
	}
	answer, err := ask[string](ctx, f, "read", s.opts.Limits.ScreenReader, inFull, nextRef)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal([]byte(answer), &r); err != nil {
		return r, err
	}
	s.lastRef = max(s.lastRef, r.NextRef-1)
	outlines := map[handle][]outlineLine{}
	// Each is text and handles by turns.
	shown, written := strings.Split(r.Text, "\x00"), strings.Split(cmp.Or(r.Written, r.Text), "\x00")
	for i := 1; i < min(len(shown), len(written)); i += 2 {
		owner, _ := strconv.Atoi(shown[i])
		shown[i], written[i] = "", ""
		child := f.children[handle(owner)]
		if child == nil {
			continue
		}
		inner, err := s.readFrame(ctx, child, inFull)
		if err != nil && !isStale(err) {
			return r, err
		}
		shown[i], written[i], outlines[handle(owner)] = inner.Text, inner.Written, inner.Lines
		r.State, r.Focus, r.Picker = r.State+inner.State, r.Focus+inner.Focus, max(r.Picker, inner.Picker)
	}
	r.Text, r.Written = strings.TrimSpace(strings.Join(shown, "")), strings.TrimSpace(strings.Join(written, ""))
	r.Lines = s.joinOutlines(r.Lines, outlines)
	return r, nil
}

func signature(parts ...any) string {
	hash := fnv.New64a()
	fmt.Fprintln(hash, parts...)
	return strconv.FormatUint(hash.Sum64(), 16)
}

func (s *Session) measure(ctx context.Context, top *frame, g Geometry) error {
	view, err := s.viewport(ctx, top)
	if err != nil {
		return err
	}
	g.FrameWidth, g.FrameHeight, g.FrameScale = s.opts.Viewport.Width, s.opts.Viewport.Height, view.Scale
	g.Browser = s.browser.Product
	s.update(func() { s.geometry = g })
	return nil
}
