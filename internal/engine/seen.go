package engine

import "github.com/humanishtest/humanish/labs"

// addSeen gives a result the one thing that its bundle does not hold.
func (r *run) addSeen(result *labs.Result) {
	if result == nil {
		return
	}
	seen := map[string][]string{}
	for _, s := range r.sessions {
		for _, line := range s.outcome.Seen {
			seen[s.id] = append(seen[s.id], r.redactor.Again(line))
		}
	}
	for i, p := range result.Participants {
		result.Participants[i].Seen = seen[p.ID]
	}
}
