//go:build realapps

package realapps

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// app is a real app with its data, and what there is to do in it.
type app struct {
	subject labs.Subject
	setUp   []labs.Action
	// avoid names whatever would have it call another host.
	avoid []string

	items []item
	// changes reads from a world's folder what happened to items.
	changes func(ctx context.Context, dir string) ([]byte, error)
	// menu has a pattern for each page of its menus: its path, its fragment or a part of its query.
	menu []string
	// after reports what only this app can tell of a run.
	after func() string
}

func TestRealApps(t *testing.T) {
	for _, a := range []struct {
		name    string
		prepare func(*testing.T) app
	}{
		{"gitea", giteaApp}, {"django", djangoApp}, {"pocketbase", pocketBase}, {"dokuwiki", dokuWiki}, {"tiddlywiki", tiddlyWiki},
		{"todomvc-vanillajs", todoMVC("vanillajs")}, {"todomvc-react", todoMVC("react")}, {"todomvc-vue", todoMVC("vue")},
	} {
		t.Run(a.name, func(t *testing.T) { measure(t, a.name, a.prepare(t)) })
	}
}

// measure explores an app HUMANISH_TEST_RUNS times, and reports on the first run.
func measure(t *testing.T, name string, a app) {
	done := &journal{lines: map[string]bool{}}
	watched := a
	if a.changes != nil {
		watched.subject = done.watch(a.subject.(labs.Command), a.changes)
		watched.conduct(t, name+"-idle", labs.Script(labs.Visit(a.setUp[0].Text)))
		assert.Assert(t, len(done.lines) == 0, "signing in alone counts as %v", done.lines)
	}
	first := watched.explore(t, name)
	coverage := first.Participants[0].Coverage
	reportItems(a.items, done)
	reportForms(coverage.Forms)
	reportMenu(a.menu, coverage.Pages)
	if a.after != nil {
		fmt.Println(a.after())
	}
	others, unnamed := signals.Group(first.Signals)
	fmt.Printf("signals: %d, and %d unnamed controls\n", len(others), len(unnamed))
	printSignals(first.Signals)

	runs, same := setting(t, "HUMANISH_TEST_RUNS"), 1
	for n := 2; n <= runs; n++ {
		again := a.explore(t, name).Signals
		differing := append(lacking(first.Signals, again), lacking(again, first.Signals)...)
		if len(differing) == 0 {
			same++
		}
		for _, s := range differing {
			t.Errorf("only one of runs 1 and %d has %s", n, s)
		}
	}
	if runs > 1 {
		fmt.Printf("runs with the signals of the first: %d of %d\n", same, runs)
	}
}

func setting(t *testing.T, variable string) int {
	if os.Getenv(variable) == "" {
		return 0
	}
	n, err := strconv.Atoi(os.Getenv(variable))
	assert.NilError(t, err, variable)
	return n
}

func (a app) lab(id string, actor labs.Actor) labs.Lab {
	return labs.Lab{
		ID: id, Subject: a.subject, Actor: actor, SessionTimeout: 30 * time.Minute,
		Browser: labs.Browser{SetUp: a.setUp}, Secrets: []labs.Secret{{Name: "PASSWORD", Value: password}},
	}
}

func (a app) conduct(t *testing.T, id string, actor labs.Actor) *labs.Result {
	t.Helper()
	assert.NilError(t, os.MkdirAll(tools, 0o750))
	result, err := engine.Run(t.Context(), a.lab(id, actor), engine.Options{Dir: tools, Facts: testenv.FactsKeeper[*facts.Record](t, id)})
	assert.NilError(t, err)
	return result
}

func (a app) explore(t *testing.T, id string) *labs.Result {
	t.Helper()
	result := a.conduct(t, id, labs.Explorer{Disposable: true, MaxActions: setting(t, "HUMANISH_TEST_ACTIONS"), Avoid: a.avoid})
	p := result.Participants[0]
	assert.Assert(t, result.SignalsMeasured && p.Coverage != nil && !signals.Unexplored(*p.Coverage), result)
	fmt.Printf("%s: %d actions in %s: %s\n%s\n", id, len(p.Steps), result.Duration.Round(time.Second), signals.Covered(*p.Coverage), result.Observer)
	if os.Getenv("HUMANISH_TEST_STEPS") != "" {
		for i, step := range p.Steps {
			fmt.Printf("%d %.110s %.150s\n", i+1, step.Action, step.Failure)
		}
	}
	return result
}

// lacking returns the signals of list that are not among others.
func lacking(list, others []labs.Signal) []labs.Signal {
	return slices.DeleteFunc(slices.Clone(list), func(s labs.Signal) bool { return signals.Among(others, s) })
}

func printSignals(list []labs.Signal) {
	for _, s := range list {
		fmt.Printf("  %s (%d steps, %s)\n", s, len(s.Reproduce), signals.Confirmation(s))
	}
}

// printShare prints how many of all are not missing, and then those that are.
func printShare(what string, all int, missing []string) {
	if all == 0 {
		return
	}
	fmt.Printf("%s: %d of %d (%d%%)\n", what, all-len(missing), all, 100*(all-len(missing))/all)
	for _, line := range missing {
		fmt.Println("  not:", line)
	}
}

func reportItems(items []item, done *journal) {
	var unfinished []string
	had, all := map[string]int{}, map[string]int{}
	for _, i := range items {
		var missing []string
		for _, change := range i.can() {
			if all[change]++; done.lines[i.Name+" "+change] {
				had[change]++
			} else {
				missing = append(missing, change)
			}
		}
		if missing != nil {
			unfinished = append(unfinished, i.Name+" "+strings.Join(missing, ", "))
		}
	}
	printShare("kinds of item made, edited and deleted", len(items), unfinished)
	for _, change := range (item{}).can() {
		if all[change] > 0 {
			fmt.Printf("  %s: %d of %d\n", change, had[change], all[change])
		}
	}
}

func reportForms(forms []labs.FormCoverage) {
	var refused []string
	for _, f := range forms {
		if !f.Accepted {
			refused = append(refused, fmt.Sprintf("%s on %s %q", f.Name, f.View, f.Said))
		}
	}
	printShare("forms accepted", len(forms), refused)
}

func reportMenu(menu, opened []string) {
	printShare("pages of the menus opened", len(menu), slices.DeleteFunc(slices.Clone(menu), func(page string) bool {
		return slices.ContainsFunc(opened, regexp.MustCompile(`(^|:\d+|[?&#])`+page+`([?&]|$)`).MatchString)
	}))
}
