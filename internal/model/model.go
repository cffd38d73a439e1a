// Package model is the one way to ask a language model, whatever serves it. A
// subpackage implements Client for each wire format. History, malformed replies
// and the bound on a request's cost belong to the caller.
package model

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Client speaks one wire format to one server. It is safe for concurrent use.
type Client interface {
	// Try sends a request once. Callers use Send.
	Try(context.Context, Request) (*Reply, *Failure)
}

// Request is one question to a model.
type Request struct {
	Model    string
	System   string
	Messages []Message

	// Store lets the server keep the exchange, so that a later request can name
	// its reply as Previous and send only the messages that are new.
	Store    bool
	Previous string
	// Session is the same for all requests that can share a prompt cache.
	Session string
	// Continues is set if the reply's Echo may be sent back in a later request.
	Continues bool

	Tools []Tool
	// Computer offers the vendor's own tool for a screen of that size.
	Computer *Screen
	// MustCall asks for a tool call rather than text.
	MustCall bool
	// Format asks for a reply that is JSON of exactly that schema.
	Format *Format

	// Effort is the reasoning effort, or "" for the model's default.
	Effort string
	// Thoughts asks for a summary of the reasoning.
	Thoughts bool
	// MaxOutput limits the reply, in tokens. Zero is no limit.
	MaxOutput int64
}

// Prefixes returns the index of each message that ends what this request, or an
// earlier one of its conversation, shares with the next: where a cache can begin.
func (r Request) Prefixes() (ends []int) {
	for i, m := range r.Messages {
		if m.Echo == nil && !m.Passing && (i+1 == len(r.Messages) || r.Messages[i+1].Echo != nil || r.Messages[i+1].Passing) {
			ends = append(ends, i)
		}
	}
	return ends
}

// Message is one entry of a conversation: what the user says, the Result of a
// call, or the Echo of an earlier reply.
type Message struct {
	Parts []Part
	// Result is set if Parts answer a call.
	Result *Result
	// Echo is a reply in the form in which its Client takes it back.
	Echo []json.RawMessage
	// Passing marks a last message that the next request will leave out.
	Passing bool
}

// User returns a message from the user.
func User(parts ...Part) Message { return Message{Parts: parts} }

// Result says which call a message answers.
type Result struct {
	CallID string
	// Failed is set if the call was not carried out.
	Failed bool
	// Computer is that of the call, whose answer is then a screenshot unless it was Batched.
	Computer     bool
	Acknowledged []labs.SafetyCheck
}

// Part is text, or else a PNG.
type Part struct {
	Text   string
	PNG    []byte
	Detail Detail
}

// Text returns a part that is text.
func Text(text string) Part { return Part{Text: text} }

// Image returns a part that shows a PNG.
func Image(png []byte, detail Detail) Part { return Part{PNG: png, Detail: detail} }

// DataURL returns the image as an address.
func (p Part) DataURL() string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(p.PNG)
}

// Detail says how far a server may shrink an image.
type Detail int

// The levels of detail.
const (
	DetailAuto Detail = iota
	DetailHigh
	// DetailExact keeps every pixel, so that coordinates in the image can be clicked.
	DetailExact
)

// Tool is a function that the model may call. Schema describes its arguments.
type Tool struct {
	Name, Description string
	Schema            map[string]any
}

// Screen is the size of a screenshot, in pixels.
type Screen struct{ Width, Height int }

// Format names a JSON schema.
type Format struct {
	Name   string
	Schema map[string]any
}

// InWords asks for the format in the instructions, for a server that cannot enforce it.
func (f Format) InWords() string {
	schema, _ := json.Marshal(f.Schema) // it holds only JSON's types
	return "\n\nReply with one JSON object alone, which follows this schema: " + string(schema)
}

// Reply is a model's answer.
type Reply struct {
	// ID can be a later request's Previous. It is empty if the exchange cannot be continued.
	ID    string
	Model string
	// Usage is nil if it is missing or partial.
	Usage *labs.Usage
	// Interruption is set if the reply is not whole, and Reason is then the server's.
	Interruption labs.Interruption
	Reason       string

	Text, Reasoning string
	// Unfinished is set if Text promises more.
	Unfinished bool
	Calls      []Call
	// Echo is what a later request's history holds of this reply.
	Echo []json.RawMessage
}

// Refuse makes r the vendor's refusal, for the reasons that it gave. A classifier
// decides that, so whatever the model had begun to say or do is dropped.
func (r *Reply) Refuse(reasons ...string) {
	*r = Reply{Model: r.Model, Usage: r.Usage, Interruption: labs.InterruptionIncomplete, Reason: "its vendor refused, which says nothing of the app"}
	if reasons = slices.DeleteFunc(reasons, func(s string) bool { return s == "" }); len(reasons) > 0 {
		r.Reason += " (" + strings.Join(reasons, ": ") + ")"
	}
}

// Call is a model's use of a tool.
type Call struct {
	// ID is empty for something that cannot be answered, which is one invalid Step.
	ID string
	// Name and Arguments are those of a Tool. Arguments should be JSON.
	Name, Arguments string
	// Computer is set for a call of the vendor's own tool, which stands for Steps.
	Computer bool
	// Batched is set if one screenshot answers all such calls of a reply.
	Batched bool
	Steps   []Step
	Checks  []labs.SafetyCheck
}

// NewCallID returns an id for a call that its server gave none.
func NewCallID() string { return "call_" + rand.Text()[:12] }

// AddLine adds a line to a reply's text.
func AddLine(to *string, line string) { *to = strings.TrimSpace(*to + "\n" + line) }

// Step is an action that a model asked for, or else why it is Invalid.
type Step struct {
	Action  labs.Action
	Invalid string
	// AtPointer is set if the action names no place, and so is where the pointer is.
	AtPointer bool
}
