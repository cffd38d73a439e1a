package guest

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

const dialTimeout = 30 * time.Second

// Server answers the harness's requests.
type Server struct {
	// Env is what every command's environment starts from.
	Env []string
	// OpenTerminal returns the two ends of a pseudo-terminal, the first of them
	// not blocking.
	OpenTerminal func() (control, device *os.File, err error)
	// Start, if set, takes the place of a command's own Start.
	Start func(*exec.Cmd) error

	mu        sync.Mutex
	session   *Session
	dir       string
	stay      bool
	running   map[int]*program
	listeners []net.Listener
}

// Serve answers requests until conn ends, and then kills the programs that are
// still running, unless it was asked to stay, which it reports.
func (s *Server) Serve(conn io.ReadWriteCloser) (stay bool) {
	s.mu.Lock()
	s.running = map[int]*program{}
	s.session = NewSession(conn, true, s.handle)
	s.mu.Unlock()
	<-s.session.Done()

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, listener := range s.listeners {
		_ = listener.Close()
	}
	if !s.stay {
		for _, p := range s.running {
			p.kill()
		}
	}
	s.running = nil
	return s.stay
}

func (s *Server) handle(stream *Stream) {
	defer stream.Close()
	var req Request
	if Receive(stream, &req) != nil {
		return
	}
	reply, err := s.do(stream, req)
	if err != nil {
		reply = &Reply{Error: err.Error()}
	}
	if reply != nil {
		_ = Send(stream, reply)
	}
}

// do returns the stream's last message, if it has one.
func (s *Server) do(stream *Stream, req Request) (*Reply, error) {
	switch req.Op {
	case OpExec:
		return s.exec(stream, req)
	case OpPut:
		_ = Send(stream, Reply{})
		return &Reply{}, unpack(s.path(req.Dir), stream)
	case OpDial:
		conn, err := net.DialTimeout(req.Network, req.Address, dialTimeout)
		if err == nil {
			_ = Send(stream, Reply{})
			Join(stream, conn)
		}
		return nil, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		return nil, ErrLost
	}
	switch p := s.running[req.PID]; req.Op {
	case OpHello:
		s.dir, s.Env = req.Dir, append(s.Env, req.Env...)
		return &Reply{}, os.MkdirAll(s.dir, 0o755)
	case OpListen:
		return s.listen(req)
	case OpStay:
		s.stay = true
	case OpKill:
		if p != nil {
			p.kill()
		}
	case OpResize:
		if p != nil {
			return &Reply{}, p.resize(req.Columns, req.Rows)
		}
	default:
		return nil, fmt.Errorf("unknown request %q", req.Op)
	}
	return &Reply{}, nil
}

// path resolves name against the working directory.
func (s *Server) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return filepath.Join(s.dir, name)
}

func (s *Server) listen(req Request) (*Reply, error) {
	if req.Network == "unix" {
		_ = os.Remove(req.Address) // an earlier guest's
	}
	listener, err := net.Listen(req.Network, req.Address)
	if err != nil {
		return nil, err
	}
	s.listeners = append(s.listeners, listener)
	address := listener.Addr().String()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			stream, err := s.session.Open()
			if err != nil {
				_ = conn.Close()
				continue
			}
			_ = Send(stream, Request{Op: OpAccept, Address: address})
			go Join(stream, conn)
		}
	}()
	return &Reply{Address: address}, nil
}
