package gate

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

// Try is a run as it was recorded, and not verified, or a refusal to make one.
type Try struct {
	ID, Lab, Dir string
	Created      time.Time
	Phase        bundle.Phase
	Dry          bool
	RerunOf      string
	// Refusal is set, with no ID or Dir, for a lab that never started.
	Refusal *bundle.Refusal
	// Damage says why the run cannot be read.
	Damage string
	Gist   bundle.Gist

	verdict labs.Verdict
	origin  bundle.Origin
}

// replaces reports whether t is a later try at the same thing as an earlier one.
func (t *Try) replaces(earlier *Try) bool {
	switch invalid := earlier.Refusal != nil && earlier.Refusal.Mode == "" || earlier.Lab == ""; {
	case t.Dry && !earlier.Dry:
		return false
	case t.RerunOf != "" && t.RerunOf == earlier.ID:
		return true
	case t.Lab != earlier.Lab && t.Lab != "" && !invalid: // its id may be what was wrong
		return false
	case earlier.origin.Spec == "" && t.Lab != earlier.Lab:
		return false
	case earlier.origin.Store == "":
		return earlier.Lab != ""
	}
	return t.origin.Store == earlier.origin.Store && t.origin.Spec == earlier.origin.Spec &&
		(t.origin.Attempt == "" || t.origin.Attempt != earlier.origin.Attempt)
}

// standing returns the tries that no later one has replaced. Both lists have the newest first.
func standing(tries []*Try) (kept []*Try) {
	for i, t := range tries {
		if !slices.ContainsFunc(tries[:i], func(later *Try) bool { return later.replaces(t) }) {
			kept = append(kept, t)
		}
	}
	return kept
}

func newestFirst(tries []*Try) {
	slices.SortStableFunc(tries, func(a, b *Try) int { return cmp.Or(b.Created.Compare(a.Created), strings.Compare(b.ID, a.ID)) })
}

// Judged reports whether the try says anything of its subject.
func (t *Try) Judged() bool {
	return t.Refusal == nil && t.Damage == "" && t.Phase == bundle.Finished && !t.Dry && !t.Gist.Stopped
}

// RecordsFailure reports whether the try fails the [Standard] by its own
// account. One that does not may still fail, once it is verified.
func (t *Try) RecordsFailure() bool {
	if t.Refusal != nil || t.Damage != "" || t.Phase == bundle.Interrupted {
		return true
	}
	return t.Phase == bundle.Finished && !t.Dry && (t.verdict != labs.VerdictPass || t.Gist.Reached < t.Gist.Sessions || t.Gist.Failing > 0)
}

// open reads a try from its run's own record.
func open(dir string) *Try {
	t := &Try{ID: filepath.Base(dir), Dir: dir}
	b, err := bundle.Open(dir)
	if err != nil {
		t.Damage = strings.ReplaceAll(err.Error(), dir, "its directory")
		return t
	}
	t.Lab, t.Created, t.Phase, t.Dry = b.LabID(), b.CreatedAt, b.Phase, b.Mode == labs.ModeDryRun
	t.Gist, t.verdict, t.origin = *review.Gist(b.Run, review.Sessions(b.Run)), b.Review.Verdict, b.Origin
	if b.Rerun != nil {
		t.RerunOf = b.Rerun.SourceRunID
	}
	return t
}

// skim reads a try from its status, which is quick. It returns nil for a run
// whose status, being of an earlier release, does not say what asked for it.
func skim(dir string, s *bundle.Status) *Try {
	if s.Gist == nil || s.Origin.Store == "" {
		return nil
	}
	return &Try{
		ID: filepath.Base(dir), Lab: s.Lab.ID, Dir: dir, Created: s.StartedAt, Phase: bundle.Finished, Dry: s.Mode == labs.ModeDryRun,
		RerunOf: s.RerunOf, Gist: *s.Gist, verdict: s.Outcome.Verdict, origin: s.Origin,
	}
}

// endsWell reports whether a JSON file ends with its outermost brace.
func endsWell(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	end, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-3), 3))
	return bytes.HasSuffix(end, []byte("\n}")) || bytes.HasSuffix(end, []byte("}\n")) && end[0] != ' '
}

func refusals(runs string) (tries []*Try, err error) {
	found, err := bundle.Refusals(runs)
	for _, r := range found {
		tries = append(tries, &Try{Refusal: &r, Lab: r.Lab, Dry: r.Mode == labs.ModeDryRun, Created: r.CreatedAt, origin: r.Origin})
	}
	return tries, err
}
