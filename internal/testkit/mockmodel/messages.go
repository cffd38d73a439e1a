package mockmodel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

type object = map[string]any

// exactly decodes JSON that has no field beyond v's.
func exactly(data string, v any) error {
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(v)
}

type messagesBody struct {
	Model     string
	MaxTokens int64 `json:"max_tokens"`
	System    []messagesBlock
	Messages  []struct {
		Role    string
		Content []messagesBlock
	}
	Tools []struct {
		Type, Name, Description string
		Schema                  object `json:"input_schema"`
		Configs                 map[string]struct{ Enabled bool }
	}
	ToolChoice struct{ Type string } `json:"tool_choice"`
	Thinking   struct{ Type, Display string }
	Output     struct {
		Effort string
		Format *struct {
			Type   string
			Schema object
		}
	} `json:"output_config"`
	Metadata struct {
		User string `json:"user_id"`
	}
}

type messagesBlock struct {
	Type      string `json:"type"`
	Text      string `json:"text,omitempty"`
	Thinking  string `json:"thinking,omitempty"`
	Signature string `json:"signature,omitempty"`
	ID        string `json:"id,omitempty"`
	Name      string `json:"name,omitempty"`
	Input     object `json:"input,omitzero"`
	ToolUseID string `json:"tool_use_id,omitempty"`
	Toolset   string `json:"toolset_name,omitempty"`
	IsError   bool   `json:"is_error,omitempty"`
	Source    *struct {
		Type      string
		MediaType string `json:"media_type"`
		Data      []byte
	} `json:"source,omitempty"`
	Content []messagesBlock        `json:"content,omitempty"`
	Cache   *struct{ Type string } `json:"cache_control,omitempty"`
	Caller  object                 `json:"caller,omitempty"`
}

var (
	neverForced = regexp.MustCompile(`claude-(opus|sonnet)-5[-.][5-9]`)
	noToolset   = regexp.MustCompile(`claude-\w+-4[-.][0-7]`)
	// shrinking matches the models that make a large image smaller, and do not say so.
	shrinking = regexp.MustCompile(`claude-\w+-4[-.][0-6]`)
)

// Sees returns the size at which the model sees the request's last image.
func (r Request) Sees() (width, height int) {
	width, height = r.frame.Width, r.frame.Height
	for shrinking.MatchString(r.Model) && (max(width, height) > 1568 || tiles(width, height) > 1568) {
		width--
		height = r.frame.Height * width / r.frame.Width
	}
	return width, height
}

func tiles(width, height int) int { return (width + 27) / 28 * ((height + 27) / 28) }

func (r *Request) decodeMessages() error {
	var b messagesBody
	if err := exactly(r.Body, &b); err != nil {
		return err
	}
	r.Model, r.Session, r.MaxOutput, r.thoughts = b.Model, b.Metadata.User, b.MaxTokens, b.Thinking.Display == "summarized"
	for _, tool := range b.Tools {
		switch {
		case tool.Type == "computer_toolset_20260801" && tool.Name == "" && !noToolset.MatchString(b.Model):
			r.Tools = append(r.Tools, "computer")
		case tool.Type == "" && tool.Name != "" && tool.Schema["type"] == "object":
			r.Tools = append(r.Tools, tool.Name)
		default:
			return fmt.Errorf("tools: %q is not supported on this model", tool.Type)
		}
	}
	switch n := len(b.Messages); {
	case r.Header.Get("Anthropic-Version") != "2023-06-01":
		return errors.New("anthropic-version: header is required")
	case len(r.Body) > 32<<20:
		return errors.New("request exceeds the maximum size")
	case b.Model == "" || b.MaxTokens < 1:
		return errors.New("model, max_tokens: Field required")
	case n == 0 || b.Messages[0].Role != "user" || b.Messages[n-1].Role != "user":
		return errors.New("messages: the conversation must begin and end with a user message")
	case (b.ToolChoice.Type == "any" || b.ToolChoice.Type == "tool") && neverForced.MatchString(b.Model):
		return errors.New("tool_choice: forced tool use is not supported for this model")
	case !slices.Contains([]string{"", "low", "medium", "high", "xhigh", "max"}, b.Output.Effort):
		return errors.New("output_config.effort: unknown level")
	case strings.Count(r.Body, `"cache_control":`) > 4:
		return errors.New("a maximum of 4 blocks with cache_control may be provided")
	}
	if format := b.Output.Format; format != nil {
		if schema, _ := json.Marshal(format.Schema); regexp.MustCompile(`"(maxItems|minimum|maximum|maxLength)":`).Match(schema) {
			return errors.New("output_config.format.schema: bounds are not supported")
		}
		if r.Format = "closing_report"; strings.Contains(fmt.Sprint(format.Schema["required"]), "findings") {
			r.Format = "study_analysis"
		}
		if err := strict(format.Schema); err != nil {
			return err
		}
	}
	r.add(b.Tools, 0, false)
	for _, block := range b.System {
		r.Instructions += block.Text
		r.addBlock("system", block, 0)
	}
	return r.readTurns(b)
}

