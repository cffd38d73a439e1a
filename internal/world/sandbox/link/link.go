// Package link is the harness's end of the connection to a box's guest. It does
// the part of sandbox.Box that is the same for every backend.
package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"

	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
)

// Link drives a guest. What runs in a box is not trusted, so all that the guest
// can ask of this end is to be connected to a service that was exposed to it.
type Link struct {
	dir string
	env []string

	mu       sync.Mutex
	session  *guest.Session
	shared   bool
	services map[string]service // by inner address
}

type service struct {
	network string
	handle  func(*guest.Stream)
}

// New returns a link to a box whose working directory is dir, and whose commands
// get env on top of the guest's own environment. Connect it before use.
func New(dir string, env ...string) *Link {
	return &Link{dir: dir, env: env, services: map[string]service{}}
}

// Connect starts talking to a guest, and gives it the services that an earlier
// guest had. sharesNetwork says that its loopback interface is this machine's.
func (l *Link) Connect(ctx context.Context, conn io.ReadWriteCloser, sharesNetwork bool) error {
	l.mu.Lock()
	l.session, l.shared = guest.NewSession(conn, false, l.accept), sharesNetwork
	requests := []guest.Request{{Op: guest.OpHello, Dir: l.dir, Env: l.env}}
	for address, s := range l.services {
		requests = append(requests, guest.Request{Op: guest.OpListen, Network: s.network, Address: address})
	}
	l.mu.Unlock()
	for _, req := range requests {
		if _, err := l.call(ctx, req); err != nil {
			return err
		}
	}
	return nil
}

// Disconnect closes the connection, on which the guest ends.
func (l *Link) Disconnect() {
	if session := l.current(); session != nil {
		session.Close()
	}
}

// Stay makes the guest, and what it runs, outlive the connection.
func (l *Link) Stay(ctx context.Context) error {
	_, err := l.call(ctx, guest.Request{Op: guest.OpStay})
	return err
}

func (l *Link) current() *guest.Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.session
}

// open sends a request and returns its stream, positioned after the reply. It
// returns when ctx ends even if the guest has stopped reading.
func (l *Link) open(ctx context.Context, req guest.Request) (*guest.Stream, guest.Reply, error) {
	if ctx.Err() != nil {
		return nil, guest.Reply{}, context.Cause(ctx)
	}
	type answer struct {
		stream *guest.Stream
		reply  guest.Reply
		err    error
	}
	answered := make(chan answer)
	go func() {
		var a answer
		a.stream, a.reply, a.err = l.ask(req)
		select {
		case answered <- a:
		case <-ctx.Done():
			if a.err == nil {
				_ = a.stream.Close()
				l.kill(a.reply.PID)
			}
		}
	}()
	select {
	case a := <-answered:
		return a.stream, a.reply, a.err
	case <-ctx.Done():
		return nil, guest.Reply{}, context.Cause(ctx)
	}
}

func (l *Link) ask(req guest.Request) (stream *guest.Stream, reply guest.Reply, err error) {
	if stream, err = l.current().Open(); err != nil {
		return nil, reply, err
	}
	if err = guest.Send(stream, req); err == nil {
		reply, err = guest.ReceiveReply(stream)
	}
	if err != nil {
		_ = stream.Close()
	}
	return stream, reply, err
}

func (l *Link) call(ctx context.Context, req guest.Request) (guest.Reply, error) {
	stream, reply, err := l.open(ctx, req)
	if err == nil {
		_ = stream.Close()
	}
	return reply, err
}

// Dir implements sandbox.Box.
func (l *Link) Dir() string { return l.dir }

// Put implements sandbox.Box.
func (l *Link) Put(ctx context.Context, dir string, archive io.Reader) error {
	stream, _, err := l.open(ctx, guest.Request{Op: guest.OpPut, Dir: dir})
	if err != nil {
		return err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() { _ = stream.Close() })()
	// The guest closes the stream once it has seen the archive's end, or failed.
	if _, err = io.Copy(stream, archive); err == nil || errors.Is(err, io.ErrClosedPipe) {
		_ = stream.CloseWrite()
		_, err = guest.ReceiveReply(stream)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Dial implements sandbox.Box.
func (l *Link) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	stream, _, err := l.open(ctx, guest.Request{Op: guest.OpDial, Network: network, Address: address})
	if err != nil {
		return nil, fmt.Errorf("in the sandbox: %w", err)
	}
	near, far := net.Pipe() // which has the deadlines that a stream lacks
	go guest.Join(stream, far)
	return near, nil
}

// Expose implements sandbox.Box.
func (l *Link) Expose(ctx context.Context, port int, hostAddress string) (string, error) {
	address := net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
	relay := func(stream *guest.Stream) {
		if conn, err := net.Dial("tcp", hostAddress); err == nil {
			guest.Join(stream, conn)
		}
	}
	l.mu.Lock()
	already := l.shared && address == hostAddress
	if already { // the guest that follows Offline must listen there
		l.services[address] = service{"tcp", relay}
	}
	l.mu.Unlock()
	if already {
		return address, nil
	}
	return l.Serve(ctx, "tcp", address, relay)
}

// Serve listens inside the box, and calls handle for each connection. It returns
// the address.
func (l *Link) Serve(ctx context.Context, network, address string, handle func(*guest.Stream)) (string, error) {
	reply, err := l.call(ctx, guest.Request{Op: guest.OpListen, Network: network, Address: address})
	if err != nil {
		return "", fmt.Errorf("in the sandbox: %w", err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.services[reply.Address] = service{network, handle}
	return reply.Address, nil
}

func (l *Link) accept(stream *guest.Stream) {
	defer stream.Close()
	var req guest.Request
	if guest.Receive(stream, &req) != nil || req.Op != guest.OpAccept {
		return
	}
	l.mu.Lock()
	s, exposed := l.services[req.Address]
	l.mu.Unlock()
	if exposed {
		s.handle(stream)
	}
}
