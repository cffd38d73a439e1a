package browser

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// mostPresses bounds the keys with which one control is looked for, on a page
// that may have no end. Only tests change it.
var mostPresses = 10_000

func (op *operator) tooFar(ctx context.Context, el element, t labs.Target) error {
	return surface.Cannot("%s needs more than %d key presses, which is the harness's limit", called(ctx, el, t), mostPresses)
}

// bearing is where the focus is, seen from an element in the same frame.
type bearing struct {
	Arrived, Disabled bool
	// Cursor is the focus, or the descendant that it says is active.
	Focus, Cursor handle
	// Arrows may lead to the element, the likeliest first. Distance is in pixels.
	Arrows   []string
	Distance float64
	// InCell is set if the cursor is on the cell around the element, and Behind
	// if the element comes before the focus.
	InCell, Behind bool
	// Written is the length of the text, if the focus is InEditor.
	InEditor bool
	Written  int
}

// stop is a place that Tab has stopped on. Its handle is 0 outside the page.
type stop struct {
	world  string
	handle handle
}

// tabbing is a keyboard user's way to an element.
type tabbing struct {
	*operator
	el  element
	t   labs.Target
	now bearing
	at  element // has the focus
	// strayed is set if the arrows still led on when their search was given up.
	strayed bool
}

// tabTo moves the focus to el as a keyboard user does: by Tab, and within a
// grid, a menu or another group that is one tab stop, by the arrows.
func (op *operator) tabTo(ctx context.Context, el element, t labs.Target) (err error) {
	w := &tabbing{operator: op, el: el, t: t}
	if w.now, err = w.read(ctx); err != nil {
		return err
	}
	trapped, err := w.walk(ctx, "Tab")
	trap := w.at
	if err == nil && trapped && w.now.Behind {
		_, err = w.walk(ctx, "Shift+Tab")
	}
	switch {
	case err != nil:
		return err
	case w.now.Arrived:
		op.session.marker.mark(ctx, el, true)
		return nil
	case w.strayed:
		return surface.Cannot("the arrows move the focus around %s, but the harness found no way to it", called(ctx, el, t))
	case trapped:
		return surface.Refuse("%s cannot be reached by keyboard: the focus is trapped in %s", called(ctx, el, t), called(ctx, trap, labs.Target{}))
	}
	return surface.Refuse("%s cannot be reached by keyboard: Tab went round the page and never stopped on it", called(ctx, el, t))
}

func (w *tabbing) read(ctx context.Context) (bearing, error) {
	return askOf[bearing](ctx, w.el, "bearing")
}

// walk presses key until the focus arrives, has been round the page, or is trapped.
func (w *tabbing) walk(ctx context.Context, key string) (trapped bool, err error) {
	// The parts of a date field are several stops on one element, and a second
	// lap allows for a frame that took the focus late.
	const mostInPlace, mostLaps, mostGroups = 10, 2, 4
	visits, arrowed, inPlace := map[stop]int{}, map[handle]bool{}, 0
	var last stop
	for range mostPresses {
		if w.now.Disabled {
			return false, hindered("%s is disabled", called(ctx, w.el, w.t))
		}
		if !w.now.Arrived && len(w.now.Arrows) > 0 && !arrowed[w.now.Focus] && len(arrowed) < mostGroups {
			arrowed[w.now.Focus] = true
			if err := w.arrow(ctx); err != nil {
				return false, err
			}
		}
		if w.now.Arrived {
			return false, nil
		}
		if err := w.nextStop(ctx, key, inPlace <= 1); err != nil {
			return false, err
		}
		if now := (stop{w.at.frame.unique, w.at.handle}); now != last {
			last, inPlace = now, 0
			visits[now]++
		}
		if inPlace++; !w.now.Arrived && (inPlace > mostInPlace || visits[last] > mostLaps) {
			return inPlace > mostInPlace && w.at.handle != 0, nil
		}
	}
	return false, w.tooFar(ctx, w.el, w.t)
}

