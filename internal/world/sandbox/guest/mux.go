package guest

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
)

// A frame is a kind, a stream id, a length and that many bytes.
const (
	frameOpen   = iota + 1
	frameData   // bytes of the stream
	frameCredit // the reader has made room for this many more
	frameEnd    // no more bytes will be written
	frameClose  // nor read

	headerSize = 9
	maxFrame   = 64 << 10
	// window is how much a stream buffers, so that a stream that nobody reads
	// holds up no other.
	window = 1 << 20
	// maxStreams bounds what the other end can make this one hold.
	maxStreams = 2048
)

// ErrLost is the failure of a stream whose session has ended.
var ErrLost = errors.New("the connection to the sandbox was lost")

// Session carries many streams, opened by either end, over one connection.
type Session struct {
	conn   io.ReadWriteCloser
	accept func(*Stream)
	done   chan struct{}

	writeMu sync.Mutex
	frame   []byte

	mu      sync.Mutex
	nextID  uint32
	streams map[uint32]*Stream // nil once the session has ended
}

// NewSession starts a session, which calls accept in a goroutine for each stream
// that the other end opens. Exactly one end is inside.
func NewSession(conn io.ReadWriteCloser, inside bool, accept func(*Stream)) *Session {
	s := &Session{conn: conn, accept: accept, done: make(chan struct{}), streams: map[uint32]*Stream{}}
	if inside {
		s.nextID = 1
	}
	go func() {
		_ = s.read()
		s.Close()
	}()
	return s
}

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Close ends the session and its streams.
func (s *Session) Close() {
	s.mu.Lock()
	streams := s.streams
	s.streams = nil
	s.mu.Unlock()
	if streams == nil {
		return
	}
	_ = s.conn.Close()
	for _, stream := range streams {
		stream.end(ErrLost, ErrLost)
	}
	close(s.done)
}

// Open opens a stream.
func (s *Session) Open() (*Stream, error) {
	s.mu.Lock()
	s.nextID += 2
	id := s.nextID
	s.mu.Unlock()
	stream, err := s.add(id)
	if err != nil {
		return nil, err
	}
	return stream, s.send(frameOpen, id, nil)
}

func (s *Session) add(id uint32) (*Stream, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.streams == nil:
		return nil, ErrLost
	case len(s.streams) >= maxStreams || s.streams[id] != nil:
		return nil, errors.New("too many connections to the sandbox")
	}
	stream := &Stream{session: s, id: id, credit: window}
	stream.changed.L = &stream.mu
	s.streams[id] = stream
	return stream, nil
}

func (s *Session) send(kind byte, id uint32, payload []byte) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	s.frame = binary.BigEndian.AppendUint32(append(s.frame[:0], kind), id)
	s.frame = append(binary.BigEndian.AppendUint32(s.frame, uint32(len(payload))), payload...)
	if _, err := s.conn.Write(s.frame); err != nil {
		s.Close()
		return ErrLost
	}
	return nil
}

// read never writes, or two full pipes could hold each other up.
func (s *Session) read() error {
	r := bufio.NewReader(s.conn)
	header, buffer := make([]byte, headerSize), make([]byte, maxFrame)
	for {
		if _, err := io.ReadFull(r, header); err != nil {
			return err
		}
		size := binary.BigEndian.Uint32(header[5:])
		if size > maxFrame {
			return fmt.Errorf("a frame of %d bytes", size)
		}
		if _, err := io.ReadFull(r, buffer[:size]); err != nil {
			return err
		}
		if err := s.dispatch(header[0], binary.BigEndian.Uint32(header[1:]), buffer[:size]); err != nil {
			return err
		}
	}
}

func (s *Session) dispatch(kind byte, id uint32, payload []byte) error {
	if kind == frameOpen {
		stream, err := s.add(id)
		if err == nil {
			go s.accept(stream)
		}
		return err
	}
	s.mu.Lock()
	stream := s.streams[id]
	s.mu.Unlock()
	if stream == nil { // closed at this end meanwhile
		return nil
	}
	return stream.receive(kind, payload)
}

