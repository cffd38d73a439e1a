package terminal

import (
	"bytes"
	"context"
	"io"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// input types an action's text or presses its keys.
func (s *Session) input(ctx context.Context, action labs.Action) error {
	if err := s.await(ctx, action); err != nil {
		return err
	}
	strokes := lines(action.Text)
	if action.Kind == labs.ActionKeypress {
		stroke, err := encode(action.Keys, s.display.applicationKeys())
		if err != nil {
			return err
		}
		strokes = []string{stroke}
	}
	var err error
	if s.previous, err = s.display.capture(0, s.redact); err != nil {
		return err
	}
	s.back, s.concealed = 0, nil
	send := s.sendWatched
	if action.Kind == labs.ActionKeypress {
		send = s.sendNoted
	}
	for i, stroke := range strokes {
		wait := afterKey
		if i < len(strokes)-1 {
			wait = betweenLines
		} else if strings.HasSuffix(stroke, "\r") {
			wait = afterEnter
		}
		if err := send(ctx, stroke, wait); err != nil {
			return err
		}
	}
	return nil
}

// lines splits text after each press of Enter. Programs often discard what was
// typed before their next prompt, so each line is sent by itself.
func lines(text string) []string {
	text = strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text)
	strokes := strings.SplitAfter(text, "\r")
	if last := len(strokes) - 1; strokes[last] == "" {
		return strokes[:last]
	}
	return strokes
}

func (s *Session) send(ctx context.Context, stroke string, wait patience) error {
	if status, err := s.exitStatus(ctx); err != nil {
		return err
	} else if status != nil {
		return surface.Refuse("the program has ended with status %d, so nothing reads the keyboard", *status)
	}
	before := s.display.activity().writes
	if !s.keyboard.put([]byte(stroke)) {
		return surface.Cannot("more than %d KiB of typing would be waiting for the program to read it", maxUnread>>10)
	}
	return s.settle(ctx, before, wait)
}

// maxUnread bounds the input that the program has not taken yet.
const maxUnread = 1 << 20

// keyboard is the program's input. Putting never blocks, so a program that has
// stopped reading holds up neither the participant nor the emulator.
type keyboard struct {
	mu     sync.Mutex
	ready  sync.Cond
	unread bytes.Buffer
	closed bool
}

func newKeyboard() *keyboard {
	k := &keyboard{}
	k.ready.L = &k.mu
	return k
}

func (k *keyboard) put(p []byte) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.unread.Len()+len(p) > maxUnread {
		return false
	}
	k.unread.Write(p)
	k.ready.Signal()
	return true
}

func (k *keyboard) Read(p []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for k.unread.Len() == 0 && !k.closed {
		k.ready.Wait()
	}
	if k.closed {
		return 0, io.EOF
	}
	return k.unread.Read(p)
}

func (k *keyboard) close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closed = true
	k.ready.Broadcast()
}

// answers takes the emulator's replies to queries, and drops those for which
// the program has no room.
type answers struct{ keyboard *keyboard }

func (a answers) Write(p []byte) (int, error) {
	a.keyboard.put(p)
	return len(p), nil
}
