package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// conduct runs a lab, armed and with no analysis, in a project of its own.
func conduct(t *testing.T, lab labs.Lab) (*labs.Result, error) {
	t.Helper()
	lab.Analysis.Off = true
	return engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
}

// fates gives each session as "id status cause".
func fates(r *labs.Result) []string {
	var all []string
	for _, p := range r.Participants {
		all = append(all, strings.TrimSpace(fmt.Sprint(p.ID, " ", p.Status, " ", p.Cause)))
	}
	return all
}

func countToOne() labs.Lab {
	lab := labtest.Counter(labtest.Turns(labtest.Raise()))
	lab.StopWhen = labs.StateEquals("n", 1)
	return lab
}

func TestEverySessionHasAFreshWorld(t *testing.T) {
	for want, change := range map[string]func(*labs.Lab){
		"lane-01":                       func(*labs.Lab) {},
		"lane-01 lane-02 lane-03":       func(l *labs.Lab) { l.Count = 3 },
		"solo crowd-01 crowd-02":        func(l *labs.Lab) { l.Participants = []labs.Participant{{ID: "solo"}, {ID: "crowd", Count: 2}} },
		"a.r1 b.r1 a.r2 b.r2 a.r3 b.r3": func(l *labs.Lab) { l.Participants, l.Repeat = []labs.Participant{{ID: "a"}, {ID: "b"}}, 3 },
	} {
		lab := countToOne()
		change(&lab)
		result, err := conduct(t, lab)
		assert.NilError(t, err)
		var ids []string
		for _, p := range result.Participants {
			ids = append(ids, p.ID)
			assert.Check(t, p.ReachedGoal() && p.Turns == 1, "%s found a world that was already counted", p.ID)
		}
		assert.Equal(t, strings.Join(ids, " "), want)
		assert.Equal(t, result.Verdict, labs.VerdictPass)
	}
}

func TestAWorldsClientReachesAnAppWithItsOwnCertificate(t *testing.T) {
	app := httptest.NewTLSServer(http.NotFoundHandler())
	defer app.Close()
	lab := countToOne()
	lab.Subject = labs.URL(app.URL)
	var status int
	lab.Executor = func(ctx context.Context, w *labs.World) (labs.Executor, error) {
		w.Value = new(atomic.Int64)
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, w.URL, nil)
		resp, err := w.Client.Do(req)
		if err != nil {
			return nil, err
		}
		status = resp.StatusCode
		return labtest.CounterOf(w), resp.Body.Close()
	}
	_, err := conduct(t, lab)
	assert.NilError(t, err)
	assert.Equal(t, status, http.StatusNotFound)
}

func TestConcurrencyIsReachedAndNotExceeded(t *testing.T) {
	var open atomic.Int32
	var pair sync.WaitGroup
	pair.Add(2)
	var arrived atomic.Int32
	lab := countToOne()
	lab.Count, lab.Concurrency = 6, 2
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		assert.Check(t, open.Add(1) <= 2)
		w.Cleanup(func(context.Context) error { open.Add(-1); return nil })
		if arrived.Add(1) <= 2 {
			pair.Done()
			pair.Wait()
		}
		return labtest.CounterOf(w), nil
	}
	_, err := conduct(t, lab)
	assert.NilError(t, err)
	assert.Assert(t, arrived.Load() == 6 && open.Load() == 0)
}

func TestASubjectThatCannotStartFailsOnce(t *testing.T) {
	var tries, cleaned atomic.Int32
	lab := countToOne()
	lab.Count = 3
	lab.Subject = labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
		tries.Add(1)
		w.Cleanup(func(ctx context.Context) error { cleaned.Add(1); return ctx.Err() })
		return nil, errors.New("no database")
	})
	result, err := conduct(t, lab)
	assert.ErrorContains(t, err, "no database")
	assert.Assert(t, tries.Load() == 1 && cleaned.Load() == 1)
	assert.DeepEqual(t, fates(result), []string{"lane-01 blocked session_error", "lane-02 blocked session_error", "lane-03 blocked session_error"})
	assert.Equal(t, result.Grade, labs.ShareReady)
	assert.Assert(t, result.Verdict != labs.VerdictPass)
}

func TestAFailedCleanupFailsARunThatPassed(t *testing.T) {
	lab := countToOne()
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		w.Cleanup(func(context.Context) error { return errors.New("the database would not drop") })
		return labtest.CounterOf(w), nil
	}
	result, err := conduct(t, lab)
	assert.ErrorContains(t, err, "would not drop")
	assert.Equal(t, result.Verdict, labs.VerdictFail)
}

// closable is an executor that says when it is closed.
type closable struct {
	labs.Executor
	closed chan struct{}
}

func (c closable) Close() error {
	close(c.closed)
	return nil
}

func TestAnExecutorThatComesAfterItsRunIsClosed(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	over, closed := make(chan struct{}), make(chan struct{})
	lab := countToOne()
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		interrupt()
		<-over
		return closable{labtest.CounterOf(w), closed}, nil
	}
	_, err := engine.Run(ctx, lab, engine.Options{Dir: t.TempDir()})
	assert.ErrorContains(t, err, "participant 1 could not start")
	close(over)
	select {
	case <-closed:
	case <-time.After(time.Minute):
		t.Error("the executor was never closed")
	}
}

