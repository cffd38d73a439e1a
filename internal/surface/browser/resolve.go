package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/probe"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// query is a target as the agent takes it.
type query struct {
	labs.Target
	Ref string `json:"ref,omitempty"`
	// Spoken leaves out what a screen reader does not tell.
	Spoken bool `json:"spoken,omitempty"`
	// Anywhere lets Text be part of a sentence.
	Anywhere bool `json:"anywhere,omitempty"`
}

func (s *Session) query(t labs.Target) query {
	return query{Target: t, Ref: t.Ref, Spoken: s.opts.Limits.ScreenReader}
}

// notYet is why an action cannot be done now, though it may be in a moment. The
// reason can be costly to put in words, which is done only if the wait runs out.
type notYet func() string

func (notYet) Error() string { return "the page is not ready for the action" }

func hindered(format string, args ...any) error {
	return notYet(func() string { return fmt.Sprintf(format, args...) })
}

// unable is a notYet that a person would not meet, so the harness takes the blame.
type unable struct{ notYet }

func (u unable) Unwrap() error { return u.notYet }

// obstacle is the error for what the page lacks. That is the app's doing, unless
// the page is the one that the harness's own confinement put in its place.
func (s *Session) obstacle(reason string) error {
	if locked(s, func() bool { return s.front() != nil && s.front().turnedAway }) {
		return surface.Cannot("%s%s", reason, s.refusals())
	}
	return surface.Refuse("%s%s", reason, s.refusals())
}

// patiently tries until try works or fails for good, or wait has passed.
func (s *Session) patiently(ctx context.Context, wait time.Duration, try func() error) error {
	deadline := time.Now().Add(cmp.Or(wait, surface.DefaultWait))
	for gap := 5 * time.Millisecond; ; gap = min(2*gap, 80*time.Millisecond) {
		late := time.Now().After(deadline)
		err := try()
		var reason notYet
		switch {
		case errors.As(err, &reason):
			if _, ours := errors.AsType[unable](err); late && ours {
				return surface.Cannot("%s", reason())
			} else if late {
				return s.obstacle(reason())
			}
		case !isStale(err):
			return err
		case time.Since(deadline) > quietCeiling:
			return surface.Cannot("the page kept changing under the action")
		}
		if err := pause(ctx, gap); err != nil {
			return err
		}
	}
}

// withTarget waits until t names one element and use does not answer notYet.
func (s *Session) withTarget(ctx context.Context, t labs.Target, wait time.Duration, use func(element) error) error {
	return s.patiently(ctx, wait, func() error {
		el, err := s.target(ctx, t)
		if err != nil {
			return err
		}
		return use(el)
	})
}

// target returns the one element that t names now.
func (s *Session) target(ctx context.Context, t labs.Target) (element, error) {
	frames, err := s.frames(ctx)
	if err != nil {
		return element{}, err
	}
	el, err := s.resolve(ctx, frames, t)
	if err == nil {
		s.marker.noteControl(ctx, el, t)
		s.facts.aimAt(el)
	}
	return el, err
}

// resolve returns the one element that t names.
func (s *Session) resolve(ctx context.Context, frames []*frame, t labs.Target) (element, error) {
	if t.IsZero() {
		return element{}, surface.Cannot("the action names no control")
	}
	found, err := find(ctx, frames, s.query(t))
	switch {
	case err != nil:
		return element{}, err
	case len(found) == 0 && t.Ref != "":
		return element{}, surface.Cannot("[%s] is no longer on the page, or is now another control; use a reference from the latest outline", t.Ref)
	case len(found) == 0 && s.opts.Patient && s.isPartial(ctx, frames, t):
		return element{}, unable{s.missing(ctx, frames, t)}
	case len(found) == 0:
		return element{}, s.missing(ctx, frames, t)
	case t.Nth == 0 && len(found) == 1:
		return found[0], nil
	case t.Nth > 0 && t.Nth <= t.Of && len(found) == t.Of:
		return found[t.Nth-1], nil
	}
	return element{}, unable{func() string {
		if t.Nth != 0 {
			return fmt.Sprintf("%s cannot be told, since the page now has %d of them: %s", t, len(found), describeAll(ctx, found))
		}
		return fmt.Sprintf("%s is ambiguous, since %d controls match: %s", t, len(found), describeAll(ctx, found))
	}}
}

// isPartial reports whether t names words within a sentence. A person could
// click them, but here they would as well fit "Blue mug XL" for "Blue mug".
func (s *Session) isPartial(ctx context.Context, frames []*frame, t labs.Target) bool {
	if t.Text == "" || t.Exact {
		return false
	}
	q := s.query(t)
	q.Anywhere = true
	found, _ := find(ctx, frames, q)
	return len(found) > 0
}

