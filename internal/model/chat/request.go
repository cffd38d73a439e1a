package chat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/model"
)

type object = map[string]any

func bodyOf(req model.Request, use func(string) bool) object {
	body, system := object{"model": req.Model}, req.System
	if req.MaxOutput > 0 {
		body[limitParam(req.Model, use)] = req.MaxOutput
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
	// Claude refuses to be forced, and caches only what is marked. Other servers refuse the marks.
	_, claude := model.Claude(req.Model)
	if tools != nil {
		if body["tools"] = tools; req.MustCall && !claude && use("tool_choice") {
			body["tool_choice"] = "required"
		}
	}
	body["messages"] = messagesOf(system, req, claude && req.Continues && use("cache_control"))
	return body
}

var openAIs = regexp.MustCompile(`^(gpt-|o)\d`)

// limitParam names the limit of a reply. OpenAI's models refuse the older name
// aloud, while Ollama and others pass over the newer one in silence.
func limitParam(name string, use func(string) bool) string {
	first, second := "max_tokens", "max_completion_tokens"
	if openAIs.MatchString(budget.Family(name)) {
		first, second = second, first
	}
	if use(first) {
		return first
	}
	return second
}

// messagesOf joins the user's messages that follow one another, which many chat
// templates refuse. With cache, it marks where the Messages client does.
func messagesOf(system string, req model.Request, cache bool) []any {
	content := func(parts []object) any {
		if cache {
			return parts
		}
		return plain(parts)
	}
	list := []any{object{"role": "system", "content": content(partsOf([]model.Part{model.Text(system)}, cache))}}
	var said []object
	flush := func() {
		if said != nil {
			list, said = append(list, object{"role": "user", "content": content(said)}), nil
		}
	}
	ends := req.Prefixes()
	for i, m := range req.Messages {
		parts := partsOf(m.Parts, cache && slices.Contains(ends[max(0, len(ends)-2):], i))
		if m.Result == nil && m.Echo == nil {
			said = append(said, parts...)
			continue
		}
		if flush(); m.Result != nil {
			list = append(list, object{"role": "tool", "tool_call_id": m.Result.CallID, "content": content(parts)})
		}
		for _, raw := range m.Echo {
			list = append(list, raw)
		}
	}
	flush()
	return list
}

// partsOf puts a cache's mark on the last part, if marked.
func partsOf(parts []model.Part, marked bool) (list []object) {
	for _, part := range parts {
		if part.PNG == nil {
			list = append(list, object{"type": "text", "text": part.Text})
			continue
		}
		image := object{"url": part.DataURL()}
		if part.Detail != model.DetailAuto {
			image["detail"] = "high"
		}
		list = append(list, object{"type": "image_url", "image_url": image})
	}
	if marked && list != nil {
		list[len(list)-1]["cache_control"] = object{"type": "ephemeral"}
	}
	return list
}

// plain makes one string of parts that are all text, since every server takes that.
func plain(parts []object) any {
	var texts []string
	for _, part := range parts {
		text, isText := part["text"].(string)
		if !isText {
			return parts
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n\n")
}
