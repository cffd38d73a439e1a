package mockmodel

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/humanishtest/humanish/labs"
)

// Reply is what the server answers.
type Reply struct {
	Reasoning, Message, Refusal string
	// Actions make one computer call. They must be of the kinds that the tool
	// has, by coordinates; any other kind is sent as a bare type. Single sends
	// the first alone, in the older form.
	Actions []labs.Action
	Single  bool
	Checks  []labs.SafetyCheck
	// Calls are function calls, and Items further output items, as JSON.
	Calls []Call
	Items []string

	// Usage defaults to 1,000 tokens in and 100 out, which at the rates of
	// gpt-5.6-sol is $0.008. NoUsage leaves it out, and Metered counts the
	// request's own input, with a cache that follows the vendor's rules.
	Usage            *labs.Usage
	NoUsage, Metered bool
	// Model defaults to the one asked for.
	Model string
	// Incomplete is the reason for an incomplete response. State is another
	// status than completed, for which Code and Message are the error.
	Incomplete, State string

	// Status makes the reply an HTTP error with Code, Param and Message.
	Status      int
	Code, Param string
	RetryAfter  string
	// Relayed wraps the error as a gateway does that of the model's own service.
	Relayed bool
	// Hang answers nothing until the client gives up. Drop cuts the connection.
	Hang, Drop bool
}

// Call is a function call.
type Call struct{ Name, Arguments string }

// Act returns a computer call.
func Act(actions ...labs.Action) Reply { return Reply{Actions: append([]labs.Action{}, actions...)} }

// ClickAt returns a click for Act.
func ClickAt(x, y int) labs.Action { return labs.Action{Kind: labs.ActionClick, X: x, Y: y} }

// Use returns a function call, with its arguments as names and values in turn.
func Use(tool string, pairs ...string) Reply {
	args := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0]] = pair[1]
	}
	data, _ := json.Marshal(args)
	return Reply{Calls: []Call{{Name: tool, Arguments: string(data)}}}
}

// Say returns a message without calls, which ends a session.
func Say(message string) Reply { return Reply{Message: message} }

// Done returns the message of a participant who has reached the goal.
func Done() Reply { return Say("REACHED THE GOAL.\nEverything worked.") }

// Report returns a closing report.
func Report(summary string, friction ...string) Reply {
	data, _ := json.Marshal(map[string]any{"summary": summary, "frictionReports": append([]string{}, friction...)})
	return Say(string(data))
}

// Fail returns an HTTP error.
func Fail(status int, code, message string) Reply {
	return Reply{Status: status, Code: code, Message: message}
}

// Using returns r with that usage.
func (r Reply) Using(input, output int64) Reply {
	r.Usage = &labs.Usage{Input: input, Output: output}
	return r
}

func (r Reply) failure(api API) any {
	if api == Messages {
		return r.messagesFailure()
	}
	if r.Relayed {
		raw, _ := json.Marshal(r.messagesFailure())
		return object{"error": object{"message": "Provider returned error", "code": r.Status, "metadata": object{"raw": string(raw), "provider_name": "Anthropic"}}}
	}
	return map[string]any{"error": shared.ErrorObject{Code: r.Code, Message: r.Message, Param: r.Param, Type: "invalid_request_error"}}
}

func (s *Server) respond(req Request, r Reply) object {
	s.mu.Lock()
	defer s.mu.Unlock()
	usage := cmp.Or(r.Usage, &labs.Usage{Input: 1000, Output: 100})
	if r.NoUsage {
		usage = nil
	} else if r.Metered {
		usage = s.meter(req)
	}
	switch req.API {
	case Messages:
		return s.respondMessages(req, r, usage)
	case Chat:
		return s.respondChat(req, r, usage)
	}
	return s.respondResponses(req, r, usage)
}

// respondResponses builds the items from the SDK's parameter types, which have the same
// form on the wire as its response types and, unlike those, can be encoded.
func (s *Server) respondResponses(req Request, r Reply, u *labs.Usage) object {
	kept := thread{open: map[string][]string{}, images: req.ContextImages}
	output := s.words(req, r)
	if r.Actions != nil {
		call := s.computerCall(r)
		kept.open[call.CallID] = nil
		for _, check := range r.Checks {
			kept.open[call.CallID] = append(kept.open[call.CallID], check.ID)
		}
		output = append(output, call)
	}
	for _, c := range r.Calls {
		call := responses.ResponseFunctionToolCallParam{
			ID: param.NewOpt(s.id("fc")), CallID: s.id("call"), Name: c.Name, Arguments: c.Arguments, Status: "completed",
		}
		kept.open[call.CallID] = nil
		output = append(output, call)
	}
	for _, item := range r.Items {
		output = append(output, json.RawMessage(item))
	}

	id := s.id("resp")
	if req.Params.Store.Or(true) {
		s.stored[id] = kept
	}
	body := map[string]any{
		"id": id, "object": "response", "model": cmp.Or(r.Model, req.Model), "status": cmp.Or(r.State, "completed"), "output": output,
	}
	if r.Incomplete != "" {
		body["status"], body["incomplete_details"] = "incomplete", responses.ResponseIncompleteDetails{Reason: r.Incomplete}
	}
	if r.State == "failed" {
		body["error"] = object{"code": r.Code, "message": r.Message}
	}
	if u != nil {
		body["usage"] = responses.ResponseUsage{
			InputTokens: u.Input, OutputTokens: u.Output, TotalTokens: u.Input + u.Output,
			InputTokensDetails: responses.ResponseUsageInputTokensDetails{CachedTokens: u.CachedInput, CacheWriteTokens: u.CacheWriteInput},
		}
	}
	return body
}

