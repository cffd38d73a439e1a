package labs

import (
	"context"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/base/probe"
	"github.com/humanishtest/humanish/internal/base/suggest"
)

// Explain checks each clause of c, and returns a line for each: whether it
// holds and, if not, what was seen instead. The lines quote the subject.
func (c Condition) Explain(ctx context.Context, w *World, o Observation) []string {
	var lines []string
	for _, part := range c.parts {
		lines = append(lines, part.Explain(ctx, w, o)...)
	}
	if len(c.parts) > 0 || c.IsZero() {
		return lines
	}
	m, err := c.Evaluate(ctx, w, o)
	line := "no:  " + c.text
	switch {
	case err != nil:
		line += "; " + err.Error()
	case m.Holds:
		line = "yes: " + c.text
	case c.seen != nil:
		if seen := c.seen(ctx, w, o); seen != "" {
			line += "; " + seen
		}
	}
	return []string{probe.From[Target](ctx).Redact(line)}
}

// account says what was seen of the thing that a condition reads.
type account func(context.Context, *World, Observation) string

func (c Condition) seeing(seen account) Condition {
	c.seen = seen
	return c
}

// textNear redacts before it cuts, since half a secret would escape redaction.
func textNear(want string) account {
	return func(ctx context.Context, w *World, o Observation) string {
		const longest = 120
		if part := w.expand(want); fold.Contains(o.Text, part) || fold.Contains(o.Written, part) {
			if o.Written == "" && !fold.Contains(probe.From[Target](ctx).WithoutEcho(o.Text), part) {
				return "it " + probe.IsEcho
			}
			if shows, err := probe.From[Target](ctx).Shows(ctx, []string{fold.Text(part)}); err == nil && !shows {
				return "it " + probe.LeavesNoPixel
			}
		}
		text := probe.From[Target](ctx).Redact(o.Text)
		if near := suggest.Passage(text, w.expand(want)); near != "" {
			return fmt.Sprintf("the nearest text is %q", near)
		}
		switch start := []rune(strings.Join(strings.Fields(text), " ")); {
		case len(start) == 0:
			return "no text is shown"
		case len(start) > longest:
			return fmt.Sprintf("nothing like it is shown; the text begins %q", string(start[:longest])+"…")
		default:
			return fmt.Sprintf("nothing like it is shown; the text is %q", string(start))
		}
	}
}

func errorOf(check func(context.Context, *World) error) account {
	return func(ctx context.Context, w *World, _ Observation) string {
		if err := check(ctx, w); err != nil {
			return strings.Join(strings.Fields(probe.From[Target](ctx).Redact(err.Error())), " ")
		}
		return ""
	}
}

func stateAt(path string) account {
	return func(_ context.Context, _ *World, o Observation) string {
		value, found := lookUp(o.AppState, path)
		if !found {
			return "the state has no such path"
		}
		return fmt.Sprintf("it is %v (%T)", value, value)
	}
}

func exitSeen(_ context.Context, _ *World, o Observation) string {
	if o.ExitStatus == nil {
		return "the program has not ended"
	}
	return fmt.Sprintf("it is %d", *o.ExitStatus)
}

func messagesSeen(_ context.Context, w *World, _ Observation) string {
	if w == nil || w.Messages == nil {
		return "the lab captures no mail"
	}
	return fmt.Sprintf("messages captured: %d", len(w.Messages()))
}
