package model

import (
	"context"
	"time"
)

const (
	retries   = 3
	firstWait = 200 * time.Millisecond
	maxWait   = 2 * time.Minute
)

// Retry says which failed requests are sent again.
type Retry int

// The retry policies.
const (
	// RetryNever sends a request once.
	RetryNever Retry = iota
	// RetryUnbilled resends only what is known to have cost nothing.
	RetryUnbilled
	// RetryAll also resends after failures that may have been billed.
	RetryAll
)

// Send makes a request. Lost counts the attempts before the last that may have
// been billed. An error is a *Failure.
func Send(ctx context.Context, c Client, req Request, retry Retry) (reply *Reply, lost int, err error) {
	for attempt := 0; ; attempt++ {
		if err := ctx.Err(); err != nil {
			return nil, lost, &Failure{Unbilled: true, text: err.Error(), cause: err}
		}
		reply, f := c.Try(ctx, req)
		if f == nil {
			reply.Usage = Reported(reply.Usage)
			return reply, lost, nil
		}
		again := f.temporary && attempt < retries && (retry == RetryAll || retry == RetryUnbilled && f.Unbilled)
		if !again || !pause(ctx, max(f.after, firstWait<<attempt)) {
			return nil, lost, f
		}
		if !f.Unbilled {
			lost++
		}
	}
}

// pause waits, and reports whether there is time left for another attempt.
func pause(ctx context.Context, d time.Duration) bool {
	if deadline, ok := ctx.Deadline(); d > maxWait || ok && time.Until(deadline) < d {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
