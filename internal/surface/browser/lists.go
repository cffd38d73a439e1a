package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// listing is what a list offers at one moment.
type listing struct {
	Names   []string
	Matches []handle // the options that fit the wanted one best
	// Searchable is set if the focus is where typing would narrow the list.
	Searchable bool
	// Scroller is the box in which the options scroll, if they do. ToMatch is
	// how far a wheel must turn it for the match to be in sight.
	Scroller *struct {
		Handle                        handle
		Above, Below, Height, ToMatch float64
	}
}

// choosing is a choice under way. It lasts over the tries of one action.
type choosing struct {
	*operator
	a     labs.Action
	list  element
	facts operation

	opened, typed bool
	offered       []string // every option seen so far
	swept         int      // how many had been seen when the list was last gone through
}

// choose opens a list, unless it is open, and picks the option named a.Text.
func (op *operator) choose(ctx context.Context, a labs.Action) error {
	c := &choosing{operator: op, a: a, swept: -1}
	return op.session.patiently(ctx, a.Wait, func() (err error) {
		// An open list often hides or renames its control, so that is kept while it lasts.
		if c.opened {
			if c.facts, err = c.list.facts(ctx); err == nil {
				return c.try(ctx)
			}
		}
		if c.list, err = op.session.target(ctx, a.Target); err != nil {
			return err
		}
		if c.facts, err = c.list.facts(ctx); err != nil {
			return err
		}
		return c.try(ctx)
	})
}

func (c *choosing) try(ctx context.Context) error {
	if c.facts.Select || c.facts.Suggests { // the options are known before it is opened
		l, err := c.look(ctx)
		if err != nil || len(l.Matches) != 1 {
			return cmp.Or(err, c.lack(ctx, l))
		}
		if c.facts.Suggests {
			return c.search(ctx)
		}
	}
	if err := c.open(ctx); err != nil {
		return err
	}
	l, err := c.look(ctx)
	if err == nil && len(l.Matches) == 0 && l.Searchable && !c.typed {
		if err = c.search(ctx); err == nil {
			l, err = c.look(ctx)
		}
	}
	switch {
	case err != nil:
		return err
	case len(l.Matches) == 1:
		return c.take(ctx, l)
	case len(l.Matches) == 0 && l.Scroller != nil && len(c.offered) > c.swept:
		return c.sweep(ctx, l)
	}
	return c.lack(ctx, l)
}

func (c *choosing) look(ctx context.Context) (listing, error) {
	l, err := askOf[listing](ctx, c.list, "listing", c.a.Text)
	seen := make(map[string]bool, len(c.offered))
	for _, name := range c.offered {
		seen[name] = true
	}
	c.offered = append(c.offered, slices.DeleteFunc(slices.Clone(l.Names), func(name string) bool { return seen[name] })...)
	return l, err
}

func (c *choosing) open(ctx context.Context) error {
	f := c.facts
	if f.Open && (f.Select || f.Focused || !f.Text) || f.Select && !f.Dropdown || !f.Select && (c.opened || f.Role == "listbox") {
		return nil
	}
	if !f.Select && !f.Open {
		if _, err := ask[any](ctx, c.list.frame, "rememberClosed"); err != nil {
			return err
		}
	}
	if err := c.activate(ctx, c.list, c.a.Target); err != nil {
		return err
	}
	c.opened = true
	if err := c.session.awaitDrawing(ctx, 2); err != nil || f.Select || !c.session.opts.Limits.KeyboardOnly {
		return err
	}
	if l, err := c.look(ctx); err != nil || len(l.Names) > 0 {
		return err
	}
	return c.pressAndWait(ctx, "ArrowDown")
}

// search types the option's name, so that the list narrows to it or fetches it.
func (c *choosing) search(ctx context.Context) error {
	if c.typed = true; c.facts.Suggests {
		if err := c.enter(ctx, c.list, c.a.Target); err != nil {
			return err
		}
	}
	if err := c.pressKeys(ctx, "ControlOrMeta", "a"); err != nil {
		return err
	}
	if err := c.typeText(ctx, strings.Join(strings.Fields(c.a.Text), " ")); err != nil {
		return err
	}
	return c.session.settle(ctx, 2)
}

// sweep goes through a list that may draw only the options in sight.
func (c *choosing) sweep(ctx context.Context, l listing) (err error) {
	const mostTurns = 500
	defer func() { c.swept = len(c.offered) }()
	if c.session.opts.Limits.KeyboardOnly {
		found, _, err := c.arrowToOption(ctx)
		if err != nil || !found {
			return cmp.Or(err, c.lack(ctx, l))
		}
		return c.confirm(ctx)
	}
	by := -l.Scroller.Above
	for turns := 0; ; turns++ {
		if turns == mostTurns {
			return surface.Cannot("%s has more than %d pages of options, and %q is not on those", called(ctx, c.list, c.a.Target), mostTurns, c.a.Text)
		}
		before := l.Scroller.Above
		if l, err = c.turnWheel(ctx, l, by); err != nil {
			return err
		}
		if len(l.Matches) == 1 {
			return c.take(ctx, l)
		}
		if l.Scroller == nil || len(l.Matches) > 1 || l.Scroller.Below < 1 || turns > 0 && l.Scroller.Above == before {
			return c.lack(ctx, l)
		}
		by = min(l.Scroller.Height, l.Scroller.Below)
	}
}

func (c *choosing) turnWheel(ctx context.Context, l listing, by float64) (listing, error) {
	if by == 0 {
		return l, nil
	}
	at, err := c.aim(ctx, element{c.list.frame, l.Scroller.Handle}, c.a.Target, aiming{Dragging: true})
	if err == nil {
		err = c.wheel(ctx, at, point{Y: by}, 0)
	}
	if err == nil {
		err = c.session.settle(ctx, 3)
	}
	if err != nil {
		return l, err
	}
	return c.look(ctx)
}