func (s *Server) words(req Request, r Reply) []any {
	output := []any{}
	if r.Reasoning != "" {
		item := responses.ResponseReasoningItemParam{ID: s.id("rs"), Summary: []responses.ResponseReasoningItemSummaryParam{}}
		if req.Params.Reasoning.Summary != "" {
			item.Summary = append(item.Summary, responses.ResponseReasoningItemSummaryParam{Text: r.Reasoning})
		}
		if slices.Contains(req.Params.Include, responses.ResponseIncludableReasoningEncryptedContent) {
			item.EncryptedContent = param.NewOpt(s.id("sealed"))
		}
		output = append(output, item)
	}
	part := responses.ResponseOutputMessageContentUnionParam{
		OfOutputText: &responses.ResponseOutputTextParam{Text: r.Message, Annotations: []responses.ResponseOutputTextAnnotationUnionParam{}},
	}
	if r.Refusal != "" {
		part = responses.ResponseOutputMessageContentUnionParam{OfRefusal: &responses.ResponseOutputRefusalParam{Refusal: r.Refusal}}
	}
	if r.Message+r.Refusal != "" {
		output = append(output, responses.ResponseOutputMessageParam{
			ID: s.id("msg"), Status: "completed", Content: []responses.ResponseOutputMessageContentUnionParam{part},
		})
	}
	return output
}

func (s *Server) computerCall(r Reply) responses.ResponseComputerToolCallParam {
	call := responses.ResponseComputerToolCallParam{
		ID: s.id("cu"), CallID: s.id("call"), Type: "computer_call", Status: "completed",
		PendingSafetyChecks: []responses.ResponseComputerToolCallPendingSafetyCheckParam{},
	}
	for _, check := range r.Checks {
		call.PendingSafetyChecks = append(call.PendingSafetyChecks, responses.ResponseComputerToolCallPendingSafetyCheckParam{
			ID: check.ID, Code: param.NewOpt(check.Code), Message: param.NewOpt(check.Message),
		})
	}
	for _, a := range r.Actions {
		call.Actions = append(call.Actions, wire(a))
	}
	if r.Single {
		data, _ := json.Marshal(call.Actions[0])
		call.Action, call.Actions = param.Override[responses.ResponseComputerToolCallActionUnionParam](json.RawMessage(data)), nil
	}
	return call
}

func wire(a labs.Action) (u responses.ComputerActionUnionParam) {
	x, y := int64(a.X), int64(a.Y)
	switch a.Kind {
	case labs.ActionClick:
		u.OfClick = &responses.ComputerActionClickParam{X: x, Y: y, Button: cmp.Or(a.Button, "left"), Keys: a.Keys}
	case labs.ActionDoubleClick:
		u.OfDoubleClick = &responses.ComputerActionDoubleClickParam{X: x, Y: y, Keys: a.Keys}
	case labs.ActionMove:
		u.OfMove = &responses.ComputerActionMoveParam{X: x, Y: y}
	case labs.ActionScroll:
		u.OfScroll = &responses.ComputerActionScrollParam{X: x, Y: y, ScrollX: int64(a.DX), ScrollY: int64(a.DY)}
	case labs.ActionType:
		u.OfType = &responses.ComputerActionTypeParam{Text: a.Text}
	case labs.ActionKeypress:
		u.OfKeypress = &responses.ComputerActionKeypressParam{Keys: a.Keys}
	case labs.ActionDrag:
		u.OfDrag = &responses.ComputerActionDragParam{}
		for _, p := range a.Path {
			u.OfDrag.Path = append(u.OfDrag.Path, responses.ComputerActionDragPathParam{X: int64(p.X), Y: int64(p.Y)})
		}
	default:
		return param.Override[responses.ComputerActionUnionParam](map[string]any{"type": a.Kind})
	}
	return u
}
