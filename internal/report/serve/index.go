package serve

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

// record is a run as its status.json tells of it, which is quick to read, and unverified.
type record struct {
	ID, Lab string
	Created time.Time
	// Damage says why the run cannot be read.
	Damage string

	dir     string
	phase   bundle.Phase
	dry     bool
	verdict labs.Verdict
	known   *bundle.Gist
}

// index lists the runs that may be shown, the newest first. It opens only those
// whose status is missing, or whose record looks cut short.
func (rs *runs) index() ([]*record, error) {
	dirs, err := bundle.List(rs.Project.Runs())
	records := make([]*record, 0, len(dirs))
	for _, dir := range dirs {
		// Not even the name of a lab may be told of a run that is held back.
		if (rs.Safe || rs.Expose) && !rs.remembered(dir).visible {
			continue
		}
		records = append(records, recordOf(dir))
	}
	slices.SortFunc(records, func(a, b *record) int { return cmp.Or(b.Created.Compare(a.Created), strings.Compare(b.ID, a.ID)) })
	return records, err
}

func recordOf(dir string) *record {
	r := &record{ID: filepath.Base(dir), dir: dir}
	status := statusOf(dir)
	if status != nil && status.Lab != nil {
		r.Lab, r.Created = status.Lab.ID, status.StartedAt.Local()
		if status.State == bundle.Finished && status.Outcome != nil && endsWell(filepath.Join(dir, bundle.RunFile)) {
			r.phase, r.dry, r.verdict, r.known = bundle.Finished, status.Mode == labs.ModeDryRun, status.Outcome.Verdict, status.Gist
			return r
		}
	}
	r.open()
	return r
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

func (r *record) open() {
	b, err := bundle.Open(r.dir)
	if err != nil {
		r.Damage, r.known = strings.ReplaceAll(err.Error(), r.dir, "its directory"), &bundle.Gist{}
		return
	}
	r.Lab, r.Created, r.phase, r.dry, r.verdict = b.LabID(), b.CreatedAt.Local(), b.Phase, b.Mode == labs.ModeDryRun, b.Review.Verdict
	r.known = review.Gist(b.Run, review.Sessions(b.Run))
}

// gist opens a run that is older than the gist in status.json.
func (r *record) gist() *bundle.Gist {
	if r.known == nil {
		r.open()
	}
	return r.known
}

// judged reports whether the run says anything of its subject.
func (r *record) judged() bool {
	return r.Damage == "" && r.phase == bundle.Finished && !r.dry && (r.known == nil || !r.known.Stopped)
}

// failed also holds for a pass with a hidden criterion unmet.
func (r *record) failed() bool {
	return r.judged() && (r.verdict != labs.VerdictPass || r.gist().Reached < r.gist().Sessions)
}