// find returns the elements that fit q best, in all frames.
func find(ctx context.Context, frames []*frame, q query) ([]element, error) {
	var found []element
	var best int
	queries := map[*frame]query{}
	for _, f := range frames {
		queries[f] = q
		if f.parent != nil && q.Within+q.Section != "" {
			inner, err := ask[query](ctx, f.parent, "inside", f.owner, queries[f.parent])
			if err != nil {
				return nil, err
			}
			queries[f] = inner
		}
		answer, err := ask[struct {
			Invalid bool
			Matches []struct {
				Handle handle
				Rank   int
			}
		}](ctx, f, "find", queries[f])
		if err != nil {
			return nil, err
		}
		if answer.Invalid {
			return nil, surface.Cannot("%q is not a CSS selector", q.CSS)
		}
		for _, match := range answer.Matches {
			if len(found) == 0 || match.Rank < best {
				found, best = nil, match.Rank
			}
			if match.Rank == best {
				found = append(found, element{f, match.Handle})
			}
		}
	}
	return found, nil
}

// mostListed bounds the controls that a message lists.
const mostListed = 5

func (s *Session) missing(ctx context.Context, frames []*frame, t labs.Target) notYet {
	type near struct {
		Target labs.Target
		Score  float64
	}
	return func() string {
		var nearest []near
		const absent = "is not on the page"
		state := absent
		for _, f := range frames {
			answer, _ := ask[struct {
				Near    []near
				Absence string
			}](ctx, f, "nearest", s.query(t))
			nearest = append(nearest, answer.Near...)
			state = cmp.Or(answer.Absence, state)
		}
		if len(nearest) == 0 && state == absent {
			return fmt.Sprintf("%s %s, and nothing like it is", t, state)
		}
		if len(nearest) == 0 {
			return fmt.Sprintf("%s %s", t, state)
		}
		slices.SortStableFunc(nearest, func(a, b near) int { return cmp.Compare(b.Score, a.Score) })
		var names []string
		for _, n := range nearest[:min(len(nearest), mostListed)] {
			names = append(names, n.Target.String())
		}
		return fmt.Sprintf("%s %s; the nearest are: %s", t, state, strings.Join(names, ", "))
	}
}

func describeAll(ctx context.Context, elements []element) string {
	var names []string
	for _, el := range elements[:min(len(elements), mostListed)] {
		t, _ := ask[labs.Target](ctx, el.frame, "describe", el.handle)
		names = append(names, t.String())
	}
	if more := len(elements) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// called is what a message calls el: t itself, unless that is a bare reference.
func called(ctx context.Context, el element, t labs.Target) string {
	if t.Ref == "" && !t.IsZero() {
		return t.String()
	}
	described, _ := ask[labs.Target](ctx, el.frame, "describe", el.handle)
	described.Ref = t.Ref
	return described.String()
}

// operation is what the agent says of how an element is operated.
type operation struct {
	Role                            string
	Native                          bool // the browser gives it its keyboard behaviour
	Select, Dropdown, Multiple      bool
	Suggests                        bool // it has a datalist
	Open, Closed                    bool // its list, if it says that it has one
	Text, Multiline, Editor         bool
	DrawsCopy                       bool   // it is an editor that takes the keys in a hidden text area
	Segmented                       bool   // it is a date or a time in parts, or one of them
	Picked                          string // the type of a field that the browser has a picker for
	ReadOnly, Disabled, Transparent bool
	Unseen                          bool // neither it nor anything that stands for it shows
	Toggle, Checked, Selected       bool
	Focused                         bool
}

func (e element) facts(ctx context.Context) (operation, error) {
	return askOf[operation](ctx, e, "facts")
}

// askOf calls a method of the agent that takes an element, and answers null if that is gone.
func askOf[T any](ctx context.Context, el element, method string, args ...any) (answer T, err error) {
	known, err := ask[*T](ctx, el.frame, method, append([]any{el.handle}, args...)...)
	if err != nil || known == nil {
		return answer, cmp.Or(err, errReplaced)
	}
	return *known, nil
}

// waitFor waits until something that a's target names can be seen. Nothing is
// done to it, so several may match.
func (s *Session) waitFor(ctx context.Context, a labs.Action) error {
	q := s.query(a.Target)
	q.Anywhere = true
	return s.patiently(ctx, a.Wait, func() error {
		frames, err := s.frames(ctx)
		if err != nil {
			return err
		}
		found, err := find(ctx, frames, q)
		if err != nil || len(found) == 0 {
			return cmp.Or(err, error(s.missing(ctx, frames, a.Target)))
		}
		if shown, err := s.countShown(ctx, found, a.Target, q.Spoken, 1); err != nil || shown > 0 {
			return err
		}
		return hindered("%s %s", a.Target, probe.LeavesNoPixel)
	})
}
