package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

const (
	closingTokens   = 2048
	closingQuestion = "The session is over, and this is the last screen. Take no action. Reply with JSON alone, in the form " +
		`{"summary": "...", "frictionReports": ["..."], "tasks": [{"expected": "...", "ease": 4}]}. ` +
		"The summary says in your own words what you did. List at most eight things that confused you or got in your way, " +
		"and none if nothing did. In tasks, for each of your tasks in order (or once, for the mission, if you had none), " +
		"say in a sentence what you expected to happen, and how easy it was, from 1 (very difficult) to 7 (very easy). Report only what happened."
)

// Debrief makes one request, without tools. A reply that
// is no report gives a Turn with its usage and no Report.
func (p *Provider) Debrief(ctx context.Context, req labs.Request) (labs.Turn, error) {
	h, _ := p.recall(0)
	reply, err := p.send(ctx, p.closingDraft(h, req))
	if err != nil {
		return labs.Turn{}, err
	}
	if turn, _ := p.read(reply, draft{}); turn.Interruption != "" || len(reply.Calls) > 0 {
		return turn, nil
	}
	return labs.Turn{Done: true, Usage: reply.Usage, Model: reply.Model, Report: report(reply.Text, p.config.Tasks)}, nil
}

// closingDraft starts a conversation of its own, because the session's holds
// calls of tools that this request must not offer.
func (p *Provider) closingDraft(h history, req labs.Request) draft {
	h, _ = h.settle(req.Results)
	r := p.request(prompt.WithoutEnding(req.Instructions) + "\n\n" + tools.Untrusted)
	r.MaxOutput = min(closingTokens, cmp.Or(int64(p.config.MaxOutputTokens), closingTokens))
	if !slices.Contains([]string{"", "none", "minimal"}, r.Effort) {
		r.Effort = "low" // reasoning counts against the small limit
	}
	r.Format = &model.Format{Name: "closing_report", Schema: map[string]any{
		"type": "object", "additionalProperties": false, "required": []string{"summary", "frictionReports", "tasks"},
		"properties": map[string]any{
			"summary":         map[string]any{"type": "string"},
			"frictionReports": map[string]any{"type": "array", "maxItems": 8, "items": map[string]any{"type": "string"}},
			"tasks": map[string]any{"type": "array", "maxItems": max(len(p.config.Tasks), 1), "items": map[string]any{
				"type": "object", "additionalProperties": false, "required": []string{"expected", "ease"},
				"properties": map[string]any{
					"expected": map[string]any{"type": "string"},
					"ease":     map[string]any{"type": "integer", "enum": []int{1, 2, 3, 4, 5, 6, 7}},
				},
			}},
		},
	}}
	var shown size
	shown.addText(recap(h))
	r.Messages = []model.Message{model.User(model.Text(recap(h))), p.look(&shown, req.Observation, closingQuestion)}
	return draft{request: r, bound: shown.tokens + overhead(r)}
}

// report reads the object in a reply. A server that does not enforce the
// format lets a model put a code fence around it.
func report(text string, tasks []string) *labs.ClosingReport {
	_, rest, found := strings.Cut(text, "{")
	var r struct {
		Summary  string          `json:"summary"`
		Friction *[]string       `json:"frictionReports"`
		Tasks    json.RawMessage `json:"tasks"`
	}
	decoder := json.NewDecoder(strings.NewReader("{" + rest))
	decoder.DisallowUnknownFields()
	if !found || decoder.Decode(&r) != nil || r.Friction == nil {
		return nil
	}
	return &labs.ClosingReport{Summary: r.Summary, Friction: *r.Friction, Tasks: opinions(r.Tasks, tasks)}
}

// opinions returns none unless each task has one that makes sense, since they
// are matched by their order. The rest of a report stands without them.
func opinions(raw json.RawMessage, tasks []string) (list []labs.TaskOpinion) {
	if len(tasks) == 0 {
		tasks = []string{""}
	}
	if json.Unmarshal(raw, &list) != nil || len(list) != len(tasks) {
		return nil
	}
	for i, o := range list {
		if o.Ease < 1 || o.Ease > 7 {
			return nil
		}
		list[i].Task, list[i].Expected = tasks[i], clip(o.Expected, 2000)
	}
	return list
}
