package budget

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func price(t testing.TB, model string) Price {
	p, ok := Lookup(model, nil)
	assert.Assert(t, ok, model)
	return p
}

func TestEachTokenIsPricedOnce(t *testing.T) {
	for _, c := range []struct {
		model string
		usage labs.Usage
		want  string
	}{
		// 50,000 fresh at 5, 30,000 cached at 0.5, 20,000 written at 6.25, 1,000 out at 30.
		{"gpt-5.6-sol", labs.Usage{Input: 100_000, CachedInput: 30_000, CacheWriteInput: 20_000, Output: 1000}, "$0.42"},
		{" GPT-5.6 ", labs.Usage{Input: 272_000, Output: 1000}, "$1.39"},
		{"daybreak-blue-latest", labs.Usage{Input: 272_001, Output: 1000}, "$2.76501"},
		{"gpt-5.5-2026-04-23", labs.Usage{Input: 200_000, CacheWriteInput: 100_000}, "$1.00"},
		{"computer-use-preview", labs.Usage{Input: 1000, CachedInput: 1000, Output: 1000}, "$0.015"},
		{"gpt-5.6-terra", labs.Usage{Input: 1000, CachedInput: 5000, CacheWriteInput: 5000}, "$0.0002"},
		{"gpt-5.6-luna", labs.Usage{Input: 3, Output: 1}, "$0.000002"},
		{"daybreak-red-latest", labs.Usage{Input: 1000, CacheWriteInput: 1000}, "$0.015625"},
		{"gpt-6-astra", labs.Usage{}, "$0.00"},
	} {
		assert.Equal(t, price(t, c.model).Cost(c.usage).String(), c.want, c.model)
	}
}

func TestFractionsAddUpBeforeTheyAreRounded(t *testing.T) {
	a := Account{Prices: []Price{price(t, "gpt-5.6-luna")}}
	for range 1000 {
		a.Requests = append(a.Requests, Request{Input: 1})
	}
	assert.Equal(t, a.Estimate().Total.String(), "$0.0002")
}

func TestOwnRates(t *testing.T) {
	day := time.Date(2026, 11, 21, 0, 0, 0, 0, time.UTC)
	own := map[string]labs.Rates{"GPT-5.6-sol ": {Input: labs.USD(4), Output: labs.USD(20), AsOf: day, ValidUntil: day}}
	p, ok := Lookup("gpt-5.6", own)
	assert.Assert(t, ok)
	assert.Equal(t, p.Source, SourceLab)
	assert.Equal(t, p.Cost(labs.Usage{Input: 1e6, CachedInput: 1e6}).String(), "$4.00")
	assert.Equal(t, p.Stale(day.Add(23*time.Hour)), "")
	assert.Equal(t, p.Stale(day.Add(24*time.Hour)),
		"the rates for gpt-5.6 were valid only until 2026-11-21, so estimates and caps may be off; update them")
	_, ok = Lookup("gpt-5.6-sol-mini", own)
	assert.Assert(t, !ok)
}

func TestUnknownIsNeverZero(t *testing.T) {
	prices, known := []Price{price(t, "gpt-5.6-sol")}, Request{Input: 1000}
	for _, c := range []struct {
		account       Account
		total, reason string
	}{
		{Account{Prices: prices}, "$0.00", ""},
		{Account{Prices: prices, Requests: []Request{{}}}, "$0.00", ""},
		{Account{Free: true, Requests: []Request{{Unknown: true}, known}}, "$0.00", ""},
		{Account{Requests: []Request{known}}, "unknown", ReasonNoRate},
		{Account{Prices: prices, Requests: []Request{{Price: -1}}}, "unknown", ReasonNoRate},
		{Account{Prices: prices, Requests: []Request{{Unknown: true}}}, "unknown", ReasonNoUsage},
		{Account{Prices: prices, Requests: []Request{{Input: math.MaxInt64}, known}}, "$0.005", ReasonInteractionUnreported},
		{Account{Prices: prices, Requests: []Request{known, {Unknown: true, Closing: true}}}, "$0.005", ReasonClosingUnreported},
	} {
		data, err := json.Marshal(c.account)
		assert.NilError(t, err)
		var read Account
		assert.NilError(t, json.Unmarshal(data, &read))
		e := read.Estimate()
		assert.Equal(t, e.Total.String(), c.total, string(data))
		assert.Equal(t, e.Reason, c.reason, string(data))
	}
}

func TestCeilings(t *testing.T) {
	each := labs.Caps{PerParticipant: labs.USD(0.5)}
	off := labs.Analysis{Off: true}
	for want, lab := range map[string]labs.Lab{
		"$0.00 (estimated)": {Actor: labs.Script(), Caps: each},
		"$3.00 for participants + $3.00 for analysis = $6.00 (estimated at rates of 2026-08-18; a request under way can overshoot)": {
			Actor: labs.OpenAI{}, Count: 2, Repeat: 3, Caps: each},
		"$1.00 (estimated at rates of 2026-08-18)": {
			Actor: labs.OpenAI{}, Count: 4, Analysis: off, Caps: labs.Caps{PerParticipant: labs.USD(0.5), Total: labs.USD(1), Reserve: true}},
		"no cap for participants + $1.00 for analysis (estimated at rates of 2026-08-18)": {
			Actor: labs.OpenAI{}, Analysis: labs.Analysis{MaxCost: labs.USD(1)}},
	} {
		payers := slices.Repeat([]Payer{{Model: "gpt-5.6-sol", Free: !lab.Paid()}}, len(lab.Roster()))
		assert.Equal(t, CeilingOf(lab, payers...).String(), want)
	}
	capped := CeilingOf(labs.Lab{Actor: labs.OpenAI{}, Caps: each}, paying)
	assert.Equal(t, Sum(capped, capped).Total().String(), "$7.00")
	assert.Assert(t, !Sum(capped, CeilingOf(labs.Lab{Actor: labs.OpenAI{}}, paying)).Total().Known())
}
