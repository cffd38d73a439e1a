// Package defects is the corpus on which signals are measured: small apps with
// known defects, their clean twins, and sound apps that invite false signals.
//
// This package has the apps with planted defects, and what the other apps are
// built with. The defects of packages tuning, counted and fresh are modelled on public
// bug reports. Rules may be tuned on the first of those, and only on that.
package defects

import (
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// App is an app and its twin. One that has no Defects is a sound app.
type App struct {
	Name string
	// New returns the app in its first state, with those defects that are switched on.
	New func(on Switches) http.Handler
	// User is the participant for whom the app was made.
	User    labs.Participant
	Defects []Defect
}

// Switches holds the Switch of each defect that is on.
type Switches map[string]bool

// Defect is one thing that is wrong with an app.
type Defect struct {
	Switch string
	// Report is the address of the bug report on which it is modelled.
	Report string
	What   string

	// Kinds lists the kinds of signal that describe it fairly. It is counted under the first.
	Kinds []labs.SignalKind
	// Page is a regular expression for the page of its signal, and Names one for what
	// the signal mentions, in any case: a field, a control, a column or a text of the app.
	Page, Names string

	// After Steps, Wrong holds in the app and not in its twin.
	Steps []labs.Action
	Wrong labs.Condition
}

// Matches reports whether s is a signal of d, however it is worded.
func (d Defect) Matches(s labs.Signal) bool {
	mentions := strings.Join([]string{s.Text, s.Key, s.Control, s.Page, s.Expected, s.Got, s.Request}, "\n")
	return slices.Contains(d.Kinds, s.Kind) &&
		regexp.MustCompile(d.Page).MatchString(s.Page) && regexp.MustCompile("(?i)"+d.Names).MatchString(mentions)
}

// Lab returns a lab in which an explorer with its defaults uses the app, with all
// its defects, or its clean twin.
func (a App) Lab(clean bool) labs.Lab {
	on := Switches{}
	for _, d := range a.Defects {
		on[d.Switch] = !clean
	}
	return labs.Lab{
		ID: a.Name, Subject: labs.Handler(func() http.Handler { return a.New(on) }),
		Actor: labs.Explorer{}, Participants: []labs.Participant{a.User},
	}
}

// Modules returns the directory in which make installs the apps' front-end libraries.
func Modules() string { return filepath.Join(testenv.Root(), ".tools", "corpus", "node_modules") }
