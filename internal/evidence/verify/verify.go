// Package verify checks a bundle, and grades how far it can be trusted and shared.
//
// It reads only inside the run's directory, follows no link and writes nothing.
// Whatever a bundle states that follows from the rest of it is computed again,
// so a contradiction shows even if the manifest was renewed.
package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

// Report is a humanish.verify-result.v1 document.
type Report struct {
	Schema      string      `json:"schema"`
	OK          bool        `json:"ok"`
	Cwd         string      `json:"cwd"`
	Run         string      `json:"run"`
	BundlePath  string      `json:"bundlePath,omitempty"`
	Checks      []Check     `json:"checks"`
	ShareSafety ShareSafety `json:"shareSafety"`
	Warnings    []string    `json:"warnings"`
	Error       *Reason     `json:"error,omitempty"`

	// Bundle is the very record that was checked or, of an unfinished run, the
	// evidence so far. It is nil if run.json could not be read.
	Bundle *bundle.Bundle `json:"-"`
	// Files holds the SHA-256 of each file, as it was checked.
	Files map[string]string `json:"-"`
}

// Check is one check. One that could not run is not OK.
type Check struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
}

// ShareSafety is the grade, with every reason why it is not the best.
type ShareSafety struct {
	Status  labs.Grade `json:"status"`
	Reasons []Reason   `json:"reasons"`
}

// Reason is a stable code with an explanation.
type Reason struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// The codes of a Report's Error.
const (
	CodeNotFound = "HUMANISH_RUN_NOT_FOUND"
	CodeInvalid  = "HUMANISH_INVALID_RUN_BUNDLE"
)

// The codes of reasons for a grade.
const (
	CodeFailed    = "VERIFY_FAILED"
	CodeSensitive = "PUBLIC_SAFETY_FINDINGS"
	// CodeRawScreenshots is the reason that blurring removes.
	CodeRawScreenshots = "RAW_SCREENSHOTS"
)

// NotRun is the message of a check that could not run.
const NotRun = "not checked, because another check failed"

// Grade returns the bundle's grade.
func (r *Report) Grade() labs.Grade { return r.ShareSafety.Status }

// Reasons says in words why the grade is not the best.
func (r *Report) Reasons() (lines []string) {
	for _, reason := range r.ShareSafety.Reasons {
		lines = append(lines, reason.Message)
	}
	return lines
}

// Failures lists the checks that ran and failed, each as "name: message". That
// a run is unfinished comes first, since it explains the rest.
func (r *Report) Failures() (lines []string) {
	for _, c := range r.Checks {
		if c.OK || c.Message == NotRun {
			continue
		}
		at := len(lines)
		if c.Name == finishedCheck {
			at = 0
		}
		lines = slices.Insert(lines, at, c.Name+": "+c.Message)
	}
	return lines
}

// Err returns nil if the bundle verifies, and otherwise says why not. The error
// has a Code method.
func (r *Report) Err() error {
	if r.OK {
		return nil
	}
	return failure{r}
}

type failure struct{ report *Report }

func (f failure) Code() string { return f.report.Error.Code }

func (f failure) Error() string {
	return fmt.Sprintf("run %s does not verify: %s", f.report.Run, strings.Join(f.report.Failures(), "; "))
}

// need is what a check cannot run without.
type need int

const (
	needsNothing need = iota
	needsFiles
	needsRecord
	needsShape // and the run's end, before which run.json lacks traces
)

// check is one line of a report. Its message is given if it finds no problem.
type check struct {
	name    string
	needs   need
	run     func(*audit)
	message string
}

const (
	finishedCheck = "run finished"
	manifestCheck = "manifest digests"
)

// checks returns humanish's checks in its order, and then ours.
func checks() []check {
	return []check{
		{"run.json exists", needsNothing, (*audit).exists, "run.json is present"},
		{"run schema", needsFiles, (*audit).schema, "the schema is " + bundle.RunSchema},
		{"run bundle shape", needsRecord, (*audit).shape, "every required part is present and refers to the others"},
		{"redaction passed", needsRecord, (*audit).redaction, "the run and its traces were redacted"},
		{"review artifacts exist", needsFiles, (*audit).reviewFiles, "review.json and review.md are present"},
		{"public-safety scan", needsFiles, (*audit).safety, "no secret-shaped text, local path, link or browser profile was found"},
		{"local evidence artifacts exist", needsShape, (*audit).references, "every file that the run refers to is present"},
		{"terminal-product evidence", needsShape, (*audit).terminalProduct, "any agent's session has its ledgers"},
		{"codex app-server evidence", needsShape, (*audit).codexAppServer, "any app-server session has its trace"},
		{"actor engagement", needsShape, (*audit).engagement, "whoever satisfied a goal acted, spoke or was seen to meet a condition"},
		{"actor verdict consistency", needsShape, (*audit).verdict, "statuses, tally, funnel and verdict follow from the traces"},
		{"subject state provenance", needsShape, (*audit).provenance, "any claim about the subject's state follows from its records"},
		{"shared-world evidence", needsShape, (*audit).sharedWorld, "any shared world claims only what its kind and its records show"},
		{"cleanup receipt", needsShape, (*audit).cleanup, "any resource was released, or kept on purpose"},
		{"rerun lineage", needsShape, (*audit).rerun, "any rerun names the participants that it repeats"},
		{"cost estimate labeling", needsShape, (*audit).cost, "any figure is dated, and follows from usage and rates"},

		{finishedCheck, needsRecord, (*audit).finished, "the run came to its end"},
		{"run identity", needsRecord, (*audit).identity, "every file names this run"},
		{manifestCheck, needsRecord, (*audit).manifest, "the sealed files are those of the manifest, unchanged"},
		{"trace consistency", needsShape, (*audit).traces, "counts and criteria follow from the items, and every copy agrees"},
		{"frame integrity", needsShape, (*audit).frames, "each frame is the PNG that its trace describes"},
	}
}

