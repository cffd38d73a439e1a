package llm

import (
	"bytes"
	"fmt"
	"image/png"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// A conversation that outgrows one of these is replaced by a new one, which
// opens with the journal. Between such breaks a request only adds to the one
// before, so the service can cache it.
const (
	maxThreadImages    = 16
	maxStatelessImages = 6
	maxImageBytes      = 8 << 20
	maxTextBytes       = 96 << 10
	maxExchanges       = 24
	maxJournalBytes    = 8 << 10
)

// history is what a provider remembers between turns. It is never changed in
// place, so a request can be drafted twice, and a failed one leaves no trace.
type history struct {
	conversation
	// journal is the session so far in a line a step, less the oldest.
	journal []string
	// calls are the last reply's, which the next request must answer.
	calls []call
	// malformed counts the replies in a row without a valid call.
	malformed int
	complaint string
}

// conversation is the part of the history that the model sees word for word.
type conversation struct {
	messages  []model.Message // kept only if stateless
	previous  string          // the response to continue, if threaded
	exchanges int
	size
}

// size is how much of a conversation there is.
type size struct {
	images, imageBytes, textBytes int
	// tokens is an upper bound: no token is shorter than a byte.
	tokens int64
}

func (s *size) addText(text string) {
	const framing = 16
	s.textBytes += len(text)
	s.tokens += int64(len(text)) + framing
}

// addImage counts an image at two and a half tokens for a 32-pixel patch, or
// at 3,000 if that is more.
func (s *size) addImage(data []byte) {
	c, _ := png.DecodeConfig(bytes.NewReader(data))
	s.images++
	s.imageBytes += len(data)
	s.tokens += max(3000, int64((c.Width+31)/32)*int64((c.Height+31)/32)*5/2)
}

// call is a request of the model's that awaits its output.
type call struct {
	id       string // empty if there is nothing to answer but the reply itself
	computer bool
	checks   []labs.SafetyCheck
	remark   string // the output of a call that stands for no action
	// steps describe the call's actions, and faults say why one is invalid.
	steps, faults []string
}

func (c *call) add(a labs.Action) {
	fault := ""
	if a.Kind == actor.KindInvalid {
		fault = a.Text
	}
	c.steps, c.faults = append(c.steps, describe(a)), append(c.faults, fault)
}

// describe words an action for the journal, where a reference would mean
// nothing. Typed text is the model's own, so it holds no secret.
func describe(a labs.Action) string {
	text := a.String()
	if a.Label != "" {
		text = strings.Replace(text, "["+a.Target.Ref+"]", a.Label, 1)
	}
	if a.Kind == labs.ActionType || a.Kind == labs.ActionFill {
		text = fmt.Sprintf("%s %.100q", text[:strings.LastIndex(text, " [")], a.Text)
	}
	return text
}

// control returns what an outline calls the control with that reference, or "".
func control(outline, ref string) string {
	for line := range strings.Lines(outline) {
		if name, _, found := strings.Cut(line, "["+ref+"]"); found && ref != "" {
			return clip(strings.TrimLeft(name, "- "), 100)
		}
	}
	return ""
}

// answer is what came of a call.
type answer struct {
	call
	// trouble is empty if every action was performed.
	trouble string
}

// settle matches the results of the last turn to its calls, and journals them.
func (h history) settle(results []labs.ActionResult) (history, []answer) {
	var answers []answer
	var lines []string
	failed := false
	for _, c := range h.calls {
		var troubles []string
		for i, step := range c.steps {
			failure := c.faults[i]
			if len(results) > 0 {
				if failure == "" {
					failure = results[0].Failure
				}
				results = results[1:]
			} else if failed && failure == "" {
				failure = "skipped, because an earlier action failed"
			}
			if lines = append(lines, entry(step, failure)); failure != "" {
				failed, troubles = true, append(troubles, lines[len(lines)-1])
			}
		}
		answers = append(answers, answer{call: c, trouble: strings.Join(troubles, "\n")})
	}
	h.calls = nil
	return h.note(lines...), answers
}

func entry(step, failure string) string {
	if failure == "" {
		return step
	}
	return step + " FAILED: " + clip(failure, 400)
}

func (h history) note(lines ...string) history {
	const gap = "(earlier steps are left out)"
	h.journal = slices.Concat(h.journal, lines)
	total := 0
	for i, line := range slices.Backward(h.journal) {
		if total += len(line) + 1; total > maxJournalBytes {
			h.journal = slices.Concat([]string{gap}, h.journal[i+1:])
			break
		}
	}
	return h
}

// clip returns text on one line, of at most n characters.
func clip(text string, n int) string {
	return fmt.Sprintf("%.*s", n, strings.Join(strings.Fields(text), " "))
}
