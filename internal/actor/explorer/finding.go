package explorer

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
)

// find returns a node's control in the present view. Of several rows it takes that of
// e.item, or else one of the explorer's own making, or else the second.
func (e *Explorer) find(n *node) (facts.Control, bool) {
	v := e.view()
	isLink := strings.HasPrefix(n.id, "link ")
	if n.control.Zone != facts.Site && !isLink && e.templates[e.viewOf(v)] != e.templates[n.view] || v.Foreign {
		return facts.Control{}, false
	}
	fits := v.Where(func(c facts.Control) bool {
		if isLink {
			return c.Usable() && c.Href != "" && (c.Href == n.control.Href || c.Row == 0 && c.Name == n.control.Name && "link "+e.judge.ShapeOf(c.Href) == n.id)
		}
		return c.Place == n.control.Place && !c.Behind && (c.Field != nil || !c.Disabled) && e.keyOf(v, c) == n.key
	})
	fits = slices.DeleteFunc(fits, func(c facts.Control) bool {
		return e.avoids(c) || rules.Deletes(c) && !rules.Deletes(n.control) || len(fits) > 1 && e.isOwnRow(v, c)
	})
	return e.preferred(v, fits)
}

func (e *Explorer) preferred(v *facts.View, fits []facts.Control) (facts.Control, bool) {
	for _, suits := range []func(c facts.Control) bool{
		func(c facts.Control) bool { return e.row > 0 && c.Row == e.row },
		func(c facts.Control) bool { return e.isItem(v.RowOf(c)...) },
		func(c facts.Control) bool { return slices.ContainsFunc(v.RowOf(c), e.isMade) },
		func(facts.Control) bool { return true },
	} {
		some := slices.DeleteFunc(slices.Clone(fits), func(c facts.Control) bool { return !suits(c) })
		// An app that always acts on its first row is right by chance there.
		if i := slices.IndexFunc(some, func(c facts.Control) bool { return c.Row != 1 }); len(some) > 0 {
			return some[max(i, 0)], true
		}
	}
	return facts.Control{}, false
}

// isItem reports whether one of the texts is that of the item that the task is about.
func (e *Explorer) isItem(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return e.values.has(text, e.item) })
}

// isMade reports whether a text holds what the explorer made up for an item.
func (e *Explorer) isMade(text string) bool { return e.values.isMade(text) }

// rowAbove returns the nearest node at or above n that stands in a row.
func (n *node) rowAbove() *node {
	for at := n; at != nil; at = at.parent {
		if at.control.Row > 0 && at.form == nil && !strings.HasPrefix(at.id, "link ") {
			return at
		}
		if at.parent != nil && at.parent.view != at.view && !at.ofItem && at.parent.control.Row == 0 {
			break
		}
	}
	return nil
}
