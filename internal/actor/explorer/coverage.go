package explorer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

// noteUse remembers that a control of the present view was used.
func (e *Explorer) noteUse(c facts.Control) {
	v := e.view()
	if c.List > len(v.Lists) || c.List > 0 && c.Row > len(v.ListOf(c).Rows) {
		return
	}
	e.addMet(e.viewOf(v), c, e.judge.KeyOf(v, c))
}

func (e *Explorer) addMet(view string, c facts.Control, key string) {
	if c.Zone == facts.Site {
		view = rules.Everywhere
	}
	if !slices.Contains(e.met[view], key) {
		e.met[view] = append(e.met[view], key)
	}
}

// Coverage says how far the explorer has got.
func (e *Explorer) Coverage() labs.Coverage {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.coverage()
}

func (e *Explorer) coverage() labs.Coverage {
	const mostListed = 50
	c := labs.Coverage{Pages: []string{}, Met: map[string][]string{}, Limit: e.limit, Failure: e.failure, Left: len(e.queue)}
	if e.doing != nil && e.doing.tier < account || e.limit != "" {
		c.Left++
	}
	if c.Complete = e.failure == "" && e.limit == "" && e.ended; c.Complete {
		c.Left = 0
	}
	for _, p := range e.pages {
		c.Pages, c.Met[p.view] = append(c.Pages, rules.PageOf(p.address)), []string{}
	}
	for view, keys := range e.met {
		c.Met[view] = slices.Sorted(slices.Values(keys))
	}
	c.Controls, c.Untried = len(e.passedOver), slices.Clone(e.passedOver)
	for _, n := range e.all {
		if strings.HasPrefix(n.id, "focus ") || n.seenIn != nil {
			continue
		}
		name := n.control.Called()
		if n.form != nil && !n.form.lone {
			name = "the form of " + n.form.name
			c.Forms = append(c.Forms, labs.FormCoverage{View: n.view, Name: n.form.name, Accepted: n.form.accepted, Said: cmp.Or(n.form.said, n.whyUntried())})
		}
		if c.Controls++; n.used || n.usedInPassing {
			c.Tried++
		} else if len(c.Untried) < mostListed {
			c.Untried = append(c.Untried, name+" on "+n.view+": "+n.whyUntried())
		}
	}
	if more := c.Controls - c.Tried - len(c.Untried); more > 0 {
		c.Untried = append(c.Untried, fmt.Sprintf("and %d more", more))
	}
	return c
}

func (n *node) whyUntried() string {
	if n.used {
		return ""
	}
	return cmp.Or(n.untried, "it was not reached")
}

// Linked is a view that a link leads to.
type Linked struct{ View, Page, Link string }

// Beyond returns the views that e reached by links before it wrote anything, and other never did.
func (e *Explorer) Beyond(other *Explorer) (views []Linked) {
	for _, p := range e.pages {
		if _, seen := other.templates[p.view]; !seen && p.by != "" && other.nodes["link "+p.view] == nil {
			views = append(views, Linked{p.view, rules.PageOf(p.address), p.by})
		}
	}
	return views
}
