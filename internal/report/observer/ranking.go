package observer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// arrange gives each fault one row, and puts the rows in order.
func arrange(list []obstacle) []obstacle {
	slices.SortStableFunc(list, byWeight)
	list = foldInto(list, isFinding, isReport)
	list = foldInto(list, isMeasured, func(o obstacle) bool { return !isMeasured(o) })
	slices.SortStableFunc(list, byWeight)
	return groupUnnamed(list)
}

func isMeasured(o obstacle) bool { return o.Basis == measured }
func isFinding(o obstacle) bool  { return o.Claims != nil }
func isReport(o obstacle) bool   { return !isMeasured(o) && !isFinding(o) }

// The parts of the list, in their order.
const (
	blockers = iota
	signalled
	others
	unnamed
	accepted
)

func (o obstacle) part() int {
	switch {
	case o.Accepted:
		return accepted
	case o.signal.Kind == labs.SignalUnnamedControl:
		return unnamed
	case o.Missed > 0 && o.signal.Kind == "" && !isReport(o), slices.ContainsFunc(o.Also, func(a obstacle) bool { return a.part() == blockers }):
		return blockers
	case o.signal.Kind != "":
		return signalled
	}
	return others
}

// byWeight orders signals by gravity, and all else by how many sessions met it.
func byWeight(a, b obstacle) int {
	gravity := func(o obstacle) int {
		if o.part() == blockers {
			return 0
		}
		return gravityOf(o.signal)
	}
	firmness := func(o obstacle) int { return slices.Index([]string{measured, opinion, reported}, o.Basis) }
	return cmp.Or(a.part()-b.part(), gravity(a)-gravity(b), len(b.Met)-len(a.Met), b.Missed-a.Missed, firmness(a)-firmness(b))
}

// foldInto moves each guest under the first host that it tells of.
func foldInto(list []obstacle, host, guest func(obstacle) bool) (kept []obstacle) {
	folded := map[int]bool{}
	for i, g := range list {
		if !guest(g) {
			continue
		}
		if j := slices.IndexFunc(list, func(h obstacle) bool { return host(h) && !h.Accepted && sameFault(h, g) }); j >= 0 {
			inner := g.Also
			g.Also = nil
			list[j].Also, folded[i] = slices.Concat(list[j].Also, []obstacle{g}, inner), true
		}
	}
	for i, o := range list {
		if !folded[i] {
			kept = append(kept, o)
		}
	}
	return kept
}

// sameFault needs a session that met both. Then a finding must cite the other, or
// the action at which that was measured; a report must name its control.
func sameFault(host, guest obstacle) bool {
	cites := func(finding, o obstacle) bool {
		return o.quote != "" && slices.ContainsFunc(finding.cited, func(text string) bool { return strings.Contains(text, o.quote) })
	}
	switch {
	case !slices.ContainsFunc(host.Met, func(m moment) bool {
		return slices.ContainsFunc(guest.Met, func(g moment) bool { return g.ID == m.ID })
	}):
		return false
	case isFinding(host):
		return cites(host, guest)
	case isFinding(guest):
		return cites(guest, host) || host.ofAction && slices.ContainsFunc(host.Met, func(m moment) bool { return guest.citesStep(m) })
	}
	return namesControl(guest.quote, cmp.Or(host.signal.Control, host.Title))
}

func (o obstacle) citesStep(m moment) bool {
	return slices.ContainsFunc(o.Claims, func(c claim) bool { return slices.Contains(c.Cites, moment{ID: m.ID, Step: m.Step}) })
}

var describedControl = regexp.MustCompile(`(\w+) "([^"]{2,})"`)

// namesControl takes "Coupon" and "the coupon button" for button "Coupon", but not "a coupon".
func namesControl(text, control string) bool {
	m := describedControl.FindStringSubmatch(control)
	if m == nil {
		return false
	}
	named, err := regexp.MatchString(fmt.Sprintf(`(^|\PL)(%[2]s|(?i:%[2]s\PL+(%[1]s|field)))($|\PL)`, m[1], regexp.QuoteMeta(m[2])), text)
	return err == nil && named
}

// groupUnnamed makes one row of several controls without a name, which could otherwise fill the list.
func groupUnnamed(list []obstacle) []obstacle {
	from := slices.IndexFunc(list, func(o obstacle) bool { return o.part() == unnamed })
	to := from + 1
	for from >= 0 && to < len(list) && list[to].part() == unnamed {
		to++
	}
	if to-from < 2 {
		return list
	}
	group := obstacle{Basis: measured, Kind: list[from].Kind, Title: words.Count(to-from, "control") + " have no name", Members: slices.Clone(list[from:to])}
	for _, o := range group.Members {
		for _, m := range o.Met {
			if !slices.ContainsFunc(group.Met, func(g moment) bool { return g.ID == m.ID }) {
				group.Met = append(group.Met, m)
			}
		}
	}
	return slices.Replace(list, from, to, group)
}