func (r *Request) addBlock(role string, b messagesBlock, images int) {
	marked := b.Cache != nil
	b.Cache, b.Caller = nil, nil
	r.add([]any{role, b}, images, marked)
}

// signature binds a thinking block to all that comes before it.
func (r *Request) signature() string { return fmt.Sprintf("%x", r.prefixes[len(r.prefixes)-1].digest) }

func (r *Request) readTurns(b messagesBody) error {
	open, longest := map[string]string{}, 0 // the toolset of each unanswered call
	for i, m := range b.Messages {
		if len(m.Content) == 0 {
			return fmt.Errorf("messages.%d: all messages must have non-empty content", i)
		}
		for _, block := range m.Content {
			leaves, before := []messagesBlock{block}, r.Images
			toolset, asked := open[block.ToolUseID]
			switch kind := m.Role + " " + block.Type; {
			case kind == "assistant tool_use" && block.Input != nil:
				open[block.ID], leaves = block.Toolset, nil
			case kind == "assistant thinking" && block.Signature != r.signature():
				return fmt.Errorf("messages.%d: Invalid `signature`. The block is bound to a different conversation", i)
			case kind == "assistant thinking" || kind == "assistant text" && strings.TrimSpace(block.Text) != "":
				leaves = nil
			case kind == "user tool_result" && (!asked || toolset != block.Toolset):
				return fmt.Errorf("messages.%d: no tool_use has the id and the toolset_name of this tool_result", i)
			case kind == "user tool_result":
				delete(open, block.ToolUseID)
				leaves = block.Content
			case m.Role != "user":
				return fmt.Errorf("messages.%d: unexpected or empty %s block", i, kind)
			case len(open) > 0:
				return fmt.Errorf("messages.%d: tool_use ids were found without tool_result blocks immediately after", i)
			case block.Type == "text":
				r.Last = block.Text + "\n"
			}
			for _, leaf := range leaves {
				side, err := r.readLeaf(leaf, block.IsError)
				if longest = max(longest, side); err != nil {
					return fmt.Errorf("messages.%d: %w", i, err)
				}
			}
			r.addBlock(m.Role, block, r.Images-before)
		}
		if m.Role == "user" && len(open) > 0 {
			return fmt.Errorf("messages.%d: tool_use ids were found without tool_result blocks immediately after", i)
		}
	}
	if r.ContextImages = r.Images; r.Images > 20 && longest > 2000 {
		return errors.New("an image exceeds the 2000 pixels allowed for many-image requests")
	}
	return nil
}

// readLeaf reads text or an image, and returns the image's longer side.
func (r *Request) readLeaf(b messagesBlock, inError bool) (side int, err error) {
	switch {
	case b.Type == "text" && strings.TrimSpace(b.Text) != "":
		r.Text += b.Text + "\n"
		return 0, nil
	case b.Type != "image" || b.Source == nil || b.Source.Type != "base64" || b.Source.MediaType != "image/png":
		return 0, fmt.Errorf("unexpected or empty %s block", b.Type)
	case inError:
		return 0, errors.New("all content must be type text if is_error is true")
	}
	r.Images++
	c, err := png.DecodeConfig(bytes.NewReader(b.Source.Data))
	if r.frame, side = c, max(c.Width, c.Height); side > 2576 || tiles(c.Width, c.Height) > 4784 {
		return side, fmt.Errorf("an image of %d by %d is too large", c.Width, c.Height)
	}
	return side, err
}

