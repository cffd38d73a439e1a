//go:build causes

package causes

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// fault changes one line. In Go, change is a statement that is put before the
// first anchor in the file; elsewhere it replaces that.
type fault struct {
	name, file, anchor, change string
	journey
}

func (f fault) isGo() bool { return path.Ext(f.file) == ".go" }

func (f fault) offset(t *testing.T, text string) int {
	at := strings.Index(text, f.anchor)
	assert.Assert(t, at >= 0, "%s has no %q", f.file, f.anchor)
	return at
}

// tally counts faults that gave a signal, those of them that were placed, and those placed on the very line.
type tally struct{ signalled, placed, exact int }

func (a *tally) add(placed, exact bool) {
	if a.signalled++; placed {
		a.placed++
	}
	if exact {
		a.exact++
	}
}

func TestSignalsNameTheFaultyLine(t *testing.T) {
	driver := buildDriver(t)
	var all tally
	faults, kinds := 0, map[labs.SignalKind]*tally{}
	for _, a := range apps {
		sound := map[string][]labs.Signal{}
		for _, f := range a.faults {
			t.Run(a.name+"/"+f.name, func(t *testing.T) {
				faults++
				journey := fmt.Sprint(f.journey)
				if _, known := sound[journey]; !known {
					sound[journey] = a.run(t, driver, f.journey)
				}
				line, source := a.inject(t, f)
				found := slices.DeleteFunc(a.run(t, driver, f.journey), func(s labs.Signal) bool {
					return slices.ContainsFunc(sound[journey], func(old labs.Signal) bool { return signals.Same(old, s) })
				})
				if len(found) == 0 {
					t.Log("no signal")
					return
				}
				s := found[0] // the gravest
				first, last := scopeOf(f.file, source, line)
				placed := slices.ContainsFunc(s.Source, func(l labs.SourceLine) bool { return l.File == f.file && first <= l.Line && l.Line <= last })
				t.Logf("placed %t: %s:%d, given %v for %.160s", placed, f.file, line, s.Source, s)
				if kinds[s.Kind] == nil {
					kinds[s.Kind] = new(tally)
				}
				for _, count := range []*tally{&all, kinds[s.Kind]} {
					count.add(placed, slices.Contains(s.Source, labs.SourceLine{File: f.file, Line: line}))
				}
			})
		}
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "kind\tsignalled\tline, function or template\tthe line itself")
	kinds["in all"] = &all
	for _, kind := range append(labs.SignalKinds(), "in all") {
		if count := kinds[kind]; count != nil {
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", kind, count.signalled, count.placed, count.exact)
		}
	}
	assert.NilError(t, table.Flush())
	t.Logf("%d faults\n%s", faults, &out)
	assert.Assert(t, all.signalled > 0 && 5*all.placed >= 4*all.signalled, "fewer than four in five of the signals were placed")
}

// inject puts a fault in until the test ends, and returns its line and the lines of its file.
func (a app) inject(t *testing.T, f fault) (line int, source []string) {
	text := read(t, a.path(f.file))
	at := strings.Index(text, fmt.Sprintf("injected(%q)", f.name))
	if f.isGo() {
		t.Setenv("FAULT", f.name)
		return 1 + strings.Count(text[:at], "\n"), strings.Split(text, "\n")
	}
	at = f.offset(t, text)
	write(t, a.path(f.file), text[:at]+f.change+text[at+len(f.anchor):])
	t.Cleanup(func() { write(t, a.path(f.file), text) })
	return 1 + strings.Count(text[:at], "\n"), strings.Split(text, "\n")
}

func (a app) run(t *testing.T, driver string, j journey) []labs.Signal {
	a.bundle(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir()) // pprof keeps its settings there
	plan, err := json.Marshal(struct {
		App string
		journey
	}{a.name, j})
	assert.NilError(t, err)
	var result labs.Result
	assert.NilError(t, json.Unmarshal(command(t, a.path(), driver, string(plan)), &result))
	assert.Assert(t, result.SignalsMeasured, "%s %s", result.Fault, result.GomegaString())
	return result.Signals
}

var functionHead = regexp.MustCompile(`\bfunc(tion)?\b.*[{(,]$|=> [{(]$`)

// scopeOf returns the first and last lines of the innermost function around a
// line, going by indentation. A line of markup has its whole template.
func scopeOf(file string, source []string, line int) (first, last int) {
	depth := func(n int) int { return len(source[n-1]) - len(strings.TrimLeft(source[n-1], " \t")) }
	blank := func(n int) bool { return strings.TrimSpace(source[n-1]) == "" }
	within := depth(line)
	for first = line - 1; first > 0; first-- {
		if blank(first) || depth(first) >= within {
			continue
		}
		if within = depth(first); functionHead.MatchString(source[first-1]) {
			for last = line; last < len(source) && (blank(last) || depth(last) > within); {
				last++
			}
			return first, last
		}
	}
	if path.Ext(file) == ".html" {
		return 1, len(source)
	}
	return line, line
}
