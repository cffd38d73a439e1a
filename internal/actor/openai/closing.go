package openai

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/model/openaiapi"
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
	h, refused := p.recall(0)
	reply, err := p.send(ctx, p.closingDraft(h, req, refused).params, openaiapi.RetryNever)
	if err != nil {
		return labs.Turn{}, err
	}
	turn, _ := p.read(reply, draft{})
	if turn.Interruption != "" {
		return turn, nil
	}
	for _, item := range reply.Output {
		if item.Type != "message" && item.Type != "reasoning" {
			return turn, nil
		}
	}
	return labs.Turn{Done: true, Usage: turn.Usage, Model: turn.Model, Report: report(reply.OutputText())}, nil
}

// closingDraft starts a conversation of its own, because the session's holds
// calls of tools that this request must not offer.
func (p *Provider) closingDraft(h history, req labs.Request, refused refusals) draft {
	h, _ = h.settle(req.Results)
	refused.summary = true
	params := p.settings(req.Instructions+"\n\n"+tools.Untrusted, refused)
	params.Store = param.NewOpt(false)
	params.MaxOutputTokens = param.NewOpt(min(closingTokens, params.MaxOutputTokens.Or(closingTokens)))
	switch params.Reasoning.Effort {
	case "", shared.ReasoningEffortNone, shared.ReasoningEffortMinimal:
	default:
		params.Reasoning.Effort = shared.ReasoningEffortLow // reasoning counts against the small limit
	}
	params.Text = openaiapi.Format("closing_report", map[string]any{
		"type": "object", "additionalProperties": false, "required": []string{"summary", "frictionReports"},
		"properties": map[string]any{
			"summary":         map[string]any{"type": "string"},
			"frictionReports": map[string]any{"type": "array", "maxItems": 8, "items": map[string]any{"type": "string"}},
		},
	})
	var shown size
	shown.addText(recap(h))
	params.Input.OfInputItemList = responses.ResponseInputParam{
		openaiapi.User(openaiapi.Text(recap(h))), p.look(&shown, req.Observation, closingQuestion),
	}
	return draft{params: params, bound: shown.tokens + overhead(params)}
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
