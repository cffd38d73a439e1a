//go:build signals

package defects_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/internal/testkit/defects/counted"
	"github.com/humanishtest/humanish/internal/testkit/defects/fresh"
	"github.com/humanishtest/humanish/internal/testkit/defects/tuning"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// part is a set of apps with totals of its own.
type part struct {
	name string
	apps []defects.App
	// closed keeps its defects from view, but for their totals.
	closed bool
}

func parts() []part {
	if os.Getenv("HUMANISH_TEST_FRESH") != "" {
		return []part{{name: "fresh", apps: fresh.Apps()}}
	}
	return []part{
		{name: "planted", apps: defects.Planted()},
		{name: "tuning", apps: tuning.Apps()},
		{name: "counted", apps: counted.Apps(), closed: true},
	}
}

// chosen returns the apps whose "part/name" matches HUMANISH_TEST_APP. A closed part is taken whole or not at all.
func (p part) chosen(t *testing.T) []defects.App {
	pattern, err := regexp.Compile(os.Getenv("HUMANISH_TEST_APP"))
	assert.NilError(t, err)
	_, err = os.Stat(defects.Modules())
	assert.NilError(t, err, "make test-signals installs the apps' libraries")
	return slices.DeleteFunc(slices.Clone(p.apps), func(app defects.App) bool {
		if p.closed {
			return !pattern.MatchString(p.name)
		}
		return !pattern.MatchString(p.name + "/" + app.Name)
	})
}

// TestRecall explores the apps and their twins, and prints what was found, missed and invented.
func TestRecall(t *testing.T) {
	explored := 0
	for _, p := range parts() {
		apps := p.chosen(t)
		if explored += len(apps); len(apps) == 0 {
			continue
		}
		total := p.measure(t, apps)
		if least := floor(t, p.name); len(apps) == len(p.apps) && total.found < least {
			t.Errorf("%s: %d defects were found, and floors.txt asks for %d", p.name, total.found, least)
		}
		if total.invented > 0 {
			t.Errorf("%s: %d false signals\n%s", p.name, total.invented, total.falseOnes)
		}
	}
	assert.Assert(t, explored > 0, "no app matches")
}

func floor(t *testing.T, name string) int {
	text, err := os.ReadFile("floors.txt")
	assert.NilError(t, err)
	words := strings.Fields(string(text))
	n, err := strconv.Atoi(words[slices.Index(words, name)+1])
	assert.NilError(t, err, "floors.txt has no number for %s", name)
	return n
}

// trial is the exploring of an app with its defects, or without any.
type trial struct {
	name    string
	lab     labs.Lab
	defects []defects.Defect
}

func trials(apps []defects.App) (all []trial) {
	for _, app := range apps {
		all = append(all, trial{app.Name, app.Lab(false), app.Defects})
		if len(app.Defects) > 0 {
			all = append(all, trial{app.Name + "-twin", app.Lab(true), nil})
		}
	}
	return all
}

// measure explores two apps at a time, and prints the results.
func (p part) measure(t *testing.T, apps []defects.App) score {
	var (
		running  sync.WaitGroup
		mu       sync.Mutex
		slots    = make(chan struct{}, 2)
		scores   = scores{}
		start    = time.Now()
		invented strings.Builder
	)
	for _, trial := range trials(apps) {
		dir := t.TempDir()
		if keep := os.Getenv("HUMANISH_TEST_KEEP"); keep != "" && !p.closed {
			dir = filepath.Join(keep, trial.name)
			assert.NilError(t, os.MkdirAll(dir, 0o750))
		}
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			opts := engine.Options{Dir: dir}
			if !p.closed {
				opts.Facts = testenv.FactsKeeper[*facts.Record](t, strings.NewReplacer("/", "-", " ", "-", "'", "").Replace(trial.name))
			}
			run, err := exploreSteadily(t.Context(), trial.lab, opts)
			mu.Lock()
			defer mu.Unlock()
			if errors.Is(err, errUnsteady) && p.closed {
				t.Errorf("%s: an app gave different signals each time", p.name)
			} else if err != nil && p.closed {
				t.Errorf("%s: %v", p.name, err)
			} else if err != nil {
				t.Errorf("%s: %v", trial.name, err)
			}
			// What is invented in a sound app must be mended, and tells nothing of the defects that are counted.
			if details := scores.add(trial, run); !p.closed || len(trial.defects) == 0 && strings.Contains(details, "FALSE") {
				fmt.Print(details)
				if strings.Contains(details, "FALSE") {
					invented.WriteString(details)
				}
			}
		})
	}
	running.Wait()
	if !p.closed {
		fmt.Print(scores.table())
	}
	total := scores.total()
	total.falseOnes = invented.String()
	fmt.Printf("\n%s: found %d of %d, with %d false signals (%d in sound apps), in %.0f s\n\n",
		p.name, total.found, total.known, total.invented, total.inSound, time.Since(start).Seconds())
	return total
}

