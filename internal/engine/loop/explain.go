package loop

import (
	"context"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/probe"
	"github.com/humanishtest/humanish/labs"
)

// searcher is an executor that can answer conditions on targets.
type searcher interface {
	Search(context.Context, labs.Target, int) (probe.Found, error)
}

// drawer is an executor that can check text against its pixels.
type drawer interface {
	Shows(context.Context, []string) (bool, error)
}

// echoer is an executor whose text repeats its input.
type echoer interface {
	WithoutEcho(string) string
}

// probing returns the context in which conditions are checked. rereads is as in probe.Probe.
func (s *session) probing(ctx context.Context, rereads bool) context.Context {
	p := probe.Probe[labs.Target]{Redact: s.Redactor.Secrets}
	if page, ok := s.Executor.(searcher); ok {
		p.Find = page.Search
	}
	if page, ok := s.Executor.(drawer); ok {
		p.Shows, p.Rereads = page.Shows, rereads
	}
	if screen, ok := s.Executor.(echoer); ok {
		p.WithoutEcho = screen.WithoutEcho
	}
	return probe.With(ctx, p)
}

// explain says what the subject showed at the end, beside what was wanted: by
// the wait that failed if there is one, and otherwise by each unmet criterion.
func (s *session) explain(ctx context.Context) []string {
	if s.out.Reason == labs.HarnessError || s.out.Reason == labs.ActorError {
		return nil
	}
	var wanted []labs.Condition
	if i := slices.IndexFunc(s.results, func(r labs.ActionResult) bool { return r.Failure != "" }); i >= 0 && s.out.Reason == labs.StepFailed {
		wanted = append(wanted, s.results[i].Action.Until)
	} else {
		if s.out.StopWhen != nil && !s.out.StopWhen.Held {
			wanted = append(wanted, s.Participant.StopWhen)
		}
		for i, task := range s.Tasks {
			if pending(s.out.Tasks[i]) {
				wanted = append(wanted, task.Success)
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	return s.describe(ctx, s.seen, wanted...)
}

// explainSetUp is explain for a step that failed before the first observation.
func (s *session) explainSetUp(ctx context.Context, step labs.Action) []string {
	o, err := s.peek(ctx)
	if err != nil {
		return nil
	}
	return s.describe(ctx, o, step.Until)
}

func (s *session) describe(ctx context.Context, o labs.Observation, wanted ...labs.Condition) []string {
	var lines []string
	if o.URL != "" {
		lines = append(lines, s.Redactor.Secrets("ended at "+o.URL))
	}
	// The session's own time may have run out.
	seen, _ := bounded.Call(s.probing(context.WithoutCancel(ctx), true), 5*time.Second, func(ctx context.Context) (clauses []string, _ error) {
		for _, c := range wanted {
			clauses = append(clauses, c.Explain(ctx, s.World, o)...)
		}
		return clauses, nil
	})
	return append(lines, seen...)
}
