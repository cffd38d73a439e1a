// Package sandboxtest holds the suite that every sandbox backend must pass, and
// what tests of sandboxes have in common.
package sandboxtest

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/world/sandbox"
)

// Conform checks a backend whose boxes have a shell with the usual small tools,
// and whose processes can be seen from this machine.
func Conform(t *testing.T, backend sandbox.Backend) {
	t.Setenv("HUMANISH_TEST_UNDECLARED", "must stay outside")
	shared := NewBox(t, backend, sandbox.Spec{})
	for name, check := range map[string]func(*testing.T, sandbox.Box){
		"status and streams": streams, "environment": environment, "large streams": largeStreams,
		"files": files, "terminal": terminal, "children": children, "connections": connections,
	} {
		t.Run(name, func(t *testing.T) { check(t, shared) })
	}
	for name, check := range map[string]func(*testing.T, sandbox.Backend){
		"release": release, "keep and reclaim": keep, "snapshot": snapshot, "offline": offline, "refused receipt": refusedReceipt,
	} {
		t.Run(name, func(t *testing.T) { check(t, backend) })
	}
}

func streams(t *testing.T, box sandbox.Box) {
	var stdout, stderr bytes.Buffer
	err := sandbox.Run(t.Context(), box, sandbox.Cmd{
		Args: sandbox.Shell("cat; echo oops >&2; exit 3"), Stdin: strings.NewReader("größe"), Stdout: &stdout, Stderr: &stderr,
	})
	assert.DeepEqual(t, err, &sandbox.ExitError{Status: 3})
	assert.Equal(t, stdout.String(), "größe")
	assert.Equal(t, stderr.String(), "oops\n")

	assert.Equal(t, Output(t, box, "echo 1; echo 2 >&2; echo 3; cat"), "1\n2\n3")
	assert.DeepEqual(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: sandbox.Shell("kill -9 $$")}), &sandbox.ExitError{Status: 137})
	assert.ErrorContains(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"no-such-program"}}), `no program "no-such-program"`)
	assert.ErrorContains(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"true"}, Dir: "nowhere"}), "no directory")
}

func environment(t *testing.T, box sandbox.Box) {
	const odd = "a 'b' \"c\" $HOME\n`d`"
	var out bytes.Buffer
	assert.NilError(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"env"}, Env: []string{"DECLARED=" + odd}, Stdout: &out}))
	assert.Assert(t, is.Contains(out.String(), "DECLARED="+odd+"\n"))
	assert.Assert(t, !strings.Contains(out.String(), "must stay outside"))
	assert.Equal(t, Output(t, box, `echo "[$DECLARED] $PWD"`), "[] "+box.Dir())
	assert.Equal(t, Output(t, box, sandbox.Quote("printf", "%s|", odd, "", "x=y")), odd+"||x=y|")
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// largeStreams also shows that output which nobody reads holds up no other command.
func largeStreams(t *testing.T, box sandbox.Box) {
	unread, blocked := io.Pipe()
	defer unread.Close()
	stuck, err := box.Start(t.Context(), sandbox.Cmd{Args: []string{"yes"}, Stdout: blocked})
	assert.NilError(t, err)
	defer stuck.Kill()

	data, hash := noise(3<<20), sha256.New()
	assert.NilError(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"cat"}, Stdin: bytes.NewReader(data), Stdout: hash}))
	assert.Equal(t, [32]byte(hash.Sum(nil)), sha256.Sum256(data))
}

func files(t *testing.T, box sandbox.Box) {
	assert.NilError(t, sandbox.WriteFile(t.Context(), box, "new dir/é.sh", []byte("#!/bin/sh\necho ran"), 0o755))
	assert.Equal(t, Output(t, box, "'new dir/é.sh'"), "ran")

	for name, headers := range map[string][]tar.Header{
		"by its name":    {{Name: "../escaped"}},
		"through a link": {{Name: "up", Typeflag: tar.TypeSymlink, Linkname: ".."}, {Name: "up/escaped"}},
	} {
		var archive bytes.Buffer
		w := tar.NewWriter(&archive)
		for _, header := range headers {
			assert.NilError(t, w.WriteHeader(&header))
		}
		assert.NilError(t, w.Close())
		assert.ErrorContains(t, box.Put(t.Context(), "target", &archive), "escapes", name)
	}
	Output(t, box, "test ! -e escaped")
}

func terminal(t *testing.T, box sandbox.Box) {
	keys, keyboard := io.Pipe()
	defer keyboard.Close()
	var screen Buffer
	process, err := box.Start(t.Context(), sandbox.Cmd{
		Args:  sandbox.Shell(`stty size; read line; stty size; echo "got $line"; exec cat`),
		Stdin: keys, Stdout: &screen, Terminal: &sandbox.Size{Columns: 91, Rows: 17},
	})
	assert.NilError(t, err)
	screen.Await(t, "17 91")
	assert.NilError(t, process.Resize(sandbox.Size{Columns: 40, Rows: 10}))
	_, _ = io.WriteString(keyboard, "漢字\r")
	screen.Await(t, "10 40\r\ngot 漢字\r\n")
	_, _ = io.WriteString(keyboard, "echoed\r")
	screen.Await(t, "echoed\r\nechoed\r\n")

	_, _ = io.WriteString(keyboard, "\x03")
	status, err := process.Wait(t.Context())
	assert.NilError(t, err)
	assert.Equal(t, status, 130, "Ctrl-C reaches only a program whose controlling terminal this is")
}

