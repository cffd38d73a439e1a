package labs

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/base/probe"
)

// ObservationSatisfies holds when check says so. It is called often, so it must
// be quick. The observation may lack its screenshot and its outline, and a terminal's
// Text lacks the echo of what was typed.
//
// On a page, the words of Text that check relies on must show, as for
// [TextIncludes]. To find those, a check that has held is called again with fewer words.
func ObservationSatisfies(description string, check func(Observation) bool) Condition {
	return Condition{text: description, test: func(ctx context.Context, _ *World, o Observation) (Match, error) {
		if reflect.ValueOf(o).IsZero() { // nothing was observed, so nothing is shown to be absent
			return Match{}, nil
		}
		holds, _, err := holdsOfWhatShows(ctx, check, o)
		return Match{Holds: holds, Measured: err == nil}, err
	}}.seeing(func(ctx context.Context, _ *World, o Observation) string {
		if holds, hidden, _ := holdsOfWhatShows(ctx, check, o); !holds && hidden != "" {
			return fmt.Sprintf("%q %s", probe.From[Target](ctx).Redact(hidden), probe.LeavesNoPixel)
		}
		return ""
	}).refuseIf(check == nil || description == "", "ObservationSatisfies needs a description and a function")
}

// These bound the work for a function that relies on much of a long page.
const (
	mostTrials = 400
	mostChecks = 20
	mostRounds = 5
)

// holdsOfWhatShows is check(o), without the words that it relies on and that leave no pixel. hidden is the first of those.
func holdsOfWhatShows(ctx context.Context, check func(Observation) bool, o Observation) (holds bool, hidden string, err error) {
	page := probe.From[Target](ctx)
	o.Text = page.WithoutEcho(o.Text)
	for range mostRounds {
		if holds = check(o); !holds || !page.Rereads {
			return holds, hidden, nil
		}
		words := wordsOf(o.Text)
		phrases := words.reliedOn(check, o)
		before := len(o.Text)
		for _, p := range phrases[:min(len(phrases), mostChecks)] {
			text := fold.Text(strings.TrimSpace(strings.Join(words[p.from:p.to], "")))
			shows, err := page.Shows(ctx, []string{text})
			if err != nil {
				return false, hidden, err
			}
			if !shows {
				if words.drop(p); hidden == "" {
					hidden = text
				}
			}
		}
		if o.Text = strings.Join(words, ""); len(o.Text) == before {
			check(o) // so that what it noted last is true
			return true, hidden, nil
		}
	}
	return false, hidden, nil
}

// wordList is a text in words, each with the white space after it.
type wordList []string

// phrase is a stretch of a wordList.
type phrase struct{ from, to int }

var spacedWord = regexp.MustCompile(`\S+\s*|\s+`)

func wordsOf(text string) wordList { return spacedWord.FindAllString(text, -1) }

// drop leaves the line breaks of p.
func (w wordList) drop(p phrase) {
	for i := p.from; i < p.to; i++ {
		w[i] = strings.Repeat("\n", strings.Count(w[i], "\n"))
	}
}

// reliedOn returns the phrases that are left when all has been dropped that check can do without.
func (w wordList) reliedOn(check func(Observation) bool, o Observation) (phrases []phrase) {
	left, trials := slices.Clone(w), 0
	var narrow func(p phrase)
	narrow = func(p phrase) {
		if trials++; p.from == p.to || trials > mostTrials {
			return
		}
		fewer := slices.Clone(left)
		fewer.drop(p)
		if o.Text = strings.Join(fewer, ""); survives(check, o) {
			left = fewer
		} else if middle := (p.from + p.to) / 2; middle > p.from {
			narrow(phrase{p.from, middle})
			narrow(phrase{middle, p.to})
		}
	}
	narrow(phrase{0, len(w)})
	for i, word := range left {
		switch n := len(phrases); {
		case strings.TrimSpace(word) == "":
		case n > 0 && phrases[n-1].to == i && !strings.Contains(left[i-1], "\n"):
			phrases[n-1].to++
		default:
			phrases = append(phrases, phrase{i, i + 1})
		}
	}
	return phrases
}

// survives is false also if check panics, as it may for want of a word.
func survives(check func(Observation) bool, o Observation) (holds bool) {
	defer func() { _ = recover() }()
	return check(o)
}
