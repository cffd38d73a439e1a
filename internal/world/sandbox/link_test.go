package sandbox_test

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
	"github.com/humanishtest/humanish/internal/world/sandbox/link"
)

// frame belongs to the stream with id 1.
func frame(kind byte, payload []byte) []byte {
	return append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte{kind}, 1), uint32(len(payload))), payload...)
}

func TestAGuestThatBreaksTheProtocolIsCutOff(t *testing.T) {
	const open, data = 1, 2
	for name, sent := range map[string][]byte{
		"a shell's greeting":    []byte("Welcome to this image\n"),
		"an unknown frame":      slices.Concat(frame(open, nil), frame(9, nil)),
		"a stream opened twice": slices.Repeat(frame(open, nil), 2),
		"more than its window":  slices.Concat(frame(open, nil), slices.Repeat(frame(data, make([]byte, 64<<10)), 17)),
	} {
		t.Run(name, func(t *testing.T) {
			near, far := net.Pipe()
			session := guest.NewSession(near, false, func(*guest.Stream) {})
			_, _ = far.Write(sent)
			<-session.Done()
		})
	}
}

// connect links to a guest that greets, and then leaves every request to handle.
func connect(t *testing.T, handle func(*guest.Stream)) (*link.Link, *guest.Session) {
	near, far := net.Pipe()
	inside := guest.NewSession(far, true, func(stream *guest.Stream) {
		var req guest.Request
		if _ = guest.Receive(stream, &req); req.Op == guest.OpHello {
			_ = guest.Send(stream, guest.Reply{})
		} else {
			handle(stream)
		}
	})
	l := link.New("/work")
	assert.NilError(t, l.Connect(t.Context(), near, false))
	t.Cleanup(l.Disconnect)
	return l, inside
}

func TestAGuestReachesOnlyWhatWasExposed(t *testing.T) {
	_, inside := connect(t, nil)
	for _, op := range []guest.Op{guest.OpAccept, guest.OpDial} {
		stream, err := inside.Open()
		assert.NilError(t, err)
		assert.NilError(t, guest.Send(stream, guest.Request{Op: op, Network: "tcp", Address: sandboxtest.Echo(t)}))
		_, _ = stream.Write([]byte("anyone there?"))
		_ = stream.CloseWrite()
		back, err := io.ReadAll(stream)
		assert.NilError(t, err)
		assert.Equal(t, string(back), "")
	}
}

func TestASilentGuestHoldsNobodyUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	l, _ := connect(t, func(*guest.Stream) { cancel() })
	_, err := l.Start(ctx, sandbox.Cmd{Args: []string{"true"}})
	assert.ErrorIs(t, err, context.Canceled)
}
