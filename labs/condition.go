package labs

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/base/fold"
)

// Condition is a hidden criterion: the harness checks it, and no participant
// is ever shown it. Comparisons are case-sensitive. The zero value is no
// condition, and never holds. In the text of a condition, {{NAME}} stands for
// one of World.Vars.
type Condition struct {
	id, text string
	problem  string // why Validate refuses it
	test     func(context.Context, *World, Observation) (Match, error)
	seen     account // may be nil

	parts     []Condition // of AllOf or AnyOf
	all       bool
	needsPage bool
}

// Match is the result of checking a [Condition].
type Match struct {
	Holds bool
	// Measured is false if the observation lacked what the condition reads.
	Measured bool
	// Rule names the condition that held.
	Rule string
}

func reading(text string, read func(*World, Observation) (holds, measured bool)) Condition {
	return Condition{text: text, test: func(_ context.Context, w *World, o Observation) (Match, error) {
		holds, measured := read(w, o)
		return Match{Holds: holds && measured, Measured: measured}, nil
	}}
}

func (c Condition) refuseIf(bad bool, problem string) Condition {
	if bad {
		c.problem = problem
	}
	return c
}

// TextIncludes holds when the page, or the terminal's screen, shows text, or a
// toast has shown it since the last turn. Text that leaves no pixel does not
// count, nor does what was typed into a field or at a prompt. All white space is alike, as are
// curly and straight quotation marks, and invisible marks are ignored. Letters
// may have the case in which they are written or displayed.
func TextIncludes(text string) Condition {
	return Condition{text: fmt.Sprintf("text includes %q", text), test: func(ctx context.Context, w *World, o Observation) (Match, error) {
		part := w.expand(text)
		return showing(ctx, o, func(text string) []string {
			if fold.Contains(text, part) {
				return []string{part}
			}
			return nil
		})
	}}.seeing(textNear(text)).refuseIf(strings.TrimSpace(text) == "", "TextIncludes needs text: every page includes none")
}

// URLIncludes holds when the address contains part.
func URLIncludes(part string) Condition {
	return reading(fmt.Sprintf("URL includes %q", part), func(w *World, o Observation) (bool, bool) {
		return strings.Contains(o.URL, w.expand(part)), o.URL != ""
	}).refuseIf(part == "", "URLIncludes needs text: every address includes none")
}

// URLPathEquals holds when the address has exactly that path.
func URLPathEquals(path string) Condition {
	return reading(fmt.Sprintf("URL path is %q", path), func(w *World, o Observation) (bool, bool) {
		u, err := url.Parse(o.URL)
		if err != nil || u.Host == "" {
			return false, o.URL != ""
		}
		path := w.expand(path)
		return u.Path == path || u.EscapedPath() == path || u.Path == "" && path == "/", true
	}).refuseIf(!strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//"),
		fmt.Sprintf("the URL path %q must start with exactly one slash", path))
}

// StateEquals holds when the value at a dotted path of Observation.AppState is
// want: a string, a bool, a number of any type, or nil.
func StateEquals(path string, want any) Condition {
	wanted, ok := scalar(want)
	return reading(fmt.Sprintf("state %s is %#v", path, want), func(_ *World, o Observation) (bool, bool) {
		value, found := lookUp(o.AppState, path)
		got, isScalar := scalar(value)
		return found && isScalar && got == wanted, o.AppState != nil
	}).seeing(stateAt(path)).refuseIf(!ok || slices.Contains(strings.Split(path, "."), ""),
		"StateEquals needs a dotted path, and a string, number, bool or nil to compare with")
}

// ExitedWith holds when a terminal's program has ended with that status.
func ExitedWith(status int) Condition {
	return reading(fmt.Sprintf("exit status is %d", status), func(_ *World, o Observation) (bool, bool) {
		return o.ExitStatus != nil && *o.ExitStatus == status, o.ExitStatus != nil
	}).seeing(exitSeen)
}

// MessageIncludes holds when the subject or the body of a message that the
// lab's Mail captured in the participant's world contains text.
func MessageIncludes(text string) Condition {
	return Condition{
		text: fmt.Sprintf("a message includes %q", text),
		seen: messagesSeen,
		test: func(_ context.Context, w *World, _ Observation) (Match, error) {
			if w == nil || w.Messages == nil {
				return Match{}, nil
			}
			text := w.expand(text)
			return Match{Measured: true, Holds: slices.ContainsFunc(w.Messages(), func(m Message) bool {
				return strings.Contains(m.Subject, text) || strings.Contains(m.Text, text)
			})}, nil
		},
	}
}

