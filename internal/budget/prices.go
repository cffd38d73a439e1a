package budget

import (
	"cmp"
	_ "embed"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/labs"
)

//go:generate go run ./genprices -litellm 1.115.1 prices.csv

// pricesCSV holds every price that a release has had, oldest first. Bundles are
// verified against it, so a row is never changed: a correction is a new row
// with a later date.
//
//go:embed prices.csv
var pricesCSV string

var published = sync.OnceValue(func() (prices []Price) {
	rows, _ := csv.NewReader(strings.NewReader(pricesCSV)).ReadAll() // a test reads it strictly
	for _, row := range rows[1:] {
		usd := func(column int) (m labs.Money) {
			if dollars, err := strconv.ParseFloat(row[column], 64); err == nil {
				m = labs.USD(dollars)
			}
			return m
		}
		above, _ := strconv.ParseInt(row[5], 10, 64)
		prices = append(prices, Price{
			Model: row[0], Input: usd(1), Cached: usd(2), CacheWrite: usd(3), Output: usd(4),
			LongContextAbove: above, LongContext: Tier{usd(6), usd(7), usd(8), usd(9)},
			AsOf: row[10], Source: "built-in table of " + row[11],
		})
	}
	return prices
})

// Published returns the built-in price of a model that bears the date asOf or,
// given no date, the newest.
func Published(model, asOf string) (Price, bool) {
	name := Family(model)
	for _, p := range slices.Backward(published()) {
		if p.Model == name && cmp.Or(asOf, p.AsOf) == p.AsOf {
			p.Model = normal(model)
			return p, true
		}
	}
	return Price{Model: normal(model)}, false
}

func normal(model string) string { return strings.ToLower(strings.TrimSpace(model)) }

// spelling matches what a vendor, a cloud or a gateway puts around a model's
// name: a path or a region before it, and a date or a revision after.
var spelling = regexp.MustCompile(`^(.*/)?((\w+\.)?(anthropic|openai|google)\.)?|([-@](\d{4}-\d{2}-\d{2}|20\d{6}|00\d))?(-v\d:\d|:latest)?$`)

// Family returns the name that a model, its aliases, its snapshots and its
// spellings at gateways share.
func Family(model string) string {
	switch name := spelling.ReplaceAllString(normal(model), ""); {
	case name == "gpt-5.6" || strings.HasSuffix(name, "daybreak-blue-latest"):
		return "gpt-5.6-sol"
	case strings.HasSuffix(name, "daybreak-red-latest"):
		return "gpt-5.6-cyber"
	case strings.HasPrefix(name, "claude-"):
		return strings.ReplaceAll(name, ".", "-")
	default:
		return name
	}
}

// answersFor reports whether the name under which a server answered stands for
// the declared model, whose price is given.
func answersFor(answered, declared string, price Price, own map[string]labs.Rates) bool {
	if Family(answered) == Family(declared) {
		return true
	}
	theirs, priced := Lookup(answered, own)
	if !priced {
		return strings.HasSuffix(normal(answered), ".gguf") // llama.cpp names the file that it loaded
	}
	// An Azure deployment, or a gateway's alias, answers as the model behind it.
	// The lab's rates for such a name hold, unless that model is dearer.
	_, listed := Published(declared, "")
	return !listed && price.Source == SourceLab &&
		theirs.Input.Micros() <= price.Input.Micros() && theirs.Output.Micros() <= price.Output.Micros()
}
