package budget

import "github.com/humanishtest/humanish/labs"

// Total is the one sum of costs. Its estimate adds the parts that are known, and
// is unknown if there are parts and none is. It is complete only if every part
// is, and bears the date of the oldest rate.
func Total(parts ...labs.Cost) labs.Cost {
	total := labs.Cost{Complete: true}
	if len(parts) == 0 {
		total.Estimate = labs.USD(0)
	}
	for _, part := range parts {
		if part.Estimate.Known() {
			total.Estimate = labs.MicroUSD(min(total.Estimate.Micros()+part.Estimate.Micros(), maxMicros))
		}
		total.Complete = total.Complete && part.Complete && part.Estimate.Known()
		total.RatesAsOf = oldest(total.RatesAsOf, part.RatesAsOf)
	}
	return total
}

// Exactly is the cost of an amount, which may be unknown.
func Exactly(m labs.Money) labs.Cost { return labs.Cost{Estimate: m, Complete: m.Known()} }