var errUnsteady = errors.New("the signals differ from the first run's")

// exploreSteadily runs a lab HUMANISH_TEST_RUNS times. It returns the first run, and an error if another differs.
func exploreSteadily(ctx context.Context, lab labs.Lab, opts engine.Options) (first *labs.Result, err error) {
	runs, err := strconv.Atoi(cmp.Or(os.Getenv("HUMANISH_TEST_RUNS"), "1"))
	if err != nil {
		return nil, fmt.Errorf("HUMANISH_TEST_RUNS: %w", err)
	}
	for n := range max(runs, 1) {
		run, err := engine.Run(ctx, lab, opts)
		if err != nil {
			return first, err
		} else if !run.SignalsMeasured {
			return first, fmt.Errorf("the harness failed: %s", run.Participants[0].Detail)
		}
		if first = cmp.Or(first, run); !slices.EqualFunc(first.Signals, run.Signals, signals.Same) {
			return first, fmt.Errorf("%w, in run %d:\n%v\n%v", errUnsteady, n+1, run.Signals, first.Signals)
		}
	}
	return first, nil
}

// score counts defects and false signals. Of the latter, inSound were in apps that have no defect.
type score struct {
	known, found, invented, inSound int
	// falseOnes repeats them for the end of a long log.
	falseOnes string
}

type scores map[labs.SignalKind]score

// add counts a run, which is nil if it failed, and describes it.
func (all scores) add(trial trial, run *labs.Result) string {
	var out strings.Builder
	if run = cmp.Or(run, &labs.Result{}); len(run.Participants) > 0 {
		fmt.Fprintf(&out, "%s: %.0f s, %d actions\n", trial.name, run.Duration.Seconds(), len(run.Participants[0].Steps))
	}
	found, invented := defects.Score(trial.defects, run.Signals)
	for i, d := range trial.defects {
		s := all[d.Kinds[0]]
		if s.known++; found[i] == nil {
			fmt.Fprintf(&out, "  MISSED %s (%s): %s\n", d.Switch, d.Kinds[0], d.What)
		} else {
			s.found++
			fmt.Fprintf(&out, "  found  %s: %s\n", d.Switch, found[i])
		}
		all[d.Kinds[0]] = s
	}
	for _, signal := range invented {
		s := all[signal.Kind]
		if s.invented++; len(trial.defects) == 0 {
			s.inSound++
		}
		all[signal.Kind] = s
		fmt.Fprintf(&out, "  FALSE  %s\n", signal)
	}
	return out.String()
}

func (all scores) table() string {
	table := "\n| Kind | Defects | Found | False |\n| --- | --- | --- | --- |\n"
	for _, kind := range labs.SignalKinds() {
		if s, ok := all[kind]; ok {
			table += fmt.Sprintf("| `%s` | %d | %d | %d |\n", kind, s.known, s.found, s.invented)
		}
	}
	return table
}

func (all scores) total() (sum score) {
	for _, s := range all {
		sum = score{sum.known + s.known, sum.found + s.found, sum.invented + s.invented, sum.inSound + s.inSound, ""}
	}
	return sum
}
