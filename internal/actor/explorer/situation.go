package explorer

import (
	"slices"
	"strconv"

	"github.com/humanishtest/humanish/internal/surface"
)

// The situations on which a control's effect may depend.
const (
	ticked = "something is ticked"
	filled = "a field is filled"
)

// situation describes the state of the page, in parts that each deserve a try.
func (e *Explorer) situation() []string {
	now := []string{"rows " + strconv.Itoa(min(e.page.Rows, 2))}
	if slices.ContainsFunc(e.page.Controls, func(c surface.Control) bool { return c.Role == "checkbox" && c.Checked }) {
		now = append(now, ticked)
	}
	if e.field(false) != nil {
		now = append(now, filled)
	}
	if e.recent != nil && destroys.MatchString(e.recent.Name) && !e.recent.Idle {
		now = append(now, "after a removal")
	}
	return now
}

// field returns a line of text on the page that is empty, or one that is not.
func (e *Explorer) field(empty bool) *surface.Field {
	for _, form := range e.page.Forms {
		for i, f := range form.Fields {
			if isLine(f) && f.Empty == empty && !e.avoids(f.Control) {
				return &form.Fields[i]
			}
		}
	}
	return nil
}

// primer returns what would bring about a situation in which an idle control has not been tried.
func (e *Explorer) primer(n *node, now []string) (*surface.Field, string) {
	k := e.kinds[n.Key]
	if !n.Idle || n.Href != "" || n.Chosen || n.primed || e.isNew(n, now) {
		return nil, ""
	}
	i := slices.IndexFunc(e.page.Controls, func(c surface.Control) bool {
		return c.Role == "checkbox" && !c.Checked && !c.Disabled && !e.avoids(c)
	})
	if i >= 0 && !k.situations[ticked] {
		return &surface.Field{Control: e.page.Controls[i]}, ticked
	}
	if f := e.field(true); f != nil && !k.situations[filled] && (resets.MatchString(n.Name) || n.Form != "") {
		return f, filled
	}
	return nil, ""
}

// situationsOf adds, for a control that has done nothing, the use of one of its neighbours.
func (a *atlas) situationsOf(n *node, now []string) []string {
	if r := a.recent; r != nil && n.Idle && r.Key != n.Key && r.Group == n.Group && !r.Idle {
		return append(slices.Clone(now), "after "+r.Key)
	}
	return now
}

func (a *atlas) isNew(n *node, now []string) bool {
	return slices.ContainsFunc(a.situationsOf(n, now), func(s string) bool { return !a.kinds[n.Key].situations[s] })
}

func (a *atlas) noteTry(n *node, now []string) {
	k := a.kinds[n.Key]
	if k.tries == 0 {
		a.families[n.Family]++
	}
	if n.tries == 0 {
		k.tried++
	}
	n.tries, k.tries, n.primed = n.tries+1, k.tries+1, false
	for _, s := range a.situationsOf(n, now) {
		k.situations[s] = true
	}
	if a.leadsBack(n) {
		k.situations["back to "+a.recent.Key] = true
	}
	if k.tries > 1 && k.view && !n.Idle {
		k.revisits++
	}
	k.epoch, k.known = a.epoch, len(a.nodes)
}
