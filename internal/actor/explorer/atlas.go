package explorer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// node is something that can be tried: a control, a form or a row to hover over.
type node struct {
	// Control is as it was last seen. A form has that of its button, or of its first field.
	surface.Control
	form  *surface.Form
	hover bool

	// url and route are those of the page on which it was first seen, after parent.
	url, route string
	parent     *turn
	present    bool
	enabled    bool // it has been seen enabled
	inModal    bool

	tries, failures int
	used, primed    bool
	// skipped says why it is left alone.
	skipped string

	variants   []variant              // those that a form has yet to get
	fields     map[labs.Target]string // the keys of its fields
	unfillable map[string]bool
}

// opener returns what was used to bring n into reach.
func (n *node) opener() *node {
	for t := n.parent; t != nil; t = t.parent {
		if t.node != nil {
			return t.node
		}
	}
	return nil
}

func (n *node) abandon(why string) { n.skipped = cmp.Or(n.skipped, why) }

// fail notes an action that did not work. A form is tried again without a field that took no value.
func (n *node) fail(result labs.ActionResult) {
	if key, ok := n.fields[result.Action.Target]; ok && !n.unfillable[key] {
		n.unfillable[key] = true
		if !n.used && len(n.unfillable) < 4 {
			n.variants = slices.Insert(n.variants, 0, plausible)
		}
		return
	}
	n.failures++
	switch covered := strings.Contains(result.Failure, "covered"); {
	case n.form != nil && (n.used || n.failures < 3):
	case n.failures > 1 || !covered:
		n.abandon(result.Failure)
	default:
		n.primed = true
	}
}

// kind is what the nodes with one key share.
type kind struct {
	tried, tries int
	// situations are those in which it has been tried.
	situations map[string]bool
}

// atlas is all that has been seen.
type atlas struct {
	avoid  []string
	hovers bool

	home     string // the subject's host
	nodes    []*node
	byID     map[string]*node
	here     []*node
	kinds    map[string]*kind
	families map[string]int // how many keys of each have been tried
	pages    []string
	shapes   map[string]bool
	// recent is the last control that was used.
	recent *node
}

func newAtlas(avoid []string, hovers bool) *atlas {
	return &atlas{
		avoid: avoid, hovers: hovers,
		byID: map[string]*node{}, kinds: map[string]*kind{}, families: map[string]int{}, shapes: map[string]bool{},
	}
}

func (a *atlas) isOurs(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host == a.home && strings.HasPrefix(u.Scheme, "http")
}

func (a *atlas) avoids(c surface.Control) bool {
	text := strings.ToLower(cmp.Or(c.Name, c.Called))
	if c.Href != "" {
		text += "\n" + strings.ToLower(pathOf(c.Href))
	}
	return slices.ContainsFunc(a.avoid, func(part string) bool { return strings.Contains(text, strings.ToLower(strings.TrimSpace(part))) })
}

// chart records a page, which the turn after has led to.
func (a *atlas) chart(page surface.Offers, after *turn) {
	for _, n := range a.here {
		n.present = false
	}
	a.here = nil
	if after != nil && after.node != nil {
		a.recent = after.node
	}
	if u, err := url.Parse(page.URL); err == nil && a.home == "" {
		a.home = u.Host
	}
	if !a.isOurs(page.URL) {
		return
	}
	if !a.shapes[page.Shape] {
		a.shapes[page.Shape], a.pages = true, append(a.pages, page.Route)
	}
	see := func(c surface.Control, form *surface.Form, hover bool) {
		n := a.byID[c.Key+"\n"+c.Member]
		if n == nil {
			n = &node{Control: c, form: form, hover: hover, url: page.URL, route: page.Route, parent: after}
			a.admit(n)
		}
		if !n.present {
			n.Control, n.form, n.present, n.inModal, n.enabled = c, form, true, page.Modal != "", n.enabled || !c.Disabled
			a.here = append(a.here, n)
		}
	}
	for i := range page.Forms {
		form := &page.Forms[i]
		c := *cmp.Or(form.Submit, &form.Fields[0].Control)
		c.Key, c.Member, c.Family, c.Disabled = form.Key, "", form.Key, false
		see(c, form, false)
	}
	for _, c := range page.Controls {
		see(c, nil, false)
	}
	for _, c := range page.Hovers {
		if a.hovers {
			see(c, nil, true)
		}
	}
}

func (a *atlas) admit(n *node) {
	a.byID[n.Key+"\n"+n.Member], a.nodes = n, append(a.nodes, n)
	if a.kinds[n.Key] == nil {
		a.kinds[n.Key] = &kind{situations: map[string]bool{}}
	}
	switch {
	case a.avoids(n.Control):
		n.skipped = "the lab avoids it"
	case n.Href != "" && !a.isOurs(n.Href):
		n.skipped = "it leaves the app"
	case n.Upload:
		n.skipped = "it asks for a file"
	case n.form != nil:
		n.variants, n.fields, n.unfillable = variantsOf(*n.form), map[labs.Target]string{}, map[string]bool{}
	}
}

// origin returns the turn that brought a control into reach.
func (a *atlas) origin(c surface.Control) *turn { return a.byID[c.Key+"\n"+c.Member].parent }

