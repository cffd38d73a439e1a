package labs

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/base/probe"
	"github.com/humanishtest/humanish/internal/base/suggest"
	"github.com/humanishtest/humanish/internal/base/vars"
)

// Not holds when c was checked and does not hold. It does not hold while what c
// reads is missing, so Not(TextIncludes("Error")) is not met by a blank page.
// It looks at what is shown now: a toast that has gone does not count.
func Not(c Condition) Condition {
	not := Condition{seen: c.seen, test: func(ctx context.Context, w *World, o Observation) (Match, error) {
		o.Passed = nil // a message that has gone is not there
		m, err := c.Evaluate(ctx, w, o)
		return Match{Holds: err == nil && m.Measured && !m.Holds, Measured: m.Measured}, err
	}}
	// Each part is negated by itself, so that one that was not measured proves nothing.
	if parts := slices.Clone(c.parts); len(parts) > 0 {
		for i := range parts {
			parts[i] = Not(parts[i])
		}
		if not = AllOf(parts...); c.all {
			not = AnyOf(parts...)
		}
	}
	not.text, not.problem, not.needsPage = "not "+c.text, c.problem, c.needsPage
	return not.refuseIf(c.IsZero(), "Not needs a condition")
}

// TextMatches holds when the text of the page, or the terminal's screen, has a
// match of a regular expression, in the syntax of package regexp. It is tried on
// the text in lines, and on the plain, single-line form that [TextIncludes] reads.
func TextMatches(pattern string) Condition {
	c := matching("text", pattern, func(ctx context.Context, compiled *regexp.Regexp, o Observation) (Match, error) {
		const mostPhrases = 50
		return showing(ctx, o, func(text string) []string {
			return append(compiled.FindAllString(text, mostPhrases), compiled.FindAllString(fold.Text(text), mostPhrases)...)
		})
	})
	c.seen = func(ctx context.Context, w *World, o Observation) string {
		compiled, err := w.compile(pattern)
		if err != nil {
			return ""
		}
		like := compiled.FindString(probe.From[Target](ctx).Redact(o.Text))
		if like == "" {
			like, _ = compiled.LiteralPrefix()
		}
		return textNear(like)(ctx, nil, o)
	}
	return c
}

// URLMatches holds when the whole address has a match of a regular expression.
func URLMatches(pattern string) Condition {
	return matching("URL", pattern, func(_ context.Context, compiled *regexp.Regexp, o Observation) (Match, error) {
		return Match{Holds: o.URL != "" && compiled.MatchString(o.URL), Measured: o.URL != ""}, nil
	})
}

func matching(what, pattern string, test func(context.Context, *regexp.Regexp, Observation) (Match, error)) Condition {
	c := Condition{text: fmt.Sprintf("%s matches %#q", what, pattern), test: func(ctx context.Context, w *World, o Observation) (Match, error) {
		compiled, err := w.compile(pattern)
		if err != nil {
			return Match{}, err
		}
		return test(ctx, compiled, o)
	}}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return c.refuseIf(true, err.Error())
	}
	return c.refuseIf(compiled.MatchString("") && compiled.MatchString("any\x00thing"),
		fmt.Sprintf("the pattern %#q matches every %s", pattern, what))
}

// compile takes the value of a variable as text, not as a pattern.
func (w *World) compile(pattern string) (*regexp.Regexp, error) {
	expanded, _ := vars.Expand(pattern, func(name string) (string, bool, error) {
		value := w.expand("{{" + name + "}}")
		return "(?:" + regexp.QuoteMeta(value) + ")", true, nil
	})
	return regexp.Compile(expanded)
}

// Visible holds when the page shows at least one element that t matches. As in
// [WaitFor], a Text target may be part of a sentence. Like the other conditions
// on a target, it needs a browser.
func Visible(t Target) Condition {
	return searching(t, "is visible", 1, func(_ *World, found []probe.Control) bool { return len(found) > 0 }, nil)
}

// Gone holds when the page shows no element that t matches. That is also true
// of a misspelt target, so have an earlier step use the same one.
func Gone(t Target) Condition {
	return searching(t, "is gone", 1, func(_ *World, found []probe.Control) bool { return len(found) == 0 }, nil)
}

// HasCount holds when the page shows exactly n elements that t matches.
func HasCount(t Target, n int) Condition {
	return searching(t, fmt.Sprintf("has count %d", n), n+1, func(_ *World, found []probe.Control) bool { return len(found) == n }, nil).
		refuseIf(n < 0, "HasCount needs a count of zero or more")
}

// HasValue holds when the one field that t matches shows exactly value: its
// text, or the label of its selected option. A password cannot be read.
func HasValue(t Target, value string) Condition {
	return searching(t, fmt.Sprintf("has value %q", value), 0,
		func(w *World, found []probe.Control) bool { return found[0].Value == w.expand(value) },
		func(c probe.Control) string { return fmt.Sprintf("its value is %q", c.Value) })
}

// HasState holds when the one control that t matches is "enabled", "disabled",
// "checked", "unchecked", "expanded", "collapsed", "selected", "pressed",
// "current", "focused", "required", "read-only" or "invalid".
func HasState(t Target, state string) Condition {
	return searching(t, "is "+state, 0,
		func(_ *World, found []probe.Control) bool { return slices.Contains(found[0].States, state) },
		func(c probe.Control) string { return "it is " + strings.Join(c.States, ", ") },
	).refuseIf(!slices.Contains(probe.States, state), fmt.Sprintf("there is no state %q; %s", state, suggest.Advice(state, probe.States)))
}

// searching makes a condition on what t matches. If it counts, shown is the
// number past which it makes no difference how many leave pixels. Otherwise it is
// about one control, and is not measured unless exactly one matches.
func searching(t Target, claim string, shown int, holds func(*World, []probe.Control) bool, describe func(probe.Control) string) Condition {
	one := shown == 0
	find := func(ctx context.Context, w *World) (probe.Found, error) {
		t := t
		for _, text := range []*string{&t.Name, &t.Label, &t.Text, &t.Within, &t.Section, &t.CSS} {
			*text = w.expand(*text)
		}
		return probe.From[Target](ctx).Find(ctx, t, shown)
	}
	return Condition{
		text: t.String() + " " + claim, needsPage: true,
		test: func(ctx context.Context, w *World, _ Observation) (Match, error) {
			found, err := find(ctx, w)
			if err != nil || found.Unreadable != "" || one && len(found.Controls) != 1 {
				return Match{}, err
			}
			return Match{Holds: holds(w, found.Controls), Measured: true}, nil
		},
		seen: func(ctx context.Context, w *World, o Observation) string {
			switch found, err := find(ctx, w); {
			case err != nil || found.Unreadable != "":
				return found.Unreadable
			case len(found.Controls) == 0 && found.Hidden > 0:
				return "it " + probe.LeavesNoPixel
			case len(found.Controls) == 0:
				return found.Missing()
			case one && len(found.Controls) == 1:
				control := found.Controls[0]
				control.Value = probe.From[Target](ctx).Redact(control.Value)
				return describe(control)
			case one:
				return fmt.Sprintf("%d controls match, and it must be one", len(found.Controls))
			case t.Text != "" && t.Within == "": // it may be part of a longer text
				return fmt.Sprintf("the page shows %d; %s", len(found.Controls), textNear(t.Text)(ctx, w, o))
			default:
				return fmt.Sprintf("the page shows %d", len(found.Controls))
			}
		},
	}.refuseIf(t.IsZero(), "a condition on a target needs a target, such as labs.Button(\"Save\")")
}
