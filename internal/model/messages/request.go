package messages

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/humanishtest/humanish/internal/model"
)

// defaultMaxTokens stands for no limit, which the API does not have.
const defaultMaxTokens = 4096

type object = map[string]any

// block is a block of a request.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Source    object          `json:"source,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Toolset   string          `json:"toolset_name,omitempty"`
	Content   []block         `json:"content,omitempty"`
	IsError   bool            `json:"is_error,omitempty"`
	Cache     object          `json:"cache_control,omitempty"`
}

func encode(b block) json.RawMessage {
	data, _ := json.Marshal(b) // its Input is a decoded object
	return data
}

type message struct {
	Role    string            `json:"role"`
	Content []json.RawMessage `json:"content"`
}

func bodyOf(req model.Request, free bool, use func(string) bool) object {
	body := object{"model": req.Model, "max_tokens": cmp.Or(req.MaxOutput, defaultMaxTokens)}
	system, output := block{Type: "text", Text: req.System}, object{}
	var cache object
	if req.Continues && use("cache_control") {
		cache = object{"type": "ephemeral"}
	}
	if f := req.Format; f != nil && use("output_config") {
		output["format"] = object{"type": "json_schema", "schema": withoutBounds(f.Schema)}
	} else if f != nil {
		system.Text += f.InWords()
	}
	if req.Effort != "" {
		output["effort"] = req.Effort
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	if req.Thoughts && !free && use("thinking") {
		body["thinking"] = object{"type": "adaptive", "display": "summarized"}
	}
	// Current models refuse to be forced, and need not be. Small ones must be.
	if req.MustCall && free && use("tool_choice") {
		body["tool_choice"] = object{"type": "any"}
	}
	if req.Session != "" {
		body["metadata"] = object{"user_id": req.Session}
	}
	if tools := toolsOf(req); tools != nil {
		body["tools"] = tools
	}
	system.Cache = cache
	body["system"], body["messages"] = []block{system}, messagesOf(req, cache)
	return body
}

func toolsOf(req model.Request) (tools []object) {
	if req.Computer != nil {
		tools = append(tools, computerToolset())
	}
	for _, t := range req.Tools {
		tools = append(tools, object{"name": t.Name, "description": t.Description, "input_schema": t.Schema})
	}
	return tools
}

// messagesOf joins messages of one role. The cache is written at the end of
// what will be sent again, and read at the end of what was sent before.
func messagesOf(req model.Request, cache object) (list []message) {
	ends, limit := req.Prefixes(), imageLimit(req)
	ends = ends[max(0, len(ends)-2):]
	for i, m := range req.Messages {
		role, content := "assistant", m.Echo
		if blocks := blocksOf(m, limit); len(blocks) > 0 {
			if role = "user"; slices.Contains(ends, i) {
				blocks[len(blocks)-1].Cache = cache
			}
			for _, b := range blocks {
				content = append(content, encode(b))
			}
		}
		if n := len(list); n == 0 || list[n-1].Role != role {
			list = append(list, message{Role: role})
		}
		last := &list[len(list)-1]
		last.Content = append(last.Content, content...)
	}
	return list
}

// imageLimit is lower for a request with many images.
func imageLimit(req model.Request) model.ImageLimit {
	const manyImages, sideOfMany = 20, 2000
	limit, images := model.ClaudesImageLimit(req.Model), 0
	for _, m := range req.Messages {
		for _, part := range m.Parts {
			images += min(len(part.PNG), 1)
		}
	}
	if images > manyImages {
		limit.Side = min(limit.Side, sideOfMany)
	}
	return limit
}

func blocksOf(m model.Message, limit model.ImageLimit) (blocks []block) {
	for _, part := range m.Parts {
		if part.PNG != nil {
			blocks = append(blocks, block{Type: "image", Source: object{"type": "base64", "media_type": "image/png", "data": limit.Fit(part.PNG)}})
		} else {
			blocks = append(blocks, block{Type: "text", Text: part.Text})
		}
	}
	if m.Result == nil {
		return blocks
	}
	result := block{Type: "tool_result", ToolUseID: m.Result.CallID, Content: blocks, IsError: m.Result.Failed}
	if m.Result.Computer {
		result.Toolset = toolset
	}
	return []block{result}
}

// withoutBounds returns a schema less the keyword that structured output refuses.
func withoutBounds(schema object) object {
	kept := object{}
	for key, value := range schema {
		if nested, ok := value.(object); ok {
			kept[key] = withoutBounds(nested)
		} else if key != "maxItems" {
			kept[key] = value
		}
	}
	return kept
}