func (r Reply) messagesFailure() any {
	kind := map[int]string{401: "authentication_error", 402: "billing_error", 404: "not_found_error", 429: "rate_limit_error", 500: "api_error", 529: "overloaded_error"}
	message := map[string]string{"context_length_exceeded": "prompt is too long: 1000001 tokens > 1000000 maximum", "model_not_found": "model: unknown"}
	return object{"type": "error", "error": object{
		"type": cmp.Or(kind[r.Status], "invalid_request_error"), "message": cmp.Or(message[r.Code], strings.TrimSpace(r.Param+" "+r.Message)),
	}}
}

func (s *Server) respondMessages(req Request, r Reply, u *labs.Usage) object {
	content, stop := []object{}, "end_turn"
	if r.Reasoning != "" {
		thought := object{"type": "thinking", "thinking": "", "signature": req.signature()}
		if content = append(content, thought); req.thoughts {
			thought["thinking"] = r.Reasoning
		}
	}
	if text := r.Message; text != "" {
		content = append(content, object{"type": "text", "text": text, "citations": nil})
	}
	use := func(name string, input any) object {
		stop, content = "tool_use", append(content, object{"type": "tool_use", "id": s.id("toolu"), "name": name, "input": input, "caller": object{"type": "direct"}})
		return content[len(content)-1]
	}
	if r.Actions != nil && len(r.Actions) == 0 {
		r.Actions = []labs.Action{{Kind: labs.ActionScreenshot}}
	}
	for _, a := range r.Actions {
		use(member(a))["toolset_name"] = "computer"
	}
	for _, c := range r.Calls {
		input := object{}
		_ = json.Unmarshal([]byte(c.Arguments), &input) // the service sends only objects
		use(c.Name, input)
	}
	for _, item := range r.Items {
		var block object
		_ = json.Unmarshal([]byte(item), &block) // a test's own text
		content = append(content, block)
	}
	if r.Refusal != "" {
		stop = "refusal"
	}
	stop = cmp.Or(map[string]string{"max_output_tokens": "max_tokens"}[r.Incomplete], r.Incomplete, r.State, stop)
	body := object{
		"id": s.id("msg"), "type": "message", "role": "assistant", "model": cmp.Or(r.Model, req.Model), "content": content, "stop_reason": stop, "stop_sequence": nil,
	}
	if r.Refusal != "" {
		body["stop_details"] = object{"type": "refusal", "category": "cyber", "explanation": r.Refusal}
	}
	if u != nil {
		body["usage"] = object{
			"input_tokens": u.Input - u.CachedInput - u.CacheWriteInput, "output_tokens": u.Output,
			"cache_read_input_tokens": u.CachedInput, "cache_creation_input_tokens": u.CacheWriteInput,
		}
	}
	return body
}

// member returns the call of the computer toolset that stands for an action.
func member(a labs.Action) (name string, input object) {
	input = object{"coordinate": []int{a.X, a.Y}}
	keys := strings.Join(a.Keys, "+")
	if keys != "" {
		input["text"] = keys
	}
	switch a.Kind {
	case labs.ActionClick:
		return cmp.Or(a.Button, "left") + "_click", input
	case labs.ActionDoubleClick:
		return "double_click", input
	case labs.ActionMove:
		return "mouse_move", input
	case labs.ActionScroll:
		input["scroll_direction"], input["scroll_amount"] = map[bool]string{true: "up", false: "down"}[a.DY < 0], max(a.DY, -a.DY)/100
		return "scroll", input
	case labs.ActionDrag:
		from, to := a.Path[0], a.Path[len(a.Path)-1]
		return "left_click_drag", object{"start_coordinate": []int{from.X, from.Y}, "coordinate": []int{to.X, to.Y}}
	case labs.ActionType:
		return "type", object{"text": a.Text}
	case labs.ActionKeypress:
		return "key", object{"text": keys}
	case labs.ActionWait:
		return "wait", object{"duration": a.Wait.Seconds()}
	}
	return string(a.Kind), object{}
}