func children(t *testing.T, box sandbox.Box) {
	lingering := NewSleeper()
	assert.Equal(t, Output(t, box, lingering.Line()+" & echo returned"), "returned")
	lingering.AwaitRunning(t)

	killed := NewSleeper()
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- sandbox.Run(ctx, box, sandbox.Cmd{Args: sandbox.Shell(killed.Line() + " & wait")}) }()
	killed.AwaitRunning(t)
	cancel()
	assert.ErrorIs(t, <-ended, context.Canceled)
	killed.AwaitGone(t)
	assert.Assert(t, lingering.Running())
}

// connections go in through Dial and out again through Expose.
func connections(t *testing.T, box sandbox.Box) {
	inner, err := box.Expose(t.Context(), 0, Echo(t))
	assert.NilError(t, err)
	var wg sync.WaitGroup
	for n := range 8 { // from a few bytes to more than a stream's window
		wg.Go(func() { assert.Check(t, echoes(t.Context(), box, inner, noise(1500<<10>>(n/2*5)))) })
	}
	wg.Wait()

	_, port, _ := net.SplitHostPort(inner)
	var number int
	_, _ = fmt.Sscan(port, &number)
	_, err = box.Expose(t.Context(), number, Echo(t))
	assert.ErrorContains(t, err, "in use")
}

func echoes(ctx context.Context, box sandbox.Box, address string, data []byte) error {
	conn, err := box.Dial(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	go func() { _, _ = conn.Write(data) }()
	back := make([]byte, len(data))
	if _, err := io.ReadFull(conn, back); err != nil || !bytes.Equal(back, data) {
		return errors.Join(errors.New("the data did not come back"), err)
	}
	return nil
}

func release(t *testing.T, backend sandbox.Backend) {
	var announced string
	box := NewBox(t, backend, sandbox.Spec{Mark: "run-1", Created: func(id string) error { announced = id; return nil }})
	assert.Equal(t, box.ID(), announced)
	background, foreground := NewSleeper(), NewSleeper()
	Output(t, box, "mkdir -p locked/in && chmod 500 locked; trap '' TERM HUP; "+background.Line()+" &")
	process, err := box.Start(t.Context(), sandbox.Cmd{Args: sandbox.Shell(foreground.Line())})
	assert.NilError(t, err)
	background.AwaitRunning(t)
	foreground.AwaitRunning(t)

	assert.NilError(t, box.Release(t.Context()))
	assert.Assert(t, !background.Running() && !foreground.Running())
	<-process.Done()
	assert.NilError(t, box.Release(t.Context()))
	assert.Assert(t, sandbox.Run(t.Context(), box, sandbox.Cmd{Args: []string{"true"}}) != nil)
	found, err := backend.Reclaim(t.Context(), box.ID(), "run-1")
	assert.NilError(t, err)
	assert.Assert(t, !found)
}

func keep(t *testing.T, backend sandbox.Backend) {
	box, bystander := NewBox(t, backend, sandbox.Spec{Mark: "run-1"}), NewBox(t, backend, sandbox.Spec{Mark: "run-1"})
	enter, err := box.Keep(t.Context())
	assert.NilError(t, err)
	assert.Assert(t, is.Contains(enter, box.ID()))
	assert.NilError(t, box.Release(t.Context()))

	for _, mark := range []string{"run-2", ""} {
		_, err = backend.Reclaim(t.Context(), box.ID(), mark)
		assert.ErrorIs(t, err, sandbox.ErrForeign)
	}
	for _, id := range []string{"", "..", "--all", box.ID() + "/.."} {
		_, err = backend.Reclaim(t.Context(), id, "run-1")
		assert.ErrorIs(t, err, sandbox.ErrForeign, id)
	}
	for _, want := range []bool{true, false} {
		found, err := backend.Reclaim(t.Context(), box.ID(), "run-1")
		assert.NilError(t, err)
		assert.Equal(t, found, want)
	}
	Output(t, bystander, "true")
}

func snapshot(t *testing.T, backend sandbox.Backend) {
	origin := NewBox(t, backend, sandbox.Spec{})
	Output(t, origin, "echo built > file")
	from, err := origin.Snapshot(t.Context())
	if errors.Is(err, errors.ErrUnsupported) {
		assert.Equal(t, Output(t, origin, "cat file"), "built")
		return
	}
	assert.NilError(t, err)
	for range 2 {
		assert.Equal(t, Output(t, NewBox(t, backend, sandbox.Spec{From: from}), "cat file; echo changed > file"), "built")
	}
}

func offline(t *testing.T, backend sandbox.Backend) {
	box := NewBox(t, backend, sandbox.Spec{Network: true})
	inner, err := box.Expose(t.Context(), 0, Echo(t))
	assert.NilError(t, err)
	Output(t, box, "echo installed > file")
	assert.NilError(t, box.Offline(t.Context()))
	assert.NilError(t, box.Offline(t.Context()))
	assert.Equal(t, Output(t, box, "cat file"), "installed")
	assert.NilError(t, echoes(t.Context(), box, inner, []byte("still here")))
}

func refusedReceipt(t *testing.T, backend sandbox.Backend) {
	var announced string
	_, err := backend.Create(t.Context(), sandbox.Spec{Mark: "run-1", Created: func(id string) error {
		announced = id
		return errors.New("the disk is full")
	}})
	assert.ErrorContains(t, err, "the disk is full")
	found, err := backend.Reclaim(t.Context(), announced, "run-1")
	assert.NilError(t, err)
	assert.Assert(t, !found)
}
