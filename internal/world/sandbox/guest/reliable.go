package guest

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"
)

// ReliableVerb is the argument with which a guest speaks through a [Reliable].
const ReliableVerb = "reliable"

// A packet is a line. Unescaped, it is the position of its data in the stream,
// how much its sender has received, a flag that asks for the rest again, the
// data, and a checksum.
const (
	packetHeader = 17
	maxPacket    = 2*(packetHeader+maxFrame+crc32.Size) + 1
	// maxUnconfirmed is how much a writer keeps for sending again.
	maxUnconfirmed = 4 << 20
	confirmEvery   = maxUnconfirmed / 8
)

// Reliable is an ordered stream over a connection that can lose or repeat
// bytes, as one that is taken up again after a fault does. Both ends must use
// one, and each must keep reading, since that is how it hears from the other.
type Reliable struct {
	conn   io.ReadWriteCloser
	lines  *bufio.Reader
	unread []byte

	mu      sync.Mutex
	changed sync.Cond
	// kept is what was written from the position confirmed on, and sent is the
	// position up to which that has gone out.
	kept            []byte
	confirmed, sent uint64
	// received is how much has arrived, and reported how much of it the other end was told of.
	received, reported uint64
	recovering, closed bool
}

// NewReliable returns a stream over conn, which it closes when it is closed.
func NewReliable(conn io.ReadWriteCloser) *Reliable {
	r := &Reliable{conn: conn, lines: bufio.NewReaderSize(conn, maxPacket)}
	r.changed.L = &r.mu
	go r.transmit()
	return r
}

// Recover asks the other end to send again whatever has not arrived. Call it
// whenever conn may have lost some of what it delivers.
func (r *Reliable) Recover() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recovering = true
	r.changed.Broadcast()
}

func (r *Reliable) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.kept) >= maxUnconfirmed && !r.closed {
		r.changed.Wait()
	}
	if r.closed {
		return 0, io.ErrClosedPipe
	}
	r.kept = append(r.kept, p...)
	r.changed.Broadcast()
	return len(p), nil
}

// transmit does all the writing, so that Read never waits for a full pipe.
func (r *Reliable) transmit() {
	defer r.Close()
	for packet := r.next(); packet != nil; packet = r.next() {
		packet = binary.BigEndian.AppendUint32(packet, crc32.ChecksumIEEE(packet))
		packet = bytes.ReplaceAll(bytes.ReplaceAll(packet, []byte(`\`), []byte(`\b`)), []byte("\n"), []byte(`\n`))
		// The first line break ends whatever was torn before.
		if _, err := r.conn.Write(append(append([]byte{'\n'}, packet...), '\n')); err != nil {
			return
		}
	}
}

// next waits until there is something to say, and returns nil once r is closed.
func (r *Reliable) next() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	for !r.closed && !r.recovering && r.sent-r.confirmed == uint64(len(r.kept)) && r.received-r.reported < confirmEvery {
		r.changed.Wait()
	}
	if r.closed {
		return nil
	}
	var again byte
	if r.recovering {
		again = 1
	}
	data := r.kept[r.sent-r.confirmed:]
	data = data[:min(len(data), maxFrame)]
	packet := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, r.sent), r.received)
	r.sent, r.reported, r.recovering = r.sent+uint64(len(data)), r.received, false
	return append(append(packet, again), data...)
}

func (r *Reliable) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		line, err := r.lines.ReadSlice('\n')
		if err == bufio.ErrBufferFull { //nolint:errorlint // it is never wrapped
			continue
		} else if err != nil {
			return 0, err
		}
		packet := bytes.ReplaceAll(bytes.ReplaceAll(line[:len(line)-1], []byte(`\n`), []byte("\n")), []byte(`\b`), []byte(`\`))
		if end := len(packet) - crc32.Size; end >= packetHeader && crc32.ChecksumIEEE(packet[:end]) == binary.BigEndian.Uint32(packet[end:]) {
			r.unread = r.receive(packet[:end])
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// receive returns the part of a packet's data that comes next in the stream.
func (r *Reliable) receive(packet []byte) []byte {
	position, confirmed := binary.BigEndian.Uint64(packet), binary.BigEndian.Uint64(packet[8:])
	again, data := packet[16] == 1, packet[packetHeader:]
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.changed.Broadcast()
	if confirmed > r.confirmed && confirmed-r.confirmed <= uint64(len(r.kept)) {
		r.kept, r.confirmed, r.sent = r.kept[confirmed-r.confirmed:], confirmed, max(r.sent, confirmed)
	}
	if again {
		// A confirmation may be among what was lost, so it is repeated too.
		r.sent, r.reported = r.confirmed, 0
	}
	if position > r.received || r.received-position >= uint64(len(data)) {
		return nil
	}
	data = data[r.received-position:]
	r.received += uint64(len(data))
	return data
}

// Close closes the connection, and drops what has not been sent.
func (r *Reliable) Close() error {
	r.mu.Lock()
	r.closed = true
	r.changed.Broadcast()
	r.mu.Unlock()
	return r.conn.Close()
}
