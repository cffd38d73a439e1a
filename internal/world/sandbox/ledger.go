package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// releaseTimeout bounds the release of one box whose caller's context has ended.
const releaseTimeout = 30 * time.Second

// ErrUnconfirmed marks a failed Create that may yet have made a resource, whose
// id we will never learn.
var ErrUnconfirmed = errors.New("a sandbox may have been created; if so, it ends at its timeout")

// State is what became of a resource.
type State int

// The states of a resource.
const (
	Running State = iota
	// Released means that its end was confirmed, by its id.
	Released
	Kept
	// Failed means that its end could not be confirmed.
	Failed
)

// Resource is one box that a run made, or may have made.
type Resource struct {
	// ID is empty after ErrUnconfirmed.
	Provider, ID, Owner string
	Created, Ended      time.Time
	State               State
	// Note is how to enter a Kept resource, or why one Failed.
	Note string
	// Allocation is zero unless the box is Metered.
	Allocation Allocation
}

// Allocation is what a hosted box is billed for, as its service reported it.
type Allocation struct{ CPUs, MemoryMiB int }

// Metered is a Box that costs money.
type Metered interface{ Allocation() Allocation }

// Ledger is a Backend that accounts for every box of one run.
type Ledger struct {
	Backend
	mark    string
	receipt func(Resource) error

	mu       sync.Mutex
	entries  []*entry
	closed   bool
	creating sync.WaitGroup
}

// NewLedger returns a ledger that stamps boxes with mark, and calls receipt for
// each as soon as it has an id.
func NewLedger(backend Backend, mark string, receipt func(Resource) error) *Ledger {
	return &Ledger{Backend: backend, mark: mark, receipt: receipt}
}

type entry struct {
	Box
	ledger   *Ledger
	resource Resource // under ledger.mu
	ending   sync.Mutex
}

// Create implements Backend.
func (l *Ledger) Create(ctx context.Context, spec Spec) (Box, error) {
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return nil, errors.New("the run has ended")
	}
	l.creating.Add(1)
	l.mu.Unlock()
	defer l.creating.Done()

	e := &entry{ledger: l, resource: Resource{Provider: l.Provider(), Owner: spec.Owner, Created: time.Now()}}
	spec.Mark = l.mark
	spec.Created = func(id string) error {
		e.resource.ID = id
		if err := l.receipt(e.resource); err != nil {
			return fmt.Errorf("write a sandbox's receipt: %w", err)
		}
		return nil
	}
	box, err := l.Backend.Create(ctx, spec)
	switch {
	case err == nil:
		e.Box = box
		if metered, ok := box.(Metered); ok {
			e.resource.Allocation = metered.Allocation()
		}
	case errors.Is(err, ErrUnconfirmed):
		e.settle(Failed, "", errors.Join(ErrUnconfirmed, l.receipt(e.resource)))
	case e.resource.ID != "":
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
		defer cancel()
		_, reclaimErr := l.Reclaim(ctx, e.resource.ID, l.mark)
		e.settle(Released, "", reclaimErr)
	default:
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, e)
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (e *entry) settle(state State, note string, err error) {
	if err != nil {
		state, note = Failed, err.Error()
	}
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	e.resource.State, e.resource.Note, e.resource.Ended = state, note, time.Now()
}

func (e *entry) snapshot() Resource {
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	return e.resource
}

func (e *entry) Release(ctx context.Context) error {
	e.ending.Lock()
	defer e.ending.Unlock()
	if state := e.snapshot().State; state == Released || state == Kept {
		return nil
	}
	err := e.Box.Release(ctx)
	if e.settle(Released, "", err); err != nil {
		return fmt.Errorf("release %s sandbox %s: %w", e.ledger.Provider(), e.ID(), err)
	}
	return nil
}

// Keep releases a box that cannot be kept.
func (e *entry) Keep(ctx context.Context) (string, error) {
	enter, err := e.Box.Keep(ctx)
	if err != nil {
		return "", errors.Join(fmt.Errorf("keep sandbox %s: %w", e.ID(), err), e.Release(ctx))
	}
	e.settle(Kept, enter, nil)
	return enter, nil
}

// Close waits for boxes that are being made, since their callers may have given
// up on them, and releases whatever is not released or kept yet, newest first.
// Its error names each resource whose end is unconfirmed.
func (l *Ledger) Close(ctx context.Context) error {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.creating.Wait()
	var errs []error
	for _, e := range slices.Backward(l.entries) {
		if e.Box != nil {
			errs = append(errs, e.Release(ctx))
		} else if r := e.snapshot(); r.State == Failed {
			errs = append(errs, fmt.Errorf("%s %s: %s", r.Provider, r.ID, r.Note))
		}
	}
	return errors.Join(errs...)
}

// Resources returns the run's resources, oldest first.
func (l *Ledger) Resources() []Resource {
	l.mu.Lock()
	defer l.mu.Unlock()
	resources := make([]Resource, len(l.entries))
	for i, e := range l.entries {
		resources[i] = e.resource
	}
	return resources
}