// presentLike returns n or, failing that, the same control of another row, if it is on the page.
func (a *atlas) presentLike(n *node) *node {
	if n.present {
		return n
	}
	if i := slices.IndexFunc(a.here, func(o *node) bool { return o.Key == n.Key && o.skipped == "" }); i >= 0 && n.Href == "" {
		return a.here[i]
	}
	return nil
}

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
}

var (
	destroys = regexp.MustCompile(`(?i)\b(delete|remove|clear|destroy|discard|archive|trash|erase|empty|reset|withdraw|revoke|deactivate)\b|🗑`)
	resets   = regexp.MustCompile(`(?i)^(clear|reset|cancel)\b`)
	closes   = regexp.MustCompile(`(?i)^(cancel|close|dismiss|back|no\b|[×✕✖x]$)`)
	leaves   = regexp.MustCompile(`(?i)\b(sign|log) ?(out|off)\b|\b(delete|close)\b.*\baccount\b`)
)

// The order in which things are tried. What could take others out of reach comes last.
const (
	first = iota
	again
	removesRow
	removesAll
	endsSession
	never
)

// How many of each are tried.
const (
	mostOfFamily = 10 // differently named controls of one list
	mostKin      = 2  // links of one name that end alike
	mostRows     = 2  // rows, for one control
	mostLinks    = 6  // rows, for one link
	mostTries    = 7  // uses of a control that does nothing
)

// urgency says when n should be tried.
func (e *Explorer) urgency(n *node, now []string) int {
	k := e.kinds[n.Key]
	limit := mostOfFamily
	if strings.HasPrefix(n.Family, "link ") {
		limit = mostKin
	}
	when := never
	switch {
	case n.skipped != "" || n.Disabled:
	case n.form != nil && len(n.variants) == 0:
	case n.form != nil && (n.tries == 0 || n.present && (len(n.form.Fields) <= 2 || !n.used)):
		when = first
	case n.form != nil:
		when = again
	case n.primed && n.present:
		return first
	case k.tries == 0 && e.families[n.Family] < mostKin:
		when = first
	case k.tries == 0 && e.families[n.Family] < limit:
		when = again
	case k.tries == 0 || n.hover:
	case n.tries == 0 && n.Href != "" && k.tried < mostLinks && n.InRow:
		when = again
	case !n.present:
	case n.Idle && k.tries < mostTries && !n.Chosen && !n.InRow:
		if primer, _ := e.primer(n, now); primer != nil {
			when = again
		} else if e.isNew(n, now) {
			return first
		}
	case n.tries == 0 && k.tried < mostRows && n.Href == "" && (n.Role != "checkbox" || n.Idle) && !destroys.MatchString(n.Name):
		when = again
	case n.Role == "button" && k.tries < 2 && !n.InRow && !n.inModal && n.Form == "" && !closes.MatchString(n.Name) && e.page.Rows == 0 && !k.situations["rows 0"]:
		when = again // now that the list is empty
	}
	switch {
	case when == never || n.hover:
		return when
	case leaves.MatchString(n.Name) || n.Href != "" && leaves.MatchString(pathOf(n.Href)):
		return endsSession
	case n.inModal && n.present && n.opener() != nil && destroys.MatchString(n.opener().Name):
		return when // it confirms what has waited its turn
	case n.InRow && (destroys.MatchString(n.Name+" "+n.Called) || closes.MatchString(n.Name) && len([]rune(n.Name)) == 1):
		return removesRow
	case destroys.MatchString(n.Name):
		return removesAll
	}
	return when
}

// order ranks the things of one page: what keeps the explorer there comes first.
func order(n *node) int {
	switch {
	case n.Idle || n.primed:
		return 0
	case n.form == nil && n.Form != "" && (n.Role == "combobox" || n.Role == "option"), n.Role == "option":
		return 1
	case n.form != nil:
		return 2
	case n.hover:
		return 3
	case closes.MatchString(n.Name):
		return 7
	case n.Href != "":
		return 6
	case n.InRow:
		return 4
	}
	return 5
}

// choose returns what to try next: the most urgent, on this page if possible.
func (e *Explorer) choose(now []string) *node {
	var best *node
	bestRank := []int{never}
	for _, n := range slices.Concat(e.here, e.nodes) {
		rank := []int{e.urgency(n, now), 2, 0}
		if n.present {
			rank[1], rank[2] = 0, order(n)
		} else if e.trip != nil && e.trip.to == n {
			rank[1] = 1
		}
		if rank[0] != never && slices.Compare(rank, bestRank) < 0 {
			best, bestRank = n, rank
		}
	}
	return best
}

// Coverage says how far the explorer has got.
func (e *Explorer) Coverage() labs.Coverage {
	const mostListed = 50
	c := labs.Coverage{Pages: e.pages, Complete: e.complete}
	counted := map[string]bool{}
	for _, n := range e.nodes {
		if n.used && !n.hover && !counted[n.Key] {
			counted[n.Key] = true
			c.Tried++
		}
	}
	c.Controls = c.Tried
	for _, n := range e.nodes {
		why := n.skipped
		switch {
		case counted[n.Key] || n.hover:
			continue
		case why != "":
		case !n.enabled:
			why = "it was never enabled"
		case e.complete || e.families[n.Family] >= mostOfFamily:
			continue // others of its list stand for it
		default:
			why = "the budget ended"
		}
		counted[n.Key] = true
		if c.Controls++; len(c.Untried) < mostListed {
			c.Untried = append(c.Untried, n.Called+" on "+n.route+": "+why)
		}
	}
	return c
}
