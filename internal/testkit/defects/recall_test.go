//go:build signals

package defects_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

type score struct{ planted, found, confirmed, invented int }

// TestRecall explores every app and its twin HUMANISH_TEST_RUNS times, and prints a table by kind.
func TestRecall(t *testing.T) {
	runs, _ := strconv.Atoi(cmp.Or(os.Getenv("HUMANISH_TEST_RUNS"), "1"))
	scores := map[labs.SignalKind]*score{}
	for _, kind := range labs.SignalKinds() {
		scores[kind] = &score{}
	}
	for _, app := range []defects.App{defects.Library(), defects.Todo(), defects.Transit(), defects.Admin(tool(t, "node_modules/bootstrap/dist"))} {
		t.Run(app.Name+"/planted", func(t *testing.T) {
			found := exploreSteadily(t, app, false, runs)
			for _, defect := range app.Defects {
				scores[defect.Kind].planted++
				i := slices.IndexFunc(found, defect.Matches)
				if i < 0 {
					t.Errorf("missed %v", defect)
					continue
				}
				if scores[defect.Kind].found++; found[i].Confirmed {
					scores[defect.Kind].confirmed++
				}
			}
			for _, s := range found {
				if !slices.ContainsFunc(app.Defects, func(d labs.SignalPattern) bool { return d.Matches(s) }) {
					scores[s.Kind].invented++
					t.Errorf("not planted: %s", s)
				}
			}
		})
		t.Run(app.Name+"/clean", func(t *testing.T) {
			for _, s := range exploreSteadily(t, app, true, runs) {
				scores[s.Kind].invented++
				t.Errorf("invented %s", s)
			}
		})
	}
	fmt.Println("| Kind | Planted | Found | Confirmed | False |")
	for _, kind := range labs.SignalKinds() {
		s := scores[kind]
		fmt.Printf("| `%s` | %d | %d | %d | %d |\n", kind, s.planted, s.found, s.confirmed, s.invented)
	}
}

// exploreSteadily fails unless every run has the signals of the first.
func exploreSteadily(t *testing.T, app defects.App, clean bool, runs int) []labs.Signal {
	found := explore(t, app.Lab(clean))
	for n := 2; n <= runs; n++ {
		if again := explore(t, app.Lab(clean)); !slices.EqualFunc(found, again, signals.Same) {
			t.Errorf("run %d differs from the first:\n%v\n%v", n, again, found)
		}
	}
	return found
}

// explore runs a lab of one explorer, and logs what it met.
func explore(t *testing.T, lab labs.Lab) []labs.Signal {
	t.Helper()
	run, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.ArtifactDir()})
	if err != nil || !run.SignalsMeasured {
		t.Fatal(err, run)
	}
	p := run.Participants[0]
	t.Logf("%d actions in %s: %s", len(p.Steps), run.Duration, signals.Covered(*p.Coverage))
	for _, s := range run.Signals {
		t.Logf("%s (at step %d; %d steps, %s)", s, s.Step, len(s.Reproduce), signals.Confirmation(s))
	}
	for _, untried := range p.Coverage.Untried {
		t.Log("not tried:", untried)
	}
	if os.Getenv("HUMANISH_TEST_STEPS") != "" {
		for i, step := range p.Steps {
			fmt.Printf("%d %.110s %.150s\n", i+1, step.Action, step.Failure)
		}
	}
	return run.Signals
}

// tool returns a file of the packages that make installs.
func tool(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(testenv.Root(), ".tools", "signals", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; make test-signals and make test-real-apps install it", err)
	}
	return path
}
