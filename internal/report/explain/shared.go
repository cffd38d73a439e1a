package explain

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// These begin a line of the app's log, and the line about a request that failed.
const (
	LogPrefix     = "log: "
	RequestPrefix = "failed request "
)

// ofOneWorld is what differs between two worlds that do the same: the port, and the variable UNIQUE.
var ofOneWorld = regexp.MustCompile(`(127\.0\.0\.1|localhost):\d+|\bu[a-z2-7]{9}\b`)

// alike groups the sessions of which the same would be said. Logs have times and ids, and do not count.
func alike(sessions []labs.ParticipantResult) (groups [][]labs.ParticipantResult) {
	index := map[string]int{}
	for _, p := range sessions {
		lines := slices.DeleteFunc(account(p, math.MaxInt32), func(line string) bool { return strings.HasPrefix(line, LogPrefix) })
		key := ofOneWorld.ReplaceAllString(words.Ending(p)+strings.Join(lines, "\n"), "")
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], p)
	}
	return groups
}

// sharedHeadline is the [Headline] of sessions that ended alike.
func sharedHeadline(group []labs.ParticipantResult) string {
	const most = 5
	if len(group) == 1 {
		return Headline(group[0])
	}
	var names []string
	for _, p := range group[:min(most, len(group))] {
		names = append(names, described(p))
	}
	if rest := len(group) - most; rest > 0 {
		names = append(names, words.Count(rest, "other"))
	}
	last := len(names) - 1
	return Line(strings.Join(names[:last], ", ") + " and " + names[last] + ": each " + words.Ending(group[0]))
}
