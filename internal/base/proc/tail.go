package proc

import (
	"bytes"
	"io"
	"sync"
)

// tailSize is how much output a Process keeps, at least.
const tailSize = 64 << 10

// Tail keeps the end of what is written to it. It is safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	data []byte
	cut  bool
	copy io.Writer
}

// Follow has w get what has been kept so far, and all that is written from now on.
func (t *Tail) Follow(w io.Writer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.copy = w
	_, _ = io.WriteString(w, t.whole())
}

// Follow is [Tail.Follow] for the program's output.
func (p *Process) Follow(w io.Writer) { p.tail.Follow(w) }

func (t *Tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.copy != nil {
		_, _ = t.copy.Write(b)
	}
	t.data = append(t.data, b...)
	if len(t.data) > 2*tailSize {
		t.data = append(t.data[:0], t.data[len(t.data)-tailSize:]...)
		t.cut = true
	}
	return len(b), nil
}

// String drops a line that was cut, since half a secret would escape redaction.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.whole()
}

func (t *Tail) whole() string {
	data := t.data
	if t.cut {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return string(data)
}
