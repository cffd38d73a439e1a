//go:build signals

package defects_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

func TestMain(m *testing.M) {
	code := m.Run()
	_ = engine.Shutdown(context.Background())
	os.Exit(code)
}

type score struct{ planted, found, confirmed, invented int }

// TestRecall explores every app and its twin HUMANISH_TEST_RUNS times, and prints a table by kind.
func TestRecall(t *testing.T) {
	runs, _ := strconv.Atoi(cmp.Or(os.Getenv("HUMANISH_TEST_RUNS"), "1"))
	scores := map[labs.SignalKind]*score{}
	for _, kind := range labs.SignalKinds() {
		scores[kind] = &score{}
	}
	for _, app := range []defects.App{defects.Library(), defects.Todo(), defects.Transit(), defects.Admin(os.Getenv("HUMANISH_TEST_BOOTSTRAP"))} {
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
func exploreSteadily(t *testing.T, app defects.App, clean bool, runs int) (found []labs.Signal) {
	for n := range runs {
		run, err := engine.Run(t.Context(), labs.Lab{
			ID: app.Name, Subject: labs.Handler(func() http.Handler { return app.New(clean) }),
			Actor: labs.Explorer{}, Participants: []labs.Participant{app.User},
		}, engine.Options{Dir: t.TempDir()})
		if err != nil || !run.SignalsMeasured {
			t.Fatal(err, run.Warnings)
		}
		p := run.Participants[0]
		t.Logf("%d actions in %s: %s", len(p.Steps), run.Duration, signals.Covered(*p.Coverage))
		if n > 0 {
			if !slices.EqualFunc(found, run.Signals, signals.Same) {
				t.Errorf("run %d differs from the first:\n%v\n%v", n+1, run.Signals, found)
			}
			continue
		}
		found = run.Signals
		for _, s := range found {
			t.Logf("%s (%d steps, %s)", s, len(s.Reproduce), signals.Confirmation(s))
		}
		for _, untried := range p.Coverage.Untried {
			t.Log("not tried:", untried)
		}
		if os.Getenv("HUMANISH_TEST_STEPS") != "" {
			for _, step := range p.Steps {
				fmt.Printf("%.110s %.150s\n", step.Action, step.Failure)
			}
		}
	}
	return found
}
