// Package bounded calls code that the harness does not control, such as a
// user's provider, executor, criterion or app.
package bounded

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"
)

// ErrStalled is wrapped by the error of a call that outlived its limit.
var ErrStalled = errors.New("gave no answer")

// linger is how long a call may take to notice that its context has ended, so
// that one which honours it is not still running when the next step begins.
const linger = 250 * time.Millisecond

// Call runs f with a context that ends after limit, if that is not zero, and in
// any case when Call returns. A panic becomes an error. If f ignores its
// context, Call returns without it; the error is then the context's cause.
func Call[T any](ctx context.Context, limit time.Duration, f func(context.Context) (T, error)) (T, error) {
	var zero T
	if ctx.Err() != nil {
		return zero, context.Cause(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if limit > 0 {
		timer := time.AfterFunc(limit, func() { cancel(fmt.Errorf("%w within %s", ErrStalled, limit)) })
		defer timer.Stop()
	}

	var value T
	done := make(chan error, 1)
	go func() {
		err := errors.New("it ended its goroutine, as t.Fatal does")
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("panic: %v\n%s", r, panicSite())
			}
			done <- err
		}()
		value, err = f(ctx)
	}()

	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(linger):
			return zero, context.Cause(ctx)
		}
	}
	if err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		err = fmt.Errorf("%w: %w", context.Cause(ctx), err)
	}
	return value, err
}

// Do is Call for a function with no result.
func Do(ctx context.Context, limit time.Duration, f func(context.Context) error) error {
	_, err := Call(ctx, limit, func(ctx context.Context) (struct{}, error) { return struct{}{}, f(ctx) })
	return err
}

// panicSite returns the few frames below the panic, from a deferred function.
func panicSite() string {
	_, below, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(below, "\n")
	return strings.Join(lines[min(2, len(lines)):min(8, len(lines))], "\n")
}
