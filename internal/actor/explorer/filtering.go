package explorer

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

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
	if now, ok := rules.Twin(e.view(), field); ok {
		if scope, titles := rules.ScopeOf(e.view(), now.Form); titles != "" && scope.Field.Value != titles && !e.avoids(scope) {
			e.set(scope, titles)
		}
	}
	field, ok := rules.Twin(e.view(), field)
	if !ok {
		return nil
	}
	s := e.agree(e.act(field, labs.Action{Kind: labs.ActionFill, Text: text}))
	if !worked(s) || s.Loaded() || listsDiffer(s) && len(s.After.Buttons(field.Form)) == 0 {
		return s
	}
	return e.apply(field)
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
		if !ok || e.viewOf(e.view()) != n.view {
			field, ok = e.reach(n)
		}
		if e.via = n; ok && worked(e.search(field, text)) {
			n.used, n.form.accepted = true, true
		}
		return ok
	}
	if field, ok := e.reach(n); !ok {
		return
	} else if field.Field.Value != "" {
		e.load(n.address)
	}
	_, paged := e.nextPage()
	letter := commonLetter(rules.MainList(e.view()))
	words := firstWords(cmp.Or(rules.CellFor(rules.MainList(e.view()), n.control), e.knownTitle(func(rows int) int { return min(1, rows-1) })))
	if !ask(words) {
		return
	}
	resets := e.hasReset(n.control)
	if paged && len(rules.MainList(e.view()).Rows) < 3 {
		e.turnPage() // there should be none
	}
	if words != lower(words) {
		ask(lower(words))
	}
	ask(e.values.nonsense())
	ask("")
	if resets && ask(words) && e.reset(n.control) {
		e.load(n.address)
	}
	if paged && e.turnPage() {
		ask(words)
		ask(letter)
		e.turnPage()
		ask("")
	}
}

// isResetOf reports whether a control says that it clears the form of a field. It may be disabled or away while that is empty.
func (e *Explorer) isResetOf(field facts.Control) func(facts.Control) bool {
	field, _ = rules.Twin(e.view(), field)
	return func(c facts.Control) bool {
		return c.Field == nil && c.Row == 0 && c.Form == field.Form && c.Form > 0 && rules.ClearsFilter(c)
	}
}

func (e *Explorer) hasReset(field facts.Control) bool {
	return slices.ContainsFunc(e.view().Controls, e.isResetOf(field))
}

func (e *Explorer) reset(field facts.Control) bool { return e.pressAny(e.view(), e.isResetOf(field)) }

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
			e.search(field, "")
			break
		}
	}
	for i := range list.Rows {
		if title := rules.Title(list, i); awkwardSigns.MatchString(title) && !e.isMade(title) && len(title) < 100 && field.Field.MaxLength == 0 {
			e.search(field, title)
			break
		}
	}
	e.search(field, `'50% (d"Or & é`)
	e.search(field, "")
}

// searchColumn is for a further text field of a filter. It asks for what the column of that name has, and for what none has.
func (e *Explorer) searchColumn(n *node, field facts.Control) {
	e.load(n.address)
	if _, ok := e.reach(n); !ok || !isFree(field) {
		return
	}
	e.via = n
	if cell := rules.CellFor(rules.MainList(e.view()), field); cell != "" {
		e.search(field, cell)
	}
	e.search(field, e.values.nonsense())
	e.load(n.address)
}

// tryDays filters for the days around that of a row, and then for that day alone.
func (e *Explorer) tryDays(n *node, from, to facts.Control) {
	e.load(n.address)
	if _, ok := e.reach(n); !ok {
		return
	}
	for _, days := range rules.Days(rules.MainList(e.view())) {
		if _, ok := e.reach(n); !ok || len(days) < 3 {
			return
		}
		e.via, n.used = n, true
		for _, margin := range []int{1, 0} {
			for i, field := range []facts.Control{from, to} {
				if now, ok := rules.Twin(e.view(), field); ok {
					e.set(now, days[len(days)/2].AddDate(0, 0, margin*(2*i-1)).Format(time.DateOnly))
				}
			}
			e.apply(to)
		}
		e.load(n.address)
	}
}

// tryChoosing takes a filter's options in turn, with the next page of each, returns to the first, and takes one from the second page.
func (e *Explorer) tryChoosing(n *node, field facts.Control) {
	const most = 4
	if _, ok := e.reach(n); !ok {
		return
	}
	options, resets := e.optionsOf(field), false
	for i, option := range append(options[:min(len(options), most)], field.Field.Value) {
		e.via = n
		s := e.choose(field, option)
		if !worked(s) {
			continue
		}
		n.used, n.form.accepted, resets = true, true, resets || e.hasReset(field)
		if s.Sent != nil {
			n.writes = true
			e.compareWithLoad()
			e.takeBack(n, field, "")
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
	if len(options) > 0 && resets && worked(e.choose(field, options[min(len(options), most)-1])) {
		e.reset(field)
		e.load(n.address)
	}
	if _, paged := e.nextPage(); paged && len(options) > 0 && e.turnPage() {
		e.choose(field, options[min(len(options), most)-1])
		e.load(n.address)
	}
}
