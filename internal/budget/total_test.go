package budget

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestTotal(t *testing.T) {
	older := labs.Cost{Estimate: labs.USD(1), Complete: true, RatesAsOf: "2026-01-01"}
	newer := labs.Cost{Estimate: labs.USD(2), Complete: true, RatesAsOf: "2026-06-01"}
	assert.Equal(t, Total(), Exactly(labs.USD(0)))
	assert.Equal(t, Total(newer, older, Total()), labs.Cost{Estimate: labs.USD(3), Complete: true, RatesAsOf: "2026-01-01"})
	assert.Equal(t, Total(newer, labs.Cost{}), labs.Cost{Estimate: labs.USD(2), RatesAsOf: "2026-06-01"})
	assert.Equal(t, Total(labs.Cost{}, labs.Cost{}), labs.Cost{})
}

// Bundles of the first release are verified against these.
func TestReleasedPricesNeverChange(t *testing.T) {
	for model, want := range map[string]string{
		"computer-use-preview": "2026-08-01 $3.00 $3.00 $3.00 $12.00 0",
		"gpt-5.5":              "2026-08-05 $5.00 $0.50 $5.00 $30.00 0",
		"gpt-5.6-sol":          "2026-08-18 $5.00 $0.50 $6.25 $30.00 272000",
		"gpt-5.6-terra":        "2026-08-18 $2.00 $0.20 $2.50 $12.00 272000",
		"gpt-5.6-luna":         "2026-08-18 $0.20 $0.02 $0.25 $1.20 272000",
		"gpt-5.6-cyber":        "2026-08-18 $12.50 $1.25 $15.625 $75.00 272000",
		"gpt-6-astra":          "2026-09-03 $10.00 $1.00 $12.50 $50.00 272000",
	} {
		p, _ := Published(model, want[:10])
		assert.Equal(t, fmt.Sprint(p.AsOf, " ", p.Input, p.Cached, p.CacheWrite, p.Output, p.LongContextAbove), want)
	}
}