// take picks the one match. It adds to the choices of a list that takes several.
func (c *choosing) take(ctx context.Context, l listing) error {
	choice, t := element{c.list.frame, l.Matches[0]}, labs.Role("option", c.a.Text)
	f, err := choice.facts(ctx)
	switch {
	case err != nil || f.Selected && (c.facts.Multiple || f.Multiple):
		return err
	case f.Disabled:
		return hindered("%s is disabled", t)
	case c.session.opts.Limits.KeyboardOnly && c.facts.Select && !c.facts.Dropdown:
		return c.tabTo(ctx, choice, t) // the arrows choose as they go
	case c.session.opts.Limits.KeyboardOnly && !c.facts.Select && c.facts.Role != "listbox" && !f.Native:
		return c.takeByKeys(ctx, choice)
	case c.facts.Select && c.facts.Multiple:
		adding, _ := heldKeys([]string{"ControlOrMeta"})
		return c.activateHolding(ctx, choice, t, adding)
	case l.Scroller != nil && l.Scroller.ToMatch != 0 && !c.session.opts.Limits.KeyboardOnly:
		if l, err = c.turnWheel(ctx, l, l.Scroller.ToMatch); err != nil || len(l.Matches) != 1 {
			return cmp.Or(err, errReplaced)
		}
		choice.handle = l.Matches[0]
	}
	return c.activate(ctx, choice, t)
}

func (c *choosing) takeByKeys(ctx context.Context, choice element) error {
	before, err := c.activity(ctx, c.list)
	if err != nil {
		return err
	}
	found, followed, err := c.arrowToOption(ctx)
	switch {
	case err != nil:
		return err
	case found:
		return c.confirm(ctx)
	case followed:
		return surface.Refuse("option %q cannot be reached by keyboard: the arrows went through %s and never stopped on it", c.a.Text, called(ctx, c.list, c.a.Target))
	}
	if after, err := c.activity(ctx, c.list); err != nil || after != before {
		return cmp.Or(err, surface.Cannot("%s answers the arrows, but does not show which option they are on in a way that the harness can read", called(ctx, c.list, c.a.Target)))
	}
	return c.operateByKeys(ctx, choice, labs.Role("option", c.a.Text))
}

// highlight is where the arrows stand in a list.
type highlight struct {
	Key        string // tells the option from others; empty if none is marked
	Fits, Back bool   // it is the wanted one; the wanted one comes before it
}

// arrowToOption goes along the list in both directions. followed is set if it could tell where it was.
func (c *choosing) arrowToOption(ctx context.Context) (found, followed bool, err error) {
	if c.facts.Role == "listbox" {
		if err := c.tabTo(ctx, c.list, c.a.Target); err != nil {
			return false, false, err
		}
	}
	read := func() (highlight, error) { return askOf[highlight](ctx, c.list, "highlight", c.a.Text) }
	at, err := read()
	arrows := []string{"ArrowDown", "ArrowUp"}
	if at.Back {
		slices.Reverse(arrows)
	}
	for _, arrow := range arrows {
		for seen := map[string]bool{}; err == nil && !at.Fits && !seen[at.Key]; {
			if seen[at.Key] = true; len(seen) > mostPresses {
				return false, true, c.tooFar(ctx, c.list, c.a.Target)
			}
			at, err = pressAndRead(ctx, c.operator, arrow, read, func(now highlight) bool { return now.Key != at.Key })
			followed = followed || at.Key != ""
		}
	}
	return at.Fits, followed, err
}

func (c *choosing) confirm(ctx context.Context) error {
	keys := []string{"Enter", "Space"}
	if c.facts.Text && !c.facts.ReadOnly {
		keys = keys[:1]
	}
	for _, name := range keys {
		if answered, err := c.answers(ctx, c.list, name); answered || err != nil {
			return err
		}
	}
	return surface.Refuse("the arrows reach option %q, but %s does not choose it", c.a.Text, strings.Join(keys, " or "))
}

// lack is why no one option can be picked.
func (c *choosing) lack(ctx context.Context, l listing) error {
	return notYet(func() string {
		const mostNamed = 20
		var names []string
		for _, name := range c.offered[:min(len(c.offered), mostNamed)] {
			names = append(names, strconv.Quote(name))
		}
		if len(c.offered) > mostNamed {
			names = append(names, fmt.Sprintf("and %d more", len(c.offered)-mostNamed))
		}
		count := "no option"
		if len(l.Matches) > 1 {
			count = "more than one option"
		}
		return fmt.Sprintf("%s has %s %q; it offers: %s", called(ctx, c.list, c.a.Target), count, c.a.Text, cmp.Or(strings.Join(names, ", "), "nothing"))
	})
}

// exposeList has a select that is about to be opened draw its list in the page, and returns how far that has moved it.
func (op *operator) exposeList(ctx context.Context, el element) (point, error) {
	restyled, err := ask[*struct {
		Target labs.Target
		Moved  point
	}](ctx, el.frame, "restyle", el.handle)
	if restyled == nil {
		return point{}, err
	}
	op.session.update(func() {
		op.session.report(labs.EventHarness, "%s was restyled while open, so that its list is drawn in the page", restyled.Target)
	})
	return restyled.Moved, err
}

func (op *operator) openListByKeys(ctx context.Context, el element) error {
	if _, err := op.exposeList(ctx, el); err != nil {
		return err
	}
	return op.pressKeys(ctx, "Space")
}
