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
	"time"

	"github.com/humanishtest/humanish/labs"
)

//go:generate go run ./genprices -release 0.4.2 prices.csv

// pricesCSV holds every price that a release has had, and those that vendors have
// announced. A row's date is its first day, and its last is the day before the
// model's next row. Bundles are verified against it, so a row is never changed:
// a correction is a new row with a later date.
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
	slices.SortStableFunc(prices, func(a, b Price) int { return cmp.Compare(a.AsOf, b.AsOf) })
	return prices
})

// Published returns the built-in price of a model that bears the date asOf or,
// given no date, today's.
func Published(model, asOf string) (Price, bool) {
	p, ok := inForce(model, cmp.Or(asOf, day(time.Now())))
	if !ok || cmp.Or(asOf, p.AsOf) != p.AsOf {
		return Price{Model: normal(model)}, false
	}
	return p, true
}

// inForce returns the built-in price of a model on a day. Its oldest also stands for earlier days.
func inForce(model, on string) (price Price, ok bool) {
	name := Family(model)
	for _, p := range published() {
		if p.Model == name && (!ok || p.AsOf <= on) {
			price, ok = p, true
		}
	}
	price.Model = normal(model)
	return price, ok
}

func normal(model string) string { return strings.ToLower(strings.TrimSpace(model)) }

// spelling matches what a vendor, a cloud or a gateway puts around a model's
// name: a path or a region before it, and a date or a revision after.
var spelling = regexp.MustCompile(`^(.*/)?((\w+\.)?(anthropic|openai|google)\.)?|([-@](\d{4}-\d{2}-\d{2}|20\d{6}|00\d))?(-v\d:\d|:latest)?$`)

// versionFirst matches a name as OpenRouter answers with it: claude-4-6-sonnet.
var versionFirst = regexp.MustCompile(`^claude-(\d[\d-]*)-([a-z]+)`)

// Family returns the name that a model, its aliases, its snapshots and its
// spellings at gateways share.
func Family(model string) string {
	switch name := spelling.ReplaceAllString(normal(model), ""); {
	case name == "gpt-5.6" || strings.HasSuffix(name, "daybreak-blue-latest"):
		return "gpt-5.6-sol"
	case strings.HasSuffix(name, "daybreak-red-latest"):
		return "gpt-5.6-cyber"
	case strings.HasPrefix(name, "claude-"):
		return versionFirst.ReplaceAllString(strings.ReplaceAll(name, ".", "-"), "claude-$2-$1")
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
