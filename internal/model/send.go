package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Send makes a request once. Whoever pays decides on another try, with a
// Backoff. An error is a *Failure.
func Send(ctx context.Context, c Client, req Request) (*Reply, error) {
	if err := ctx.Err(); err != nil {
		return nil, Unsent(err)
	}
	reply, f := c.Try(ctx, req)
	if f != nil {
		return nil, f
	}
	reply.Usage = Reported(reply.Usage)
	// Local servers call a reply complete that stopped at its limit.
	whole := len(reply.Calls) > 0 && !slices.ContainsFunc(reply.Calls, func(c Call) bool { return c.Name != "" && !json.Valid([]byte(c.Arguments)) })
	if u := reply.Usage; u != nil && req.MaxOutput > 0 && u.Output == req.MaxOutput && !whole {
		reply.Interruption = cmp.Or(reply.Interruption, labs.InterruptionOutputLimit)
	}
	return reply, nil
}

// Patience is how long one request waits for an overloaded service, in all.
const Patience = 2 * time.Minute

// retries is how often a request is sent again after any other passing fault.
const retries = 3

// Backoff paces the tries of one request.
type Backoff struct {
	// Patience defaults to the constant. Every wait is a share of it.
	Patience time.Duration

	faults, overloads int
	waited            time.Duration
}

// Next returns how long to wait before trying again after err, or false if the
// request should be given up. By default the waits for an overloaded service
// double from about a second to about 30, and are never less than it asks for.
func (b *Backoff) Next(err error) (time.Duration, bool) {
	f, ok := errors.AsType[*Failure](err)
	if !ok || !f.temporary || !f.overloaded && b.faults == retries {
		return 0, false
	}
	patience := cmp.Or(b.Patience, Patience)
	wait := patience / 600 << b.faults
	if f.overloaded {
		wait = min(patience/120<<min(b.overloads, 5), patience/4)
		b.overloads++
	} else {
		b.faults++
	}
	left := patience - b.waited
	if left <= 0 || f.after > left {
		return 0, false
	}
	// The jitter keeps sessions that were refused together from returning together.
	wait = min(max(f.after, wait*3/4)+rand.N(wait/2+1), left)
	b.waited += wait
	return wait, true
}

// Pause waits, and reports false if ctx ends first or would.
func Pause(ctx context.Context, d time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < d {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Optional remembers which optional parts of a request a server has refused.
// A part is known by the name of its parameter.
type Optional struct{ refused sync.Map }

// Try calls send until the server objects to none of the optional parts that it
// used, which costs nothing. send asks use about each part before adding it.
func (o *Optional) Try(send func(use func(param string) bool) (*Reply, *Failure)) (*Reply, *Failure) {
	for {
		var used []string
		reply, f := send(func(param string) bool {
			_, refused := o.refused.Load(param)
			if !refused {
				used = append(used, param)
			}
			return !refused
		})
		i := slices.IndexFunc(used, func(param string) bool { return f != nil && f.Refuses(param) })
		if i < 0 {
			return reply, f
		}
		o.refused.Store(used[i], true)
	}
}
