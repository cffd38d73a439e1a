package llm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/model"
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
	// pointer is where the reply's steps so far will leave it.
	pointer pointer
}

// read returns the turn that a reply stands for, and the history after it.
func (p *Provider) read(reply *model.Reply, d draft) (labs.Turn, history) {
	r := reading{draft: d, unfinished: reply.Unfinished, pointer: d.history.pointer, turn: labs.Turn{
		Usage: reply.Usage, Model: reply.Model, Interruption: reply.Interruption, Message: reply.Text, Reasoning: reply.Reasoning,
	}}
	r.history.previous, r.history.interrupted = reply.ID, clip(reply.Reason, 400)
	r.history.exchanges++
	for _, item := range reply.Echo {
		r.history.addText(string(item))
	}
	if d.stateless && len(reply.Echo) > 0 {
		r.history.messages = append(slices.Clip(r.history.messages), model.Message{Echo: reply.Echo})
	}
	for _, c := range reply.Calls {
		switch {
		case c.Computer:
			r.valid++
			r.turn.SafetyChecks = append(r.turn.SafetyChecks, c.Checks...)
			r.record(call{id: c.ID, computer: true, batched: c.Batched, checks: c.Checks}, r.actionsOf(c)...)
		case c.ID == "":
			r.record(call{}, r.actionsOf(c)...)
		default:
			p.functionCall(&r, c)
		}
	}
	r.conclude()

	if u := r.turn.Usage; u != nil && p.config.Pixels {
		r.history.tokens = u.Input + u.Output
	} else if p.config.Pixels {
		r.history.tokens += d.request.MaxOutput
	}
	said := r.turn.Message
	if _, claude := model.Claude(p.config.Model); !claude { // whose vendor refuses a request that quotes its thinking
		said = cmp.Or(said, r.turn.Reasoning)
	}
	if said != "" {
		r.history = r.history.note("You said: " + clip(said, 240))
	}
	return r.turn, r.history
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
		if a.Kind == actor.KindInvalid {
			r.history.complaint = a.Text
		}
	}
	c.actions, r.turn.Actions = actions, append(r.turn.Actions, actions...)
	r.history.calls = append(r.history.calls, c)
}

func (p *Provider) functionCall(r *reading, c model.Call) {
	parsed, err := p.tools.Parse(c.Name, c.Arguments)
	switch {
	case err != nil:
		r.record(call{id: c.ID}, actor.Invalid(err.Error()))
		return
	case parsed.Outcome != "":
		r.turn.Outcome, r.finish = parsed.Outcome, parsed.Say
		r.record(call{id: c.ID, remark: "Not finished: look at what your actions did, then call finish by itself."})
	default:
		r.turn.Message = lines(r.turn.Message, parsed.Say)
		action := r.picture.onScreen(parsed.Action)
		if len(r.turn.Actions) == 0 { // after another, the page may have more
			action = tools.Grounded(action, r.outline)
		}
		action.Label = control(r.outline, action.Target.Ref) // a reference alone tells a reader nothing
		r.record(call{id: c.ID}, action)
	}
	r.valid++
}

// actionsOf never returns none: an empty call is no claim to have finished.
func (r *reading) actionsOf(c model.Call) (actions []labs.Action) {
	for _, step := range c.Steps {
		actions = append(actions, r.actionOf(step))
	}
	if len(actions) == 0 {
		return []labs.Action{{Kind: labs.ActionScreenshot}}
	}
	return actions
}
