package llm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/tools"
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
	// interrupted is the server's reason for a last reply that was not whole.
	interrupted string
	pointer     pointer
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
	c := model.ScreenOf(data)
	s.images++
	s.imageBytes += len(data)
	s.tokens += max(3000, int64((c.Width+31)/32)*int64((c.Height+31)/32)*5/2)
}

// call is a request of the model's that awaits its output.
type call struct {
	id string // empty if there is nothing to answer but the reply itself
	// computer and batched are those of the model.Call.
	computer, batched bool
	checks            []labs.SafetyCheck
	remark            string // the output of a call that stands for no action
	actions           []labs.Action
}

// describe words an action for the journal, where a reference or a pixel would
// mean nothing: by the control and row that the surface named, if it did. Typed
// text is the model's own, so it holds no secret.
func describe(a labs.Action, control string) string {
	text := a.String()
	if a.Kind == labs.ActionType || a.Kind == labs.ActionFill {
		text = fmt.Sprintf("%s %.100q", text[:strings.LastIndex(text, " [")], a.Text)
	}
	switch {
	case a.Target.Ref != "" && control+a.Label != "":
		return strings.Replace(text, "["+a.Target.Ref+"]", cmp.Or(clip(control, 200), a.Label), 1)
	case control != "":
		return text + " on " + clip(control, 200)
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
	// trouble words the action that failed, and skipped is set if an earlier one did.
	trouble string
	skipped bool
}

func (a answer) failed() bool { return a.trouble != "" || a.skipped }

// output words an answer that is no screenshot.
func (a answer) output() string {
	switch {
	case a.trouble != "":
		return tools.Fence(a.trouble) // it can quote the page
	case a.skipped && a.computer:
		return "Not executed: an earlier computer action in this turn failed." // the words that the model knows
	case a.skipped:
		return "Skipped."
	}
	return cmp.Or(a.remark, "Done.")
}

// settle matches the results of the last turn to its calls, and journals them.
// What a failure skipped takes one line.
func (h history) settle(results []labs.ActionResult) (history, []answer) {
	answers := make([]answer, len(h.calls))
	var journal []string
	var failed *answer
	skipped := 0
	for i, c := range h.calls {
		a := &answers[i]
		a.call = c
		for _, action := range c.actions {
			var result labs.ActionResult
			if len(results) > 0 {
				result, results = results[0], results[1:]
			}
			if failed != nil && (result.Failure == "" && result.Action.Kind == "" || strings.HasPrefix(result.Failure, "skipped")) {
				a.skipped, skipped = true, skipped+1
				continue
			}
			if action.Kind == actor.KindInvalid {
				result.Failure = action.Text
			}
			line := entry(describe(action, result.Control), result.Failure)
			if journal = append(journal, line); result.Failure != "" {
				a.trouble, failed = lines(a.trouble, line), a
			}
		}
	}
	if skipped > 0 {
		line := fmt.Sprintf("The rest of that reply was skipped (%d more).", skipped)
		journal, failed.trouble = append(journal, line), lines(failed.trouble, line)
	}
	h.calls = nil
	return h.note(journal...), answers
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
