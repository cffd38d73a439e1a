package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// reach brings a node's control into reach, and returns it.
func (e *Explorer) reach(n *node) (facts.Control, bool) {
	if e.view().Document == e.shifted {
		e.reload()
	}
	if c, ok := e.find(n); ok && e.isRightPlace(n) {
		n.lost = 0
		return c, true
	}
	if n.lost++; n.lost > 2 {
		return facts.Control{}, false
	}
	defer func() {
		if e.isHere(n) {
			n.lost = 0
		}
	}()
	if e.view().Dialog != "" && (n.parent == nil || !e.isHere(n.parent)) {
		e.closeDialog()
	}
	way := e.wayTo(n)
	for _, start := range []func(){
		func() {},
		func() {
			if !e.hasJustLoaded(way[0].address) {
				e.goTo(way[0].address)
			}
		},
		func() {
			if !n.popup && !e.hasJustLoaded(n.address) {
				e.load(n.address)
			}
		},
		func() {
			if !n.popup && n.origin != n.address && n.rowAbove() == nil && e.view().Status >= 400 { // its item has gone
				n.address = n.origin
				e.load(n.address)
			}
		},
	} {
		start()
		if c, ok := e.follow(way); ok {
			return c, true
		}
	}
	// Its page may need what made it, as the last step of a checkout does.
	const deepest, mostInVain = 6, 2
	if p := n.parent; p != nil && !slices.Contains(way, p) && n.depth < deepest && p.inVain < mostInVain && (p.form != nil || p.control.Href == "" || p.control.Row > 0) {
		p.inVain++
		if c, ok := e.reach(p); ok && worked(e.use(p, c)) && e.isHere(n) {
			p.inVain--
			return e.find(n)
		}
	}
	return facts.Control{}, false
}

// hasJustLoaded reports whether the last action has brought up a fresh page for an address.
func (e *Explorer) hasJustLoaded(address string) bool {
	s := e.stepAt(int(e.attempts.Load()))
	return s.Loaded() && s.Write() == nil && (s.After.URL == address || s.Action.Do == labs.ActionNavigate && s.Action.Value == pathOf(address))
}

func (e *Explorer) isHere(n *node) bool { _, ok := e.find(n); return ok }

// isRightPlace reports whether a node that is in reach was opened in the way that the task wants:
// for its item, and by its own opener.
func (e *Explorer) isRightPlace(n *node) bool {
	v := e.view()
	if n.form != nil && n.form.opener != nil && e.via != n.form.opener && e.via != n && !e.hasJustOpened(n.form.opener) {
		return false
	}
	if len(e.item) == 0 || n.rowAbove() == nil || n.rowAbove() == n {
		return true
	}
	return e.isItem(v.Heading()) || slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Field != nil && !c.Behind && e.isItem(c.Field.Value) }) || e.via == n.parent
}

func (e *Explorer) hasJustOpened(n *node) bool {
	return e.opened == n && e.openedAt == int(e.attempts.Load())
}

// wayTo returns n and the nodes above it, from the first that an address leads to. An item is reached through its row.
func (e *Explorer) wayTo(n *node) []*node {
	way, row := []*node{n}, n.rowAbove()
	for at := n; at.parent != nil && (at.parent.view == at.view || at.popup || row != nil && !slices.Contains(way, row)); at = at.parent {
		way = append(way, at.parent)
	}
	slices.Reverse(way)
	return way
}

// follow goes down a way, from the last of its nodes that is in reach.
func (e *Explorer) follow(way []*node) (facts.Control, bool) {
	for from := 0; ; {
		at := len(way) - 1
		for at >= from && (!e.isHere(way[at]) || !e.isRightPlace(way[at])) {
			at--
		}
		if at < from {
			return facts.Control{}, false
		}
		c, _ := e.find(way[at])
		if c.Row > 0 && e.seeking && !e.showsItem() && e.pageToItem() {
			var ok bool
			if c, ok = e.find(way[at]); !ok {
				return c, false
			}
		}
		if at == len(way)-1 {
			return c, true
		}
		// A form is not sent again and again for what no longer comes of it.
		const mostInVain = 3
		if step := way[at]; rules.Deletes(c) || step.inVain >= mostInVain || !worked(e.use(step, c)) {
			return facts.Control{}, false
		} else if step.form != nil && !e.isHere(way[at+1]) {
			step.inVain++
		}
		from = at + 1
	}
}

// pageToItem turns the pages of a list until the item that was just saved shows, and reports whether it has turned any.
func (e *Explorer) pageToItem() (turned bool) {
	const most = 4
	e.seeking = false
	for i := 0; i < most && !e.showsItem() && (e.turnPage() || e.extend()); i++ {
		turned = true
	}
	return turned
}

// use presses a node's control, or sends its form.
func (e *Explorer) use(n *node, c facts.Control) *rules.Step {
	if n.form != nil {
		if sent := e.send(n, plainly); sent != nil {
			return sent.Step
		}
		return nil
	}
	e.via = n
	s := e.agree(e.press(c))
	if worked(s) {
		n.used, n.writes = true, n.writes || s.Wrote()
		n.opensBeside = n.opensBeside || s.OpensBeside() && s.Retitles()
		e.opened, e.openedAt = n, int(e.attempts.Load())
	}
	return s
}

// goTo opens an address as a person would: by a link, if the page has one.
func (e *Explorer) goTo(address string) {
	e.leavePopup()
	v := e.view()
	e.via = nil
	if i := slices.IndexFunc(v.Controls, func(c facts.Control) bool {
		return isSameAddress(c.Href, address) && c.Usable() && c.Zone == facts.Site && !e.avoids(c)
	}); i >= 0 && e.inPage() && v.URL != address {
		if worked(e.agree(e.press(v.Controls[i]))) {
			return
		}
	}
	e.load(address)
}

