package rate

import "math"

// Wilson returns the two-sided Wilson score interval, without continuity
// correction, for k successes in n trials. Confidence is between 0 and 1.
func Wilson(k, n int, confidence float64) (lower, upper float64) {
	if n == 0 {
		return 0, 1
	}
	return lowerBound(k, n, confidence), 1 - lowerBound(n-k, n, confidence)
}

func lowerBound(k, n int, confidence float64) float64 {
	if k == 0 {
		return 0
	}
	z, hits, trials := quantile(confidence), float64(k), float64(n)
	return (hits + z*z/2 - z*math.Sqrt(hits*(trials-hits)/trials+z*z/4)) / (trials + z*z)
}

// Needed returns the fewest trials whose lower bound reaches floor if every one
// succeeds. Floor must be below 1, which no number of trials can show.
func Needed(floor, confidence float64) int {
	z := quantile(confidence)
	n := max(1, int(floor*z*z/(1-floor)))
	if lowerBound(n, n, confidence) < floor {
		n++
	}
	return n
}

// quantile returns how many standard deviations hold that share of a normal distribution.
func quantile(confidence float64) float64 { return math.Sqrt2 * math.Erfinv(confidence) }
