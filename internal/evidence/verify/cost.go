package verify

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

func (a *audit) cost() {
	r := a.run
	var sessions int64
	for _, s := range begun(a.sessions) {
		if e := s.Stream.Actor.EstimatedCost; e != nil {
			a.labelled("the estimate of "+s.ID, e.USD, e.RatesAsOf, e.Source, e.Reason)
			sessions += e.USD.Micros()
		}
		if r.Ours() {
			a.ourEstimate(s)
		} else {
			a.peerEstimate(s)
		}
	}
	c := r.Cost
	if c == nil {
		a.failIf(r.Ours() && a.live(), "the run has no cost summary")
		return
	}
	var total, models int64
	var others []bundle.CostLine
	for _, line := range c.Lines {
		a.labelled("a line of "+line.Kind, line.USD, line.RatesAsOf, line.Source, line.Reason)
		a.failIf(c.FullyEstimated && !line.USD.Known(), "the run is called fully estimated, but a line is unknown")
		a.failIf(line.Desktop != nil && line.Desktop.Minutes >= 0.01 && line.USD == labs.USD(0), "a hosted sandbox is said to have cost nothing")
		if total += line.USD.Micros(); line.Kind == bundle.CostModel {
			models += line.USD.Micros()
		} else {
			others = append(others, line)
		}
	}
	anyKnown := slices.ContainsFunc(c.Lines, func(line bundle.CostLine) bool { return line.USD.Known() })
	a.failIf(c.Total.Known() && (c.RatesAsOf == nil || *c.RatesAsOf == ""), "the total has no date")
	a.failIf(c.Total.Known() != anyKnown || !near(c.Total.Micros(), total, len(c.Lines)), "the total is %s, but its lines come to %s", c.Total, labs.MicroUSD(total))
	a.failIf(!near(models, sessions, len(c.Lines)), "the lines give models %s, but the traces %s", labs.MicroUSD(models), labs.MicroUSD(sessions))
	if r.Ours() && len(a.problems) == 0 {
		want := bundle.Summarize(r.Run, others)
		want.Note = c.Note
		a.failIf(!same(c, want), "the cost summary does not follow from the traces")
	}
}

// near allows each of some figures to have been rounded by itself.
func near(a, b int64, figures int) bool { return max(a-b, b-a) <= int64(figures) }

func (a *audit) labelled(what string, usd labs.Money, asOf *string, source, reason string) {
	a.failIf(usd.Micros() < 0, "%s is no amount", what)
	a.failIf(usd.Known() && (asOf == nil || *asOf == "" || source == ""), "%s has no date or no source", what)
	a.failIf(!usd.Known() && reason == "", "%s is unknown, without a reason", what)
}

func (a *audit) ourEstimate(s review.Session) {
	t := s.Stream.Actor
	if a.failIf(t.Account == nil, "%s has no account of its requests", s.ID) {
		return
	}
	usage, cost := bundle.Price(*t.Account, t.StartedAt)
	a.failIf(!same(t.EstimatedCost, cost) || !same(t.TokenUsage, usage), "the estimate of %s does not follow from its usage and rates, which give %s", s.ID, cost.USD)
	for _, p := range t.Account.Prices {
		listed, ok := budget.Published(p.Model, p.AsOf)
		a.failIf(ok && p.Source == listed.Source && p != listed, "the rates of %s are not those of their source", p.Model)
	}
}

// peerEstimate prices the usage again if our table has the rates of the same day.
func (a *audit) peerEstimate(s review.Session) {
	e, u := s.Stream.Actor.EstimatedCost, s.Stream.Actor.TokenUsage
	if e == nil || u == nil || !e.USD.Known() {
		return
	}
	a.failIf(e.Breakdown != nil && !near(e.Breakdown.InputUSD.Micros()+e.Breakdown.OutputUSD.Micros(), e.USD.Micros(), 2), "the estimate of %s is not the sum of its parts", s.ID)
	_, listed := budget.Published(e.ModelID, "")
	a.failIf(listed && e.USD.Micros() == 0 && u.Input+u.Output > 100, "%s used tokens, but is said to have cost nothing", s.ID)
	price, listed := budget.Published(e.ModelID, *cmp.Or(e.RatesAsOf, new("never")))
	if !listed || e.Breakdown != nil && e.Breakdown.LongContextTurns > 0 {
		return
	}
	price.LongContextAbove = 0
	request := budget.Request{Input: u.Input, Output: u.Output, CachedInput: u.CachedInput, CacheWriteInput: u.CacheWriteInput}
	want := budget.Account{Prices: []budget.Price{price}, Requests: []budget.Request{request}}.Estimate().Total
	a.failIf(want.Known() && !near(want.Micros(), e.USD.Micros(), 2), "the estimate of %s is %s, but its usage gives %s", s.ID, e.USD, want)
}
