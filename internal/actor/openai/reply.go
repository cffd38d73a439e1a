package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/model/openaiapi"
	"github.com/humanishtest/humanish/labs"
)

// reading is a reply as it is being turned into a turn.
type reading struct {
	draft
	turn labs.Turn
	// valid counts the calls that made sense, and unfinished is set if the last
	// message promises more.
	valid      int
	unfinished bool
	finish     string
}

// read returns the turn that a reply stands for, and the history after it.
func (p *Provider) read(reply *responses.Response, d draft) (labs.Turn, history) {
	r := reading{draft: d, turn: receipt(reply)}
	r.history.items = slices.Clip(r.history.items)
	r.history.previous = reply.ID
	r.history.exchanges++
	for i, item := range reply.Output {
		switch item.Type {
		case "reasoning":
			r.reasoning(item.AsReasoning(), i == len(reply.Output)-1)
		case "message":
			r.message(item.AsMessage())
		case "computer_call":
			r.computerCall(item.AsComputerCall())
		case "function_call":
			p.functionCall(&r, item.AsFunctionCall())
		default:
			r.record(call{}, actor.Invalid(fmt.Sprintf("the model sent an item of the unknown kind %.40q", item.Type)))
			r.history.previous = "" // it cannot be answered, so the thread ends here
		}
	}
	r.conclude()

	if u := r.turn.Usage; u != nil && p.pixels() {
		r.history.tokens = u.Input + u.Output
	} else if p.pixels() {
		r.history.tokens += int64(p.config.MaxOutputTokens)
	}
	if said := cmp.Or(r.turn.Message, r.turn.Reasoning); said != "" {
		r.history = r.history.note("You said: " + clip(said, 240))
	}
	return r.turn, r.history
}

// receipt returns what every reply tells: its usage, its model and whether it is whole.
func receipt(reply *responses.Response) labs.Turn {
	turn := labs.Turn{Usage: openaiapi.Usage(reply), Model: reply.Model}
	switch {
	case reply.Status == "" || reply.Status == responses.ResponseStatusCompleted:
	case reply.Error.Code == "context_length_exceeded":
		turn.Interruption = labs.InterruptionTokenLimit
	case reply.Status != responses.ResponseStatusIncomplete:
		turn.Interruption = labs.InterruptionUnexpectedStatus
	case reply.IncompleteDetails.Reason == "max_output_tokens":
		turn.Interruption = labs.InterruptionOutputLimit
	default:
		turn.Interruption = labs.InterruptionIncomplete
	}
	return turn
}

// conclude decides what a reply means as a whole.
func (r *reading) conclude() {
	t := &r.turn
	switch {
	case t.Interruption != "":
		t.Actions, t.Outcome = nil, ""
		return
	case len(t.Actions) > 0:
		// A model that acts and finishes in one breath has not seen the result yet.
		t.Outcome = ""
	case t.Outcome != "":
		t.Done, t.Message = true, lines(r.finish, t.Message)
	case t.Message == "":
		r.record(call{}, actor.Invalid("the reply held no call and no message"))
	case strings.HasPrefix(t.Message, "{") || strings.Contains(t.Message, "<tool_call>"):
		r.record(call{}, actor.Invalid("the reply held a call written as text; call the tool instead"))
	case r.unfinished:
		r.record(call{}, labs.Action{Kind: labs.ActionScreenshot})
	default:
		t.Done, t.Outcome = true, prompt.Outcome(t.Message)
	}
	if r.history.malformed++; r.valid > 0 || t.Done || r.unfinished {
		r.history.malformed = 0
	}
}

// record notes a call and the actions that it stands for.
func (r *reading) record(c call, actions ...labs.Action) {
	for _, a := range actions {
		c.add(a)
		if a.Kind == actor.KindInvalid {
			r.history.complaint = a.Text
		}
	}
	r.turn.Actions = append(r.turn.Actions, actions...)
	r.history.calls = append(r.history.calls, c)
}

// keep adds an item of the reply to a stateless history.
func (r *reading) keep(item responses.ResponseInputItemUnionParam) {
	data, _ := json.Marshal(item)
	if r.history.addText(string(data)); r.stateless {
		r.history.items = append(r.history.items, item)
	}
}

func verbatim(raw string) responses.ResponseInputItemUnionParam {
	return param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(raw))
}

