package explorer

import (
	"regexp"
	"slices"
	"strings"
)

// leadsBack reports whether n has yet to be tried as the way back to the form that was just sent.
func (a *atlas) leadsBack(n *node) bool {
	r := a.recent
	return n.Back && n.present && r != nil && r.form != nil && r.Onward && !r.present && !a.kinds[n.Key].situations["back to "+r.Key]
}

// sequel returns the control that has been used before to confirm n, or as the step after it.
func (a *atlas) sequel(n *node) *node {
	for _, next := range a.here {
		opener := next.opener()
		follows := opener != nil && opener.Key == n.Key && next.used && next.skipped == "" && !next.Disabled
		if follows && (next.inModal || n.Onward && !n.present) && (next.Onward || concludes.MatchString(next.Name)) {
			return next
		}
	}
	return nil
}

var (
	destroys  = regexp.MustCompile(`(?i)\b(delete|remove|clear|destroy|discard|archive|trash|erase|empty|reset|withdraw|revoke|deactivate)\b|🗑`)
	resets    = regexp.MustCompile(`(?i)^(clear|reset|cancel)\b`)
	concludes = regexp.MustCompile(`(?i)^(yes|ok|confirm|delete|remove|finish|done|submit|send|save|create|place|book|pay|order)\b`)
	closes    = regexp.MustCompile(`(?i)^(cancel|close|dismiss|back|no\b|[×✕✖x]$)`)
	languages = regexp.MustCompile(`(?i)^(Deutsch|Español|Français|Italiano|Português|Nederlands|Русский|日本語|中文|简体中文)`)
	leaves    = regexp.MustCompile(`(?i)\b(sign|log) ?(out|off)\b|\b(delete|close)\b.*\baccount\b`)
)

// The order in which things are tried. What could take others out of reach comes last.
const (
	// tours sees the main views, and what an empty one offers, before anything is entered.
	tours = iota
	first
	again
	revisits
	removesRow
	removesAll
	empties
	revisitsEmpty
	endsSession
	never
)

// How many of each are tried.
const (
	mostOfFamily = 10 // differently named controls of one list
	mostKin      = 2  // links of one name that end alike
	mostRows     = 4  // rows, for one control
	mostRevisits = 2  // of a view, and one more once a row is gone
	mostViews    = 8  // views that are visited again
	mostRemoved  = 12 // rows of a list that is emptied
	mostLinks    = 6  // rows, for one link
	mostTries    = 7  // uses of a control that does nothing
)

// urgency says when n should be tried.
func (e *Explorer) urgency(n *node, now []string) int {
	k := e.kinds[n.Key]
	limit := mostOfFamily
	if strings.HasPrefix(n.Family, "link ") {
		limit = mostKin
	} else if strings.HasPrefix(n.Family, "own ") {
		limit = mostRows
	}
	when := never
	switch {
	case n.skipped != "" || n.Disabled || !n.present && (n.elusive || n.own && e.families[n.Family] >= mostRows):
	case e.leadsBack(n):
		return first
	case n.form != nil && len(n.variants) == 0:
	case n.form != nil && (n.tries == 0 || n.present && (len(n.form.Fields) <= 2 || !n.used || n.primed)):
		when = first
	case n.form != nil:
		when = again
	case n.primed && n.present:
		return first
	case k.tries == 0 && n.present && (k.view && n.Role != "button" || e.isEmptyView(n)):
		when = tours
	case k.tries == 0 && e.families[n.Family] < mostKin:
		when = first
	case k.tries == 0 && e.families[n.Family] < limit, k.tries == 0 && n.Href != "" && !n.InRow && limit == mostOfFamily:
		when = again
	case k.tries == 0 || n.hover:
	case k.removes && !e.large:
		if n.present && k.tries < 2*mostRemoved && (e.rows <= mostRemoved || k.tried < mostRows) {
			return empties
		}
	case n.tries == 0 && n.Href != "" && k.tried < mostLinks && n.IsListed():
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
	if when == never && k.view && n.used && !n.Idle && !n.elusive && n.skipped == "" && !n.Disabled {
		when = e.revisit(k)
	}
	switch {
	case when == never || n.hover:
		return when
	case e.translating[n.Group], leaves.MatchString(n.Name) || n.Href != "" && leaves.MatchString(pathOf(n.Href)):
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

// revisit says when a view should be seen again, since it may show what has been entered or removed.
func (e *Explorer) revisit(k *kind) int {
	switch {
	case k.epoch == e.epoch || e.large:
	case e.emptied && k.revisits <= mostRevisits:
		return revisitsEmpty
	case k.revisits == 0, k.revisits < mostRevisits && k.known < len(e.nodes):
		return revisits
	}
	return never
}

// isEmptyView reports whether n is a button that the tour has led to, on a view with nothing else to use.
func (e *Explorer) isEmptyView(n *node) bool {
	opener := n.opener()
	return n.Role == "button" && !n.Navigates && e.page.Rows == 0 && len(e.page.Forms) == 0 && opener != nil && e.kinds[opener.Key].view
}

// isFleeting reports whether only the last entry has brought n up, as a search without results does.
func (e *Explorer) isFleeting(n *node) bool {
	opener := n.opener()
	return n.tries == 0 && !n.InRow && n.Href == "" && n.parent == e.last() && opener != nil && opener.form != nil && opener.tries > 1 && opener.present
}

// order ranks the things of one page: what keeps the explorer there comes first.
func (e *Explorer) order(n *node) int {
	switch {
	case n.Idle || n.primed || e.leadsBack(n):
		return 0
	case e.isFleeting(n), n.form == nil && n.Form != "" && (n.Role == "combobox" || n.Role == "option"), n.Role == "option":
		return 1
	case n.form != nil:
		return 2
	case n.hover:
		return 3
	case closes.MatchString(n.Name):
		return 7
	case n.Href != "" || n.Navigates:
		return 6
	case n.InRow:
		return 4
	}
	return 5
}

// choose returns what to try next: the most urgent, on this page if possible.
// In an app that is too large for the budget, it spreads its tries over the
// pages that are nearest to the first.
func (e *Explorer) choose(now []string) *node {
	const triesAtOnce = 8
	urgencies, urgent := map[*node]int{}, map[string]bool{}
	for _, n := range e.nodes {
		if urgencies[n] = e.urgency(n, now); urgencies[n] <= first {
			urgent[n.Key] = true
		}
	}
	e.large = e.large || len(urgent) > e.budget/8
	var best *node
	bestRank := []int{never}
	for _, n := range slices.Concat(e.here, e.nodes) {
		rank := []int{urgencies[n], 0, 2, 0}
		onTheWay := e.trip != nil && e.trip.to == n
		switch {
		case n.present:
			rank[2], rank[3] = 0, e.order(n)
		case onTheWay:
			rank[2] = 1
		}
		switch {
		case !e.large || onTheWay || n.present && n.inModal:
		case n.Href != "":
			rank[1] = n.depth + 1
		case n.present && e.spent[n.route] < triesAtOnce:
		default:
			rank[1] = n.depth + 1 + e.spent[n.route]/triesAtOnce
		}
		if rank[0] != never && slices.Compare(rank, bestRank) < 0 {
			best, bestRank = n, rank
		}
	}
	return best
}
