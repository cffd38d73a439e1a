package defects

import (
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// Score sorts the signals of one run. found has, for each defect, its signal or nil;
// one signal finds at most one defect. invented has those that match no defect.
func Score(defects []Defect, signals []labs.Signal) (found []*labs.Signal, invented []labs.Signal) {
	found = make([]*labs.Signal, len(defects))
	for i := range signals {
		if !slices.ContainsFunc(defects, func(d Defect) bool { return d.Matches(signals[i]) }) {
			invented = append(invented, signals[i])
			continue
		}
		assign(&signals[i], defects, found, make([]bool, len(defects)))
	}
	return found, invented
}

// assign gives s a defect, and moves an earlier signal to another if that makes room.
func assign(s *labs.Signal, defects []Defect, found []*labs.Signal, tried []bool) bool {
	for i, d := range defects {
		if tried[i] || !d.Matches(*s) {
			continue
		}
		tried[i] = true
		if found[i] == nil || assign(found[i], defects, found, tried) {
			found[i] = s
			return true
		}
	}
	return false
}
