package provision

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// Provenance returns what the source has served so far, or before that what it declares.
func (s *Source) Provenance() bundle.Subject {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := bundle.Subject{Source: s.kind, Repo: s.repo, EnvNames: slices.Sorted(slices.Values(s.serve.PassEnv))}
	if s.packed != nil {
		p.Commit, p.ArchiveSHA256, p.Dirty = s.packed.commit, s.packed.sha256, s.packed.dirty
	}
	p.State.ExternalEnvNames = slices.Sorted(slices.Values(s.serve.ExternalState))
	for _, seed := range s.serve.Seeds {
		record := s.seeds[seed.Name]
		record.Name, record.When, record.CommandDigest = seed.Name, cmp.Or(seed.When, labs.SeedBeforeStart), bundle.Digest16(seed.Command)
		p.State.Seeds = append(p.State.Seeds, record)
	}
	return p
}

// recordSeed keeps a seed's first failure in any world, else its first success.
func (s *Source) recordSeed(name string, took time.Duration, err error) {
	result := bundle.Seed{OK: new(err == nil), TimedOut: errors.Is(err, errTimedOut), DurationMs: new(float64(took.Milliseconds()))}
	if exit, ok := errors.AsType[*sandbox.ExitError](err); ok {
		result.ExitCode = &exit.Status
	} else if err == nil {
		result.ExitCode = new(0)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seeds == nil {
		s.seeds = map[string]bundle.Seed{}
	}
	if earlier, ran := s.seeds[name]; !ran || earlier.Succeeded() && err != nil {
		s.seeds[name] = result
	}
}
