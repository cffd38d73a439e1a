package responses

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/openai/openai-go/v3/packages/param"
	api "github.com/openai/openai-go/v3/responses"

	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// reading is a reply as it is being decoded.
type reading struct {
	model.Reply
	refusal string
}

func replyOf(res *api.Response) *model.Reply {
	r := reading{Reply: model.Reply{ID: res.ID, Model: res.Model, Usage: usageOf(res), Interruption: interruptionOf(res)}}
	if r.Interruption != "" {
		r.Reason = cmp.Or(res.Error.Message, res.IncompleteDetails.Reason, string(res.Status))
	}
	for i, item := range res.Output {
		switch item.Type {
		case "reasoning":
			r.reasoning(item.AsReasoning(), i == len(res.Output)-1)
		case "message":
			r.message(item.AsMessage())
		case "computer_call":
			r.computerCall(item.AsComputerCall())
		case "function_call":
			r.functionCall(item.AsFunctionCall())
		default:
			r.Calls = append(r.Calls, model.Call{Steps: []model.Step{{Invalid: fmt.Sprintf("the model sent an item of the unknown kind %.40q", item.Type)}}})
			r.ID = "" // it cannot be answered, so the thread ends here
		}
	}
	if r.refusal != "" {
		r.Refuse(r.refusal)
	}
	return &r.Reply
}

func interruptionOf(res *api.Response) labs.Interruption {
	switch {
	case res.Status == "" || res.Status == api.ResponseStatusCompleted:
		return ""
	case res.Error.Code == "context_length_exceeded":
		return labs.InterruptionTokenLimit
	case res.Status != api.ResponseStatusIncomplete:
		return labs.InterruptionUnexpectedStatus
	case res.IncompleteDetails.Reason == "max_output_tokens":
		return labs.InterruptionOutputLimit
	}
	return labs.InterruptionIncomplete
}

func usageOf(reply *api.Response) *labs.Usage {
	u := reply.Usage
	for _, raw := range []string{u.JSON.InputTokens.Raw(), u.JSON.OutputTokens.Raw()} {
		if _, err := strconv.ParseUint(raw, 10, 63); err != nil {
			return nil
		}
	}
	return &labs.Usage{
		Input: u.InputTokens, Output: u.OutputTokens,
		CachedInput: u.InputTokensDetails.CachedTokens, CacheWriteInput: u.InputTokensDetails.CacheWriteTokens,
	}
}

func (r *reading) echo(raw string) { r.Echo = append(r.Echo, json.RawMessage(raw)) }

func (r *reading) reasoning(item api.ResponseReasoningItem, last bool) {
	for _, part := range item.Summary {
		model.AddLine(&r.Reasoning, part.Text)
	}
	for _, part := range item.Content {
		model.AddLine(&r.Reasoning, part.Text)
	}
	// The service takes reasoning back only with its content, and only with the
	// item that it led to.
	if item.EncryptedContent != "" && !last {
		r.echo(item.RawJSON())
	}
}

func (r *reading) message(item api.ResponseOutputMessage) {
	for _, part := range item.Content {
		model.AddLine(&r.Text, part.Text)
		model.AddLine(&r.refusal, part.Refusal)
	}
	r.Unfinished = item.Phase == "commentary"
	r.echo(item.RawJSON())
}

func (r *reading) functionCall(item api.ResponseFunctionToolCall) {
	id := cmp.Or(item.CallID, model.NewCallID())
	r.Calls = append(r.Calls, model.Call{ID: id, Name: item.Name, Arguments: item.Arguments})
	if !json.Valid([]byte(item.Arguments)) {
		item.Arguments = "{}" // local servers parse the history, and would refuse it
	}
	kept := api.ResponseInputItemParamOfFunctionCall(item.Arguments, id, item.Name)
	if item.ID != "" {
		kept.OfFunctionCall.ID = param.NewOpt(item.ID)
	}
	data, _ := json.Marshal(kept) // it holds only strings
	r.echo(string(data))
}

func (r *reading) computerCall(item api.ResponseComputerToolCall) {
	c := model.Call{ID: item.CallID, Computer: true}
	for _, check := range item.PendingSafetyChecks {
		c.Checks = append(c.Checks, labs.SafetyCheck{ID: check.ID, Code: check.Code, Message: check.Message})
	}
	batch := item.Actions
	if len(batch) == 0 && item.Action.Type != "" {
		batch = make(api.ComputerActionList, 1)
		_ = batch[0].UnmarshalJSON([]byte(item.Action.RawJSON())) // what does not decode is an unknown kind
	}
	for _, a := range batch {
		c.Steps = append(c.Steps, stepOf(a))
	}
	r.Calls = append(r.Calls, c)
	r.echo(item.RawJSON())
}

func stepOf(a api.ComputerActionUnion) model.Step {
	at := labs.Action{Kind: labs.ActionKind(a.Type), X: int(a.X), Y: int(a.Y), Keys: a.Keys}
	switch at.Kind {
	case labs.ActionClick, labs.ActionDoubleClick, labs.ActionMove, labs.ActionScroll:
		switch {
		case a.Button == "back":
			return model.Step{Action: labs.Back()}
		case a.Button == "forward":
			return model.Step{Action: labs.Action{Kind: labs.ActionForward}}
		case !a.JSON.X.Valid() || !a.JSON.Y.Valid():
			return model.Step{Invalid: a.Type + " needs x and y"}
		case a.Button == "wheel":
			at.Button = "middle"
		case a.Button != "left":
			at.Button = a.Button
		}
		at.DX, at.DY = int(a.ScrollX), int(a.ScrollY)
		return model.Step{Action: at}
	case labs.ActionDrag:
		for _, point := range a.Path {
			at.Path = append(at.Path, labs.Point{X: int(point.X), Y: int(point.Y)})
		}
		return model.Step{Action: at}
	case labs.ActionType:
		return model.Step{Action: labs.Type(a.Text)}
	case labs.ActionKeypress:
		return model.Step{Action: labs.Press(a.Keys...)}
	case labs.ActionWait, labs.ActionScreenshot:
		return model.Step{Action: labs.Action{Kind: at.Kind}}
	}
	return model.Step{Invalid: fmt.Sprintf("the action kind %.40q is not supported", a.Type)}
}
