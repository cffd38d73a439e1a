// Package child_test is a user's suite, which the tests of humanishtest run as
// a child process. CASE chooses what it declares.
package child_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestSuite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Child", Label("suite"))
}

// note leaves a line for the parent test.
func note(line string) {
	f, err := os.OpenFile(filepath.Join(os.Getenv("HUMANISH_DIR"), "notes"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		panic(err)
	}
	defer f.Close()
	fmt.Fprintln(f, line)
}

// counter is a free lab that notes each world that it builds.
func counter(id string) labs.Lab {
	lab := labtest.Counter(labtest.Turns(labtest.Raise()))
	lab.ID, lab.StopWhen = id, labs.StateEquals("n", 1)
	build := lab.Subject.(labs.App)
	lab.Subject = labs.App(func(ctx context.Context, w *labs.World) (http.Handler, error) {
		note("world " + id)
		return build(ctx, w)
	})
	return lab
}

// paid makes two requests: a turn and the closing report.
func paid(id string) labs.Lab {
	lab := counter(id)
	lab.Actor, lab.Persona = labs.OpenAI{Model: "gpt-5.6-sol", Mode: labs.OpenAITools}, labs.Newcomer()
	lab.Caps = labs.Caps{PerParticipant: labs.USD(0.5), Total: labs.USD(1)}
	lab.Analysis.Off = true
	return lab
}

// claiming says that it reached its goal, whether it did or not.
func claiming(id string, reaches bool) labs.Lab {
	lab := counter(id)
	if !reaches {
		lab.Actor = labtest.Turns(labs.Turn{Done: true, Message: "REACHED THE GOAL."})
	}
	return lab
}

func recorded(id string) labs.Lab {
	lab := paid(id)
	lab.Recording = filepath.Join(os.Getenv("HUMANISH_DIR"), "journey.json")
	lab.SkipReplayCheck = true // so that each world is a run
	return lab
}

// served starts this binary as a server beside a sleeper, whose ids it notes.
func served(actor labs.Actor) labs.Lab {
	return labs.Lab{
		ID: "served", Actor: actor,
		Subject: labs.Command{
			Args: []string{"sh", "-c", `sleep 600 & echo "pid $!
pid $$" >> "$1/notes"; exec "$0" -test.run=TestServer`, os.Args[0], os.Getenv("HUMANISH_DIR")},
			Env: map[string]string{"CASE": "server"},
		},
		Executor: func(context.Context, *labs.World) (labs.Executor, error) {
			return labtest.Executor{OnObserve: func(context.Context) (labs.Observation, error) { return labs.Observation{}, nil }}, nil
		},
	}
}

func stuck() labs.Lab {
	return served(labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) {
		note("stuck")
		select {}
	}))
}

