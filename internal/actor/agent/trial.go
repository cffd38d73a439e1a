package agent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// ActionCommand is the action of letting an agent run the tool calls of its
// model's last reply. Its Label says what they are.
const ActionCommand labs.ActionKind = "command"

// NextTurn sends the agent's next request to the model, and keeps the reply from
// the agent until its action is executed. The first call starts the agent, and
// the last reports its end.
func (t *Trial) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) {
	if err := t.enter(ctx); err != nil {
		return labs.Turn{}, &actor.UnbilledError{Err: err}
	}
	defer t.leave()
	if err := t.advance(ctx, req.Instructions); err != nil {
		return labs.Turn{}, &actor.UnbilledError{Err: err}
	}
	if _, proof := t.account(); proof.Exceeded != "" {
		return labs.Turn{Usage: &labs.Usage{}}, &actor.LimitError{Reason: proof.Exceeded}
	}
	if t.next == nil {
		return t.ending()
	}
	turn, err := t.ask(ctx)
	if _, proof := t.account(); err == nil && proof.Exceeded != "" && !t.meterStops() {
		err = &actor.LimitError{Reason: proof.Exceeded}
	}
	if err != nil || turn.Interruption != "" || len(turn.Actions) > 0 {
		return turn, err
	}
	// A reply without calls is usually the last word, but may be a summary that
	// the agent asked for to shorten its history.
	err = t.advance(ctx, "")
	if _, proof := t.account(); t.status != nil && *t.status == 0 && proof.Exceeded == "" {
		turn.Done = true
	} else {
		turn.Actions = []labs.Action{{Kind: labs.ActionWait}}
	}
	return turn, err
}

// ask sends the waiting request, and holds its reply.
func (t *Trial) ask(ctx context.Context) (labs.Turn, error) {
	answer, err := t.service.send(ctx, t.next)
	if err != nil {
		return labs.Turn{}, err
	}
	turn, calls := answer.turn()
	if turn.Usage != nil {
		t.costs.model += t.opts.Price.Cost(*turn.Usage).Micros()
	}
	t.held, t.answer, t.next = t.next, answer, nil
	var labels []string
	for _, call := range calls {
		t.calls = append(t.calls, call.CallID)
		labels = append(labels, call.describe())
	}
	if len(calls) > 0 {
		turn.Actions = []labs.Action{{Kind: ActionCommand, Label: t.opts.Redactor.Clip(strings.Join(labels, "; "), 500)}}
	}
	return turn, nil
}

func (t *Trial) ending() (labs.Turn, error) {
	if *t.status != 0 {
		return labs.Turn{}, &actor.UnbilledError{Err: fmt.Errorf("codex ended with status %d: %s", *t.status, t.transcript.reason())}
	}
	return labs.Turn{Done: true, Usage: &labs.Usage{}}, nil
}

// WorstCase bounds the waiting request: a token is at least a byte, and under a
// reserving cap the gateway limits the output.
func (t *Trial) WorstCase(ctx context.Context, req labs.Request, _ bool) (labs.Usage, error) {
	if err := t.enter(ctx); err != nil {
		return labs.Usage{}, err
	}
	defer t.leave()
	if err := t.advance(ctx, req.Instructions); err != nil || t.next == nil {
		return labs.Usage{}, err
	}
	const framing = 2048
	return labs.Usage{Input: int64(len(t.next.body)) + framing, Output: reservedOutput}, nil
}

// Execute hands the held reply to the agent, and waits while the agent acts on it.
func (t *Trial) Execute(ctx context.Context, action labs.Action) error {
	if action.Kind != ActionCommand && action.Kind != labs.ActionWait {
		return surface.Cannot("an agent's shell takes no %s", action.Kind)
	}
	if err := t.enter(ctx); err != nil {
		return err
	}
	defer t.leave()
	return t.advance(ctx, "")
}

// advance lets the agent run until it asks its model again, or ends.
func (t *Trial) advance(ctx context.Context, instructions string) error {
	if t.process == nil {
		if err := t.start(ctx, instructions); err != nil {
			return err
		}
	}
	if t.held != nil {
		t.held.reply <- t.answer
		t.held, t.answer = nil, nil
	}
	if t.next != nil || t.status != nil {
		return nil
	}
	select {
	case t.next = <-t.gateway.requests:
		t.collect(t.next.outputs)
	case <-t.process.Done():
		status, err := t.process.Wait(ctx)
		if err != nil {
			return err
		}
		t.status = &status
		t.note(fmt.Sprintf("agent.exited.%d", status))
	case <-ctx.Done():
		return ctx.Err()
	}
	return t.costs.refresh(ctx, t.box)
}

// outputHeader is what codex puts before a command's output, such as "Script
// completed". A criterion must not take that for the product's words.
var outputHeader = regexp.MustCompile(`^(?:.*\n){0,2}Wall time.*\n(?:.*\n){0,3}?Output:\n`)

// collect takes the results of the calls that are under way from the request in
// which the agent passes them to its model.
func (t *Trial) collect(outputs map[string]string) {
	var results, pending []string
	for _, id := range t.calls {
		if output, ok := outputs[id]; ok {
			results = append(results, outputHeader.ReplaceAllString(output, ""))
		} else {
			pending = append(pending, id)
		}
	}
	if t.calls = pending; len(results) > 0 {
		t.output = printable(strings.Join(results, "\n"))
	}
}

// Observe reports what the agent's last commands printed. It leaves out the
// commands and the agent's own words, which prove nothing to a criterion.
func (t *Trial) Observe(ctx context.Context) (labs.Observation, error) {
	if err := t.enter(ctx); err != nil {
		return labs.Observation{}, err
	}
	defer t.leave()
	return labs.Observation{
		Text: t.output, ExitStatus: t.status,
		StateSignature: fmt.Sprintf("%x", sha256.Sum256([]byte(t.output))),
	}, nil
}

// enter waits for a call that the loop has abandoned to return.
func (t *Trial) enter(ctx context.Context) error {
	select {
	case t.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *Trial) leave() { <-t.busy }

// meterStops reports whether the model's cost alone has crossed the cap, which
// the loop's own meter then reports.
func (t *Trial) meterStops() bool {
	limit := t.limit()
	return limit.Known() && t.costs.model > limit.Micros()
}

// limit is the lower of the caps on money.
func (t *Trial) limit() labs.Money {
	each, total := t.opts.Caps.PerParticipant, t.opts.Caps.Total
	if !each.Known() || total.Known() && total.Micros() < each.Micros() {
		return total
	}
	return each
}

func (t *Trial) account() (ledgers.Cost, ledgers.Proof) {
	return ledgers.Derive(t.costs.lines(), t.limit(), t.opts.Caps.Jobs)
}
