// Package pixels checks that words which the page script takes to be seen leave
// pixels on the screen. It compares a picture of them with others in which they are
// painted over or painted out, so it needs to know nothing of how they might be hidden.
package pixels

import (
	"context"
	"errors"
	"image"
	"slices"
)

// Area is a rectangle in a document's window, in CSS pixels.
type Area struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// Document is a page or a frame in which the page script runs.
type Document interface {
	// Call calls a method of the script's pixels.js. answer may be nil.
	Call(ctx context.Context, answer any, method string, args ...any) error
	// Reveal scrolls the pages around a frame until its area is at that share of their height.
	Reveal(ctx context.Context, area Area, share float64) error
	// Capture returns what the screen shows of an area, at any scale.
	Capture(ctx context.Context, area Area) (image.Image, error)
	// Restore calls restoreWords, here and in the pages around, even if ctx has ended.
	Restore(ctx context.Context) error
}

// Query says which words to check.
type Query struct {
	// Phrases are folded as by package fold.
	Phrases []string
	// Elements, if set, are handles. Each counts as one occurrence of a phrase.
	Elements []int
	// Spoken passes what is there for screen readers only.
	Spoken bool
}

// Count is what came of the occurrences of a query.
type Count struct {
	// Shown have pixels for every word, and Hidden have a word without.
	Shown, Hidden int
	// Passed went away before they could be checked.
	Passed int
}

// shares are the heights of the window to which a word is scrolled, one after
// another, to get it from under whatever stays in place.
var shares = []float64{0.5, 0.15, 0.85}

// mostScrolls bounds the work on a page with very many occurrences.
const mostScrolls = 30

// Check counts the occurrences of q, and stops when enough are shown.
func Check(ctx context.Context, doc Document, q Query, enough int) (Count, error) {
	const mostTries = 3 // a page may draw the same words anew
	for try := 1; ; try++ {
		c := check{doc: doc, shown: map[int]bool{}, scrolls: map[int]int{}}
		if err := doc.Call(ctx, &c.occurrences, "seekWords", q.Phrases, q.Elements, q.Spoken); err != nil || len(c.occurrences) == 0 {
			return Count{}, err
		}
		err := errors.Join(c.search(ctx, enough), doc.Restore(ctx))
		if err != nil {
			return Count{}, err
		}
		count, err := c.count(ctx, enough)
		if err != nil || count.Shown >= enough || count.Passed == 0 || try == mostTries {
			return count, err
		}
	}
}

// check is the state of one search. Words are the numbers that the script gave them.
type check struct {
	doc         Document
	occurrences [][]int
	shown       map[int]bool
	scrolls     map[int]int // how often a word was in the window after a scroll, and did not show
}

// search looks at the window as it stands, and then scrolls to each word that has not shown.
func (c *check) search(ctx context.Context, enough int) error {
	if _, err := c.look(ctx, c.open()); err != nil {
		return err
	}
	for range mostScrolls {
		words := c.open()
		if len(words) == 0 || len(c.occurrences)-len(c.unshown()) >= enough {
			break
		}
		var area Area
		share := shares[c.scrolls[words[0]]]
		if err := c.doc.Call(ctx, &area, "scrollToWord", words[0], share); err != nil {
			return err
		}
		if err := c.doc.Reveal(ctx, area, share); err != nil {
			return err
		}
		inWindow, err := c.look(ctx, words)
		if err != nil {
			return err
		}
		for _, word := range slices.Compact(append(words[:1:1], inWindow...)) {
			c.scrolls[word]++
		}
	}
	return nil
}

// unshown returns, for each occurrence that has any, its words that have not shown.
func (c *check) unshown() (lists [][]int) {
	for _, words := range c.occurrences {
		if words = slices.DeleteFunc(slices.Clone(words), func(word int) bool { return c.shown[word] }); len(words) > 0 {
			lists = append(lists, words)
		}
	}
	return lists
}

func (c *check) isHidden(word int) bool { return c.scrolls[word] >= len(shares) }

// open returns the words that are still worth looking for.
func (c *check) open() []int {
	return slices.Concat(slices.DeleteFunc(c.unshown(), func(words []int) bool { return slices.ContainsFunc(words, c.isHidden) })...)
}

func (c *check) count(ctx context.Context, enough int) (Count, error) {
	unshown := c.unshown()
	count := Count{Shown: len(c.occurrences) - len(unshown)}
	if count.Shown >= enough {
		return count, nil
	}
	// Those that the search did not get to are taken to be like the rest.
	if count.Shown > 0 && len(c.open()) == len(slices.Concat(unshown...)) {
		return Count{Shown: len(c.occurrences)}, nil
	}
	var passed []bool
	err := c.doc.Call(ctx, &passed, "wordsHavePassed", unshown)
	for _, gone := range passed {
		if gone {
			count.Passed++
		} else {
			count.Hidden++
		}
	}
	return count, err
}
