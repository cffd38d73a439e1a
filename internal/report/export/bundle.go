package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/bundle/frame"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/labs"
)

// derivation is derivation.json, which says how a copy differs from its source.
type derivation struct {
	Schema          string        `json:"schema"`
	SourceRunID     string        `json:"sourceRunId"`
	SourceInventory string        `json:"sourceInventorySha256"`
	CreatedAt       time.Time     `json:"createdAt"`
	Transformation  string        `json:"transformation"`
	Note            string        `json:"note"`
	Generated       []string      `json:"generated"`
	Files           []derivedFile `json:"files"`
}

type derivedFile struct {
	Path   string `json:"path"`
	Source string `json:"sourceSha256"`
	Output string `json:"outputSha256,omitempty"`
	Action string `json:"action"`
	Reason string `json:"reason,omitempty"`
}

const blurredNote = "Frames were blurred when this copy was exported; derivation.json lists each change."

// Bundle makes Out a new project that holds a copy of the run in dir. The copy
// is verified by itself, and removed again unless it is share_ready.
func Bundle(dir string, o Options) (*Result, error) {
	if o.Out == "" || o.Replace {
		return nil, refuse("INVALID_OPTIONS", "a bundle needs --out, a directory that does not exist yet")
	}
	if o.LocalOnly {
		return nil, refuse("INVALID_OPTIONS", "--local-only is for html; a bundle's copy is always share_ready")
	}
	src, err := open(dir, &o)
	if err != nil {
		return nil, err
	}
	if _, derived := src.Files[bundle.DerivationFile]; derived {
		return nil, refuse("BUNDLE_REFUSED", "this run is an exported copy already; export its source")
	}
	if src.hasRawFrames() && !o.RedactScreenshots {
		return nil, notShareReady(src.ShareSafety, "blur its frames with --redact-screenshots")
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(o.Out), 0o755), os.Mkdir(o.Out, 0o755)); err != nil {
		return nil, err
	}
	result, err := derive(src, o.Out)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(o.Out))
	}
	return result, nil
}

// copier writes one copy.
type copier struct {
	src    source
	dir    string
	record derivation
	sealed map[string]bundle.SealedFile
}

func derive(src source, out string) (*Result, error) {
	id := src.Bundle.RunID
	dir, err := bundle.CreateDir(project.Project{Root: out, Store: filepath.Join(out, ".humanish")}, id)
	if err != nil {
		return nil, err
	}
	c := &copier{src: src, dir: dir, sealed: map[string]bundle.SealedFile{}, record: derivation{
		Schema: "humanish.redacted-derivation.v1", SourceRunID: id, SourceInventory: bundle.Digest(bundle.Indented(src.Files)),
		CreatedAt: time.Now().UTC().Truncate(time.Millisecond), Transformation: "png-blur-at-export-v1",
		Note:      "A copy for sharing. Its outcomes are the source's, and it is no new sample.",
		Generated: []string{bundle.DerivationFile, bundle.ObserverData, bundle.ObserverPage},
	}}
	if err := c.copyAll(); err != nil {
		return nil, err
	}
	report := verify.Run(dir)
	if report.Grade() != labs.ShareReady {
		return nil, refuse("BUNDLE_REFUSED", "the copy would be %s: %s", report.Grade(), strings.Join(report.Reasons(), " "))
	}
	result := newResult("bundle", id, out, report.ShareSafety)
	if result.Warnings = report.Warnings; src.hasRawFrames() {
		result.Warnings = append(result.Warnings, onlyFrames)
	}
	if cost := review.AnalysisCost(src.Bundle); cost != nil {
		result.Warnings = append(result.Warnings, "A bundle's copy has no analysis, so it lacks the findings and their cost, "+words.Cost(*cost)+".")
	}
	for name, file := range c.sealed {
		if result.Bytes += file.Size; path.Ext(name) == ".png" {
			result.Images++
		}
	}
	return result, cmp.Or(observer.Write(report.Bundle, observer.Options{Grade: report.Grade()}), bundle.PointLatest(dir, c.record.CreatedAt))
}

