package explorer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// chartList queues the experiments on a view's main list, if it can be sorted or has pages.
func (e *Explorer) chartList(v *facts.View) {
	list := rules.MainList(v)
	if e.chartBoxes(v, list); len(list.Rows) < 3 {
		return
	}
	const early, most = 3, 8
	for i, c := range e.sorters(list.Key) {
		switch n := e.place("sort "+list.Key+c.Place+strconv.Itoa(cmp.Or(c.Column, -i)), v, c); {
		case n == nil:
		case i < early:
			e.enqueue(lists, n, func() { e.trySorting(n) })
		case i < most:
			e.enqueue(buttons, n, func() { e.trySorting(n) })
		default:
			n.untried = lookAlike
		}
	}
	if next, ok := e.nextPage(); ok {
		if n := e.place("pages "+list.Key, v, next); n != nil {
			n.list = list.Key
			e.enqueue(lists, n, func() { e.tryPaging(n) })
			e.enqueue(deletions, n, func() { e.emptyLastPage(n) })
		}
	}
	e.chartStates(v, list)
}

// chartCounts queues a visit to the links that announce how many rows they lead to, those with signs in their names first.
func (e *Explorer) chartCounts(v *facts.View) {
	const most = 4
	links := v.Where(func(c facts.Control) bool {
		return c.Href != "" && c.Usable() && sameSite(c.Href, v.URL) && (c.Column == 0 && rules.Announces(c) > 0 || rules.CountBeside(v, c) > 0)
	})
	links = slices.DeleteFunc(slices.Clone(links), func(c facts.Control) bool { return c.Place != links[0].Place || e.avoids(c) })
	if len(links) < 2 {
		return
	}
	if n := e.place("counts "+links[0].Place, v, links[0]); n != nil {
		signs := func(c facts.Control) int { return len(awkwardSigns.FindAllString(c.Name, -1)) }
		slices.SortStableFunc(links, func(a, b facts.Control) int { return signs(b) - signs(a) })
		n.seenIn, n.used = v, true
		e.enqueue(again, n, func() {
			for _, link := range links[:min(len(links), most)] {
				isLink := func(c facts.Control) bool { return c.Href == link.Href && c.Place == link.Place }
				if !e.pressAny(e.view(), isLink) {
					e.load(n.address)
					e.pressAny(e.view(), isLink)
				}
			}
		})
	}
}

var awkwardSigns = regexp.MustCompile(`[&#+%/?'"]`)

// sorters are the controls in a list's header, one to a column, or else those beside it that sort.
func (e *Explorer) sorters(key string) []facts.Control {
	v := e.view()
	heads := slices.CompactFunc(v.Where(func(c facts.Control) bool {
		if c.List == 0 || c.Row > 0 || c.Column == 0 || v.ListOf(c).Key != key || c.Field != nil || !c.Usable() || e.avoids(c) {
			return false
		}
		title := strings.TrimFunc(v.ListOf(c).Columns[c.Column-1].Name, isNoLetter)
		return title != "" && (strings.Contains(lower(c.Name), lower(title)) || !c.Opens && (vocab.Sort.In(c.Name) || c.Name != "" && strings.Trim(c.Name, "▲▼△▽↑↓↕⇅⬍ ") == ""))
	}), func(a, b facts.Control) bool { return a.Column == b.Column })
	if len(heads) > 0 {
		return heads
	}
	return v.Where(func(c facts.Control) bool { return c.Usable() && rules.Sorts(v, c) && !e.avoids(c) })
}

func (e *Explorer) nextPage() (facts.Control, bool) {
	fits := e.view().Where(func(c facts.Control) bool {
		return rules.IsNext(e.view(), c) && c.Usable() && !e.avoids(c) && !slices.ContainsFunc(e.view().Fields(c.Form), holdsNoNumber)
	})
	if len(fits) == 0 {
		return facts.Control{}, false
	}
	// A number may lead back, where the present page is not marked.
	if i := slices.IndexFunc(fits, func(c facts.Control) bool { return vocab.Next.In(c.Name) }); i >= 0 {
		return fits[i], true
	}
	return fits[len(fits)-1], true
}