// nextStop presses Tab. An editor that keeps the key is given back its text,
// and Escape is tried, which by custom lets the next Tab out.
func (w *tabbing) nextStop(ctx context.Context, key string, mayEscape bool) error {
	before := w.now
	if err := w.step(ctx, key); err != nil || !before.InEditor || w.now.Focus != before.Focus {
		return err
	}
	var keys []string
	if w.now.Written != before.Written {
		keys = append(keys, "ControlOrMeta+z")
	}
	if mayEscape {
		keys = append(keys, "Escape")
	}
	for _, name := range keys {
		if err := w.step(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// step presses a key and finds the focus.
func (w *tabbing) step(ctx context.Context, key string) (err error) {
	if err := w.pressKeys(ctx, key); err != nil {
		return err
	}
	if top := w.el.frame; top.parent == nil && len(top.children) == 0 {
		w.now, err = w.read(ctx)
		w.at = element{top, w.now.Focus}
		return err
	}
	w.at, err = w.session.focus(ctx)
	if err == nil && (w.at.frame.parent != nil || w.at.handle == 0) {
		// The focus passes between processes after the key is acknowledged.
		if err = w.session.awaitDrawing(ctx, 1); err == nil {
			w.at, err = w.session.focus(ctx)
		}
	}
	if err == nil {
		w.now, err = w.read(ctx)
	}
	return err
}

// arrow heads for the element, trying each arrow at most once from each place,
// until it arrives, runs out of arrows or has long come no nearer.
func (w *tabbing) arrow(ctx context.Context) (err error) {
	const mostDetours = 60
	tried := map[handle][]string{}
	for nearest, detours, presses := math.Inf(1), 0, 0; !w.now.Arrived && detours < mostDetours; detours, presses = detours+1, presses+1 {
		if presses == mostPresses {
			return w.tooFar(ctx, w.el, w.t)
		}
		from, keys := w.now.Cursor, w.now.Arrows
		if w.now.InCell { // these go into a cell's own controls
			keys = []string{"F2", "Enter"}
		}
		i := slices.IndexFunc(keys, func(key string) bool { return !slices.Contains(tried[from], key) })
		if i < 0 {
			return nil
		}
		tried[from] = append(tried[from], keys[i])
		read := func() (bearing, error) { return w.read(ctx) }
		if w.now, err = pressAndRead(ctx, w.operator, keys[i], read, func(b bearing) bool { return b.Cursor != from && b.Cursor != 0 }); err != nil {
			return err
		}
		if w.now.Distance < nearest {
			nearest, detours = w.now.Distance, 0
		}
	}
	w.strayed = w.strayed || !w.now.Arrived
	return nil
}

// pressAndRead presses a key and reads its effect. Only if there is none yet
// does it wait for the page to draw, and read again.
func pressAndRead[T any](ctx context.Context, op *operator, key string, read func() (T, error), moved func(T) bool) (now T, err error) {
	if err = op.pressKeys(ctx, key); err != nil {
		return now, err
	}
	if now, err = read(); err != nil || moved(now) {
		return now, err
	}
	if err = op.session.awaitDrawing(ctx, 2); err != nil {
		return now, err
	}
	return read()
}

func (op *operator) pressAndWait(ctx context.Context, key string) error {
	if err := op.pressKeys(ctx, key); err != nil {
		return err
	}
	return op.session.awaitDrawing(ctx, 2)
}

// activateByKeys does with the keyboard what a click does.
func (op *operator) activateByKeys(ctx context.Context, el element, t labs.Target) error {
	offer, err := ask[*struct {
		List handle
		Name string
	}](ctx, el.frame, "offer", el.handle)
	if err != nil {
		return err
	}
	if offer == nil {
		return op.operateByKeys(ctx, el, t)
	}
	c := &choosing{operator: op, a: labs.Select(labs.Target{}, offer.Name), list: element{el.frame, offer.List}}
	if c.facts, err = c.list.facts(ctx); err != nil {
		return err
	}
	return c.takeByKeys(ctx, el)
}

// operateByKeys goes to el and presses what should work it. A control that the
// page built itself may take the focus and still answer only to the mouse.
func (op *operator) operateByKeys(ctx context.Context, el element, t labs.Target) error {
	if err := op.tabTo(ctx, el, t); err != nil {
		return err
	}
	f, err := el.facts(ctx)
	switch {
	case err != nil:
		return err
	case f.Text && f.Closed: // Enter would submit its form
		return op.pressKeys(ctx, "Alt+ArrowDown")
	case f.Text || f.Role == "slider" || f.Role == "spinbutton":
		return nil
	case f.Dropdown && !f.Open:
		return op.openListByKeys(ctx, el)
	case f.Native && f.Toggle:
		return op.pressKeys(ctx, "Space")
	case f.Native && f.Role != "combobox":
		return op.pressKeys(ctx, "Enter")
	}
	keys := []string{"Enter", "Space"}
	if f.Toggle {
		keys = []string{"Space", "Enter"}
	} else if f.Closed {
		keys = append(keys, "ArrowDown")
	}
	for _, name := range keys {
		if answered, err := op.answers(ctx, el, name); answered || err != nil {
			return err
		}
	}
	if f.Checked || f.Selected { // the arrows that reached it have chosen it too
		return nil
	}
	return surface.Refuse("%s takes the focus, but neither Enter nor Space operates it", called(ctx, el, t))
}

// activity grows whenever the page around el does something.
func (op *operator) activity(ctx context.Context, el element) (int, error) {
	n, err := ask[int](ctx, el.frame, "activity")
	return n + locked(op.session, func() int { return op.session.begun }), err
}

// answers presses a key and reports whether the page did anything about it.
func (op *operator) answers(ctx context.Context, el element, name string) (bool, error) {
	if err := op.session.awaitDrawing(ctx, 1); err != nil {
		return false, err
	}
	before, err := op.activity(ctx, el)
	if err != nil {
		return false, err
	}
	if err := op.pressKeys(ctx, name); err != nil {
		return false, err
	}
	drawn := op.session.awaitDrawing(ctx, 2)
	after, err := op.activity(ctx, el)
	if err = cmp.Or(drawn, err); isStale(err) {
		return true, nil
	}
	return after != before || err != nil, unlessDialog(err)
}
