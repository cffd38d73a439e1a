package confine

import (
	"context"
	"io"
	"sync"
	"time"
)

// Link is a slow network, which all of a proxy's connections share.
type Link struct {
	RoundTrip time.Duration
	// Down and Up are in bytes a second.
	Down, Up int
}

func (l Link) pacers() (up, down *pacer) {
	if l == (Link{}) {
		return nil, nil
	}
	return &pacer{delay: l.RoundTrip / 2, rate: l.Up}, &pacer{delay: l.RoundTrip / 2, rate: l.Down}
}

// pacer is one direction of a Link. A nil pacer adds no delay.
type pacer struct {
	delay time.Duration
	rate  int

	mu   sync.Mutex
	free time.Time // when the last packet will have left
}

// arrival books the line for n bytes and returns when they reach the far end.
func (p *pacer) arrival(n int) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); p.free.Before(now) {
		p.free = now
	}
	p.free = p.free.Add(time.Duration(n) * time.Second / time.Duration(p.rate))
	return p.free.Add(p.delay)
}

// copy copies until either side ends. If the writer does, the caller must close
// the reader.
func (p *pacer) copy(ctx context.Context, w io.Writer, r io.Reader) {
	if p == nil {
		// Hiding the types keeps the kernel's splice, and its pooled descriptors, out.
		_, _ = io.Copy(struct{ io.Writer }{w}, struct{ io.Reader }{r})
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for packet := range p.send(ctx, r) {
		select {
		case <-time.After(time.Until(packet.due)):
		case <-ctx.Done():
			return
		}
		if _, err := w.Write(packet.data); err != nil {
			return
		}
	}
}

type packet struct {
	data []byte
	due  time.Time
}

// send reads ahead by a window of packets, so that their delays overlap.
func (p *pacer) send(ctx context.Context, r io.Reader) <-chan packet {
	const size, window = 4 << 10, 32
	inFlight := make(chan packet, window)
	go func() {
		defer close(inFlight)
		for {
			data := make([]byte, size)
			n, err := r.Read(data)
			select {
			case inFlight <- packet{data[:n], p.arrival(n)}:
			case <-ctx.Done():
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return inFlight
}
