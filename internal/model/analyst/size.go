package analyst

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

const (
	// The larger output allowance is used when the limit affords it.
	largeOutput, smallOutput = 32768, 16384
	// What admission adds to the request's bytes.
	framingTokens, imageTokens = 2048, 3000
	// maxText keeps a request within a large model's context, whatever it may cost.
	maxText = 700 << 10
	// sessionBytes is about what the essentials of one session take.
	sessionBytes = 2500
)

// fit gathers as much of the run as the limit affords. It shows less of every
// session before it leaves one out. If nothing fits, it is left with the least.
func (r *Request) fit(price budget.Price) error {
	b, o := r.Source.Bundle, r.options
	limit := budget.AnalysisLimit(o.Analysis).Micros()
	for share := analysis.Whole(b); ; {
		input, frames, err := analysis.GatherWithin(b, share)
		if err != nil {
			return refuse(sourceUnavailable, "the run's frames cannot be read: %v", err)
		}
		text, err := bundle.Encode(struct {
			Question string `json:"question,omitempty"`
			analysis.Input
		}{o.Question, input})
		if err != nil {
			return err
		}
		r.Draft.Input, r.text, r.frames = input, string(text), frames
		r.worst = labs.Usage{Input: worstInput(len(text), len(frames)), Output: int64(cmp.Or(o.MaxOutputTokens, largeOutput))}
		if o.MaxOutputTokens == 0 && price.Worst(r.worst).Micros() > limit {
			r.worst.Output = smallOutput
		}
		less, can := share.Less()
		if price.Worst(r.worst).Micros() <= limit && len(text) <= maxText || !can {
			return nil
		}
		share = less
	}
}

func worstInput(textBytes, frames int) int64 {
	schema, _ := json.Marshal(analysis.ResultSchema())
	return int64(len(instructions) + textBytes + len(schema) + framingTokens + imageTokens*frames)
}

// Shortfall warns, before a run spends, if its analysis will not be able to
// read so many sessions. Otherwise it returns "".
func Shortfall(o Options, sessions int) string {
	price, err := budget.AnalysisPrice(o.model(), o.Rates)
	if err != nil {
		return "" // the budget says so
	}
	limit := budget.AnalysisLimit(o.Analysis)
	cost := func(n int) labs.Money {
		return price.Worst(labs.Usage{Input: worstInput(n*sessionBytes, 0), Output: int64(cmp.Or(o.MaxOutputTokens, smallOutput))})
	}
	most := min(sessions, maxText/sessionBytes)
	n := most
	for n > 0 && cost(n).Micros() > limit.Micros() {
		n--
	}
	const cent = 10_000
	advice := fmt.Sprintf("raise Analysis.MaxCost (maxCostUsd) to %s or more", labs.MicroUSD((cost(most).Micros()+cent-1)/cent*cent))
	switch n {
	case sessions:
		return ""
	case 0:
		return fmt.Sprintf("the analysis by %s cannot be had within its limit of %s; %s", o.model(), limit, advice)
	case most:
		return fmt.Sprintf("one analysis can read only about %d of the %d sessions, those that failed first", n, sessions)
	}
	return fmt.Sprintf("within its limit of %s, the analysis by %s can read only about %d of the %d sessions, those that failed first; %s", limit, o.model(), n, sessions, advice)
}
