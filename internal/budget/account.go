package budget

import (
	"math/big"
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// Account is the record of one session's requests, and all that is needed to
// price them again. A bundle stores it as it is.
type Account struct {
	// Model is the model that answered last, or else the declared one.
	Model string `json:"model,omitempty"`
	// Free is set if the actor costs a known zero, whatever tokens it used.
	Free bool `json:"free,omitempty"`
	// Prices starts with the declared model's. It is empty if that has none.
	Prices   []Price   `json:"prices,omitempty"`
	Requests []Request `json:"requests,omitempty"`
}

// Request is one request that may have been billed.
type Request struct {
	Input           int64 `json:"input"`
	Output          int64 `json:"output"`
	CachedInput     int64 `json:"cachedInput,omitempty"`
	CacheWriteInput int64 `json:"cacheWriteInput,omitempty"`
	// Unknown is set if no usable usage was reported. The counts then mean nothing.
	Unknown bool `json:"unknown,omitempty"`
	// Closing marks the request for the closing report.
	Closing bool `json:"closing,omitempty"`
	// Price indexes Account.Prices.
	Price int `json:"price,omitempty"`
}

// Why an estimate is not complete.
const (
	ReasonNoRate                = "no_rate_for_model"
	ReasonNoUsage               = "no_token_usage"
	ReasonClosingUnreported     = "closing_usage_unreported"
	ReasonInteractionUnreported = "interaction_usage_unreported"
)

// Estimate is what an Account comes to.
type Estimate struct {
	// Total is Input plus Output, for the requests whose cost is known. It is
	// unknown if there were requests and none of them could be priced.
	Total, Input, Output labs.Money
	// Reason is empty if Total covers every request. Otherwise Total is a lower bound.
	Reason string
	// Usage sums the reported tokens.
	Usage labs.Usage
	// LongContext counts the requests that paid the long-context rates.
	LongContext int
	// AsOf is the date of the oldest rate, and Source where that came from.
	AsOf, Source string
}

// Cost returns e as results give it.
func (e Estimate) Cost() labs.Cost {
	return labs.Cost{Estimate: e.Total, Complete: e.Reason == "", RatesAsOf: e.AsOf}
}

// Estimate prices the account. It is pure, and safe on an account read from a
// damaged file.
func (a Account) Estimate() Estimate {
	var e Estimate
	var sum amount
	priced := 0
	for _, r := range a.Requests {
		known := !r.Unknown && plausible(r.usage())
		if known {
			e.Usage = add(e.Usage, r.usage())
		}
		switch {
		case a.Free:
		case r.Price < 0 || r.Price >= len(a.Prices):
			e.Reason = ReasonNoRate
		case known:
			priced++
			if sum.add(a.Prices[r.Price], r.usage()) {
				e.LongContext++
			}
		case !r.Closing:
			e.Reason = ReasonInteractionUnreported
		case e.Reason == "":
			e.Reason = ReasonClosingUnreported
		}
	}
	for _, p := range a.Prices {
		if e.AsOf == "" || p.AsOf < e.AsOf {
			e.AsOf, e.Source = p.AsOf, p.Source
		}
	}
	switch {
	case e.Reason == "" || priced > 0:
		e.Input, e.Output = labs.MicroUSD(rounded(&sum.input)), labs.MicroUSD(rounded(&sum.output))
		e.Total = labs.MicroUSD(sum.micros())
	case e.Reason != ReasonNoRate:
		e.Reason = ReasonNoUsage
	}
	return e
}

func (a Account) clone() Account {
	a.Prices, a.Requests = slices.Clone(a.Prices), slices.Clone(a.Requests)
	return a
}

func (r Request) usage() labs.Usage {
	return labs.Usage{Input: r.Input, Output: r.Output, CachedInput: r.CachedInput, CacheWriteInput: r.CacheWriteInput}
}

func add(a, b labs.Usage) labs.Usage {
	return labs.Usage{
		Input: a.Input + b.Input, Output: a.Output + b.Output,
		CachedInput: a.CachedInput + b.CachedInput, CacheWriteInput: a.CacheWriteInput + b.CacheWriteInput,
	}
}

// plausible reports whether u could be a count of one request's tokens.
func plausible(u labs.Usage) bool {
	return min(u.Input, u.Output, u.CachedInput, u.CacheWriteInput) >= 0 &&
		max(u.Input, u.Output, u.CachedInput, u.CacheWriteInput) <= 1e12
}

// Cost prices one request.
func (p Price) Cost(u labs.Usage) labs.Money {
	var sum amount
	sum.add(p, u)
	return labs.MicroUSD(sum.micros())
}

// Worst returns the most that a request within u's input and output can add to
// an estimate: all input at the dearest input rate, rounded up.
func (p Price) Worst(u labs.Usage) labs.Money {
	p.Input = labs.MicroUSD(max(p.Input.Micros(), p.Cached.Micros(), p.CacheWrite.Micros()))
	if long := &p.LongContext; *long != (Tier{}) {
		long.Input = labs.MicroUSD(max(long.Input.Micros(), long.Cached.Micros(), long.CacheWrite.Micros()))
	}
	var sum amount
	sum.add(p, labs.Usage{Input: u.Input, Output: u.Output})
	return labs.MicroUSD(divide(&sum.input, unitsPerMicro-1) + divide(&sum.output, unitsPerMicro-1))
}

// unitsPerMicro makes every price a whole number: rates are for a million
// tokens, and long-context output pays three halves.
const unitsPerMicro = 2_000_000

// maxMicros is a billion dollars, the most that labs.Money is meant to hold.
const maxMicros = 1e15

// amount is an exact cost.
type amount struct{ input, output big.Int }

// add adds one request, and reports whether it paid the long-context rates.
func (a *amount) add(p Price, u labs.Usage) (long bool) {
	inputHalves, outputHalves := int64(2), int64(2)
	if long = p.LongContextAbove > 0 && u.Input > p.LongContextAbove; long && p.LongContext == (Tier{}) {
		inputHalves, outputHalves = 4, 3
	} else if t := p.LongContext; long {
		p.Input, p.Cached, p.CacheWrite, p.Output = t.Input, t.Cached, t.CacheWrite, t.Output
	}
	charge := func(to *big.Int, tokens int64, rate labs.Money, halves int64) {
		n := big.NewInt(tokens)
		to.Add(to, n.Mul(n, big.NewInt(max(rate.Micros(), 0))).Mul(n, big.NewInt(halves)))
	}
	cached := min(u.Input, u.CachedInput)
	written := min(u.Input-cached, u.CacheWriteInput)
	charge(&a.input, cached, p.Cached, inputHalves)
	charge(&a.input, written, p.CacheWrite, inputHalves)
	charge(&a.input, u.Input-cached-written, p.Input, inputHalves)
	charge(&a.output, u.Output, p.Output, outputHalves)
	return long
}

func (a *amount) micros() int64 { return rounded(&a.input) + rounded(&a.output) }

func rounded(units *big.Int) int64 { return divide(units, unitsPerMicro/2) }

func divide(units *big.Int, bias int64) int64 {
	n := new(big.Int).Add(units, big.NewInt(bias))
	if n.Quo(n, big.NewInt(unitsPerMicro)); n.Cmp(big.NewInt(maxMicros/2)) > 0 {
		return maxMicros / 2
	}
	return n.Int64()
}
