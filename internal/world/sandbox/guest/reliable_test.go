package guest

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"testing"

	"gotest.tools/v3/assert"
)

// faulty repeats some of what is written to it, and if lost is set, tears and
// drops some and then says so.
type faulty struct {
	net.Conn
	random *rand.Rand
	lost   func()
	last   []byte
}

func (f *faulty) Write(p []byte) (int, error) {
	out, torn := p, false
	switch roll := f.random.IntN(100); {
	case roll < 10:
		out = bytes.Join([][]byte{p, f.last, p}, nil)
	case roll < 20:
		out = append(bytes.Clone(p[:f.random.IntN(len(p))]), p...)
	case roll < 22 && f.lost != nil:
		out, torn = p[:f.random.IntN(len(p))*f.random.IntN(2)], true
	}
	f.last = p
	_, err := f.Conn.Write(out)
	if torn {
		f.lost()
	}
	return len(p), err
}

func TestAReliableStreamSurvivesLossAndRepetition(t *testing.T) {
	for seed := range uint64(2) {
		near, far := net.Pipe()
		host := NewReliable(&faulty{Conn: near, random: rand.New(rand.NewPCG(seed, 1))})
		box := NewReliable(&faulty{Conn: far, random: rand.New(rand.NewPCG(seed, 2)), lost: host.Recover})

		// It is more than either end keeps, and thick with what must be escaped.
		random, want := rand.New(rand.NewPCG(seed, 0)), make([]byte, maxUnconfirmed+confirmEvery)
		for i := range want {
			want[i] = byte(random.Uint32())
			if i%7 < 2 {
				want[i] = "\n\\nb"[random.IntN(4)]
			}
		}
		whole := make(chan bool)
		for _, end := range []*Reliable{host, box} {
			go func() {
				for rest := want; len(rest) > 0; {
					n, _ := end.Write(rest[:min(len(rest), 1+len(rest)%50_021)])
					rest = rest[n:]
				}
			}()
			go func() {
				got := make([]byte, len(want))
				_, err := io.ReadFull(end, got)
				go func() { whole <- err == nil && bytes.Equal(got, want) }()
				_, _ = io.Copy(io.Discard, end)
			}()
		}
		assert.Check(t, <-whole, "seed %d", seed)
		assert.Check(t, <-whole, "seed %d", seed)
		assert.NilError(t, host.Close())
		assert.NilError(t, box.Close())
	}
}
