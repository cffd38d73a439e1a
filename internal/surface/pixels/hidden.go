package pixels

import (
	"slices"

	"github.com/humanishtest/humanish/internal/base/fold"
)

// Hidden holds the phrases that were last found to leave no pixel. Words that go
// before they can be checked count, as a toast must, unless they are among these.
type Hidden struct{ phrases []string }

// Shows says whether phrases count as shown, given what a check made of them.
func (h *Hidden) Shows(phrases []string, c Count) bool {
	isAmong := func(phrase string) bool { return slices.Contains(phrases, phrase) }
	if c.Shown == 0 && (c.Hidden == 0 || c.Passed > 0) {
		return !slices.ContainsFunc(h.phrases, isAmong)
	}
	if h.phrases = slices.DeleteFunc(h.phrases, isAmong); c.Shown == 0 {
		h.phrases = append(h.phrases, phrases...)
	}
	return c.Shown > 0
}

// In reports whether text has one of the phrases.
func (h *Hidden) In(text string) bool {
	return slices.ContainsFunc(h.phrases, func(phrase string) bool { return fold.Contains(text, phrase) })
}
