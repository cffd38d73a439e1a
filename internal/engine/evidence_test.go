package engine_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

// namedRun returns the options of an armed run, and the directory that it will have.
func namedRun(t *testing.T) (engine.Options, string) {
	t.Setenv("HUMANISH_DIR", "")
	opts := engine.Options{Dir: t.TempDir(), RunID: "named", Armed: true}
	return opts, filepath.Join(opts.Dir, ".humanish", "runs", opts.RunID)
}

func TestARunWhoseEvidenceIsDamagedFails(t *testing.T) {
	for name, damage := range map[string]func(dir string) error{
		"a file is changed": func(dir string) error {
			return os.WriteFile(filepath.Join(dir, bundle.EventsFile), []byte("{}\n"), 0o600)
		},
		"a file is added": func(dir string) error {
			return os.WriteFile(filepath.Join(dir, "stray.txt"), []byte("stray"), 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			opts, dir := namedRun(t)
			lab := countToOne()
			lab.Recording = filepath.Join(t.TempDir(), "recording.json")
			lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
				w.Cleanup(func(context.Context) error { return damage(dir) })
				return labtest.CounterOf(w), nil
			}
			result, err := engine.Run(t.Context(), lab, opts)
			assert.ErrorContains(t, err, "run named does not verify")
			assert.Equal(t, result.Grade, labs.Blocked)
			assert.Assert(t, result.Participants[0].ReachedGoal(), "only the evidence may be at fault")
			_, err = os.Stat(lab.Recording)
			assert.ErrorIs(t, err, fs.ErrNotExist)
		})
	}

	t.Run("while it is analysed", func(t *testing.T) {
		opts, dir := namedRun(t)
		analysing(t, func(r mock.Request) mock.Reply {
			assert.Check(t, os.WriteFile(filepath.Join(dir, bundle.ReviewMarkdown), []byte("All is well.\n"), 0o600))
			return oneFinding(r)
		})
		result, err := engine.Run(t.Context(), seenCounter(labs.OpenAI{}), opts)
		assert.ErrorContains(t, err, "run named does not verify")
		assert.Equal(t, result.Grade, labs.Blocked)
	})
}

func TestAnUnpinnedSubjectSaysSo(t *testing.T) {
	const unpinned = "a handler in this process, not pinned to a commit or an archive"
	for _, dry := range []bool{false, true} {
		lab := countToOne()
		lab.DryRun = dry
		result, err := conduct(t, lab)
		assert.NilError(t, err)
		b, err := bundle.Open(result.Dir)
		assert.NilError(t, err)
		assert.DeepEqual(t, *b.Subject, bundle.Subject{
			Source: bundle.SourceAppURL, Description: unpinned, State: bundle.State{Provenance: bundle.StateUndeclared},
		})
		for _, name := range []string{bundle.ReviewMarkdown, bundle.EventsFile} {
			text, err := bundle.ReadFile(result.Dir, name)
			assert.NilError(t, err)
			assert.Check(t, is.Contains(string(text), unpinned), name)
		}
	}
}

func TestADryRunKeepsTheLabsSecrets(t *testing.T) {
	secrets := []string{"correct-horse-battery", "tr0ub4dor-and-3", "licence-4711-0815", "catch-me-if-you-can"}
	t.Setenv("INHERITED", secrets[1])
	t.Setenv("PASSED", secrets[2])
	t.Setenv("CATCH_TOKEN", secrets[3])
	lab := countToOne()
	lab.DryRun, lab.Mission = true, "Enter "+strings.Join(secrets, ", then ")
	lab.Secrets = []labs.Secret{{Name: "UNSET_SECRET"}, {Name: "GIVEN", Value: secrets[0]}, {Name: "INHERITED"}}
	lab.Subject = labs.Command{Args: []string{"true"}, PassEnv: []string{"UNSET_TOKEN", "PASSED"}}
	lab.Mail = &labs.Mail{ExternalURL: "http://catch.invalid", ExternalTokenEnv: "CATCH_TOKEN"}
	result, err := conduct(t, lab)
	assert.NilError(t, err)
	assert.NilError(t, filepath.WalkDir(result.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		for _, secret := range secrets {
			assert.Check(t, !bytes.Contains(data, []byte(secret)), "%s holds %s", entry.Name(), secret)
		}
		return err
	}))
}

func TestAPreviewKeepsTheLabsSecrets(t *testing.T) {
	lab := countToOne()
	lab.Secrets = []labs.Secret{{Name: "INVITATION", Value: "correct-horse-battery"}}
	lab.Subject = labs.URL("http://app.invalid/join/correct-horse-battery")
	plan := engine.Preview(lab, labs.ModeLive, project.Project{Store: t.TempDir()})
	assert.Equal(t, plan.Subject, "the running app at http://app.invalid/join/[REDACTED_SECRET]")
}
