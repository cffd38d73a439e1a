package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Plan is what a run of a lab would do. It holds no secret.
type Plan struct {
	Lab          string    `json:"lab"`
	Mode         labs.Mode `json:"mode"`
	Paid         bool      `json:"paid"`
	Subject      string    `json:"subject"`
	Participants []string  `json:"participants"`
	Sessions     string    `json:"sessions"`
	Actors       []string  `json:"actors"`
	Caps         string    `json:"caps,omitempty"`
	Recording    string    `json:"recording,omitempty"`
	// Ceiling is that of a live run, also in the plan of a dry run.
	Ceiling  budget.Ceiling `json:"ceiling"`
	Warnings []string       `json:"warnings,omitempty"`
}

// Preview describes a run of a lab that Check accepts. It starts nothing.
func Preview(lab labs.Lab, mode labs.Mode, proj project.Project) Plan {
	r := newRun(lab, Options{})
	_ = r.learnSecrets() // one that is not set cannot be shown
	plan := Plan{
		Lab: lab.ID, Mode: mode, Recording: lab.Recording, Ceiling: budget.Sum(),
		Subject: r.redactor.Secrets(describeSubject(lab)),
	}
	plan.Warnings, _ = Check(lab, proj)
	actors, _ := describeActors(lab) // Check has accepted them
	if mode == labs.ModeReplay {
		lab.Repeat, actors = 0, []actor.Description{replayed()}
	} else {
		plan.Paid, plan.Caps, plan.Ceiling = lab.Paid(), describeCaps(lab.Caps), budget.CeilingOf(lab, payersOf(actors)...)
	}
	plan.Sessions = describeSessions(lab)
	for _, p := range lab.Roster() {
		if !lab.Paid() {
			p.ID = words.Numbered(p.ID)
		}
		traits := append([]string{p.Persona.ID}, bundle.LimitsOf(p.Limits)...)
		if surfaceOf(lab) == bundle.SurfaceBrowser {
			traits = append(traits, string(p.Device))
		}
		if traits = slices.DeleteFunc(traits, func(t string) bool { return t == "" }); len(traits) > 0 {
			p.ID += " (" + strings.Join(traits, ", ") + ")"
		}
		plan.Participants = append(plan.Participants, p.ID)
	}
	for _, a := range actors {
		if name := strings.TrimSpace(a.Kind + " " + a.Model); !slices.Contains(plan.Actors, name) {
			plan.Actors = append(plan.Actors, name)
		}
	}
	return plan
}

func describeSessions(lab labs.Lab) string {
	n, atOnce := len(lab.Roster())*max(lab.Repeat, 1), concurrencyOf(lab)
	_, running := lab.Subject.(labs.URL)
	switch {
	case n == 1:
		return "1"
	case topologyOf(lab) == bundle.Sequential:
		return fmt.Sprintf("%d, taking turns in one world", n)
	case lab.SharedWorld != nil || running:
		return fmt.Sprintf("%d in one world, %d at once", n, min(n, atOnce))
	}
	return fmt.Sprintf("%d, each in a fresh world, %d at once", n, min(n, atOnce))
}

func describeCaps(c labs.Caps) string {
	var parts []string
	add := func(set bool, format string, args ...any) {
		if set {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(c.PerParticipant.Known(), "%s a participant", c.PerParticipant)
	add(c.Total.Known(), "%s for all participants", c.Total)
	add(c.Reserve, "reserved before each request")
	add(c.Turns > 0, "%d turns a session", c.Turns)
	add(c.Tokens > 0, "%d tokens a session", c.Tokens)
	return strings.Join(parts, ", ")
}

// String lays the plan out for a person.
func (p Plan) String() string {
	kind := "free"
	switch {
	case p.Mode == labs.ModeDryRun:
		kind = "dry run, starts nothing"
	case p.Mode == labs.ModeReplay:
		kind = "replay, free"
	case p.Paid:
		kind = "paid"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "lab %s (%s)", p.Lab, kind)
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&out, "\n  %-13s %s", name, value)
		}
	}
	row("subject", p.Subject)
	row("participants", strings.Join(p.Participants, ", "))
	row("sessions", p.Sessions)
	row("actor", strings.Join(p.Actors, ", "))
	row("recording", p.Recording)
	if p.Paid {
		row("caps", cmp.Or(p.Caps, "none"))
		row("ceiling", p.Ceiling.String())
	} else {
		row("caps", p.Caps)
	}
	for _, warning := range p.Warnings {
		row("warning", warning)
	}
	return out.String()
}
