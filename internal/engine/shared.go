package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

const (
	checkpointLimit = time.Minute
	// sampleEvery is the pause between readings of a concurrent world's state.
	sampleEvery = time.Second
)

// takeTurns lets the roles into the world one by one, with a checkpoint before
// the first and after each. A role's usage is settled before the next starts.
func (r *run) takeTurns(ctx context.Context, w *subject.World) {
	r.checkpoint(ctx, w)
	meeting := r.newHandOff()
	for _, s := range r.sessions {
		if r.mayStart(ctx, s) && meeting.admit(ctx, s) {
			r.runSession(ctx, s, w, nil)
			meeting.left(s)
			r.checkpoint(ctx, w)
		}
	}
	meeting.record()
}

// actAtOnce lets the roles in together, and reads the state as they go. Those
// that can start at once wait for each other, so that a quick role has not
// left before a slow browser has opened.
func (r *run) actAtOnce(ctx context.Context, w *subject.World) {
	r.bundle.World(w.URL)
	r.checkpoint(ctx, w)
	done := make(chan struct{})
	var sampler sync.WaitGroup
	sampler.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(sampleEvery):
				r.checkpoint(ctx, w)
			}
		}
	})

	meeting := r.newHandOff()
	sessions := slices.Clone(r.sessions)
	if meeting.host != nil {
		sessions = slices.Insert(slices.DeleteFunc(sessions, func(s *session) bool { return s.Host }), 0, meeting.host)
	}
	together := sessions[:min(len(sessions), concurrencyOf(r.lab))]
	if meeting.host != nil {
		together = together[1:]
	}
	var arrivals sync.WaitGroup
	arrivals.Add(len(together))
	r.each(sessions, func(s *session) {
		defer meeting.left(s)
		var begun func()
		if slices.Contains(together, s) {
			arrived := sync.OnceFunc(arrivals.Done)
			defer arrived()
			begun = func() { arrived(); arrivals.Wait() }
		}
		if meeting.admit(ctx, s) && r.mayStart(ctx, s) {
			r.runSession(ctx, s, w, begun)
		}
	})

	close(done)
	sampler.Wait()
	r.checkpoint(ctx, w)
	meeting.record()
}

// checkpoint records a digest of the world's state. It still reads a world
// whose time has run out, since the last turn may have changed it.
func (r *run) checkpoint(ctx context.Context, w *subject.World) {
	checkpoints := r.lab.SharedWorld.Checkpoints
	if len(checkpoints) == 0 {
		return
	}
	limit := checkpointLimit
	if ctx.Err() != nil {
		limit = 2 * time.Second
	}
	var state strings.Builder
	for _, c := range checkpoints {
		out, err := bounded.Call(context.WithoutCancel(ctx), limit, func(ctx context.Context) (string, error) {
			return read(ctx, c, w.World)
		})
		if err != nil {
			r.fail(fmt.Errorf("checkpoint %s failed: %w", c.Name, err))
			r.halt(halt{labs.CauseSessionError, "checkpoint " + c.Name + " failed"})
			return
		}
		for _, literal := range c.Redact {
			out = strings.ReplaceAll(out, literal, "")
		}
		fmt.Fprintf(&state, "%s\n%s\n\x00", c.Name, out)
	}
	r.bundle.Checkpoint(state.String())
}

func read(ctx context.Context, c labs.Checkpoint, w *labs.World) (string, error) {
	if c.Read != nil {
		return c.Read(ctx, w)
	}
	return w.Exec(ctx, c.Command)
}