var cases = map[string]func(){
	"rows": func() {
		humanishtest.DescribeLab(counter("gratis"), nil)
		Describe("with set-up", func() {
			BeforeEach(func() { note("set-up") })
			humanishtest.DescribeLab(paid("checkout"), func(run *labs.Result) {
				It("completes", func() { Expect(run).To(CompleteBy(labs.ConditionMatched)) })
				It("is cheap", func() { Expect(run).To(CostAtMost(labs.USD(0.02))) })
			})
		})
	},
	"analysed": func() {
		lab := paid("checkout")
		lab.Analysis.Off = false
		humanishtest.DescribeLab(lab, nil)
	},
	"replay": func() {
		humanishtest.DescribeLab(recorded("checkout"), func(run *labs.Result) {
			It("completes", func() { note("judged " + string(run.Mode)); Expect(run).To(ReachGoal()) })
			It("is for the model", Label("live"), func() { note("model only " + string(run.Mode)) })
		})
	},
	"run": func() {
		It("is labelled", Label("live"), func(ctx SpecContext) {
			Expect(humanishtest.Run(ctx, GinkgoT(), paid("labelled"))).To(EndWith(labs.GaveUp))
		})
		It("is not labelled", func(ctx SpecContext) { humanishtest.Run(ctx, GinkgoT(), paid("unlabelled")) })
	},
	"start": func() {
		It("polls to the end, and no further", func(ctx SpecContext) {
			run := humanishtest.Start(ctx, GinkgoT(), counter("polled"))
			Eventually(run, time.Hour).Should(ReachGoal())
			Expect(InterceptGomegaFailure(func() { Eventually(run, time.Hour).Should(EndWith(labs.GaveUp)) })).To(HaveOccurred())
		})
		It("leaves a run behind", func() { humanishtest.Start(context.Background(), GinkgoT(), stuck()) })
	},
	"every spec reports": func() {
		body := func(run *labs.Result) {
			It("fails", func() { Expect(run).To(EndWith(labs.GaveUp)) })
			It("follows", func() { note("followed " + run.LabID) })
		}
		humanishtest.DescribeLab(counter("alone"), body)
		Describe("ordered", Ordered, func() { humanishtest.DescribeLab(counter("nested"), body) })
	},
	"invalid": func() {
		lab := paid("typo")
		lab.Device = "mobil"
		humanishtest.DescribeLab(lab, nil)
		It("is unrelated", Label("other"), func() {})
	},
	"no spec": func() { humanishtest.DescribeLab(counter("hollow"), func(*labs.Result) {}) },
	"dry": func() {
		lab := paid("planned")
		lab.DryRun = true
		humanishtest.DescribeLab(lab, nil)
	},
	"claim": func() {
		lab := counter("claim")
		lab.Actor = labtest.Turns(labs.Turn{Message: "REACHED THE GOAL."})
		humanishtest.DescribeLab(lab, nil)
	},
	"sleeper": func() {
		humanishtest.DescribeLab(served(labtest.Turns(labs.Turn{Message: "REACHED THE GOAL."})), nil)
		humanishtest.DescribeLab(counter("beside"), nil)
	},
	"many": func() {
		for i := range 200 {
			lab := counter(fmt.Sprintf("lab-%03d", i))
			lab.Participants = []labs.Participant{{ID: fmt.Sprintf("p%03d", i)}}
			lab.StopWhen = labs.StateEquals("n", 1+i%7)
			humanishtest.DescribeLab(lab, nil)
		}
	},
	"filmed": func() {
		It("is filmed, once or until it is killed", func(ctx SpecContext) {
			var frames [][]byte
			for i := range uint64(12) {
				frames = append(frames, labtest.Frame(320, 200, i))
			}
			if os.Getenv("FOREVER") != "" {
				note("filming")
			}
			for ok := true; ok; ok = os.Getenv("FOREVER") != "" {
				Expect(humanishtest.Run(ctx, GinkgoT(), labtest.Filmed(frames))).To(ReachGoal())
			}
		})
	},
	"local model": func() {
		lab := counter("local")
		lab.Recording, lab.Replay, lab.SkipReplayCheck = recorded("").Recording, true, true
		humanishtest.DescribeLab(lab, func(run *labs.Result) {
			It("completes", func() { note("judged " + string(run.Mode)); Expect(run).To(ReachGoal()) })
		})
	},
	"run recorded": func() {
		It("isn't (yet) cheap: $1!", Label("live"), func(ctx SpecContext) { humanishtest.Run(ctx, GinkgoT(), recorded("checkout")) })
		It("is another", Label("live"), func(ctx SpecContext) { humanishtest.Run(ctx, GinkgoT(), paid("other")) })
	},
	"twins": func() {
		for _, reaches := range []bool{false, true} {
			It("has the name and the lab id of another", func(ctx SpecContext) {
				humanishtest.Run(ctx, GinkgoT(), claiming("twin", reaches))
			})
		}
		It("passes when it is retried", FlakeAttempts(2), func(ctx SpecContext) {
			Expect(humanishtest.Run(ctx, GinkgoT(), claiming("flaky", CurrentSpecReport().NumAttempts > 1))).To(ReachGoal())
		})
		plan := counter("plan")
		plan.DryRun = true
		humanishtest.DescribeLab(plan, nil)
	},
	"flaky": func() {
		lab, runs := counter("flaky"), 0
		lab.Actor = labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) {
			if runs++; runs < 3 {
				return labs.Turn{Done: true, Outcome: labs.OutcomeNotReached, Message: "Not this time."}, nil
			}
			return labtest.Raise(), nil
		})
		humanishtest.DescribeLab(lab, func(run *labs.Result) {
			It("passes at the third attempt", func() { Expect(run).To(ReachGoal()) })
			It("is given that run too", func() { Expect(runs).To(Equal(3)) })
		})
	},
	"stuck": func() { humanishtest.DescribeLab(stuck(), nil) },
	"no browser": func() {
		lab := counter("blind")
		lab.Executor = nil
		humanishtest.DescribeLab(lab, nil)
	},
}

var _ = Describe("child", func() {
	if declare := cases[os.Getenv("CASE")]; declare != nil {
		declare()
	}
})

func TestPlain(t *testing.T) {
	lab, ok := map[string]labs.Lab{"plain free": counter("plain"), "plain paid": paid("plain"), "plain recorded": recorded("checkout"), "plain stuck": stuck()}[os.Getenv("CASE")]
	if !ok {
		t.Skip("not this case")
	}
	run := humanishtest.Run(t.Context(), t, lab)
	note("judged " + string(run.Mode))
	NewWithT(t).Expect(run).To(ReachGoal())
}

func TestOptedIn(t *testing.T) {
	if os.Getenv("CASE") != "opted in" {
		t.Skip("not this case")
	}
	lab := recorded("checkout")
	lab.Mission += os.Getenv("MISSION")
	note("judged " + string(humanishtest.Run(t.Context(), humanishtest.Live(t), lab).Mode))
}

func TestPlainTable(t *testing.T) {
	if os.Getenv("CASE") != "plain table" {
		t.Skip("not this case")
	}
	humanishtest.Run(t.Context(), t, claiming("table", os.Getenv("MENDED") != ""))
	humanishtest.Run(t.Context(), t, claiming("table", true))
	if os.Getenv("MENDED") == "" {
		humanishtest.Run(t.Context(), t, labs.Lab{ID: "not an id"})
	}
}

func TestAfterPlain(*testing.T) {
	if os.Getenv("CASE") == "plain stuck" {
		note("went on")
	}
}

func TestServer(t *testing.T) {
	if os.Getenv("CASE") != "server" {
		t.Skip("not this case")
	}
	t.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.NotFoundHandler()))
}
