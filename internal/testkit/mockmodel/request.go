package mockmodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/responses"
)

// Request is what a client sent.
type Request struct {
	API         API
	Query, Body string
	Header      http.Header
	// Authorization is the header that holds the key.
	Authorization string
	// Params is the body of a Responses request without its input, which the fields below sum up.
	Params responses.ResponseNewParams
	// Rejected says why the request is invalid, if it is.
	Rejected string

	// Session is the same for all of one participant's requests, and Turn counts
	// its valid requests from 1, resent ones too.
	Session string
	Turn    int

	Model, Instructions string
	// Format is the name of the JSON schema that the reply must follow, if any.
	Format string
	// Tools has the type of each built-in tool and the name of each function.
	Tools []string
	// Text is all the text in the input, and Last that of the last message.
	Text, Last string
	// Images counts those in the request, and ContextImages those of its thread too.
	Images, ContextImages int
	// Acknowledged has the ids of the safety checks that the request acknowledges.
	Acknowledged []string
	// MaxOutput is the limit of the reply, or zero.
	MaxOutput int64

	thoughts bool
	frame    image.Config
	prefixes []prefix
}

// Closing reports whether r asks for the closing report.
func (r Request) Closing() bool { return r.Format == "closing_report" }

var reference = regexp.MustCompile(`\[(e\d+)\]`)

// Ref finds a control in the outline of the last message. It looks for each of
// texts in turn, from the line of the one before, and returns the first
// reference on or after the last one's line, or "".
func (r Request) Ref(texts ...string) string {
	rest := r.Last
	for _, text := range texts {
		i := strings.Index(rest, text)
		if i < 0 {
			return ""
		}
		rest = rest[strings.LastIndex(rest[:i], "\n")+1:]
	}
	if m := reference.FindStringSubmatch(rest); m != nil {
		return m[1]
	}
	return ""
}

var breakpoint = regexp.MustCompile(`"prompt_cache_breakpoint":\{"mode":"explicit"\},`)

func (r *Request) decode(stored map[string]thread) error {
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	if err := json.Unmarshal([]byte(r.Body), &fields); err != nil {
		return err
	}
	if json.Unmarshal(fields["input"], &items) != nil || len(items) == 0 {
		return errors.New("input must be a list of items")
	}
	delete(fields, "input")
	settings, _ := json.Marshal(fields)
	if err := r.Params.UnmarshalJSON(settings); err != nil {
		return err
	}
	if err := r.readSettings(); err != nil {
		return err
	}
	open := map[string][]string{}
	if id := r.Params.PreviousResponseID; id.Valid() {
		previous, ok := stored[id.Value]
		if !ok {
			return fmt.Errorf("previous response with id %q not found", id.Value)
		}
		for call, checks := range previous.open {
			open[call] = checks
		}
		r.ContextImages = previous.images
	}
	r.add([]any{fields["tools"], fields["instructions"]}, 0, false)
	for _, item := range items {
		before := r.Images
		if err := r.readItem(item, open); err != nil {
			return err
		}
		r.add(json.RawMessage(breakpoint.ReplaceAll(item, nil)), r.Images-before, breakpoint.Match(item))
	}
	if explicit := r.Params.PromptCacheOptions.Mode != "" || breakpoint.MatchString(r.Body); explicit && !reasoningGPT.MatchString(r.Model) && r.Model != Deployment {
		return errors.New("prompt_cache_options is not supported on this model")
	}
	r.ContextImages += r.Images
	for call := range open {
		return fmt.Errorf("no tool output found for call %s", call)
	}
	return nil
}

func (r *Request) readSettings() error {
	p := r.Params
	r.Model, r.Instructions, r.Session, r.MaxOutput = p.Model, p.Instructions.Value, p.PromptCacheKey.Value, p.MaxOutputTokens.Value
	for _, tool := range p.Tools {
		switch {
		case tool.OfFunction != nil:
			r.Tools = append(r.Tools, tool.OfFunction.Name)
		case tool.OfComputer != nil:
			r.Tools = append(r.Tools, "computer")
		case tool.OfComputerUsePreview != nil:
			r.Tools = append(r.Tools, "computer_use_preview")
			if t := tool.OfComputerUsePreview; p.Truncation != "auto" || t.DisplayWidth == 0 || t.DisplayHeight == 0 {
				return errors.New("the preview computer tool needs a display size and truncation auto")
			}
		default:
			return errors.New("unknown tool")
		}
	}
	switch format := p.Text.Format.OfJSONSchema; {
	case r.Model == "":
		return errors.New("missing required parameter: model")
	case p.MaxOutputTokens.Valid() && p.MaxOutputTokens.Value < 16:
		return errors.New("max_output_tokens must be at least 16")
	case p.ToolChoice.OfToolChoiceMode.Value == "required" && len(p.Tools) == 0:
		return errors.New("tool_choice required needs tools")
	case format != nil:
		r.Format = format.Name
		return strict(format.Schema)
	}
	return nil
}

