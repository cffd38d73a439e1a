// Package sandbox defines the disposable places in which a subject's commands
// run. Its subpackages bubblewrap, docker, e2b and host implement them.
package sandbox

import (
	"context"
	"errors"
	"io"
	"net"
)

// Backend makes boxes of one kind. It is safe for concurrent use.
type Backend interface {
	// Provider is the backend's name in receipts.
	Provider() string
	// Create makes a box. If it fails, it leaves nothing behind.
	Create(context.Context, Spec) (Box, error)
	// Reclaim ends the one resource called id, provided that it bears mark, and
	// confirms that it is gone. It reports whether there was anything to end.
	Reclaim(ctx context.Context, id, mark string) (found bool, err error)
}

// ErrForeign is the refusal to reclaim a resource that lacks the run's mark.
var ErrForeign = errors.New("it does not bear this run's mark, so it was left alone")

// Spec describes a box. The zero value is an empty box with no network.
type Spec struct {
	// Owner is the participant for whom the box is made, if there is one.
	Owner string
	// Network lets the box reach the network until [Box.Offline].
	Network bool
	// Cache names a build cache that outlives the box, and that boxes with the
	// same name share. Give one only to boxes that run the author's commands.
	Cache string
	// From is a result of [Box.Snapshot], whose files the box starts with.
	From string

	// Mark is stamped on the resource, so that Reclaim can tell whose it is.
	Mark string
	// Created is told the resource's id as early as that is known. If it fails,
	// so does Create. A [Ledger] sets both fields.
	Created func(id string) error
}

// Box is one running sandbox. It is safe for concurrent use. If this process is
// killed, a local box ends with it, and a hosted one at its timeout.
type Box interface {
	// ID is the exact id under which the box was created.
	ID() string
	// Dir is the box's working directory, as seen from inside. It starts empty.
	Dir() string

	// Start starts a program. ctx bounds only the start: the program runs until
	// it exits, is killed, or the box is released.
	Start(context.Context, Cmd) (Process, error)
	// Put unpacks a tar archive into dir, which is created if need be. A
	// relative dir is taken from Dir.
	Put(ctx context.Context, dir string, archive io.Reader) error
	// Dial connects to an address as a program inside would. It is a world.Dialer.
	Dial(ctx context.Context, network, address string) (net.Conn, error)
	// Expose makes the TCP service at this machine's hostAddress answer inside
	// on a loopback port, or on any free one if port is 0. It returns the inner
	// host:port, which lasts as long as the box.
	Expose(ctx context.Context, port int, hostAddress string) (string, error)
	// Offline takes the network away for good. Files and exposed services stay;
	// running programs may be ended. It does nothing in a box without network,
	// or on the host.
	Offline(context.Context) error
	// Snapshot fixes the box's files as a start for other boxes, which must be
	// released before this one is. Nothing more can be run in it. A backend that
	// cannot do that returns errors.ErrUnsupported and changes nothing.
	Snapshot(context.Context) (string, error)

	// Release ends the box and confirms, by its id, that it is gone. Releasing
	// twice, or after Keep, is harmless.
	Release(context.Context) error
	// Keep retains the box instead of releasing it, and returns the shell
	// command that enters it.
	Keep(context.Context) (string, error)
}

// Cmd is a program to run in a box.
type Cmd struct {
	// Args are the program, found on the box's PATH, and its arguments.
	Args []string
	// Dir is the working directory. A relative one is taken from Box.Dir.
	Dir string
	// Env holds NAME=value pairs, added to the box's own PATH, HOME and the like.
	// They never appear on a command line.
	Env []string
	// Stdin is copied to the program, which then reads end of file. Nil is empty.
	// On a terminal it is the keyboard, and its end sends nothing.
	Stdin io.Reader
	// Stdout and Stderr are written from one goroutine, so they may be the same
	// writer. Nil discards.
	Stdout, Stderr io.Writer
	// Terminal, if set, runs the program as the leader of a session on a
	// pseudo-terminal of this size. All its output goes to Stdout.
	Terminal *Size
}

// Size is a terminal's size in characters.
type Size struct{ Columns, Rows int }

// Process is a program running in a box.
type Process interface {
	// Done is closed once the program has ended and its output has been
	// written. Children that it left running do not delay that.
	Done() <-chan struct{}
	// Wait waits for Done and returns the exit status, which is 128 plus the
	// signal for a program that a signal ended. The error is ctx's, or says
	// that the box was lost.
	Wait(context.Context) (int, error)
	// Kill ends the program's whole process group. It does not wait.
	Kill()
	// Resize changes the size of the program's terminal.
	Resize(Size) error
}
