package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// item is what is read of an item or a tool of the Responses API.
type item struct {
	Type      string          `json:"type"`
	Name      string          `json:"name"`
	CallID    string          `json:"call_id"`
	Arguments json.RawMessage `json:"arguments"`
	Input     text            `json:"input"`
	Content   text            `json:"content"`
	Summary   text            `json:"summary"`
	Output    *text           `json:"output"`
	Tools     []item          `json:"tools"`
}

// text is a string, or the text of a list of parts. Anything else is empty.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, (*string)(t)) != nil && json.Unmarshal(data, &parts) == nil {
		for _, part := range parts {
			*t += text(part.Text)
		}
	}
	return nil
}

// response is what is read of a finished response.
type response struct {
	Status            string
	Model             string
	Output            []item
	Error             struct{ Message string }
	IncompleteDetails struct{ Reason string } `json:"incomplete_details"`
	Usage             struct {
		Input   *int64 `json:"input_tokens"`
		Output  *int64 `json:"output_tokens"`
		Details struct {
			Cached     int64 `json:"cached_tokens"`
			CacheWrite int64 `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
	}
}

// reply is the service's whole answer to one request.
type reply struct {
	contentType string
	body        []byte
	response
}

// parse reads the body, which is a stream of events or a single response.
func (r *reply) parse() error {
	if bytes.HasPrefix(bytes.TrimSpace(r.body), []byte("{")) {
		return json.Unmarshal(r.body, &r.response)
	}
	var items []item
	for line := range bytes.Lines(r.body) {
		var event struct {
			Type, Message string
			Item          item
			Response      response
		}
		data, ok := bytes.CutPrefix(line, []byte("data:"))
		if !ok || json.Unmarshal(data, &event) != nil {
			continue
		}
		switch event.Type {
		case "error":
			return fmt.Errorf("the model service failed: %s", event.Message)
		case "response.output_item.done":
			items = append(items, event.Item)
		case "response.completed", "response.incomplete", "response.failed":
			r.response = event.Response
			r.Status = strings.TrimPrefix(event.Type, "response.")
			if len(items) > 0 {
				r.Output = items
			}
			return nil
		}
	}
	return errors.New("the model service's stream ended before its response did")
}

// turn returns the response as a turn without actions, and its tool calls.
func (r response) turn() (turn labs.Turn, calls []item) {
	turn.Model = r.Model
	if u := r.Usage; u.Input != nil && u.Output != nil && *u.Input != 0 {
		turn.Usage = &labs.Usage{Input: *u.Input, Output: *u.Output, CachedInput: u.Details.Cached, CacheWriteInput: u.Details.CacheWrite}
	}
	var messages, reasons []string
	for _, it := range r.Output {
		switch {
		case it.Type == "message":
			messages = append(messages, string(it.Content))
		case it.Type == "reasoning" && it.Summary != "":
			reasons = append(reasons, string(it.Summary))
		case it.CallID != "":
			calls = append(calls, it)
		}
	}
	turn.Message, turn.Reasoning = strings.Join(messages, "\n\n"), strings.Join(reasons, "\n\n")
	switch {
	case r.Status == "completed":
	case r.IncompleteDetails.Reason == "max_output_tokens":
		turn.Interruption = labs.InterruptionOutputLimit
	case r.Status == "incomplete":
		turn.Interruption = labs.InterruptionIncomplete
	default:
		turn.Interruption = labs.InterruptionUnexpectedStatus
		turn.Message = cmp.Or(turn.Message, r.Error.Message)
	}
	return turn, calls
}

// commandLine finds a command in a function's arguments, or in the script
// through which newer models call their tools.
var commandLine = regexp.MustCompile(`\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")`)

// describe says what a tool call does: its commands, if they can be told.
func (it item) describe() string {
	arguments := string(it.Arguments)
	_ = json.Unmarshal(it.Arguments, &arguments) // usually JSON within a string
	arguments = cmp.Or(string(it.Input), arguments)
	var commands []string
	for _, match := range commandLine.FindAllStringSubmatch(arguments, -1) {
		var command string
		if json.Unmarshal([]byte(match[1]), &command) == nil {
			commands = append(commands, command)
		}
	}
	if len(commands) == 0 {
		return strings.TrimSpace(cmp.Or(it.Name, it.Type) + " " + arguments)
	}
	return strings.Join(commands, "; ")
}
