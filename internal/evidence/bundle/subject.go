package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// The sources of a subject. Whatever is neither cloned nor packed is an app URL.
const (
	SourceClone     = "clone"
	SourceLocalTree = "local-tree"
	SourceAppURL    = "app-url"
)

// The markers of a subject's state.
const (
	StateSeeded     = "seeded"
	StateNotRun     = "declared-not-run"
	StateUnpinned   = "unpinned"
	StateUndeclared = "undeclared"
	StatePublic     = "external-public"
)

// Subject says what was studied, or that this is not pinned.
type Subject struct {
	Source        string   `json:"source"`
	Repo          string   `json:"repo,omitempty"`
	Commit        string   `json:"commit,omitempty"`
	ArchiveSHA256 string   `json:"archiveSha256,omitempty"`
	Dirty         *bool    `json:"dirty,omitempty"`
	EnvNames      []string `json:"envNames,omitempty"`
	State         State    `json:"state"`

	// Description is ours: the subject in words, as in "a handler in this process".
	Description string `json:"description,omitempty"`
}

// State says where a subject's data came from.
type State struct {
	// Provenance is derived by the Writer.
	Provenance       string   `json:"provenance"`
	ExternalEnvNames []string `json:"externalEnvNames,omitempty"`
	Seeds            []Seed   `json:"seed,omitempty"`
}

// Seed is a seed command. OK is nil if it never ran.
type Seed struct {
	Name string         `json:"name"`
	When labs.SeedPhase `json:"when"`
	// CommandDigest is the Digest16 of the command.
	CommandDigest string   `json:"commandDigest"`
	OK            *bool    `json:"ok,omitempty"`
	ExitCode      *int     `json:"exitCode,omitempty"`
	TimedOut      bool     `json:"timedOut,omitempty"`
	DurationMs    *float64 `json:"durationMs,omitempty"`
}

// Succeeded reports whether the seed ran and ended well.
func (s Seed) Succeeded() bool {
	return s.OK != nil && *s.OK && !s.TimedOut && (s.ExitCode == nil || *s.ExitCode == 0)
}

// Provenance returns the marker that the records of r's subject support.
func (r *Run) Provenance() string {
	state := r.Subject.State
	switch {
	case r.SharedWorld != nil && r.SharedWorld.PlaneClass == PlanePublic:
		return StatePublic
	case len(state.ExternalEnvNames) > 0:
		return StateUnpinned
	case len(state.Seeds) == 0:
		return StateUndeclared
	case r.Mode == labs.ModeLive && !slices.ContainsFunc(state.Seeds, func(s Seed) bool { return !s.Succeeded() }):
		return StateSeeded
	}
	return StateNotRun
}

func (s *Subject) seedDigest() string {
	digests := make([]string, len(s.State.Seeds))
	for i, seed := range s.State.Seeds {
		digests[i] = seed.CommandDigest
	}
	return Digest16(strings.Join(digests, "\n"))
}

// Subject records what is studied. The last call counts; without one, the
// bundle declares that the subject is not pinned.
func (w *Writer) Subject(s Subject) {
	s.Source = cmp.Or(s.Source, SourceAppURL)
	s.Repo, s.Description = w.text(s.Repo), w.text(s.Description)
	w.change(func() {
		w.run.Subject = &s
		s.State.Provenance = w.run.Provenance()
	})
}
