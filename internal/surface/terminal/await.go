package terminal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/probe"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// await waits until the screen shows the action's target, if it has one.
func (s *Session) await(ctx context.Context, action labs.Action) error {
	target := action.Target
	if target.IsZero() {
		return nil
	}
	if target.Role != screenRole && target != labs.Text(target.Text) {
		return surface.Cannot("a terminal has no %s: only text on its screen can be a target", target)
	}
	limit := cmp.Or(action.Wait, surface.DefaultWait)
	deadline := time.Now().Add(limit)
	for {
		next := s.display.activity().next
		status, err := s.exitStatus(ctx)
		if err != nil {
			return err
		}
		now, err := s.display.capture(0, s.redact)
		if err != nil {
			return err
		}
		// Input may wait for the echo of earlier input, but a step that only waits is an expectation.
		isEcho := action.Kind == labs.ActionWaitFor && target.Role != screenRole && s.isOnlyEcho(squeeze(target.Text), now)
		lack := func() string {
			if isEcho && now.lacks(target) == "" {
				return fmt.Sprintf("%q %s", target.Text, probe.IsEcho)
			}
			return cmp.Or(now.redacted(s.redact).lacks(target), "the screen is not the one expected")
		}
		switch {
		case now.lacks(target) == "" && !isEcho:
			return nil
		case status != nil:
			return surface.Refuse("the program ended with status %d, and %s", *status, lack())
		case !time.Now().Before(deadline):
			return surface.Refuse("after %s, %s", limit, lack())
		}
		select {
		case <-next:
		case <-s.process.Done():
		case <-time.After(time.Until(deadline)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// lacks says how the screen differs from target, or returns "".
func (s screen) lacks(target labs.Target) string {
	shown := squeezeAll(s.lines)
	if target.Role != screenRole {
		if strings.Contains(strings.Join(shown, " "), squeeze(target.Text)) {
			return ""
		}
		return fmt.Sprintf("the screen does not show %q%s", target.Text, nearest(target.Text, shown))
	}
	if line, others := missing(target.Text, shown); line != "" {
		return fmt.Sprintf("the screen does not show the line %q%s", line, nearest(line, others))
	}
	if !fits(squeeze(target.Name), squeeze(s.cursorLine)) {
		return fmt.Sprintf("the cursor is on the line %q, not on %q", s.cursorLine, target.Name)
	}
	if stretch, others := missing(target.Within, s.highlights); stretch != "" {
		return fmt.Sprintf("%q is not highlighted%s", stretch, nearest(stretch, others))
	}
	return ""
}

// missing returns the first of the patterns, one to a line, that does not follow
// the others among lines, and the lines that no pattern has claimed.
func missing(patterns string, lines []string) (string, []string) {
	var others []string
	for _, pattern := range squeezeAll(strings.Split(patterns, "\n")) {
		at := slices.IndexFunc(lines, func(line string) bool { return fits(pattern, line) })
		if at < 0 {
			return pattern, append(others, lines...)
		}
		others, lines = append(others, lines[:at]...), lines[at+1:]
	}
	return "", nil
}

// fits reports whether line is pattern, with anything in place of its wildcards.
func fits(pattern, line string) bool {
	parts := strings.Split(pattern, wildcard)
	if len(parts) == 1 {
		return line == pattern
	}
	line, ok := strings.CutPrefix(line, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, line, ok = strings.Cut(line, part)
		}
	}
	return ok && strings.HasSuffix(line, parts[len(parts)-1])
}

// nearest names the lines that have the most in common with wanted.
func nearest(wanted string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	runes := []rune(wanted)
	likeness := func(line string) (pairs int) {
		for i := 1; i < len(runes); i++ {
			if strings.Contains(line, string(runes[i-1:i+1])) {
				pairs++
			}
		}
		return pairs
	}
	lines = slices.Clone(lines)
	slices.SortStableFunc(lines, func(a, b string) int { return likeness(b) - likeness(a) })
	return `; the nearest: "` + strings.Join(lines[:min(3, len(lines))], `", "`) + `"`
}
