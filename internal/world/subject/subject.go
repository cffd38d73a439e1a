// Package subject defines how a lab's subject becomes a running world. Its
// subpackages implement the kinds of subject.
package subject

import (
	"context"
	"fmt"
	"net/http"
	"os"

	"github.com/humanishtest/humanish/internal/world"
	"github.com/humanishtest/humanish/internal/world/applog"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// Source makes the worlds of one run. A source that holds something for the
// whole run, such as a build, also has the method Close(context.Context) error,
// which the engine calls after the last world has ended.
type Source interface {
	// Open starts the subject in w and returns once it is ready. It registers
	// the release of everything that it acquires with w.Cleanup, at once, since
	// the engine closes w even if Open fails. Several worlds may open at a time.
	// The context ends when set-up does, so nothing lasting may depend on it.
	Open(ctx context.Context, w *World) error
}

// World is a labs.World with what only the harness needs.
type World struct {
	*labs.World

	// ID is the id of the world's only session, or "shared".
	ID string
	// Env holds variables that the harness hands to the subject's commands.
	Env map[string]string
	// Services run on this machine, and a sandboxed subject must reach them.
	Services []Service
	// Failed reports whether set-up or a session failed. Cleanups may ask.
	Failed func() bool

	// Port, if set, is the one to serve on in place of a free one.
	Port int
	// Log takes the subject's output and, if it is in this process, its requests.
	Log applog.Log
	// Answered, if set, is shown the header of each answer of an app in this process.
	Answered func(http.Header)

	// Entry is set by Open if participants start at another address than URL.
	Entry string
	// Dial is set by Open if URL cannot be reached directly from this machine.
	Dial world.Dialer
	// Box is set by Open if the subject runs in a sandbox.
	Box sandbox.Box
	// Health is set by Open if the subject can break down, as a process can die.
	// It returns what happened, or nil.
	Health func() error
	// Ended is set by Open if the subject is a program, and is closed when that has ended.
	Ended <-chan struct{}
}

// Service is a listener on this machine, and its loopback port inside a sandbox.
type Service struct {
	Address string
	Port    int
}

// Passed returns the values of the variables that a subject asks for by name.
func Passed(names []string) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range names {
		value, ok := os.LookupEnv(name)
		if !ok {
			return nil, fmt.Errorf("the subject needs the variable %s, which is not set", name)
		}
		values[name] = value
	}
	return values, nil
}