// holdsNoNumber tells the fields of a form of several steps from the size and the number of a page.
func holdsNoNumber(c facts.Control) bool {
	first, _, _ := strings.Cut(c.Field.Value, " ")
	_, err := strconv.Atoi(first)
	return err != nil || !vocab.Page.In(c.Name+" "+c.Field.Note+" "+c.Field.Value)
}

// turnPage goes to the list's next page, and reports whether there was one.
func (e *Explorer) turnPage() bool {
	next, ok := e.nextPage()
	if !ok {
		return false
	}
	s := e.agree(e.press(next))
	return worked(s) && s.Changed() && listsDiffer(s)
}

// extend asks the list for more rows by the button below it, and reports whether they came.
func (e *Explorer) extend() bool {
	v := e.view()
	last := slices.IndexFunc(v.Controls, func(c facts.Control) bool {
		return c.Row > 2 && c.Row == len(v.ListOf(c).Rows) && v.ListOf(c).Key == rules.MainList(v).Key
	})
	return last >= 0 && e.pressAny(v, func(c facts.Control) bool {
		return c.Row == 0 && c.Zone == "" && c.Field == nil && c.Href == "" && !c.Opens && !c.Submits && len(c.Name) < 24 && vocab.More.In(c.Name) && !vocab.Create.Begins(c.Name) &&
			slices.IndexFunc(v.Controls, func(o facts.Control) bool { return o.Handle == c.Handle }) > last
	}) && e.judge.Last().Extends()
}

// trySorting sorts by a column both ways, and sees whether the order lasts to the next page.
func (e *Explorer) trySorting(n *node) {
	if !e.isHere(n) {
		e.goTo(n.address)
	}
	if !worked(e.pressNode(n)) {
		return
	}
	sorters := e.sorters(rules.MainList(e.view()).Key)
	if i := slices.IndexFunc(sorters, func(c facts.Control) bool {
		return c.Column == n.control.Column && (c.Column > 0 || strings.Contains(c.Name, strings.TrimFunc(n.control.Name, isNoLetter)))
	}); i >= 0 && !worked(e.press(sorters[i])) {
		return
	}
	if _, paged := e.nextPage(); paged {
		e.turnPage()
		e.load(n.address)
	}
}

func (e *Explorer) tryPaging(n *node) {
	const most = 6
	e.load(n.address)
	if _, ok := e.reach(n); !ok {
		return
	}
	e.via, n.used = n, true
	if e.turnPage() {
		e.pressAny(e.view(), func(c facts.Control) bool {
			return c.Zone == n.control.Zone && rules.IsPrevious(c)
		})
		e.load(n.address)
	}
	for i := 0; i < most && e.turnPage(); i++ {
		continue
	}
}

// emptyLastPage takes the rows off a list's last page, by whatever has been seen to write, and looks at the first again.
func (e *Explorer) emptyLastPage(n *node) {
	const mostPages, mostRows = 6, 5
	e.load(n.address)
	pages := 0
	for pages < mostPages && e.turnPage() {
		pages++
	}
	if _, more := e.nextPage(); more || pages == 0 {
		return
	}
	writers := slices.DeleteFunc(slices.Clone(e.all), func(o *node) bool { return !o.writes || o.form != nil || !e.isHere(o) })
	slices.SortStableFunc(writers, func(a, b *node) int { return min(a.control.Row, 1) - min(b.control.Row, 1) })
	address, presses := e.view().URL, 0
	for _, o := range writers {
		for rows := len(e.view().List(n.list).Rows); rows > 0 && presses < mostRows && e.view().URL == address; presses++ {
			c, ok := e.find(o)
			if _, more := e.nextPage(); !ok || more {
				break
			}
			e.remove(o, c, true)
			now := len(e.view().List(n.list).Rows)
			if now >= rows {
				break
			}
			rows = now
		}
	}
	e.load(n.address)
}

func listsDiffer(s *rules.Step) bool {
	return !slices.EqualFunc(s.Before.Lists, s.After.Lists, func(a, b facts.List) bool { return slices.EqualFunc(a.Rows, b.Rows, slices.Equal) })
}

func isNoLetter(r rune) bool { return !isLetter(r) }
