package bundle

import (
	"cmp"
	"time"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// The kinds of cost line.
const (
	CostModel   = "model-tokens"
	CostDesktop = "desktop-minutes"
)

// sourceFree is the source of a known zero, which is dated like any figure.
const sourceFree = "no billable request was made"

// TokenUsage sums reported tokens.
type TokenUsage struct {
	Input           int64        `json:"input"`
	Output          int64        `json:"output"`
	Total           int64        `json:"total,omitempty"`
	CachedInput     int64        `json:"cachedInput,omitempty"`
	CacheWriteInput int64        `json:"cacheWriteInput,omitempty"`
	Turns           []TokenUsage `json:"turns,omitempty"`
}

func tokensOf(u labs.Usage) TokenUsage {
	return TokenUsage{Input: u.Input, Output: u.Output, Total: u.Input + u.Output, CachedInput: u.CachedInput, CacheWriteInput: u.CacheWriteInput}
}

// EstimatedCost is what a session's model is estimated to have cost. With a
// Reason, the figure is unknown or a lower bound.
type EstimatedCost struct {
	Schema    string         `json:"schema"`
	USD       labs.Money     `json:"estimatedCostUsd"`
	Reason    string         `json:"reason,omitempty"`
	RatesAsOf *string        `json:"ratesAsOf"`
	Source    string         `json:"source,omitempty"`
	ModelID   string         `json:"modelId,omitempty"`
	Breakdown *CostBreakdown `json:"breakdown,omitempty"`
}

// CostBreakdown splits an estimate.
type CostBreakdown struct {
	InputUSD         labs.Money `json:"inputUsd"`
	OutputUSD        labs.Money `json:"outputUsd"`
	InputTokens      int64      `json:"inputTokens"`
	OutputTokens     int64      `json:"outputTokens"`
	CachedTokens     int64      `json:"cachedInputTokens,omitempty"`
	CacheWriteTokens int64      `json:"cacheWriteInputTokens,omitempty"`
	LongContextTurns int        `json:"longContextTurns,omitempty"`
}

// Cost returns e as results give it.
func (e *EstimatedCost) Cost() labs.Cost {
	if e == nil {
		return labs.Cost{}
	}
	return labs.Cost{Estimate: e.USD, Complete: e.USD.Known() && e.Reason == "", RatesAsOf: ratedOn(e.RatesAsOf, e.Source)}
}

// ratedOn returns the date of the rates behind a figure, if there are any.
func ratedOn(asOf *string, source string) string {
	if asOf == nil || source == sourceFree {
		return ""
	}
	return *asOf
}

// Price returns the usage and the estimate that follow from the account of a
// session that began at that time.
func Price(a budget.Account, began time.Time) (*TokenUsage, *EstimatedCost) {
	e := a.Estimate()
	cost := &EstimatedCost{Schema: "humanish.actor-estimated-cost.v1", USD: e.Total, Reason: e.Reason, ModelID: a.Model}
	if e.Total.Known() {
		cost.RatesAsOf = new(cmp.Or(e.AsOf, began.UTC().Format(time.DateOnly)))
		cost.Source = cmp.Or(e.Source, sourceFree)
	}
	if e.Total.Micros() > 0 {
		cost.Breakdown = &CostBreakdown{e.Input, e.Output, e.Usage.Input, e.Usage.Output, e.Usage.CachedInput, e.Usage.CacheWriteInput, e.LongContext}
	}
	usage := tokensOf(e.Usage)
	for _, r := range a.Requests {
		if !r.Unknown {
			usage.Turns = append(usage.Turns, TokenUsage{Input: r.Input, Output: r.Output, CachedInput: r.CachedInput, CacheWriteInput: r.CacheWriteInput})
		}
	}
	if len(usage.Turns) == 0 {
		return nil, cost
	}
	return &usage, cost
}

// CostSummary is the run's estimate.
type CostSummary struct {
	Schema   string `json:"schema"`
	Currency string `json:"currency"`
	// Total sums the known lines. It is unknown if there are none.
	Total          labs.Money `json:"estimatedTotalUsd"`
	RatesAsOf      *string    `json:"ratesAsOf"`
	FullyEstimated bool       `json:"fullyEstimated"`
	Placeholder    bool       `json:"placeholder"`
	Lines          []CostLine `json:"breakdown"`
	TokenUsage     TokenUsage `json:"tokenUsage"`
	DesktopMinutes *float64   `json:"desktopMinutes"`
	Note           string     `json:"note"`
}

// Cost returns c as results give it.
func (c *CostSummary) Cost() labs.Cost {
	if c == nil {
		return labs.Cost{}
	}
	cost := labs.Cost{Estimate: c.Total, Complete: c.FullyEstimated && c.Total.Known()}
	for _, line := range c.Lines {
		if day := ratedOn(line.RatesAsOf, line.Source); day != "" {
			cost.RatesAsOf = min(cmp.Or(cost.RatesAsOf, day), day)
		}
	}
	return cost
}

// CostLine is one part of the estimate: a dated figure, or the Reason for none.
type CostLine struct {
	Kind      string       `json:"kind"`
	LaneID    string       `json:"laneId,omitempty"`
	ModelID   string       `json:"modelId,omitempty"`
	USD       labs.Money   `json:"estimatedCostUsd"`
	Reason    string       `json:"reason,omitempty"`
	RatesAsOf *string      `json:"ratesAsOf"`
	Source    string       `json:"source,omitempty"`
	Desktop   *DesktopCost `json:"desktop,omitempty"`
}

// DesktopCost is what a hosted sandbox's line was computed from.
type DesktopCost struct {
	Minutes   float64 `json:"minutes"`
	CPUs      int     `json:"cpuCount,omitempty"`
	MemoryMiB int     `json:"memoryMiB,omitempty"`
}

// Summarize returns the estimate that follows from the streams' traces and
// from lines for what is not a model. A session that never began costs nothing.
func Summarize(r *Run, others []CostLine) *CostSummary {
	c := &CostSummary{
		Schema: "humanish.run-cost-summary.v1", Currency: "usd",
		Note: "An estimate from reported usage and dated rates; it is not an invoice.",
	}
	for i := range r.Streams {
		c.addSession(&r.Streams[i])
	}
	c.Lines = append(c.Lines, others...)
	if len(c.Lines) == 0 {
		c.Lines = []CostLine{{Kind: CostModel, USD: labs.USD(0), RatesAsOf: new(r.CreatedAt.Format(time.DateOnly)), Source: sourceFree}}
	}
	var minutes float64
	var parts []labs.Cost
	for _, line := range c.Lines {
		if line.Desktop != nil {
			minutes += line.Desktop.Minutes
			c.DesktopMinutes = &minutes
		}
		part := budget.Exactly(line.USD)
		if part.Complete && line.RatesAsOf != nil {
			part.RatesAsOf = *line.RatesAsOf
		}
		parts = append(parts, part)
	}
	total := budget.Total(parts...)
	if c.Total, c.FullyEstimated = total.Estimate, total.Complete; total.RatesAsOf != "" {
		c.RatesAsOf = &total.RatesAsOf
	}
	return c
}

func (c *CostSummary) addSession(s *Stream) {
	if s.Actor == nil {
		return
	}
	if u := s.Actor.TokenUsage; u != nil {
		c.TokenUsage.Input += u.Input
		c.TokenUsage.Output += u.Output
		c.TokenUsage.Total += u.Total
	}
	e := cmp.Or(s.Actor.EstimatedCost, &EstimatedCost{})
	if e.USD.Known() {
		c.Lines = append(c.Lines, CostLine{Kind: CostModel, LaneID: s.LaneID, ModelID: e.ModelID, USD: e.USD, RatesAsOf: e.RatesAsOf, Source: e.Source})
	}
	if !e.USD.Known() || e.Reason != "" {
		c.Lines = append(c.Lines, CostLine{Kind: CostModel, LaneID: s.LaneID, ModelID: e.ModelID, Reason: cmp.Or(e.Reason, budget.ReasonNoUsage)})
	}
}

// ModelCost sums what the models of the sessions that began have cost.
func (r *Run) ModelCost() labs.Cost {
	var parts []labs.Cost
	for _, s := range r.Streams {
		if s.Actor != nil {
			parts = append(parts, s.Actor.EstimatedCost.Cost())
		}
	}
	return budget.Total(parts...)
}
