package e2b

import (
	"slices"

	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// The published price of a running sandbox, in dollars a second.
const (
	RatesAsOf   = "2026-09-05"
	RatesSource = "E2B's published rates, for the size that the service reported and the time that we measured"

	perCPU = 0.000014
	perGiB = 0.0000045
)

// Estimate returns what a sandbox cost, or the reason why that is not known.
func Estimate(r sandbox.Resource) (cost labs.Money, reason string) {
	switch size := r.Allocation; {
	case r.State != sandbox.Released:
		return cost, "desktop_lifetime_incomplete"
	case size.CPUs == 0 || size.MemoryMiB == 0:
		return cost, "no_desktop_resources"
	case !slices.Contains([]int{1, 2, 4, 6, 8}, size.CPUs) || size.MemoryMiB < 512 || size.MemoryMiB > 8192:
		return cost, "no_rate_for_desktop"
	default:
		return labs.USD(r.Ended.Sub(r.Created).Seconds() * (perCPU*float64(size.CPUs) + perGiB*float64(size.MemoryMiB)/1024)), ""
	}
}