func TestAPanicInTheAppReachesTheSpec(t *testing.T) {
	lab := countToOne()
	lab.Subject = labs.Handler(func() http.Handler {
		return http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("nil cart") })
	})
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		return labtest.Executor{OnObserve: func(context.Context) (labs.Observation, error) {
			if resp, err := http.Get(w.URL + "/cart"); err == nil {
				resp.Body.Close()
			}
			return labs.Observation{}, nil
		}, OnExecute: func(context.Context, labs.Action) error { return nil }}, nil
	}
	lab.Actor, lab.StopWhen, lab.Count = labs.Script(labs.Type("+")), labs.Condition{}, 2
	result, err := conduct(t, lab)
	assert.ErrorContains(t, err, "the app panicked serving GET /cart: nil cart\n  in ")
	assert.Equal(t, strings.Count(err.Error(), "\n"), 2, err)
	assert.DeepEqual(t, fates(result), []string{"lane-01 passed", "lane-02 passed"})
	assert.Assert(t, result.Verdict == labs.VerdictFail && words.AppFault(result.Fault))
}

func TestRefusalsComeBeforeAnythingStarts(t *testing.T) {
	for want, change := range map[string]func(*labs.Lab){
		"only ginkgo -label-filter=live": func(l *labs.Lab) { l.Actor = labtest.Paid(labtest.Turns(labtest.Raise())) },
		"UNSET_SECRET has no value":      func(l *labs.Lab) { l.Secrets = []labs.Secret{{Name: "UNSET_SECRET"}} },
		"UNSET_TOKEN, which is not set":  func(l *labs.Lab) { l.Subject = labs.Command{Args: []string{"true"}, PassEnv: []string{"UNSET_TOKEN"}} },
		"AllowPublicTargets":             func(l *labs.Lab) { l.Subject = labs.URL("https://example.test") },
	} {
		lab, dir := countToOne(), t.TempDir()
		change(&lab)
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir})
		assert.Check(t, cmp.ErrorContains(err, want))
		store := filepath.Join(dir, ".humanish", "runs")
		runs, _ := bundle.List(store)
		refusals, _ := bundle.Refusals(store)
		assert.Check(t, result.RunID == "" && len(runs) == 0 && len(refusals) == 1, want)
	}
}

func TestADryRunStartsNothing(t *testing.T) {
	lab := countToOne()
	lab.DryRun, lab.Actor, lab.Executor = true, labs.OpenAI{}, nil
	lab.Subject = labs.Handler(func() http.Handler { t.Error("the app was built"); return nil })
	t.Setenv("OPENAI_API_KEY", "")
	result, err := conduct(t, lab)
	assert.NilError(t, err)
	assert.Assert(t, result.Mode == labs.ModeDryRun && result.Verdict == labs.VerdictPlanned && result.Grade == labs.ShareReady)
}

func TestAURLWithNothingBehindItFailsEarly(t *testing.T) {
	lab := countToOne()
	var closed string
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		closed = w.URL
		return labtest.CounterOf(w), nil
	}
	_, err := conduct(t, lab)
	assert.NilError(t, err)
	lab.Subject = labs.URL(closed)
	_, err = conduct(t, lab)
	assert.ErrorContains(t, err, "nothing listens at "+closed)
}

// TestServeEnvironment is the program that the Command tests start.
func TestServeEnvironment(t *testing.T) {
	if os.Getenv("SERVE_ENVIRONMENT") == "" {
		t.Skip("this runs only as the subject of another test")
	}
	t.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Environment"] = os.Environ()
	})))
}

func TestACommandGetsOnlyItsVariablesAndIsEndedWithItsChildren(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this test needs a POSIX shell")
	}
	t.Setenv("OPENAI_API_KEY", "not-for-the-app")
	t.Setenv("APP_TOKEN", "for-the-app")
	var env, dir string
	var child int
	lab := labtest.Counter(labtest.Turns(labs.Turn{Done: true, Message: "Seen."}))
	lab.Subject = labs.Command{
		Args:    []string{"sh", "-c", `sleep 600 & echo $! > "$1/child"; exec "$0" -test.run='^TestServeEnvironment$'`, os.Args[0], "{{DIR}}"},
		Env:     map[string]string{"SERVE_ENVIRONMENT": "at {{URL}}"},
		PassEnv: []string{"APP_TOKEN"},
	}
	lab.Executor = func(ctx context.Context, w *labs.World) (labs.Executor, error) {
		resp, err := http.Get(w.URL)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		env, dir = strings.ReplaceAll(strings.Join(resp.Header["Environment"], "\n"), w.URL, "URL"), w.Vars["DIR"]
		pid, err := w.Exec(ctx, "cat "+filepath.Join(dir, "child"))
		child, _ = strconv.Atoi(strings.TrimSpace(pid))
		assert.Check(t, testenv.Alive(child))
		w.Value = new(atomic.Int64)
		return labtest.CounterOf(w), err
	}
	_, err := conduct(t, lab)
	assert.NilError(t, err)
	assert.Check(t, cmp.Contains(env, "SERVE_ENVIRONMENT=at URL"))
	assert.Check(t, cmp.Contains(env, "APP_TOKEN=for-the-app"))
	assert.Check(t, !strings.Contains(env, "not-for-the-app"))
	assert.Check(t, !testenv.Alive(child))
	_, err = os.Stat(dir)
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestACommandThatIsNeverReadyShowsItsRedactedLog(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this test needs a POSIX shell")
	}
	t.Setenv("APP_TOKEN", "plain-words-no-pattern")
	for want, command := range map[string]labs.Command{
		"sh ended before it was ready (exit status 7)": {Args: []string{"sh", "-c", `echo "bad token $APP_TOKEN" >&2; exit 7`}},
		"was not ready within 2s":                      {Args: []string{"sh", "-c", `echo "bad token $APP_TOKEN"; sleep 600`}, ReadyTimeout: 2 * time.Second},
	} {
		lab := countToOne()
		command.PassEnv = []string{"APP_TOKEN"}
		lab.Subject = command
		result, err := conduct(t, lab)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "bad token [REDACTED_SECRET]")
		assert.Assert(t, cmp.Contains(result.Fault, "bad token [REDACTED_SECRET]"))
	}
}
