//go:build realapps

package realapps

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/humanishtest/humanish/labs"
)

// bug is one that users met in a release of a real app, and that a later release fixed.
type bug struct {
	name, what, source string
	// on prepares the app, on a release.
	on func(t *testing.T, version string) app
	// steps lead to the bug, and each release then shows what only it does.
	steps         []labs.Action
	broken, fixed release
	// A signal tells of the bug if it is of one of kinds, and its words, page or request match about.
	kinds []labs.SignalKind
	about string
}

type release struct {
	version string
	shows   labs.Condition
}

func (b bug) among(list []labs.Signal) bool {
	about := regexp.MustCompile("(?i)" + b.about)
	return slices.ContainsFunc(list, func(s labs.Signal) bool {
		return slices.Contains(b.kinds, s.Kind) && about.MatchString(strings.Join([]string{s.Page, s.Text, s.Control, s.Key, s.Expected, s.Got, s.Request}, " "))
	})
}

// TestEachBugShows proves by script that each bug is in the one release and not in the other.
func TestEachBugShows(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			for _, r := range []release{b.broken, b.fixed} {
				script := labs.Script(append(slices.Clip(b.steps), labs.WaitUntil(r.shows))...)
				result := b.on(t, r.version).conduct(t, b.name, script)
				if p := result.Participants[0]; p.Status != labs.StatusPassed {
					t.Errorf("%s: %s\n%s", r.version, p.Detail, result.Observer)
				}
			}
		})
	}
}

// TestRealBugs explores both releases. A miss is a figure, and fails nothing.
func TestRealBugs(t *testing.T) {
	var table []string
	found := 0
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			broken := b.on(t, b.broken.version).explore(t, b.name+"-broken").Signals
			printSignals(broken)
			outcome := "missed"
			if b.among(broken) { // otherwise the fixed release can change nothing
				fixed := b.on(t, b.fixed.version).explore(t, b.name+"-fixed").Signals
				printSignals(fixed)
				if outcome = "missed: the fixed release has such a signal too"; !b.among(fixed) {
					outcome = "found"
					found++
				}
			}
			table = append(table, fmt.Sprintf("| [%s](%s) | %s, %s | %s | %s |", b.name, b.source, b.broken.version, b.fixed.version, b.what, outcome))
		})
	}
	fmt.Printf("| Bug | Broken, fixed | What users met | Explorer |\n| --- | --- | --- | --- |\n%s\nfound %d of %d\n", strings.Join(table, "\n"), found, len(table))
}