func (r *reading) reasoning(item responses.ResponseReasoningItem, last bool) {
	for _, part := range item.Summary {
		r.turn.Reasoning = lines(r.turn.Reasoning, part.Text)
	}
	for _, part := range item.Content {
		r.turn.Reasoning = lines(r.turn.Reasoning, part.Text)
	}
	// The service takes reasoning back only with its content, and only with the
	// item that it led to.
	if item.EncryptedContent != "" && !last {
		r.keep(verbatim(item.RawJSON()))
	}
}

func (r *reading) message(item responses.ResponseOutputMessage) {
	for _, part := range item.Content {
		r.turn.Message = lines(r.turn.Message, part.Text, part.Refusal)
		if part.Refusal != "" {
			r.turn.Outcome = labs.OutcomeBlocked
		}
	}
	r.unfinished = item.Phase == "commentary"
	r.keep(verbatim(item.RawJSON()))
}

func (p *Provider) functionCall(r *reading, item responses.ResponseFunctionToolCall) {
	id := cmp.Or(item.CallID, fmt.Sprintf("call_%d_%d", r.history.exchanges, len(r.history.calls)))
	parsed, err := p.tools.Parse(item.Name, item.Arguments)
	if !json.Valid([]byte(item.Arguments)) {
		item.Arguments = "{}" // local servers parse the history, and would refuse it
	}
	kept := responses.ResponseInputItemParamOfFunctionCall(item.Arguments, id, item.Name)
	if item.ID != "" {
		kept.OfFunctionCall.ID = param.NewOpt(item.ID)
	}
	r.keep(kept)
	switch {
	case err != nil:
		r.record(call{id: id}, actor.Invalid(err.Error()))
		return
	case parsed.Outcome != "":
		r.turn.Outcome, r.finish = parsed.Outcome, parsed.Say
		r.record(call{id: id, remark: "Not finished: look at what your actions did, then call finish by itself."})
	default:
		r.turn.Message = lines(r.turn.Message, parsed.Say)
		action := parsed.Action
		action.Label = control(r.outline, action.Target.Ref) // a reference alone tells a reader nothing
		r.record(call{id: id}, action)
	}
	r.valid++
}

func (r *reading) computerCall(item responses.ResponseComputerToolCall) {
	c := call{id: item.CallID, computer: true}
	for _, check := range item.PendingSafetyChecks {
		c.checks = append(c.checks, labs.SafetyCheck{ID: check.ID, Code: check.Code, Message: check.Message})
	}
	r.turn.SafetyChecks = append(r.turn.SafetyChecks, c.checks...)
	batch := item.Actions
	if len(batch) == 0 && item.Action.Type != "" {
		batch = make(responses.ComputerActionList, 1)
		_ = batch[0].UnmarshalJSON([]byte(item.Action.RawJSON())) // what does not decode is an unknown kind
	}
	var actions []labs.Action
	for _, a := range batch {
		actions = append(actions, action(a))
	}
	if len(actions) == 0 {
		actions = []labs.Action{{Kind: labs.ActionScreenshot}} // an empty call is no claim to have finished
	}
	r.valid++
	r.record(c, actions...)
	r.keep(verbatim(item.RawJSON()))
}

func action(a responses.ComputerActionUnion) labs.Action {
	at := labs.Action{Kind: labs.ActionKind(a.Type), X: int(a.X), Y: int(a.Y), Keys: a.Keys}
	switch at.Kind {
	case labs.ActionClick, labs.ActionDoubleClick, labs.ActionMove, labs.ActionScroll:
		switch {
		case a.Button == "back":
			return labs.Back()
		case a.Button == "forward":
			return labs.Action{Kind: labs.ActionForward}
		case !a.JSON.X.Valid() || !a.JSON.Y.Valid():
			return actor.Invalid(a.Type + " needs x and y")
		case a.Button == "wheel":
			at.Button = "middle"
		case a.Button != "left":
			at.Button = a.Button
		}
		at.DX, at.DY = int(a.ScrollX), int(a.ScrollY)
		return at
	case labs.ActionDrag:
		for _, point := range a.Path {
			at.Path = append(at.Path, labs.Point{X: int(point.X), Y: int(point.Y)})
		}
		return at
	case labs.ActionType:
		return labs.Type(a.Text)
	case labs.ActionKeypress:
		return labs.Press(a.Keys...)
	case labs.ActionWait, labs.ActionScreenshot:
		return labs.Action{Kind: at.Kind}
	}
	return actor.Invalid(fmt.Sprintf("the action kind %.40q is not supported", a.Type))
}
