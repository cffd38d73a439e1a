// Package export makes copies of a verified run for other people: one HTML
// file, or a bundle with blurred frames. It never changes the run itself.
package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/labs"
)

// Options say where an export goes, and what it may hold.
type Options struct {
	// Out must not exist, unless Replace is set for an HTML file.
	Out     string
	Replace bool
	// RedactScreenshots blurs the copy's frames.
	RedactScreenshots bool
	// LocalOnly allows an HTML file that is not share_ready, under a banner.
	LocalOnly bool
	// MaxBytes bounds an HTML file. The default is DefaultMaxBytes.
	MaxBytes int64
}

// Result is a humanish.export-result.v1 document.
type Result struct {
	Schema string `json:"schema"`
	OK     bool   `json:"ok"`
	RunID  string `json:"runId"`
	Format string `json:"format"`
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	Images int    `json:"embeddedImages"`
	// Grade and ShareSafety are the copy's.
	Grade       labs.Grade         `json:"grade"`
	ShareSafety verify.ShareSafety `json:"shareSafety"`
	Watermarked bool               `json:"watermarked"`
	Warnings    []string           `json:"warnings"`
}

func newResult(format, runID, path string, safety verify.ShareSafety) *Result {
	return &Result{
		Schema: "humanish.export-result.v1", OK: true, RunID: runID, Format: format, Path: path,
		Grade: safety.Status, ShareSafety: safety, Warnings: []string{},
	}
}

// refusal is an error with one of the format's codes.
type refusal struct{ code, message string }

func (r refusal) Error() string { return r.message }
func (r refusal) Code() string  { return "HUMANISH_EXPORT_" + r.code }

func refuse(code, format string, args ...any) error {
	return refusal{code, fmt.Sprintf(format, args...)}
}

// source is a run that verified.
type source struct{ *verify.Report }

func open(dir string, o *Options) (source, error) {
	report := verify.Run(dir)
	if !report.OK {
		if report.Error.Code == verify.CodeNotFound {
			return source{}, refuse("RUN_NOT_FOUND", "there is no run in %s", dir)
		}
		return source{}, refuse("VERIFY_FAILED", "%v", report.Err())
	}
	var err error
	if o.Out, err = filepath.Abs(o.Out); err != nil {
		return source{}, err
	}
	if within(filepath.Dir(o.Out), filepath.Dir(report.Bundle.Dir)) {
		return source{}, refuse("INVALID_OPTIONS", "%s is among the runs, whose evidence is sealed; choose another --out", o.Out)
	}
	if _, err := os.Lstat(o.Out); !o.Replace && !errors.Is(err, fs.ErrNotExist) {
		if err != nil {
			return source{}, err
		}
		return source{}, refuse("OUTPUT_EXISTS", "%s exists already; remove it or choose another --out", o.Out)
	}
	return source{report}, nil
}

// within reports whether path is dir or lies below it, by whatever links.
func within(path, dir string) bool {
	want, err := os.Stat(dir)
	for resolved := false; err == nil; path = filepath.Dir(path) {
		if real, err := filepath.EvalSymlinks(path); err == nil && !resolved {
			path, resolved = real, true
		}
		if got, err := os.Stat(path); err == nil && os.SameFile(got, want) {
			return true
		}
		if path == filepath.Dir(path) {
			break
		}
	}
	return false
}

// read returns a file only if it is still what was verified.
func (s source) read(name string) ([]byte, error) {
	data, err := bundle.ReadFile(s.Bundle.Dir, name)
	if err == nil && bundle.Digest(data) != s.Files[name] {
		err = refuse("BUNDLE_REFUSED", "%s changed while the run was being exported", name)
	}
	return data, err
}

func isRaw(r verify.Reason) bool { return r.Code == verify.CodeRawScreenshots }

func (s source) hasRawFrames() bool { return slices.ContainsFunc(s.ShareSafety.Reasons, isRaw) }

func notShareReady(safety verify.ShareSafety, remedy string) error {
	codes := make([]string, len(safety.Reasons))
	for i, reason := range safety.Reasons {
		codes[i] = reason.Code
	}
	return refuse("SHARE_SAFETY_BLOCKED", "the run is %s (%s); %s", safety.Status, strings.Join(codes, ", "), remedy)
}
