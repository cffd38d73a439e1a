// Package budget prices model usage and enforces the three limits on it: the
// participant's, the lab's and the project's.
//
// Every figure is an estimate from reported tokens and dated rates. Arithmetic
// is exact, and unknown usage is never taken for zero.
package budget

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// The models used when a lab names none.
const (
	DefaultModel  = "gpt-6.1-sol"
	DefaultClaude = "claude-sonnet-5-5"
)

// SourceLab is the source of a Price that is not built in.
const SourceLab = "rates declared by the lab"

// Price is a model's rates for a million tokens, with where they came from.
type Price struct {
	Model            string     `json:"model"`
	Input            labs.Money `json:"inputUsd"`
	Cached           labs.Money `json:"cachedInputUsd"`
	CacheWrite       labs.Money `json:"cacheWriteUsd"`
	Output           labs.Money `json:"outputUsd"`
	LongContextAbove int64      `json:"longContextAbove,omitempty"`
	// LongContext holds the rates above that input size. If it is zero they are
	// twice those for input, and one and a half times that for output.
	LongContext Tier `json:"longContext,omitzero"`
	// AsOf and ValidUntil are days, as 2006-01-02.
	AsOf       string `json:"asOf"`
	ValidUntil string `json:"validUntil,omitempty"`
	Source     string `json:"source"`
}

// Tier is a second set of a model's rates.
type Tier struct {
	Input      labs.Money `json:"inputUsd"`
	Cached     labs.Money `json:"cachedInputUsd"`
	CacheWrite labs.Money `json:"cacheWriteUsd"`
	Output     labs.Money `json:"outputUsd"`
}

// Lookup finds a model's price today, first in own and then in the built-in table.
// Case and surrounding space do not matter, and a dated snapshot, an alias or
// a gateway's spelling has its model's price unless own names it.
func Lookup(model string, own map[string]labs.Rates) (Price, bool) {
	return lookupAt(time.Now(), model, own)
}

func lookupAt(now time.Time, model string, own map[string]labs.Rates) (Price, bool) {
	for _, same := range []func(string) string{normal, Family} {
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if r := own[name]; same(name) == same(model) && r.Input.Known() && r.Output.Known() {
				return declared(normal(model), r), true
			}
		}
	}
	return inForce(model, day(now))
}

func declared(model string, r labs.Rates) Price {
	p := Price{
		Model: model, Input: r.Input, Output: r.Output,
		Cached: cmp.Or(r.Cached, r.Input), CacheWrite: cmp.Or(r.CacheWrite, r.Input),
		LongContextAbove: r.LongContextAbove, AsOf: r.AsOf.Format(time.DateOnly), Source: SourceLab,
	}
	if r.LongInput.Known() || r.LongOutput.Known() {
		times := func(m labs.Money, factor float64) labs.Money { return labs.USD(float64(m.Micros()) / 1e6 * factor) }
		input := cmp.Or(r.LongInput, times(r.Input, 2))
		step := float64(input.Micros()) / float64(max(r.Input.Micros(), 1))
		p.LongContext = Tier{input, times(p.Cached, step), times(p.CacheWrite, step), cmp.Or(r.LongOutput, times(r.Output, 1.5))}
	}
	if !r.ValidUntil.IsZero() {
		p.ValidUntil = r.ValidUntil.Format(time.DateOnly)
	}
	return p
}

// Stale returns a warning if p is past its stated validity, and otherwise "".
func (p Price) Stale(now time.Time) string {
	if p.ValidUntil == "" || day(now) <= p.ValidUntil {
		return ""
	}
	return fmt.Sprintf("the rates for %s were valid only until %s, so estimates and caps may be off; update them",
		p.Model, p.ValidUntil)
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }
