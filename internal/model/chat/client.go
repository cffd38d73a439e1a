// Package chat is the model.Client for servers with the Chat Completions API.
// It is written on net/http, because the part of openai-go that holds that API
// would double a suite's build.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// Service returns the Chat Completions API at the server that access leads to.
func Service(access model.Access) model.Service {
	return model.Service{Access: access, API: model.API{
		Name: "Chat Completions", Vendor: "OpenAI", Route: "/chat/completions", Hosted: "https://api.openai.com/v1",
		KeyEnv: "OPENAI_API_KEY", BaseURLEnv: "OPENAI_BASE_URL", KeyHeader: "Authorization", KeyPrefix: "Bearer ",
		New: newClient,
	}}
}

type client struct {
	server   *model.Server
	optional model.Optional
}

func newClient(server *model.Server) model.Client { return &client{server: server} }

func (c *client) Try(ctx context.Context, req model.Request) (*model.Reply, *model.Failure) {
	// Gateways route a session to one cache by this header. A field for it
	// would be refused by servers that do not know it.
	header := http.Header{}
	if req.Session != "" {
		header.Set("X-Session-Id", req.Session)
	}
	return c.optional.Try(func(use func(string) bool) (*model.Reply, *model.Failure) {
		var res response
		if f := c.server.Post(ctx, req.Model, header, bodyOf(req, use), &res); f != nil {
			return nil, f
		}
		if len(res.Choices) == 0 {
			return nil, c.server.Unreadable()
		}
		return res.reply(), nil
	})
}

type response struct {
	Model   string
	Usage   json.RawMessage
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		// NativeReason is that of the provider behind a gateway.
		NativeReason string `json:"native_finish_reason"`
		Error        struct{ Message string }
		Message      struct {
			assistant
			Content            json.RawMessage `json:"content"`
			Refusal, Reasoning string
		}
	}
}

// assistant is a reply as it is sent back. Servers that reason put their
// signatures in the raw fields, and refuse a history without them.
type assistant struct {
	Role             string          `json:"role"`
	Content          *string         `json:"content"`
	ToolCalls        []toolCall      `json:"tool_calls,omitempty"`
	ReasoningContent string          `json:"reasoning_content,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
	ExtraContent     json.RawMessage `json:"extra_content,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments any    `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

func (res response) reply() *model.Reply {
	choice := res.Choices[0]
	m := choice.Message
	r := &model.Reply{
		Model: res.Model, Usage: usageOf(res.Usage), Text: textOf(m.Content),
		Reasoning: strings.TrimSpace(cmp.Or(m.ReasoningContent, m.Reasoning)),
	}
	if m.Refusal != "" || choice.FinishReason == "refusal" || choice.NativeReason == "refusal" {
		r.Refuse(m.Refusal)
		return r
	}
	echo := m.assistant
	if echo.Role = "assistant"; r.Text != "" {
		echo.Content = new(r.Text)
	}
	for i := range echo.ToolCalls {
		call := &echo.ToolCalls[i]
		arguments, isText := call.Function.Arguments.(string)
		if !isText { // some servers send the object itself
			data, _ := json.Marshal(call.Function.Arguments)
			arguments = string(data)
		}
		call.ID, call.Type, call.Function.Arguments = cmp.Or(call.ID, model.NewCallID()), "function", arguments
		r.Calls = append(r.Calls, model.Call{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
		if json.Unmarshal([]byte(arguments), &object{}) != nil || arguments == "null" {
			call.Function.Arguments = "{}" // servers parse the history, and would refuse it
		}
	}
	if r.Text != "" || len(r.Calls) > 0 {
		data, _ := json.Marshal(echo) // all of it was decoded from JSON
		r.Echo = []json.RawMessage{data}
	}

	switch reason := strings.ToLower(choice.FinishReason); {
	case reason == "length":
		r.Interruption = labs.InterruptionOutputLimit
	case reason == "model_length":
		r.Interruption = labs.InterruptionTokenLimit
	case strings.HasPrefix(reason, "content_filter"):
		r.Interruption = labs.InterruptionIncomplete
	case reason == "error" || reason == "abort":
		r.Interruption = labs.InterruptionUnexpectedStatus
	default: // servers have many words for a reply that ended by itself
		return r
	}
	r.Reason = cmp.Or(choice.Error.Message, choice.FinishReason)
	return r
}

// textOf reads content that is a string, or a list of parts.
func textOf(content json.RawMessage) (text string) {
	var parts []struct{ Text string }
	if json.Unmarshal(content, &text) != nil {
		_ = json.Unmarshal(content, &parts) // anything else holds no text
	}
	for _, part := range parts {
		model.AddLine(&text, part.Text)
	}
	return strings.TrimSpace(text)
}

func usageOf(raw json.RawMessage) *labs.Usage {
	var u struct {
		Input   *uint32 `json:"prompt_tokens"`
		Output  *uint32 `json:"completion_tokens"`
		Total   uint32  `json:"total_tokens"`
		Details struct {
			Read    uint32 `json:"cached_tokens"`
			Written uint32 `json:"cache_write_tokens"`
		} `json:"prompt_tokens_details"`
	}
	if json.Unmarshal(raw, &u) != nil || u.Input == nil || u.Output == nil {
		return nil
	}
	return &labs.Usage{
		// Gemini bills thinking, and counts it only in the total.
		Input: int64(*u.Input), Output: max(int64(*u.Output), int64(u.Total)-int64(*u.Input)),
		CachedInput: int64(u.Details.Read), CacheWriteInput: int64(u.Details.Written),
	}
}