// load opens an address in a new document.
func (e *Explorer) load(address string) {
	e.leavePopup()
	if e.via = nil; e.hasJustLoaded(address) && e.stepAt(int(e.attempts.Load())).Action.Do == labs.ActionNavigate {
		return
	}
	if e.view().URL == address && strings.Contains(address, "#") {
		e.reload()
	} else if s := e.do(labs.Visit(pathOf(address))); !s.Loaded() && worked(s) && (e.view().Dialog != "" || e.view().Frozen()) {
		e.reload() // only the fragment has changed
	}
}

// leavePopup closes the window that a page has opened. Other pages would take themselves for popups in it.
func (e *Explorer) leavePopup() {
	for e.view().Popup && worked(e.answer(e.perform(labs.Press("Control", "w")), true)) {
		e.via = nil
	}
}

// pathOf leaves out the origin, which differs from world to world.
func pathOf(address string) string {
	u, err := facts.ParseURL(address)
	if err != nil {
		return address
	}
	u.Scheme, u.Host, u.User = "", "", nil
	return "/" + strings.TrimPrefix(u.String(), "/")
}

// closeDialog tries the dialog's own way out, and then Escape.
func (e *Explorer) closeDialog() {
	e.via = nil
	if c, ok := e.cancelButton(0); ok {
		if s := e.agree(e.press(c)); worked(s) && e.view().Dialog != "" && (e.view().Dialog != s.Before.Dialog || len(s.News) > 0) { // it asks about unsaved changes
			e.blind = true
			e.pressAny(e.view(), func(c facts.Control) bool { return isYes(c) && !rules.Deletes(c) })
			e.blind = false
		}
	}
	if e.view().Dialog != "" {
		e.agree(e.do(labs.Press("Escape")))
	}
}

func isYes(c facts.Control) bool {
	return c.Field == nil && c.Form == 0 && vocab.Confirm.Begins(c.Name)
}

// sayYes answers the question that a step has put in a dialog without fields, if it has, and returns the last step.
func (e *Explorer) sayYes(s *rules.Step) *rules.Step {
	v := e.view()
	if !worked(s) || s.Wrote() || s.Loaded() || v.Dialog == "" || slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Field != nil && !c.Behind }) {
		return s
	}
	if yes := v.Where(func(c facts.Control) bool { return c.Usable() && isYes(c) && !e.avoids(c) }); len(yes) > 0 {
		return e.agree(e.press(yes[0]))
	}
	return s
}

// cancelButton finds the way out of a form or, with 0, out of the dialog.
func (e *Explorer) cancelButton(form int) (facts.Control, bool) {
	fits := e.view().Where(func(c facts.Control) bool {
		return c.Usable() && c.Field == nil && rules.IsCancel(c.Name) && !e.avoids(c) && (form > 0 && c.Form == form || form == 0 && c.Zone == facts.Panel)
	})
	if len(fits) == 0 {
		c, ok := rules.WayOut(e.view(), form)
		return c, ok && !e.avoids(c)
	}
	return fits[len(fits)-1], true
}

// settle lets a page finish by itself, when a task is done again to confirm what it found.
func (e *Explorer) settle() {
	e.awaitHeld()
	for waited := 0; e.patient && waited < secondsFor(e.view()); waited++ {
		e.wait()
		e.unplanned++
	}
}

// awaitHeld waits for a write that the last action has held back while it offers an Undo, and reports whether that came.
func (e *Explorer) awaitHeld() bool {
	last := e.judge.Last()
	held := last.Write() == nil && !last.Kept() && slices.ContainsFunc(last.After.Controls, func(c facts.Control) bool { return vocab.Undo.Begins(c.Name) && last.Brought(c) })
	for waited := 0; held && waited < secondsFor(e.view()); waited++ {
		if e.unplanned++; e.wait().Write() != nil {
			return true
		}
	}
	return false
}

// secondsFor is how long a page may still be at work by itself.
func secondsFor(v *facts.View) int {
	switch {
	case v.Pending():
		return 6
	case v.Live:
		return 3
	}
	return 0
}

// compareWithLoad loads the page afresh, and once more if that could tell a difference from noise.
func (e *Explorer) compareWithLoad() {
	e.settle()
	e.via = nil
	if s := e.reload(); worked(s) && s.Differs() {
		e.reload()
		e.unplanned++
	}
}

// checkWrite does so after a step that has written without a load.
func (e *Explorer) checkWrite(s *rules.Step) {
	if worked(s) && s.Wrote() && !s.Loaded() {
		e.compareWithLoad()
	}
}

// otherViews returns the site's own links to other views, if one of its links leads back to this one.
func (e *Explorer) otherViews() []facts.Control {
	v := e.view()
	links := v.Where(func(c facts.Control) bool {
		return c.Zone == facts.Site && c.Href != "" && c.Usable() && sameSite(c.Href, v.URL) && lateTier(c) == views && !e.avoids(c)
	})
	if !slices.ContainsFunc(links, func(c facts.Control) bool { return isSameAddress(c.Href, v.URL) }) {
		return nil
	}
	return slices.DeleteFunc(links, func(c facts.Control) bool { return e.judge.ShapeOf(c.Href) == e.judge.ShapeOf(v.URL) })
}

func isSameAddress(a, b string) bool {
	return strings.TrimSuffix(a, "#/") == strings.TrimSuffix(b, "#/")
}

// leaveAndReturn goes to another view and back by the site's own links, which a page may answer from its memory.
func (e *Explorer) leaveAndReturn() {
	here := e.view().URL
	if others := e.otherViews(); e.inPage() && len(others) > 0 && worked(e.agree(e.press(others[0]))) {
		e.goTo(here)
	}
}
