package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// pageNumber is the number that a control shows and nothing else, or 0.
func pageNumber(c facts.Control) int {
	shows, _, _ := strings.Cut(c.Reads, "\n")
	for _, text := range []string{c.Name, shows} {
		if n, err := strconv.Atoi(latinDigits(text)); err == nil && c.Row == 0 && c.Field == nil && len(c.Name) < 24 && strings.Contains(c.Name, text) {
			return n
		}
	}
	return 0
}

// isPageNumber reports whether a line is a bare number, and that of a control which turns to a page or the one that such controls leave out.
func isPageNumber(v *facts.View, l facts.Line) bool {
	n, err := strconv.Atoi(l.Text)
	return err == nil && slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return pageNumber(c) > 0 && pageNumber(c) != n }) &&
		(n == presentPage(v) || slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return pageNumber(c) == n }))
}

// presentPage is the number that a row of page numbers marks, or leaves out. It is 0 if that does not show.
func presentPage(v *facts.View) int {
	var numbers []int
	for _, c := range v.Controls {
		if n := pageNumber(c); n > 0 && (c.Chosen || c.Disabled) {
			return n
		} else if n > 0 {
			numbers = append(numbers, n)
		}
	}
	for n := 1; len(numbers) > 0 && n <= slices.Max(numbers); n++ {
		if !slices.Contains(numbers, n) && slices.Contains(numbers, n+1) {
			return n
		}
	}
	if _, asked := route(v.URL); len(numbers) > 0 { // the last page leaves no gap, but its address has its number
		last := slices.Max(numbers) + 1
		for _, values := range asked {
			if values[0] == strconv.Itoa(last) {
				return last
			}
		}
	}
	return 0
}

// IsNext reports whether a control of a view looks as if it led to a list's next page.
func IsNext(v *facts.View, c facts.Control) bool {
	if n := pageNumber(c); n > 0 {
		return n == max(presentPage(v), 1)+1 && (!c.Submits || c.Form == 0)
	}
	return c.Row == 0 && c.Field == nil && !c.Submits && leads(c, vocab.Next)
}

// leads reports whether a control's name is short, and begins with a direction or has it for a page, as "Go to next page" does.
func leads(c facts.Control, direction vocab.List) bool {
	return len(c.Name) < 24 && direction.Begins(c.Name) || len([]rune(c.Name)) < 32 && direction.In(c.Name) && vocab.Page.In(c.Name)
}

// IsPrevious is [IsNext] for the way back.
func IsPrevious(c facts.Control) bool {
	return c.Row == 0 && c.Field == nil && !c.Submits && leads(c, vocab.Back)
}

// turnsPage reports whether a step has used such a control.
func (s *Step) turnsPage() bool { return s != nil && s.Control != nil && IsNext(s.Before, *s.Control) }

func isPager(c facts.Control) bool {
	return pageNumber(c) > 1 || c.Row == 0 && c.Field == nil && (leads(c, vocab.Next) || leads(c, vocab.Back) || len(c.Name) < 24 && vocab.More.In(c.Name))
}

func isPaged(v *facts.View) bool {
	return slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return !c.Disabled && c.Zone != facts.Panel && isPager(c) && (pageNumber(c) > 0 || vocab.Page.In(c.Name) || !strings.Contains(strings.ToLower(c.Name), " to "))
	})
}

// isLastPage reports whether a step has turned to a page after which none comes.
func isLastPage(s *Step) bool {
	return !slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool {
		return c.Usable() && IsNext(s.After, c) && (pageNumber(c) == 0 || presentPage(s.After) > 0)
	}) &&
		(pageNumber(*s.Control) == 0 || presentPage(s.After) > 0)
}

// StepsOn reports whether a control says that it shows the next of something, as of a month.
func StepsOn(c facts.Control) bool {
	return isStepper(c) && vocab.Next.In(c.Name) && !vocab.Back.In(c.Name)
}

// StepsBack is the reverse of [StepsOn].
func StepsBack(c facts.Control) bool {
	return isStepper(c) && vocab.Back.In(c.Name) && !vocab.Next.In(c.Name)
}

func isStepper(c facts.Control) bool {
	return c.Row == 0 && c.Field == nil && !c.Submits && len(c.Name) < 24
}

// Extends reports whether a press outside the main list has put more rows after those that it had, and written nothing of its own.
func (s *Step) Extends() bool {
	if s == nil || s.Control == nil || s.Control.Row > 0 || s.Control.Field != nil || s.Sent != nil || !s.presses() || s.Loaded() || vocab.Create.Begins(s.Control.Name) {
		return false
	}
	was := MainList(s.Before)
	now := s.After.List(was.Key)
	below := !slices.ContainsFunc(s.Before.Controls[slices.IndexFunc(s.Before.Controls, func(c facts.Control) bool { return c.Handle == s.Control.Handle })+1:], func(c facts.Control) bool {
		return s.Before.ListOf(c).Key == was.Key
	})
	return len(was.Rows) > 1 && len(now.Rows) > len(was.Rows) && !now.Split && slices.EqualFunc(was.Rows, now.Rows[:len(was.Rows)], slices.Equal) &&
		(vocab.More.In(s.Control.Name) || below && s.Write() == nil && !s.stores() && !s.Control.Chosen && filters(s.Before) == filters(s.After))
}

// wasExtended reports whether a list has been asked for more rows since its page was loaded.
func wasExtended(s *Step, list string) bool {
	for at := s.prev; at != nil && at.After.Document == s.Before.Document; at = at.prev {
		if at.Extends() && MainList(at.Before).Key == list {
			return true
		}
	}
	return false
}