// Stream is a two-way stream of bytes. One goroutine may read while another writes.
type Stream struct {
	session *Session
	id      uint32

	mu       sync.Mutex
	changed  sync.Cond
	unread   bytes.Buffer
	owed     int // read, but not yet credited
	credit   int
	readErr  error
	writeErr error
}

func (s *Stream) receive(kind byte, payload []byte) error {
	switch kind {
	case frameEnd:
		s.end(io.EOF, nil)
		return nil
	case frameClose:
		s.end(io.EOF, io.ErrClosedPipe)
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	switch {
	case kind == frameCredit && len(payload) == 4:
		s.credit += int(binary.BigEndian.Uint32(payload))
	case kind == frameData && s.unread.Len()+len(payload) <= window:
		s.unread.Write(payload)
	default:
		return fmt.Errorf("an unexpected frame of kind %d", kind)
	}
	return nil
}

func (s *Stream) end(readErr, writeErr error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readErr == nil {
		s.readErr = readErr
	}
	if s.writeErr == nil {
		s.writeErr = writeErr
	}
	s.changed.Broadcast()
}

func (s *Stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	for s.unread.Len() == 0 && s.readErr == nil {
		s.changed.Wait()
	}
	if s.unread.Len() == 0 {
		defer s.mu.Unlock()
		return 0, s.readErr
	}
	n, _ := s.unread.Read(p)
	var credit int
	if s.owed += n; s.owed >= window/4 {
		credit, s.owed = s.owed, 0
	}
	s.mu.Unlock()
	if credit > 0 {
		_ = s.session.send(frameCredit, s.id, binary.BigEndian.AppendUint32(nil, uint32(credit)))
	}
	return n, nil
}

func (s *Stream) Write(p []byte) (written int, err error) {
	for written < len(p) {
		s.mu.Lock()
		for s.credit <= 0 && s.writeErr == nil {
			s.changed.Wait()
		}
		n, err := min(len(p)-written, s.credit, maxFrame), s.writeErr
		s.credit -= n
		s.mu.Unlock()
		if err == nil {
			err = s.session.send(frameData, s.id, p[written:written+n])
		}
		if err != nil {
			return written, err
		}
		written += n
	}
	return written, nil
}

// CloseWrite makes the other end read end of file.
func (s *Stream) CloseWrite() error {
	defer s.end(nil, io.ErrClosedPipe)
	return s.session.send(frameEnd, s.id, nil)
}

// Close ends the stream. The other end can still read what was written.
func (s *Stream) Close() error {
	s.end(io.ErrClosedPipe, io.ErrClosedPipe)
	s.session.mu.Lock()
	open := s.session.streams[s.id] != nil
	delete(s.session.streams, s.id)
	s.session.mu.Unlock()
	if open {
		_ = s.session.send(frameClose, s.id, nil)
	}
	return nil
}

// Join copies between a stream and a connection until both directions have
// ended, and closes both. Half a close is passed on where conn knows of that.
func Join(stream *Stream, conn io.ReadWriteCloser) {
	defer stream.Close()
	defer conn.Close()
	delivered := make(chan struct{})
	go func() {
		defer close(delivered)
		_, err := io.Copy(conn, stream)
		if half, ok := conn.(interface{ CloseWrite() error }); ok && err == nil {
			_ = half.CloseWrite()
			stream.awaitClose()
		}
		_ = conn.Close()
	}()
	_, err := io.Copy(stream, conn)
	if _, half := conn.(interface{ CloseWrite() error }); half && err == nil {
		_ = stream.CloseWrite()
	} else {
		_ = stream.Close()
	}
	<-delivered
}

// awaitClose waits until nothing more can be written.
func (s *Stream) awaitClose() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.writeErr == nil {
		s.changed.Wait()
	}
}
