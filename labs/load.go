package labs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/labfile"
	"github.com/humanishtest/humanish/internal/base/yamlfile"
)

// Load reads a lab in the humanish.lab.v2 format, with the personas and
// scenarios that it names. Its error lists each problem with file and line.
//
// Load refuses what Validate would, except for what only Go can give a lab: the
// Executor of a local-app subject, the Actor of type custom, or a criterion for
// a Recording. Unless the file has scenario.mode: live, the lab is a DryRun.
func Load(path string) (Lab, error) {
	var doc labfile.Document
	file, err := yamlfile.Read(path, &doc)
	if err != nil {
		return Lab{}, fmt.Errorf("cannot read the lab: %w", err)
	}
	if err := listProblems("the lab", file.Problems()); err != nil {
		return Lab{}, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return Lab{}, err
	}
	b := &builder{Document: doc, notes: &notes{}, file: file, dir: dir, keys: labfile.Keys(), personas: map[string]Persona{}}
	b.build()
	if err := listProblems("the lab", b.problems); err != nil {
		return Lab{}, err
	}
	lab := b.lab
	lab.yaml = &yamlOrigin{file: file, keys: b.keys, unused: b.warnings, needsExecutor: doc.Subject.Source == "local-app"}
	if err := lab.invalid(slices.DeleteFunc(lab.check().problems, func(f finding) bool { return f.fromGo })); err != nil {
		return Lab{}, err
	}
	return lab, nil
}

// MustLoad is like [Load] but panics on error, for use in a declaration.
func MustLoad(path string) Lab {
	lab, err := Load(path)
	if err != nil {
		panic(err)
	}
	return lab
}

// notes collects what is wrong with, and unused in, a lab's files.
type notes struct {
	problems, warnings []string
}

// builder maps one decoded file onto a Lab.
type builder struct {
	labfile.Document
	*notes
	file *yamlfile.File
	// dir is the absolute directory of the lab's file.
	dir string

	lab      Lab
	keys     map[string]string
	personas map[string]Persona
}

func (b *builder) build() {
	if len(b.Actors) != 1 {
		b.refuse("actors", "must have exactly one entry; list participants under its lanes")
		return
	}
	b.lab = Lab{
		ID: b.ID, Title: b.Title, Description: b.Description,
		Recording: b.resolve(b.Recording), Replay: b.Replay, Heal: b.Heal, SkipReplayCheck: b.SkipCheck,
		Baseline:    b.resolve(b.Baseline),
		KeepFrames:  FramePolicy(b.Policies.KeepFrames),
		Concurrency: b.Execution.Concurrency, Repeat: b.Execution.Repeat,
		Timeout: b.Execution.RunTimeout.Duration(), SessionTimeout: b.Execution.Timeout.Duration(),
		RedactScreenshots: b.Policies.RedactScreenshots, AllowPublicTargets: b.Policies.AllowPublicTargets,
		DryRun: b.Scenario.Mode != "live",
	}
	for _, name := range b.Secrets {
		b.lab.Secrets = append(b.lab.Secrets, Secret{Name: name})
	}
	b.participants()
	b.sharedWorld()
	b.subject()
	b.sandbox()
	b.desktop()
	b.browser()
	b.caps()
	b.rates()
	b.analysis()
	b.acceptedSignals()
	b.invariants()
	b.mail()
	b.inert()
}

func (b *builder) refuse(key, format string, args ...any) {
	b.problems = append(b.problems, b.file.At(key)+key+" "+fmt.Sprintf(format, args...))
}

func (b *builder) refuseIf(bad bool, key, format string, args ...any) {
	if bad {
		b.refuse(key, format, args...)
	}
}

func (b *builder) warn(key, format string, args ...any) {
	b.warnings = append(b.warnings, b.file.At(key)+key+" "+fmt.Sprintf(format, args...))
}

// unusedIf warns of those of keys that the file declares. Why completes "has no effect ".
func (b *builder) unusedIf(unused bool, why string, keys ...string) {
	for _, key := range keys {
		if unused && b.file.Has(key) {
			b.warn(key, "has no effect %s", why)
		}
	}
}

// in returns a builder whose notes speak of another of the lab's files.
func (b *builder) in(file *yamlfile.File) *builder {
	return &builder{notes: b.notes, file: file}
}

// root is what the lab's relative paths start from: the project, for a lab in
// one of a project's lab directories, and otherwise the lab's own directory.
func (b *builder) root() string {
	for _, labs := range []string{"humanish/labs", ".humanish/labs", ".humanish/local/labs"} {
		if root, ok := strings.CutSuffix(b.dir, filepath.FromSlash("/"+labs)); ok {
			return filepath.Clean(root + string(filepath.Separator))
		}
	}
	return b.dir
}

func (b *builder) resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.root(), filepath.FromSlash(path))
}

func (b *builder) resolveAll(paths []string) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		paths[i] = b.resolve(path)
	}
	return paths
}

// searchPath lists where personas or scenarios may be: beside the lab, beside
// its directory, then in humanish/ of each directory up to the repository's.
func (b *builder) searchPath(kind string) []string {
	dirs := []string{filepath.Join(b.dir, kind), filepath.Join(filepath.Dir(b.dir), kind)}
	for dir := b.dir; ; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Join(dir, "humanish", kind))
		if exists(filepath.Join(dir, "go.mod")) || exists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) || dir == b.root() && dir != b.dir {
			return dirs
		}
	}
}

// find returns the file of the persona or scenario that ref names by id or by path, or "".
func (b *builder) find(key, kind, ref string) string {
	if ext := strings.ToLower(filepath.Ext(ref)); ext == ".yaml" || ext == ".yml" {
		return b.resolve(ref)
	}
	if strings.ContainsAny(ref, `/\`) {
		return ""
	}
	for _, dir := range b.searchPath(kind) {
		found := slices.DeleteFunc([]string{filepath.Join(dir, ref+".yaml"), filepath.Join(dir, ref+".yml")}, func(path string) bool { return !exists(path) })
		b.refuseIf(len(found) > 1, key, "could be %s.yaml or %s.yml in %s; keep one", ref, ref, dir)
		if len(found) > 0 {
			return found[0]
		}
	}
	return ""
}

// available lists the ids of the personas or scenarios that the lab could name.
func (b *builder) available(kind string) []string {
	var ids []string
	for _, dir := range b.searchPath(kind) {
		entries, _ := os.ReadDir(dir) // most of these do not exist
		for _, entry := range entries {
			if ext := filepath.Ext(entry.Name()); ext == ".yaml" || ext == ".yml" {
				ids = append(ids, strings.TrimSuffix(entry.Name(), ext))
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// read decodes a file that key names. It returns nil if that has problems.
func (b *builder) read(key, path string, v any) *yamlfile.File {
	file, err := yamlfile.Read(path, v)
	if err != nil {
		b.refuse(key, "cannot be read: %v", err)
		return nil
	}
	if problems := file.Problems(); len(problems) > 0 {
		b.problems = append(b.problems, problems...)
		return nil
	}
	return file
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// lower returns the lower of two limits, of which zero is none.
func lower[T cmp.Ordered](a, b T) T {
	var none T
	if a == none || b == none {
		return cmp.Or(a, b)
	}
	return min(a, b)
}
