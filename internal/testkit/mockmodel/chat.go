package mockmodel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

type chatBody struct {
	Model    string
	Limit    int64  `json:"max_completion_tokens"`
	OldLimit int64  `json:"max_tokens"`
	Effort   string `json:"reasoning_effort"`
	Messages []chatMessage
	MustCall string `json:"tool_choice"`
	Tools    []struct {
		Type     string
		Function struct {
			Name, Description string
			Parameters        object
		}
	}
	Format *struct {
		Type   string
		Schema struct {
			Name   string
			Strict bool
			Schema object
		} `json:"json_schema"`
	} `json:"response_format"`
}

type chatMessage struct {
	Role      string
	Content   json.RawMessage
	Reasoning string `json:"reasoning_content"`
	CallID    string `json:"tool_call_id"`
	Calls     []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
}

var reasoningGPT = regexp.MustCompile(`^gpt-(5\.[6-9]|6)`)

// gemini reports whether the server behaves as Google's is reported to.
func (r *Request) gemini() bool { return strings.HasPrefix(r.Model, "gemini") }

// gateway reports whether the server behaves as OpenRouter is reported to, in front of Claude.
func (r *Request) gateway() bool { return r.API == Chat && strings.HasPrefix(r.Model, "anthropic/") }

var claudeName = regexp.MustCompile(`^(anthropic/claude)-([a-z]+)-([\d.]+)$`)

func (r *Request) decodeChat() error {
	var b chatBody
	if err := exactly(r.Body, &b); err != nil {
		return err
	}
	r.Model, r.Session, r.MaxOutput = b.Model, r.Header.Get("X-Session-Id"), cmp.Or(b.Limit, b.OldLimit)
	if strings.Contains(b.Model, ":") { // Ollama's names have a tag, and it passes over the newer limit
		r.MaxOutput = b.OldLimit
	}
	for _, tool := range b.Tools {
		if tool.Type != "function" || tool.Function.Parameters["type"] != "object" {
			return errors.New("tools: each must be a function whose parameters are an object")
		}
		r.Tools = append(r.Tools, tool.Function.Name)
	}
	switch {
	case b.Model == "" || len(b.Messages) == 0:
		return errors.New("missing required parameter: model or messages")
	case b.MustCall != "" && len(b.Tools) == 0:
		return errors.New("tool_choice is only allowed when tools are specified")
	case b.MustCall == "required" && neverForced.MatchString(b.Model):
		return errors.New("tool_choice: forced tool use is not supported for this model")
	case b.Limit > 0 && b.OldLimit > 0:
		return errors.New("only one limit on tokens may be set")
	case strings.Count(r.Body, `"cache_control":`) > 4:
		return errors.New("a maximum of 4 blocks with cache_control may be provided")
	case strings.Contains(r.Body, `"cache_control":`) && !r.gateway():
		return errors.New("unknown parameter: cache_control")
	case reasoningGPT.MatchString(b.Model) && b.OldLimit > 0:
		return errors.New("unsupported parameter: max_tokens")
	case reasoningGPT.MatchString(b.Model) && len(b.Tools) > 0 && b.Effort != "none":
		return errors.New("function tools with reasoning_effort are not supported for this model in /v1/chat/completions")
	case b.Format != nil:
		r.Format = b.Format.Schema.Name
		if err := strict(b.Format.Schema.Schema); err != nil {
			return err
		}
	}
	r.add(b.Tools, 0, false)
	open, before := map[string][]string{}, ""
	for i, m := range b.Messages {
		if m.Role != "tool" && len(open) > 0 || m.Role == before && before != "tool" || m.Role == "system" && i > 0 {
			return fmt.Errorf("messages.%d: roles must alternate, and each tool call be followed by its tool message", i)
		}
		if err := r.readChatMessage(m, open); err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
		before = m.Role
	}
	if r.ContextImages = r.Images; len(open) > 0 {
		return errors.New("each tool call must be followed by its tool message")
	}
	return nil
}

func (r *Request) readChatMessage(m chatMessage, open map[string][]string) error {
	var text string
	var parts []struct {
		Type, Text string
		Image      struct{ URL, Detail string } `json:"image_url"`
		Cache      *struct{ Type string }       `json:"cache_control"`
	}
	if len(m.Content) > 0 && json.Unmarshal(m.Content, &text) != nil {
		if err := exactly(string(m.Content), &parts); err != nil {
			return err
		}
	}
	if parts == nil {
		r.add(m, 0, false)
	}
	for _, part := range parts {
		r.add([]string{m.Role, part.Text, part.Image.URL}, min(len(part.Image.URL), 1), part.Cache != nil)
		if text += part.Text + "\n"; part.Type == "text" {
			continue
		}
		if err := r.image(part.Image.URL); err != nil || m.Role != "user" {
			return cmp.Or(err, errors.New("only a user's message may hold an image"))
		}
	}
	switch m.Role {
	case "system":
		r.Instructions = text
	case "user":
		r.Text, r.Last = r.Text+text+"\n", text+"\n"
	case "tool":
		r.Text += text + "\n"
		return r.answer(open, m.CallID)
	case "assistant":
		for i, call := range m.Calls {
			if open[call.ID] = nil; call.Type != "function" || !json.Valid([]byte(call.Function.Arguments)) {
				return errors.New("a tool call must be a function's, with JSON arguments")
			}
			if r.gemini() && i == 0 && call.Extra.Google.Signature != "signed_"+call.ID {
				return errors.New("function call is missing a thought_signature")
			}
		}
		if text == "" && len(m.Calls) == 0 {
			return errors.New("an assistant's message needs content or tool_calls")
		}
	default:
		return fmt.Errorf("unknown role %q", m.Role)
	}
	return nil
}

func (s *Server) respondChat(req Request, r Reply, u *labs.Usage) object {
	message, finish := object{"role": "assistant", "content": nil, "refusal": nil}, "stop"
	for key, text := range map[string]string{"content": r.Message, "refusal": r.Refusal, "reasoning_content": r.Reasoning} {
		if text != "" {
			message[key] = text
		}
	}
	var calls []object
	for i, c := range r.Calls {
		id := s.id("call")
		calls = append(calls, object{"id": id, "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}})
		if message["tool_calls"], finish = calls, "tool_calls"; req.gemini() && i == 0 {
			calls[0]["extra_content"] = object{"google": object{"thought_signature": "signed_" + id}}
		}
	}
	finish = cmp.Or(map[string]string{"max_output_tokens": "length"}[r.Incomplete], r.Incomplete, map[string]string{"failed": "error"}[r.State], finish)
	body := object{
		"id": s.id("chatcmpl"), "object": "chat.completion", "created": 1, "model": cmp.Or(r.Model, claudeName.ReplaceAllString(req.Model, "$1-$3-$2-20260217")),
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish, "logprobs": nil}},
	}
	if u != nil {
		spoken := u.Output
		if req.gemini() {
			spoken /= 2 // the rest is thinking, which only the total counts
		}
		body["usage"] = object{
			"prompt_tokens": u.Input, "completion_tokens": spoken, "total_tokens": u.Input + u.Output,
			"prompt_tokens_details": object{"cached_tokens": u.CachedInput, "cache_write_tokens": u.CacheWriteInput},
		}
	}
	return body
}
