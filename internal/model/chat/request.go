package chat

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/model"
)

type object = map[string]any

func bodyOf(req model.Request, use func(string) bool) object {
	body, system := object{"model": req.Model}, req.System
	if req.MaxOutput > 0 && use("max_completion_tokens") {
		body["max_completion_tokens"] = req.MaxOutput
	} else if req.MaxOutput > 0 {
		body["max_tokens"] = req.MaxOutput
	}
	if req.Effort != "" {
		body["reasoning_effort"] = req.Effort
	}
	if f := req.Format; f != nil && use("response_format") {
		body["response_format"] = object{"type": "json_schema", "json_schema": object{"name": f.Name, "strict": true, "schema": f.Schema}}
	} else if f != nil {
		system += f.InWords()
	}
	var tools []object
	for _, t := range req.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": t.Name, "description": t.Description, "parameters": t.Schema}})
	}
	if tools != nil {
		if body["tools"] = tools; req.MustCall && use("tool_choice") {
			body["tool_choice"] = "required"
		}
	}
	body["messages"] = append([]any{object{"role": "system", "content": system}}, messagesOf(req.Messages)...)
	return body
}

// messagesOf joins the user's messages that follow one another, which many chat
// templates refuse.
func messagesOf(messages []model.Message) (list []any) {
	var said []model.Part
	flush := func() {
		if said != nil {
			list, said = append(list, object{"role": "user", "content": contentOf(said)}), nil
		}
	}
	for _, m := range messages {
		if m.Result == nil && m.Echo == nil {
			said = append(said, m.Parts...)
			continue
		}
		if flush(); m.Result != nil {
			list = append(list, object{"role": "tool", "tool_call_id": m.Result.CallID, "content": contentOf(m.Parts)})
		}
		for _, raw := range m.Echo {
			list = append(list, raw)
		}
	}
	flush()
	return list
}

// contentOf is a plain string where it can be, since every server takes that.
func contentOf(parts []model.Part) any {
	var texts []string
	var list []object
	for _, part := range parts {
		if part.PNG == nil {
			texts, list = append(texts, part.Text), append(list, object{"type": "text", "text": part.Text})
			continue
		}
		image := object{"url": part.DataURL()}
		if part.Detail != model.DetailAuto {
			image["detail"] = "high"
		}
		list = append(list, object{"type": "image_url", "image_url": image})
	}
	if slices.ContainsFunc(parts, func(p model.Part) bool { return p.PNG != nil }) {
		return list
	}
	return strings.Join(texts, "\n\n")
}
