// Package provision builds a working tree or a clone inside a sandbox, and
// serves it there.
package provision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// Options are what a source needs of its run.
type Options struct {
	Backend sandbox.Backend
	// Project is the default tree, and Base what relative paths are taken from.
	Project, Base string
	// Worlds is how many worlds the run opens. More than one share a build.
	Worlds int
	// SharedPorts says that the worlds listen on this machine's own interface.
	SharedPorts bool
	// Redactor is told the values of passed variables.
	Redactor *redact.Redactor
	// Phase, if set, is told when a phase starts and when it has succeeded.
	Phase func(owner, name string, completed bool)
}

// buildOwner owns the box in which several worlds are built.
const buildOwner = "build"

// Source is a subject.Source. It must be closed.
type Source struct {
	Options
	serve labs.Serve
	fetch func(ctx context.Context, scratch string) (*packed, error)
	// key tells this subject's build cache from others'.
	key        string
	kind, repo string

	once     sync.Once
	err      error
	scratch  *proc.Guard
	passed   map[string]string
	builder  sandbox.Box
	snapshot string

	portInUse, anyKept atomic.Bool

	mu     sync.Mutex
	packed *packed
	spare  sandbox.Box // built, but of a backend without snapshots
	seeds  map[string]bundle.Seed
}

// Tree returns the source of a working tree.
func Tree(tree labs.Tree, options Options) *Source {
	dir := options.Project
	if tree.Dir != "" {
		dir = resolve(tree.Dir, options.Base)
	}
	return &Source{Options: options, serve: tree.Serve, kind: bundle.SourceLocalTree, key: dir,
		fetch: func(ctx context.Context, scratch string) (*packed, error) { return packTree(ctx, tree, dir, scratch) },
	}
}

// Clone returns the source of a repository.
func Clone(clone labs.Clone, options Options) *Source {
	from := locate(clone.Repo, options.Base)
	s := &Source{Options: options, serve: clone.Serve, kind: bundle.SourceClone, key: from.name + " " + options.Project, repo: RepoName(clone, options.Base)}
	if s.repo == "" {
		for _, name := range []string{clone.Repo, from.address, from.name} {
			if strings.Contains(name, "/") { // one word alone is as likely the app's own name
				options.Redactor.Add("", strings.TrimSuffix(name, ".git"))
			}
		}
	}
	s.fetch = func(ctx context.Context, scratch string) (*packed, error) {
		return packClone(ctx, clone, from, s.passed[tokenVariable], scratch)
	}
	return s
}

// RepoName returns what evidence may call a clone's repository: nothing, if the
// lab asks for that or passes a token on.
func RepoName(clone labs.Clone, base string) string {
	if clone.RedactRepo || slices.Contains(clone.Serve.PassEnv, tokenVariable) {
		return ""
	}
	return locate(clone.Repo, base).name
}

// prepare does what is done once for a run, and all that can fail for free
// before any sandbox is made.
func (s *Source) prepare(ctx context.Context) (err error) {
	if s.passed, err = subject.Passed(s.serve.PassEnv); err != nil {
		return err
	}
	for _, value := range s.passed {
		s.Redactor.Add("", value)
	}
	if err := refuseKeys(s.passed, s.serve.Env); err != nil {
		return err
	}
	if err := s.phase(buildOwner, "fetch", func() error { return s.pack(ctx) }); err != nil || s.Worlds < 2 {
		return err
	}

	if s.builder, err = s.create(ctx, buildOwner); err != nil {
		return err
	}
	if err := s.build(ctx, s.builder, buildOwner); err != nil {
		return err
	}
	if s.snapshot, err = s.builder.Snapshot(ctx); errors.Is(err, errors.ErrUnsupported) {
		s.spare, s.builder, err = s.builder, nil, nil
	}
	return err
}

// refuseKeys keeps the harness's own keys out, under whatever name.
func refuseKeys(environments ...map[string]string) error {
	for _, keyName := range vars.ServiceKeys() {
		key := strings.TrimSpace(os.Getenv(keyName))
		for _, env := range environments {
			for name, value := range env {
				if len(key) >= 8 && strings.Contains(value, key) {
					return fmt.Errorf("the variable %s holds the value of %s, which never enters a sandbox; give the app a key of its own", name, keyName)
				}
			}
		}
	}
	return nil
}

func (s *Source) pack(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "humanish-source-")
	if err != nil {
		return err
	}
	if s.scratch, err = proc.NewGuard(dir); err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	ctx, cancel := bound(ctx, defaultBuildTimeout)
	defer cancel()
	p, err := s.fetch(ctx, dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.packed = p
	return err
}

// create makes a box in which to build.
func (s *Source) create(ctx context.Context, owner string) (sandbox.Box, error) {
	spec := sandbox.Spec{Owner: owner, Network: s.serve.Network || s.serve.Install != ""}
	if s.packed.isGo {
		spec.Cache = s.key
	}
	return s.Backend.Create(ctx, spec)
}

// build takes an empty box up to the end of Build. No world's variables are in
// it, so the result suits every world.
func (s *Source) build(ctx context.Context, box sandbox.Box, owner string) error {
	sh := s.shell(box, owner, s.buildVars(), nil)
	if err := s.phase(owner, "upload", func() error { return s.upload(ctx, box) }); err != nil {
		return err
	}
	if err := sh.step(ctx, "install", s.serve.Install, cmp.Or(s.serve.InstallTimeout, defaultBuildTimeout)); err != nil {
		return err
	}
	if !s.serve.Network {
		if err := box.Offline(ctx); err != nil {
			return fmt.Errorf("take the network away after install: %w", err)
		}
	}
	if err := sh.seed(ctx, labs.SeedBeforeBuild); err != nil {
		return err
	}
	return sh.step(ctx, "build", s.serve.Build, cmp.Or(s.serve.BuildTimeout, defaultBuildTimeout))
}

func (s *Source) upload(ctx context.Context, box sandbox.Box) error {
	archive, err := os.Open(s.packed.file)
	if err != nil {
		return err
	}
	defer archive.Close()
	ctx, cancel := bound(ctx, defaultBuildTimeout)
	defer cancel()
	return box.Put(ctx, ".", archive)
}

func (s *Source) phase(owner, name string, do func() error) error {
	if s.Phase != nil {
		s.Phase(owner, name, false)
	}
	if err := do(); err != nil {
		return s.Redactor.Error(fmt.Errorf("%s: %w", name, err))
	}
	if s.Phase != nil {
		s.Phase(owner, name, true)
	}
	return nil
}

// end releases a box, or keeps it if it failed and the lab asks for that.
func (s *Source) end(ctx context.Context, box sandbox.Box, failed bool) error {
	if box == nil {
		return nil
	}
	if !s.serve.Keep || !failed {
		return box.Release(ctx)
	}
	s.anyKept.Store(true)
	_, err := box.Keep(ctx)
	return err
}

// Close releases what the worlds shared. A kept world may rest on the build's
// snapshot, so that is kept with it.
func (s *Source) Close(ctx context.Context) error {
	s.once.Do(func() { s.err = errors.New("the run has ended") })
	err := errors.Join(s.end(ctx, s.takeSpare(), false), s.end(ctx, s.builder, s.err != nil || s.anyKept.Load()))
	if s.scratch != nil {
		err = errors.Join(err, s.scratch.Close())
	}
	return err
}

func (s *Source) takeSpare() (box sandbox.Box) {
	s.mu.Lock()
	defer s.mu.Unlock()
	box, s.spare = s.spare, nil
	return box
}