// strict checks that every object of a schema is closed and requires all its properties.
func strict(schema map[string]any) error {
	if items, ok := schema["items"].(map[string]any); ok {
		return strict(items)
	}
	properties, _ := schema["properties"].(map[string]any)
	required, _ := schema["required"].([]any)
	if schema["type"] == "object" && schema["additionalProperties"] != false {
		return errors.New("a strict schema needs additionalProperties false")
	}
	for name, property := range properties {
		if !slices.Contains(required, any(name)) {
			return fmt.Errorf("a strict schema must require %s", name)
		}
		nested, _ := property.(map[string]any)
		if err := strict(nested); err != nil {
			return err
		}
	}
	return nil
}

func as[T any](data []byte, use func(T) error) error {
	var item T
	if err := json.Unmarshal(data, &item); err != nil {
		return err
	}
	return use(item)
}

func (r *Request) readItem(data json.RawMessage, open map[string][]string) error {
	var head struct{ Type, Role string }
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	switch {
	case head.Type == "message" && head.Role == "assistant":
		return as(data, func(responses.ResponseOutputMessageParam) error { return nil })
	case head.Type == "message":
		return as(data, r.readMessage)
	case head.Type == "reasoning":
		return as(data, func(item responses.ResponseReasoningItemParam) error {
			if !r.Params.Store.Or(true) && item.EncryptedContent.Value == "" {
				return fmt.Errorf("item %s not found: items are not persisted when store is false", item.ID)
			}
			return nil
		})
	case head.Type == "function_call":
		return as(data, func(item responses.ResponseFunctionToolCallParam) error {
			open[item.CallID] = nil
			return nil
		})
	case head.Type == "computer_call":
		return as(data, func(item responses.ResponseComputerToolCallParam) error {
			open[item.CallID] = nil
			for _, check := range item.PendingSafetyChecks {
				open[item.CallID] = append(open[item.CallID], check.ID)
			}
			return nil
		})
	case head.Type == "function_call_output":
		return as(data, func(item responses.ResponseInputItemFunctionCallOutputParam) error {
			for _, part := range item.Output.OfResponseFunctionCallOutputItemArray {
				if part.OfInputText == nil {
					return errors.New("unknown content part")
				}
				r.Text += part.OfInputText.Text
			}
			r.Text += item.Output.OfString.Value + "\n"
			return r.answer(open, item.CallID.Value)
		})
	case head.Type == "computer_call_output":
		return as(data, func(item responses.ResponseInputItemComputerCallOutputParam) error {
			for _, check := range item.AcknowledgedSafetyChecks {
				r.Acknowledged = append(r.Acknowledged, check.ID)
			}
			return errors.Join(r.image(item.Output.ImageURL.Value), r.answer(open, item.CallID))
		})
	}
	return fmt.Errorf("unknown input item type %q", head.Type)
}

func (r *Request) readMessage(item responses.ResponseInputItemMessageParam) error {
	r.Last = ""
	for _, part := range item.Content {
		switch {
		case part.OfInputText != nil:
			r.Last += part.OfInputText.Text + "\n"
		case part.OfInputImage == nil:
			return errors.New("unknown content part")
		default:
			if err := r.image(part.OfInputImage.ImageURL.Value); err != nil {
				return err
			}
		}
	}
	r.Text += r.Last
	return nil
}

func (r *Request) image(url string) error {
	if r.Images++; !strings.HasPrefix(url, "data:image/png;base64,iVBOR") {
		return errors.New("the image data is not a PNG")
	}
	return nil
}

func (r *Request) answer(open map[string][]string, call string) error {
	checks, ok := open[call]
	if !ok {
		return fmt.Errorf("no tool call found for the output with call_id %q", call)
	}
	delete(open, call)
	for _, check := range checks {
		if !slices.Contains(r.Acknowledged, check) {
			return fmt.Errorf("the computer tool has an unacknowledged safety check: %s", check)
		}
	}
	return nil
}