// WorldSatisfies holds when check says so. It is called after every turn, and
// may run while the app is serving a request. An error is a harness fault; to
// say why it does not hold, use [WorldPasses].
func WorldSatisfies(description string, check func(context.Context, *World) (bool, error)) Condition {
	return Condition{
		text: description,
		test: func(ctx context.Context, w *World, _ Observation) (Match, error) {
			holds, err := check(ctx, w)
			return Match{Holds: holds && err == nil, Measured: err == nil}, err
		},
	}.refuseIf(check == nil || description == "", "WorldSatisfies needs a description and a function")
}

// WorldPasses holds when check returns nil. An error only means that it does not
// hold yet, and if it never does, the failure quotes the error: say there what
// was expected and what was found. It is called as [WorldSatisfies] is.
func WorldPasses(description string, check func(context.Context, *World) error) Condition {
	return Condition{
		text: description,
		test: func(ctx context.Context, w *World, _ Observation) (Match, error) {
			return Match{Holds: check(ctx, w) == nil, Measured: true}, nil
		},
		seen: errorOf(check),
	}.refuseIf(check == nil || description == "", "WorldPasses needs a description and a function")
}

// AllOf holds when all of conditions hold at once.
func AllOf(conditions ...Condition) Condition {
	return combine("and", conditions, func(ctx context.Context, w *World, o Observation) (Match, error) {
		for _, c := range conditions {
			if m, err := c.Evaluate(ctx, w, o); err != nil || !m.Holds {
				return m, err
			}
		}
		return Match{Holds: len(conditions) > 0, Measured: true}, nil
	})
}

// AnyOf holds when one of conditions does. The first that holds is recorded.
func AnyOf(conditions ...Condition) Condition {
	return combine("or", conditions, func(ctx context.Context, w *World, o Observation) (Match, error) {
		var none Match
		for _, c := range conditions {
			m, err := c.Evaluate(ctx, w, o)
			if err != nil || m.Holds {
				return m, err
			}
			none.Measured = none.Measured || m.Measured
		}
		return none, nil
	})
}

func combine(word string, conditions []Condition, test func(context.Context, *World, Observation) (Match, error)) Condition {
	c := Condition{test: test, parts: conditions, all: word == "and"}.refuseIf(len(conditions) == 0, "AllOf and AnyOf need at least one condition")
	texts := make([]string, len(conditions))
	for i, part := range conditions {
		texts[i], c.needsPage = part.text, c.needsPage || part.needsPage
		c = c.refuseIf(part.problem != "", part.problem).refuseIf(part.IsZero(), "AllOf and AnyOf cannot hold an empty condition")
	}
	c.text = strings.Join(texts, " "+word+" ")
	if len(conditions) > 1 {
		c.text = "(" + c.text + ")"
	}
	return c
}

// Named returns c with an id, under which a match is recorded.
func (c Condition) Named(id string) Condition {
	c.id = id
	return c
}

// IsZero reports whether c is no condition.
func (c Condition) IsZero() bool { return c.test == nil }

// String describes c, as in: text includes "Order confirmed".
func (c Condition) String() string { return c.text }

// Evaluate checks c against a world and an observation of it.
func (c Condition) Evaluate(ctx context.Context, w *World, o Observation) (Match, error) {
	if c.problem != "" {
		return Match{}, errors.New(c.problem)
	}
	if c.IsZero() {
		return Match{}, nil
	}
	m, err := c.test(ctx, w, o)
	switch {
	case !m.Holds:
	case c.id != "":
		m.Rule = c.id
	case m.Rule == "":
		m.Rule = c.text
	}
	return m, err
}

func lookUp(state map[string]any, path string) (any, bool) {
	var value any = state
	for key := range strings.SplitSeq(path, ".") {
		object := reflect.ValueOf(value)
		if object.Kind() != reflect.Map || object.Type().Key().Kind() != reflect.String {
			return nil, false
		}
		child := object.MapIndex(reflect.ValueOf(key).Convert(object.Type().Key()))
		if !child.IsValid() {
			return nil, false
		}
		value = child.Interface()
	}
	return value, true
}

// number is a numeric value of any Go type, written so that equal numbers are equal.
type number string

// scalar returns v in a form that == compares as JSON would.
func scalar(v any) (any, bool) {
	if n, ok := v.(interface{ Float64() (float64, error) }); ok { // json.Number
		f, err := n.Float64()
		v = f
		if err != nil {
			return nil, false
		}
	}
	switch r := reflect.ValueOf(v); {
	case v == nil:
		return nil, true
	case r.Kind() == reflect.String:
		return r.String(), true
	case r.Kind() == reflect.Bool:
		return r.Bool(), true
	case r.CanInt():
		return number(strconv.FormatInt(r.Int(), 10)), true
	case r.CanUint():
		return number(strconv.FormatUint(r.Uint(), 10)), true
	case r.CanFloat():
		return number(strconv.FormatFloat(r.Float(), 'f', -1, r.Type().Bits())), true
	}
	return nil, false
}
