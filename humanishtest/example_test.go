package humanishtest_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

// tally is an app that is driven through its state, and so needs no browser.
type tally struct{ n int }

func (t *tally) Observe(context.Context) (labs.Observation, error) {
	return labs.Observation{AppState: map[string]any{"n": t.n}}, nil
}

func (t *tally) Execute(_ context.Context, a labs.Action) error {
	if a.Text == "+" {
		t.n++
	}
	return nil
}

func ExampleRun() {
	t := newExampleT() // in a test: GinkgoT(), or its *testing.T
	defer t.end()

	run := humanishtest.Run(context.Background(), t, labs.Lab{
		ID:       "tally",
		Subject:  labs.Handler(http.NotFoundHandler),
		Executor: func(context.Context, *labs.World) (labs.Executor, error) { return new(tally), nil },
		Actor:    labs.Script(labs.Type("+"), labs.Type("+")),
		StopWhen: labs.StateEquals("n", 2),
	})
	fmt.Println(run.Summary)
	fmt.Println(run.Grade)
	// Output:
	// 1/1 met a recorded completion condition
	// share_ready
}

func ExampleStart() {
	t := newExampleT()
	defer t.end()

	run := humanishtest.Start(context.Background(), t, labs.Lab{
		ID:       "tally",
		Subject:  labs.Handler(http.NotFoundHandler),
		Executor: func(context.Context, *labs.World) (labs.Executor, error) { return new(tally), nil },
		Actor:    labs.Script(labs.Type("+")),
		StopWhen: labs.StateEquals("n", 1),
	})
	g := NewGomega(func(message string, _ ...int) { fmt.Println(message) })
	fmt.Println(g.Eventually(run).WithTimeout(time.Minute).Should(ReachGoal()))
	fmt.Println(run.Wait().Verdict)
	// Output:
	// true
	// pass
}

// exampleT stands for a test, and keeps the evidence in a temporary directory.
type exampleT struct{ cleanups []func() }

func newExampleT() *exampleT {
	dir, err := os.MkdirTemp("", "example-")
	if err != nil {
		panic(err)
	}
	os.Setenv("HUMANISH_DIR", dir)
	return &exampleT{[]func(){func() { os.Unsetenv("HUMANISH_DIR"); os.RemoveAll(dir) }}}
}

func (t *exampleT) Cleanup(f func())                { t.cleanups = append(t.cleanups, f) }
func (*exampleT) Helper()                           {}
func (*exampleT) Logf(string, ...any)               {}
func (*exampleT) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (*exampleT) Skipf(format string, args ...any)  { panic(fmt.Sprintf(format, args...)) }

func (t *exampleT) end() {
	for i := len(t.cleanups) - 1; i >= 0; i-- {
		t.cleanups[i]()
	}
}
