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
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// The models used when a lab names none.
const (
	DefaultModel         = "gpt-5.6-sol"
	DefaultAnalysisModel = "gpt-6-astra"
)

// The sources of a Price.
const (
	SourceBuiltIn = "built-in table of OpenAI list prices"
	SourceLab     = "rates declared by the lab"
)

// Price is a model's rates for a million tokens, with where they came from.
type Price struct {
	Model            string     `json:"model"`
	Input            labs.Money `json:"inputUsd"`
	Cached           labs.Money `json:"cachedInputUsd"`
	CacheWrite       labs.Money `json:"cacheWriteUsd"`
	Output           labs.Money `json:"outputUsd"`
	LongContextAbove int64      `json:"longContextAbove,omitempty"`
	// AsOf and ValidUntil are days, as 2006-01-02.
	AsOf       string `json:"asOf"`
	ValidUntil string `json:"validUntil,omitempty"`
	Source     string `json:"source"`
}

// Lookup finds a model's price, first in own and then in the built-in table.
// Case and surrounding space do not matter, and a dated snapshot or an alias
// has its model's price unless own names it.
func Lookup(model string, own map[string]labs.Rates) (Price, bool) {
	for _, same := range []func(string) string{normal, family} {
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if r := own[name]; same(name) == same(model) && r.Input.Known() && r.Output.Known() {
				return declared(normal(model), r), true
			}
		}
	}
	return Published(model, "")
}

func declared(model string, r labs.Rates) Price {
	p := Price{
		Model: model, Input: r.Input, Output: r.Output,
		Cached: cmp.Or(r.Cached, r.Input), CacheWrite: cmp.Or(r.CacheWrite, r.Input),
		LongContextAbove: r.LongContextAbove, AsOf: r.AsOf.Format(time.DateOnly), Source: SourceLab,
	}
	if !r.ValidUntil.IsZero() {
		p.ValidUntil = r.ValidUntil.Format(time.DateOnly)
	}
	return p
}

// published holds every price that a release has had, oldest first. Bundles are
// verified against it, so a row is never changed: a correction is a new row
// with a later date.
func published() []Price {
	const long = 272_000
	row := func(model string, input, cached, write, output float64, above int64, asOf string) Price {
		return Price{
			Model: model, Input: labs.USD(input), Cached: labs.USD(cached), CacheWrite: labs.USD(write), Output: labs.USD(output),
			LongContextAbove: above, AsOf: asOf, Source: SourceBuiltIn,
		}
	}
	return []Price{
		row("computer-use-preview", 3, 3, 3, 12, 0, "2026-08-01"),
		row("gpt-5.5", 5, 0.5, 5, 30, 0, "2026-08-05"),
		// The list price. A lower, promotional one was promised only through 2026-11-21.
		row("gpt-5.6-sol", 5, 0.5, 6.25, 30, long, "2026-08-18"),
		row("gpt-5.6-terra", 2, 0.2, 2.5, 12, long, "2026-08-18"),
		row("gpt-5.6-luna", 0.2, 0.02, 0.25, 1.2, long, "2026-08-18"),
		row("gpt-5.6-cyber", 12.5, 1.25, 15.625, 75, long, "2026-08-18"),
		row("gpt-6-astra", 10, 1, 12.5, 50, long, "2026-09-03"),
	}
}

// Published returns the built-in price of a model that bears the date asOf or,
// given no date, the newest.
func Published(model, asOf string) (Price, bool) {
	for _, p := range slices.Backward(published()) {
		if p.Model == family(model) && cmp.Or(asOf, p.AsOf) == p.AsOf {
			p.Model = normal(model)
			return p, true
		}
	}
	return Price{Model: normal(model)}, false
}

func normal(model string) string { return strings.ToLower(strings.TrimSpace(model)) }

var snapshotSuffix = regexp.MustCompile(`-\d{4}-\d{2}-\d{2}$`)

// family returns the name that a model, its aliases and its snapshots share.
func family(model string) string {
	switch name := snapshotSuffix.ReplaceAllString(normal(model), ""); name {
	case "gpt-5.6", "daybreak-blue-latest":
		return "gpt-5.6-sol"
	case "daybreak-red-latest":
		return "gpt-5.6-cyber"
	default:
		return name
	}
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