func (c *copier) copyAll() error {
	// Documents hold the digests of frames, and without run.json half a copy is no run.
	rank := func(name string) int {
		if name == bundle.RunFile {
			return 2
		} else if path.Ext(name) == ".json" {
			return 1
		}
		return 0
	}
	names := slices.Sorted(maps.Keys(c.src.Files))
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	for _, name := range names {
		if err := c.copy(name); err != nil {
			return err
		}
	}
	ours := c.src.Bundle.Ours()
	if ours {
		c.record.Generated = append(c.record.Generated, bundle.ManifestFile)
	}
	if err := c.write(bundle.DerivationFile, bundle.Indented(c.record)); err != nil || !ours {
		return err
	}
	return c.write(bundle.ManifestFile, bundle.EncodeManifest(c.record.SourceRunID, slices.Collect(maps.Values(c.sealed))))
}

var inlineImage = regexp.MustCompile(`data:image\\?/[a-zA-Z+.-]+;base64,[A-Za-z0-9+/\\]{64}`)

func (c *copier) copy(name string) error {
	entry := derivedFile{Path: name, Source: c.src.Files[name], Action: "copied"}
	defer func() { c.record.Files = append(c.record.Files, entry) }()
	if !bundle.Sealed(name) || name == bundle.ReceiptsFile {
		entry.Action, entry.Reason = "omitted", "derived from the run, or of use only where it ran"
		return nil
	}
	data, err := c.src.read(name)
	switch {
	case err != nil:
		return err
	case frame.Is(data):
		if c.src.hasRawFrames() {
			data, entry.Action = frame.Blur(data), "blurred"
		}
	case bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data):
		return refuse("BUNDLE_REFUSED", "%s is neither text nor a PNG, so it cannot be redacted", name)
	case inlineImage.Match(data):
		return refuse("BUNDLE_REFUSED", "%s holds an inline image, which cannot be blurred", name)
	case path.Ext(name) == ".json":
		if data, err = c.update(name, data); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		} else if bundle.Digest(data) != entry.Source {
			entry.Action = "updated"
		}
	}
	entry.Output = bundle.Digest(data)
	return c.write(name, data)
}

func (c *copier) write(name string, data []byte) error {
	file := filepath.Join(c.dir, filepath.FromSlash(name))
	c.sealed[name] = bundle.SealedFile{Path: name, Size: int64(len(data)), SHA256: bundle.Digest(data)}
	return cmp.Or(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644))
}

// update makes a document say that its frames are blurred. It works on plain
// JSON, so that fields which this release does not know survive.
func (c *copier) update(name string, data []byte) ([]byte, error) {
	var document any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	changed := c.src.hasRawFrames() && c.relabel(document)
	if run, ok := document.(map[string]any); ok && name == bundle.RunFile {
		if redaction, ok := run["redaction"].(map[string]any); ok && changed {
			redaction["notes"] = "Text was redacted when it was captured. " + blurredNote
		}
		if c.src.Bundle.Ours() {
			run["attachments"], changed = append(slices.Clip(c.src.Bundle.Attachments), bundle.DerivationFile), true
		}
	}
	if !changed {
		return data, nil
	}
	return bundle.Encode(document)
}

func (c *copier) relabel(value any) (changed bool) {
	switch v := value.(type) {
	case []any:
		for _, element := range v {
			changed = c.relabel(element) || changed
		}
	case map[string]any:
		for _, member := range v {
			changed = c.relabel(member) || changed
		}
		if ref, ok := v["screenshotRef"].(map[string]any); ok {
			ref["redaction"], changed = bundle.Blurred, true
			if file, _ := ref["path"].(string); ref["sha256"] != nil {
				ref["sha256"] = c.sealed[file].SHA256
			}
		}
		if redaction, ok := v["redaction"].(map[string]any); ok && redaction["screenshots"] == bundle.ScreenshotsRaw {
			redaction["screenshots"], redaction["notes"], changed = bundle.Blurred, blurredNote, true
		}
		for _, key := range []string{"label", "title"} {
			if text, _ := v[key].(string); v["kind"] == "screenshot" && strings.HasSuffix(text, "(raw)") {
				v[key] = strings.TrimSuffix(text, "(raw)") + "(blurred)"
			}
		}
	}
	return changed
}
