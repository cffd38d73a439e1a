package budget

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestThePriceFileIsSound(t *testing.T) {
	_, err := csv.NewReader(strings.NewReader(pricesCSV)).ReadAll()
	assert.NilError(t, err)
	latest := map[string]string{}
	for _, p := range published() {
		_, err := time.Parse(time.DateOnly, p.AsOf)
		assert.Check(t, err == nil && p.AsOf > latest[p.Model], "%s: a date names one price, and the newest comes last", p.Model)
		assert.Check(t, Family(p.Model) == p.Model && min(p.Input.Micros(), p.Cached.Micros(), p.CacheWrite.Micros(), p.Output.Micros()) > 0, p.Model)
		latest[p.Model] = p.AsOf
	}
	assert.Assert(t, latest[DefaultModel] != "" && latest[DefaultClaude] != "")
}

func TestLongContextTiersDifferByModel(t *testing.T) {
	own := map[string]labs.Rates{"own": {Input: labs.USD(1), Cached: labs.USD(0.1), Output: labs.USD(2), LongContextAbove: 10, LongInput: labs.USD(3)}}
	for _, c := range []struct {
		model string
		input int64
		want  string
	}{
		{"claude-haiku-5-5", 100_000, "$0.0105 $0.013"},
		{"claude-haiku-5-5", 200_000, "$0.1025 $0.1275"},
		{"gpt-6.1-terra", 300_000, "$0.6075 $0.7575"},
		{"own", 1000, "$0.006 $0.006"},
	} {
		p, _ := Lookup(c.model, own)
		u := labs.Usage{Input: c.input, Output: 1000}
		assert.Equal(t, p.Cost(u).String()+" "+p.Worst(u).String(), c.want, c.model)
	}
}

func TestAGatewaysSpellingOfTheDeclaredModelIsThatModel(t *testing.T) {
	own := map[string]labs.Rates{"our-deployment": {Input: labs.USD(2), Output: labs.USD(10)}}
	for pair, same := range map[[2]string]bool{
		{"gpt-6.1-sol", "openai/gpt-6.1-sol-20261101"}:                  true,
		{"Azure/GPT-6.1-sol", "gpt-6.1-sol-2026-11-01"}:                 true,
		{"anthropic/claude-sonnet-5.5", "claude-sonnet-5-5"}:            true,
		{"claude-sonnet-5-5", "us.anthropic.claude-sonnet-5-5-v1:0"}:    true,
		{"claude-haiku-4-5", "claude-haiku-4-5@20251001"}:               true,
		{"gemini-3.8-flash", "models/gemini-3.8-flash-001"}:             true,
		{"our-deployment", "/models/Small-Q8_0.gguf"}:                   true,
		{"our-deployment", "gpt-6.1-sol-2026-11-01"}:                    true,
		{"our-deployment", "gpt-6-astra"}:                               false,
		{"gpt-6.1-sol", "openai/gpt-6.1-terra"}:                         false,
		{"claude-sonnet-5", "anthropic/claude-sonnet-5.5-20261001"}:     false,
		{"gemini-3.5-flash-lite", "google/gemini-3.5-flash-2026-11-01"}: false,
	} {
		s := OpenProject(t.TempDir()).Study(labs.Lab{Caps: labs.Caps{Total: labs.USD(1)}, Rates: own}, "run")
		m := s.Meter("a", Payer{Model: pair[0]})
		m.Charge(cent(), pair[1])
		assert.Check(t, (s.Halt() == nil) == same && m.Account().Estimate().Reason == "", "%v", pair)
	}
}