// audit is one verification in progress.
type audit struct {
	dir      string
	files    *inventory
	run      *bundle.Bundle
	sessions []review.Session
	// reached is the most that a check can need and still run.
	reached  need
	notFound bool

	problems []string // of the check in progress
	warnings []string
}

// failIf records a problem if there is one, and reports whether there was.
func (a *audit) failIf(bad bool, format string, args ...any) bool {
	if bad {
		a.problems = append(a.problems, fmt.Sprintf(format, args...))
	}
	return bad
}

func (a *audit) live() bool { return a.run.Mode == labs.ModeLive }

// Run verifies the bundle in dir, reading every file afresh.
func Run(dir string) *Report {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	a := &audit{dir: dir, warnings: []string{}}
	r := &Report{Schema: "humanish.verify-result.v1", OK: true, Cwd: "[target-cwd]", Run: filepath.Base(dir)}
	for _, c := range checks() {
		if c.name == manifestCheck && a.run != nil && !a.run.Ours() && !a.has(bundle.ManifestFile) {
			a.warnings = append(a.warnings, "This bundle has no manifest, as humanish writes none: its files were checked against each other, but not against digests.")
			continue
		}
		result := a.perform(c)
		r.Checks, r.OK = append(r.Checks, result), r.OK && result.OK
	}
	if !a.notFound {
		r.BundlePath = ".humanish/runs/" + r.Run + "/" + bundle.RunFile
	}
	if a.files != nil {
		r.Files = a.files.digests()
	}
	if r.Bundle = a.run; a.run != nil && a.run.Phase != bundle.Finished {
		if partial, err := bundle.Open(dir); err == nil {
			r.Bundle = partial
		}
	}
	a.grade(r)
	return r
}

// shownProblems bounds a check's message.
const shownProblems = 4

func (a *audit) perform(c check) Check {
	if c.needs > a.reached {
		return Check{c.name, false, NotRun}
	}
	a.problems = nil
	if c.run(a); len(a.problems) == 0 {
		return Check{c.name, true, c.message}
	}
	if more := len(a.problems) - shownProblems; more > 0 {
		a.problems = append(a.problems[:shownProblems], fmt.Sprintf("and %d more", more))
	}
	// Problems quote the bundle, which is not to be trusted with a terminal or a log.
	message := strings.Map(func(r rune) rune { return max(r, ' ') }, strings.Join(a.problems, "; "))
	return Check{c.name, false, (*redact.Redactor)(nil).Clip(message, 1000)}
}

func (a *audit) grade(r *Report) {
	reasons := []Reason{}
	if !r.OK {
		r.Error = &Reason{CodeInvalid, "The bundle failed verification."}
		if a.notFound {
			r.Error = &Reason{CodeNotFound, "There is no such run."}
		}
		reasons = append(reasons, Reason{CodeFailed, "The bundle cannot be relied on: " + r.Failures()[0]})
	}
	if a.files != nil && len(a.files.unsafe) > 0 {
		reasons = append(reasons, Reason{CodeSensitive, "The bundle holds something that must not be published."})
	}
	if a.hasRawFrames() {
		const raw = "Screenshots are stored as captured, and no scan reads pixels. " +
			"To share the run, set RedactScreenshots or use humanish export --redact-screenshots."
		reasons, a.warnings = append(reasons, Reason{CodeRawScreenshots, raw}), append(a.warnings, raw)
	}
	if a.files != nil && a.files.opaque > 0 {
		reasons = append(reasons, Reason{"UNSCANNED_FILES", fmt.Sprintf("%d file(s) are neither text nor PNG, so the scan cannot vouch for them.", a.files.opaque)})
	}
	r.Warnings, r.ShareSafety = a.warnings, ShareSafety{labs.ShareReady, reasons}
	if !r.OK {
		r.ShareSafety.Status = labs.Blocked
	} else if len(reasons) > 0 {
		r.ShareSafety.Status = labs.LocalOnly
	}
}

func (a *audit) exists() {
	_, err := os.Lstat(filepath.Join(a.dir, bundle.RunFile))
	if a.notFound = errors.Is(err, fs.ErrNotExist); a.failIf(a.notFound, "there is no run.json") {
		return
	}
	a.files, err = takeInventory(a.dir)
	if !a.failIf(err != nil, "the bundle was not read: %v", err) {
		a.reached = needsFiles
	}
}

func (a *audit) schema() {
	data, ok := a.read(bundle.RunFile)
	if !ok {
		return
	}
	run, err := bundle.Parse(a.dir, data)
	if !a.failIf(err != nil, "%v", err) && !a.failIf(run.Schema != bundle.RunSchema, "the schema is %q, not %s", run.Schema, bundle.RunSchema) {
		a.run, a.reached = run, needsRecord
	}
}

// read returns a sealed JSON, NDJSON or Markdown file. If there is none, that is a problem.
func (a *audit) read(name string) ([]byte, bool) {
	f := a.files.byName[name]
	if a.failIf(f == nil || f.data == nil, "%s is missing, or is not a document", name) {
		return nil, false
	}
	return f.data, true
}

// decode reads a JSON file into v. If it cannot, that is a problem.
func (a *audit) decode(name string, v any) bool {
	data, ok := a.read(name)
	if !ok {
		return false
	}
	err := bundle.Decode(data, v)
	return !a.failIf(err != nil, "%s cannot be read: %v", name, err)
}

func (a *audit) has(name string) bool { return a.files.byName[name] != nil }

func (a *audit) safety() { a.problems = append(a.problems, a.files.unsafe...) }
