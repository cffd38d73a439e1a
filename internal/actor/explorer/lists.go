package explorer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// chartList queues the experiments on a view's main list, if it can be sorted or has pages.
func (e *Explorer) chartList(v *facts.View) {
	list := rules.MainList(v)
	if len(list.Rows) < 3 {
		return
	}
	const early, most = 3, 8
	for i, c := range e.sorters(list.Key) {
		switch n := e.place("sort "+list.Key+c.Place+strconv.Itoa(c.Column), v, c); {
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
}

// sorters are the controls in a list's header, one to a column.
func (e *Explorer) sorters(key string) []facts.Control {
	v := e.view()
	return slices.CompactFunc(v.Where(func(c facts.Control) bool {
		if c.List == 0 || c.Row > 0 || c.Column == 0 || v.ListOf(c).Key != key || c.Field != nil || !c.Usable() || e.avoids(c) {
			return false
		}
		title := strings.TrimFunc(v.ListOf(c).Columns[c.Column-1].Name, func(r rune) bool { return !isLetter(r) })
		return title != "" && strings.Contains(lower(c.Name), lower(title))
	}), func(a, b facts.Control) bool { return a.Column == b.Column })
}

func (e *Explorer) nextPage() (facts.Control, bool) {
	fits := e.view().Where(func(c facts.Control) bool { return rules.IsNext(c) && c.Usable() && c.Form == 0 && !e.avoids(c) })
	if len(fits) == 0 {
		return facts.Control{}, false
	}
	return fits[len(fits)-1], true
}

// turnPage goes to the list's next page, and reports whether there was one.
func (e *Explorer) turnPage() bool {
	next, ok := e.nextPage()
	if !ok {
		return false
	}
	s := e.agree(e.press(next))
	return worked(s) && s.Changed() && next.Name != "2"
}

// trySorting sorts by a column both ways, and sees whether the order lasts to the next page.
func (e *Explorer) trySorting(n *node) {
	if e.patient || !e.isHere(n) {
		e.goTo(n.address)
	}
	if !worked(e.pressNode(n)) {
		return
	}
	sorters := e.sorters(n.list)
	if i := slices.IndexFunc(sorters, func(c facts.Control) bool { return c.Column == n.control.Column }); i >= 0 && worked(e.press(sorters[i])) {
		if _, paged := e.nextPage(); paged {
			e.turnPage()
			e.load(n.address)
		}
	}
}

func (e *Explorer) tryPaging(n *node) {
	const most = 6
	e.load(n.address)
	if _, ok := e.reach(n); !ok {
		return
	}
	e.via, n.used = n, true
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

// searchField returns the view's own search, before that of the whole site.
func (e *Explorer) searchField() (facts.Control, bool) {
	fits := e.view().Where(func(c facts.Control) bool {
		return rules.IsSearch(c) && c.Usable() && c.Zone != facts.Site && !e.avoids(c)
	})
	if len(fits) == 0 {
		return facts.Control{}, false
	}
	return fits[0], true
}

// search types into a search field and, unless the list follows by itself, sends it.
func (e *Explorer) search(field facts.Control, text string) *rules.Step {
	field, ok := rules.Twin(e.view(), field)
	if !ok {
		return nil
	}
	s := e.agree(e.act(field, labs.Action{Kind: labs.ActionFill, Text: text}))
	if !worked(s) || listsDiffer(s) && len(s.After.Buttons(field.Form)) == 0 {
		return s
	}
	return e.apply(field)
}

func listsDiffer(s *rules.Step) bool {
	return !slices.EqualFunc(s.Before.Lists, s.After.Lists, func(a, b facts.List) bool { return slices.EqualFunc(a.Rows, b.Rows, slices.Equal) })
}

// apply sends the form of a search or a filter, by its button or by Enter.
func (e *Explorer) apply(field facts.Control) *rules.Step {
	field, ok := rules.Twin(e.view(), field)
	if !ok {
		return nil
	}
	if senders := e.senders(e.view(), field.Form); len(senders) > 0 && (senders[0].Submits || vocab.Search.In(senders[0].Name) || !field.IsText()) {
		return e.agree(e.press(senders[0]))
	}
	if !field.IsText() || slices.ContainsFunc(e.view().Buttons(field.Form), e.avoids) {
		return nil
	}
	return e.agree(e.act(field, labs.Press("Enter")))
}

// firstWords is the start of a title, as a person would search for it.
func firstWords(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return ""
	}
	if two := strings.Join(words[:min(2, len(words))], " "); strings.HasPrefix(title, two) {
		return two
	}
	return words[0]
}

// knownTitle is that of a row of the present view, or else of the last list that was seen.
func (e *Explorer) knownTitle(pick func(rows int) int) string {
	for _, s := range slices.Backward(e.judge.Steps()) {
		if list := rules.MainList(s.After); len(list.Rows) > 0 && len(list.Rows[0]) > 1 {
			return rules.Title(list, pick(len(list.Rows)))
		}
	}
	return "a"
}

// trySearching searches for a row by its own words, in two cases and from two pages, then for nothing that is there, and clears the field.
func (e *Explorer) trySearching(n *node) {
	ask := func(text string) bool {
		field, ok := rules.Twin(e.view(), n.control)
		if !ok || e.judge.ViewOf(e.view()) != n.view {
			field, ok = e.reach(n)
		}
		if e.via = n; ok && worked(e.search(field, text)) {
			n.used, n.form.accepted = true, true
		}
		return ok
	}
	if field, ok := e.reach(n); !ok {
		return
	} else if field.Field.Value != "" || e.patient {
		e.load(n.address)
	}
	_, paged := e.nextPage()
	letter := commonLetter(rules.MainList(e.view()))
	words := firstWords(e.knownTitle(func(rows int) int { return min(1, rows-1) }))
	if !ask(words) {
		return
	}
	if words != lower(words) {
		ask(lower(words))
	}
	ask(e.values.nonsense())
	ask("")
	if paged && e.turnPage() {
		ask(words)
		ask(letter)
		e.turnPage()
		ask("")
	}
}

// commonLetter is one that most rows have and some lack, so that a search for it still has pages.
func commonLetter(list facts.List) string {
	best, most := "a", 0
	for letter := 'a'; letter <= 'z'; letter++ {
		n := 0
		for i := range list.Rows {
			if strings.ContainsRune(lower(rules.Title(list, i)), letter) {
				n++
			}
		}
		if n > most && n < len(list.Rows) {
			best, most = string(letter), n
		}
	}
	return best
}

// searchAwkwardly searches for signs that a query or a pattern may take for its own, and for what the explorer has made.
func (e *Explorer) searchAwkwardly(n *node) {
	field, ok := e.reach(n)
	if !ok {
		return
	}
	e.via = n
	list := rules.MainList(e.view())
	for i := range list.Rows {
		if title := rules.Title(list, i); e.isMade(title) {
			e.search(field, firstWords(title))
			break
		}
	}
	e.search(field, `50% (d'Or & é`)
	e.search(field, "")
}

// tryChoosing takes a filter's options in turn, with the next page of each, and returns to the first.
func (e *Explorer) tryChoosing(n *node, field facts.Control) {
	const most = 4
	if e.patient {
		e.load(n.address)
	}
	if _, ok := e.reach(n); !ok {
		return
	}
	options := e.optionsOf(field)
	for i, option := range append(options[:min(len(options), most)], field.Field.Value) {
		e.via = n
		s := e.choose(field, option)
		if !worked(s) {
			continue
		}
		n.used, n.form.accepted = true, true
		if s.Sent != nil {
			n.writes = true
			e.compareWithLoad()
			return
		}
		if _, paged := e.nextPage(); paged && i < len(options) {
			e.turnPage()
		}
		if i < len(options)-1 && i < most-1 { // each option is held against the whole list
			e.load(n.address)
			e.reach(n)
		}
	}
}
