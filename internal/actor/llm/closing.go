package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

const (
	closingTokens   = 1024
	closingQuestion = "The session is over, and this is the last screen. Take no action. Reply with JSON alone, in the form " +
		`{"summary": "...", "frictionReports": ["..."]}. ` +
		"The summary says in your own words what you did. List at most eight things that confused you or got in your way, " +
		"and none if nothing did. Report only what happened."
)

// Debrief makes one request, without tools, and never resends it. A reply that
// is no report gives a Turn with its usage and no Report.
func (p *Provider) Debrief(ctx context.Context, req labs.Request) (labs.Turn, error) {
	h, _ := p.recall(0)
	reply, err := p.send(ctx, p.closingDraft(h, req).request, model.RetryNever)
	if err != nil {
		return labs.Turn{}, err
	}
	if turn, _ := p.read(reply, draft{}); turn.Interruption != "" || len(reply.Calls) > 0 {
		return turn, nil
	}
	return labs.Turn{Done: true, Usage: reply.Usage, Model: reply.Model, Report: report(reply.Text)}, nil
}

// closingDraft starts a conversation of its own, because the session's holds
// calls of tools that this request must not offer.
func (p *Provider) closingDraft(h history, req labs.Request) draft {
	h, _ = h.settle(req.Results)
	r := p.request(req.Instructions + "\n\n" + tools.Untrusted)
	r.MaxOutput = min(closingTokens, cmp.Or(r.MaxOutput, closingTokens))
	if !slices.Contains([]string{"", "none", "minimal"}, r.Effort) {
		r.Effort = "low" // reasoning counts against the small limit
	}
	r.Format = &model.Format{Name: "closing_report", Schema: map[string]any{
		"type": "object", "additionalProperties": false, "required": []string{"summary", "frictionReports"},
		"properties": map[string]any{
			"summary":         map[string]any{"type": "string"},
			"frictionReports": map[string]any{"type": "array", "maxItems": 8, "items": map[string]any{"type": "string"}},
		},
	}}
	var shown size
	shown.addText(recap(h))
	r.Messages = []model.Message{model.User(model.Text(recap(h))), p.look(&shown, req.Observation, closingQuestion)}
	return draft{request: r, bound: shown.tokens + overhead(r)}
}

// report reads the object in a reply. A server that does not enforce the
// format lets a model put a code fence around it.
func report(text string) *labs.ClosingReport {
	_, rest, found := strings.Cut(text, "{")
	var r struct {
		Summary  string    `json:"summary"`
		Friction *[]string `json:"frictionReports"`
	}
	decoder := json.NewDecoder(strings.NewReader("{" + rest))
	decoder.DisallowUnknownFields()
	if !found || decoder.Decode(&r) != nil || r.Friction == nil {
		return nil
	}
	return &labs.ClosingReport{Summary: r.Summary, Friction: *r.Friction}
}
