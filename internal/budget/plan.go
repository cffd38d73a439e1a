package budget

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// defaultAnalysisUSD is the limit of an analysis that names none.
const defaultAnalysisUSD = 3

// Check refuses a lab whose limits could not be enforced, and warns of rates
// past their validity. It reads no file, and suits previews too. A free lab
// always passes. Payers has an entry for each participant of the roster.
func (p *Project) Check(lab labs.Lab, payers ...Payer) (warnings []string, err error) {
	for _, model := range paidModels(payers) {
		if p.invalid != nil {
			return nil, p.invalid
		}
		price, priced := lookupAt(p.now(), model, lab.Rates)
		switch {
		case priced:
			if warning := price.Stale(p.now()); warning != "" {
				warnings = append(warnings, warning)
			}
		case capsMoney(lab.Caps) || p.limit.Known():
			return nil, unpriced(model, lab.Caps)
		default:
			warnings = append(warnings, fmt.Sprintf("%s has no rates, so its cost is unknown and nothing limits it", named(model)))
		}
	}
	if lab.Paid() && !lab.Analysis.Off {
		price, err := AnalysisPrice(AnalysisModel(lab.Analysis, payers...), lab.Rates)
		if err != nil && lab.Analysis == (labs.Analysis{}) { // only one that is asked for stops the lab
			warnings = append(warnings, "there will be no analysis: "+err.Error())
		} else if err != nil {
			return nil, err
		}
		if warning := price.Stale(p.now()); warning != "" && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings, nil
}

// Admit is Check for a lab that is about to spend: it also refuses one whose
// actors would find the day's budget used up.
func (p *Project) Admit(lab labs.Lab, payers ...Payer) (warnings []string, err error) {
	if warnings, err = p.Check(lab, payers...); err != nil || len(paidModels(payers)) == 0 {
		return warnings, err
	}
	standing, err := p.Standing()
	if err != nil || standing.admits(0) {
		return warnings, err
	}
	busy := false
	standing, err = p.update(func(Standing) *entry {
		busy = p.mayClear(0)
		return nil
	})
	if err == nil && !busy {
		err = errors.New(standing.refusal(0))
	}
	return warnings, err
}

// unpricedError refuses a limit on a model without rates.
type unpricedError struct{ error }

// Code labels the error in the command's JSON, as humanish does.
func (unpricedError) Code() string { return "HUMANISH_CUA_LAB_UNPRICED_CAP" }

func unpriced(model string, caps labs.Caps) error {
	limit, lift := "the project budget", "set "+EnvBudget+"=off"
	if capsMoney(caps) {
		limit, lift = "the lab's caps", "remove the caps and "+lift
	}
	give := "Give its prices in Lab.Rates (rates in YAML)"
	if model == "" {
		give = "Name its Model, with prices in Lab.Rates (rates in YAML) unless they are built in"
	}
	return unpricedError{fmt.Errorf("%s has no rates, so %s cannot be enforced. %s; declare the actor Free if it costs nothing; or %s",
		named(model), limit, give, lift)}
}

func named(model string) string {
	if model == "" {
		return "a paid actor that names no model"
	}
	return fmt.Sprintf("the model %q", model)
}

func capsMoney(c labs.Caps) bool { return c.PerParticipant.Known() || c.Total.Known() }

func paidModels(payers []Payer) []string {
	var models []string
	for _, p := range payers {
		if !p.Free && !slices.Contains(models, p.Model) {
			models = append(models, p.Model)
		}
	}
	return models
}

// Ceiling is the most that a live run is allowed, by estimate.
type Ceiling struct {
	// Actors is what the caps allow participants. It is unknown if no cap
	// applies to a paid actor; only the project budget then does.
	Actors labs.Money `json:"actorsUsd"`
	// Analysis is the analysis's own limit, or zero if there is none to run.
	Analysis labs.Money `json:"analysisUsd"`
	// Overshoot is set if each running participant can exceed Actors by one request.
	Overshoot bool `json:"overshoot"`
	// Hosted is set if sandboxes are rented, whose minutes no cap counts.
	Hosted bool `json:"hosted,omitempty"`
	// RatesAsOf is the date of the oldest rate that the actors use.
	RatesAsOf string `json:"ratesAsOf,omitempty"`
}

// CeilingOf returns the ceiling of a lab with a payer for each participant.
func CeilingOf(lab labs.Lab, payers ...Payer) Ceiling {
	c := Ceiling{Actors: labs.USD(0), Analysis: labs.USD(0)}
	_, c.Hosted = lab.Sandbox.(labs.E2B)
	if lab.Paid() && !lab.Analysis.Off {
		c.Analysis = AnalysisLimit(lab.Analysis)
	}
	var sessions int64
	for _, p := range payers {
		if p.Free {
			continue
		}
		sessions += int64(min(max(lab.Repeat, 1), labs.MaxSessions))
		if price, ok := Lookup(p.Model, lab.Rates); ok {
			c.RatesAsOf = oldest(c.RatesAsOf, price.AsOf)
		}
	}
	if sessions == 0 {
		return c
	}
	c.Actors, c.Overshoot = lab.Caps.Total, !lab.Caps.Reserve
	if each := lab.Caps.PerParticipant; each.Known() && (!c.Actors.Known() || each.Micros()*sessions < c.Actors.Micros()) {
		c.Actors = labs.MicroUSD(each.Micros() * sessions)
	}
	return c
}

// AnalysisLimit returns the most that an analysis may cost.
func AnalysisLimit(a labs.Analysis) labs.Money {
	return cmp.Or(a.MaxCost, labs.USD(defaultAnalysisUSD))
}

// AnalysisModel returns the model that analyses a run of these payers.
func AnalysisModel(a labs.Analysis, payers ...Payer) string {
	for _, p := range payers {
		a.Model = cmp.Or(a.Model, p.Analyst)
	}
	return cmp.Or(a.Model, DefaultModel)
}

// AnalysisPrice returns the price of an analysis's model, without which its
// limit could not be enforced.
func AnalysisPrice(model string, own map[string]labs.Rates) (Price, error) {
	price, ok := Lookup(model, own)
	if !ok {
		return price, fmt.Errorf("the analysis model %q has no rates, so its limit cannot be enforced; choose another, or give its prices in Lab.Rates", model)
	}
	return price, nil
}

// Sum returns the ceiling of a suite.
func Sum(ceilings ...Ceiling) Ceiling {
	sum := Ceiling{Actors: labs.USD(0), Analysis: labs.USD(0)}
	for _, c := range ceilings {
		sum = Ceiling{
			Actors: plus(sum.Actors, c.Actors), Analysis: plus(sum.Analysis, c.Analysis),
			Overshoot: sum.Overshoot || c.Overshoot, Hosted: sum.Hosted || c.Hosted, RatesAsOf: oldest(sum.RatesAsOf, c.RatesAsOf),
		}
	}
	return sum
}

// Total is Actors plus Analysis, or unknown if Actors is.
func (c Ceiling) Total() labs.Money { return plus(c.Actors, c.Analysis) }

// String describes c for a preview.
func (c Ceiling) String() string {
	text, notes := c.Actors.String(), []string{"estimated"}
	if !c.Actors.Known() {
		text = "no cap"
	}
	if c.Analysis.Micros() > 0 {
		text = fmt.Sprintf("%s for participants + %s for analysis", text, c.Analysis)
		if c.Actors.Known() {
			text += " = " + c.Total().String()
		}
	}
	if c.RatesAsOf != "" {
		notes[0] += " at rates of " + c.RatesAsOf
	}
	if c.Hosted {
		notes = append(notes, "E2B's minutes come on top")
	}
	if c.Overshoot && c.Actors.Known() {
		notes = append(notes, "a request under way can overshoot")
	}
	return text + " (" + strings.Join(notes, "; ") + ")"
}

func plus(a, b labs.Money) labs.Money {
	if !a.Known() || !b.Known() {
		return labs.Money{}
	}
	return labs.MicroUSD(a.Micros() + b.Micros())
}

func oldest(a, b string) string { return min(cmp.Or(a, b), cmp.Or(b, a)) }
