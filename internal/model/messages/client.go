// Package messages is the model.Client for Anthropic's Messages API. It is
// written on net/http, because the vendor's SDK would double a suite's build.
package messages

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// Service returns the Messages API at the server that access leads to.
func Service(access model.Access) model.Service {
	return model.Service{Access: access, API: model.API{
		Name: "Messages", Vendor: "Anthropic", Route: "/v1/messages", Hosted: "https://api.anthropic.com",
		KeyEnv: "ANTHROPIC_API_KEY", BaseURLEnv: "ANTHROPIC_BASE_URL", KeyHeader: "X-Api-Key",
		New: newClient,
	}}
}

type client struct {
	server   *model.Server
	optional model.Optional
}

func newClient(server *model.Server) model.Client { return &client{server: server} }

func (c *client) Try(ctx context.Context, req model.Request) (*model.Reply, *model.Failure) {
	return c.optional.Try(func(use func(string) bool) (*model.Reply, *model.Failure) {
		var res response
		if f := c.server.Post(ctx, req.Model, http.Header{"Anthropic-Version": {"2023-06-01"}}, bodyOf(req, c.server.Free, use), &res); f != nil {
			return nil, f
		}
		if res.Content == nil && res.StopReason == "" {
			return nil, c.server.Unreadable()
		}
		return res.reply(req), nil
	})
}

type response struct {
	Model       string
	Content     []json.RawMessage
	StopReason  string                                 `json:"stop_reason"`
	StopDetails struct{ Category, Explanation string } `json:"stop_details"`
	Usage       json.RawMessage
}

// received is a block of a reply.
type received struct {
	Type, Text, Thinking, Signature, ID, Name string
	Toolset                                   string `json:"toolset_name"`
	Input                                     json.RawMessage
}

func (res response) reply(req model.Request) *model.Reply {
	r := &model.Reply{Model: res.Model, Usage: usageOf(res.Usage)}
	// A thinking block is taken back only after exactly what it followed.
	replayable := len(req.Messages) > 0 && !req.Messages[len(req.Messages)-1].Passing
	spoke := false
	for _, raw := range res.Content {
		var b received
		_ = json.Unmarshal(raw, &b) // what does not decode is an unknown kind
		switch b.Type {
		case "thinking", "redacted_thinking":
			model.AddLine(&r.Reasoning, b.Thinking)
			if replayable && (b.Signature != "" || b.Type != "thinking") {
				r.Echo = append(r.Echo, raw)
			}
		case "text":
			if model.AddLine(&r.Text, b.Text); strings.TrimSpace(b.Text) != "" {
				r.Echo, spoke = append(r.Echo, encode(block{Type: "text", Text: b.Text})), true
			}
		case "tool_use":
			call := model.Call{ID: cmp.Or(b.ID, model.NewCallID()), Name: b.Name, Arguments: string(b.Input)}
			if !strings.HasPrefix(call.Arguments, "{") {
				b.Input = json.RawMessage("{}")
			}
			if b.Toolset == toolset && req.Computer != nil {
				call = model.Call{ID: call.ID, Computer: true, Batched: true, Steps: stepsOf(b.Name, b.Input)}
			}
			r.Calls = append(r.Calls, call)
			r.Echo, spoke = append(r.Echo, encode(block{Type: b.Type, ID: call.ID, Name: b.Name, Toolset: b.Toolset, Input: b.Input})), true
		default:
			r.Calls = append(r.Calls, model.Call{Steps: []model.Step{{Invalid: fmt.Sprintf("the model sent a block of the unknown kind %.40q", b.Type)}}})
		}
	}
	if !spoke {
		r.Echo = nil // thinking alone is no turn
	}
	res.conclude(r)
	return r
}

func (res response) conclude(r *model.Reply) {
	switch res.StopReason {
	case "end_turn", "tool_use", "stop_sequence", "":
		return
	case "pause_turn":
		r.Unfinished = true
		return
	case "refusal":
		r.Refuse(res.StopDetails.Category, res.StopDetails.Explanation)
		return
	case "max_tokens":
		r.Interruption = labs.InterruptionOutputLimit
	case "model_context_window_exceeded":
		r.Interruption = labs.InterruptionTokenLimit
	default:
		r.Interruption = labs.InterruptionUnexpectedStatus
	}
	r.Reason = res.StopReason
}

// usageOf adds the cache's tokens, which the service leaves out of the input's.
func usageOf(raw json.RawMessage) *labs.Usage {
	var u struct {
		Input   *uint32 `json:"input_tokens"`
		Output  *uint32 `json:"output_tokens"`
		Read    uint32  `json:"cache_read_input_tokens"`
		Written uint32  `json:"cache_creation_input_tokens"`
	}
	if json.Unmarshal(raw, &u) != nil || u.Input == nil || u.Output == nil {
		return nil
	}
	return &labs.Usage{
		Input: int64(*u.Input) + int64(u.Read) + int64(u.Written), Output: int64(*u.Output),
		CachedInput: int64(u.Read), CacheWriteInput: int64(u.Written),
	}
}
