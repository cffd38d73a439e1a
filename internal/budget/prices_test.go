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
		assert.Check(t, err == nil && p.AsOf > latest[p.Model], "%s: a date names one price", p.Model)
		assert.Check(t, Family(p.Model) == p.Model && min(p.Input.Micros(), p.Cached.Micros(), p.CacheWrite.Micros(), p.Output.Micros()) > 0, p.Model)
		latest[p.Model] = p.AsOf
	}
	assert.Assert(t, latest[DefaultModel] != "" && latest[DefaultClaude] != "")
}

func TestAPriceEndsWhenTheNextBegins(t *testing.T) {
	for _, c := range []struct{ model, at, want string }{
		{"gemini-3.8-flash", "2026-06-01T00:00:00Z", "$0.75 2026-12-27"},
		{"gemini-3.8-flash", "2027-01-01T00:59:00+01:00", "$0.75 2026-12-27"},
		{"gemini-3.8-flash", "2027-01-01T00:00:00Z", "$1.50 2027-01-01"},
		{"google/gemini-3.6-flash", "2027-01-02T00:00:00Z", "$1.50 2027-01-01"},
		{"claude-sonnet-5-6", "2027-01-02T00:00:00Z", "$2.00 2026-12-31"},
	} {
		now, err := time.Parse(time.RFC3339, c.at)
		assert.NilError(t, err)
		project := OpenProject(t.TempDir())
		project.now = func() time.Time { return now }
		m := project.Study(labs.Lab{}, "run").Meter("a", Payer{Model: c.model})
		m.Charge(&labs.Usage{Input: 1_000_000}, "")
		price := m.Account().Prices[0]
		assert.Equal(t, m.Account().Estimate().Total.String()+" "+price.AsOf, c.want, c)
		listed, _ := Published(c.model, price.AsOf)
		assert.Equal(t, listed, price, "a bundle of that day verifies on any other")
	}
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
		{"gpt-6.1-sol", "openai/gpt-6.1-sol-20261101"}:                          true,
		{"Azure/GPT-6.1-sol", "gpt-6.1-sol-2026-11-01"}:                         true,
		{"anthropic/claude-sonnet-5.5", "claude-sonnet-5-5"}:                    true,
		{"claude-sonnet-5-5", "us.anthropic.claude-sonnet-5-5-v1:0"}:            true,
		{"claude-haiku-4-5", "claude-haiku-4-5@20251001"}:                       true,
		{"gemini-3.8-flash", "models/gemini-3.8-flash-001"}:                     true,
		{"anthropic/claude-sonnet-4.6", "anthropic/claude-4.6-sonnet-20260217"}: true,
		{"anthropic/claude-opus-5", "anthropic/claude-5-opus-20260724"}:         true,
		{"anthropic/claude-opus-4.6", "anthropic/claude-4.6-sonnet-20260217"}:   false,
		{"our-deployment", "/models/Small-Q8_0.gguf"}:                           true,
		{"our-deployment", "gpt-6.1-sol-2026-11-01"}:                            true,
		{"our-deployment", "gpt-6-astra"}:                                       false,
		{"gpt-6.1-sol", "openai/gpt-6.1-terra"}:                                 false,
		{"claude-sonnet-5", "anthropic/claude-sonnet-5.5-20261001"}:             false,
		{"gemini-3.5-flash-lite", "google/gemini-3.5-flash-2026-11-01"}:         false,
	} {
		s := OpenProject(t.TempDir()).Study(labs.Lab{Caps: labs.Caps{Total: labs.USD(1)}, Rates: own}, "run")
		m := s.Meter("a", Payer{Model: pair[0]})
		m.Charge(cent(), pair[1])
		assert.Check(t, (s.Halt() == nil) == same && m.Account().Estimate().Reason == "", "%v", pair)
	}
}
