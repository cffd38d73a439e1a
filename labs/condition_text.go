package labs

import (
	"context"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/base/probe"
)

// showing holds if find has a match in a message that has passed, or one in o's text that leaves pixels.
func showing(ctx context.Context, o Observation, find func(text string) (matches []string)) (Match, error) {
	if slices.ContainsFunc(o.Passed, func(text string) bool { return len(find(text)) > 0 }) {
		return Match{Holds: true, Measured: true}, nil
	}
	var phrases []string
	for _, text := range []string{probe.From[Target](ctx).WithoutEcho(o.Text), o.Written} {
		if text == "" {
			continue
		}
		for _, match := range find(text) {
			phrases = append(phrases, fold.Text(match))
		}
	}
	slices.Sort(phrases)
	m := Match{Holds: len(phrases) > 0, Measured: o.Text != "" || len(o.Passed) > 0}
	if !m.Holds || strings.TrimSpace(phrases[0]) == "" { // a match of white space has no pixels to show
		return m, nil
	}
	shows, err := probe.From[Target](ctx).Shows(ctx, slices.Compact(phrases))
	return Match{Holds: shows && err == nil, Measured: err == nil}, err
}
