package inbox

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// The limits of a catch. A message past one of them is refused, and counted.
const (
	maxMessageBytes = 5 << 20
	maxStoredBytes  = 64 << 20
	maxMessages     = 2000
)

// The channels of a message.
const (
	channelEmail = "email"
	channelSMS   = "sms"
)

var errFull = errors.New("the mail catch is full: it holds 2,000 messages or 64 MiB")

// delivery is one request as the catch received it, and one line of
// GET /deliveries. Mail that came by SMTP is put into Resend's shape.
type delivery struct {
	UnixMilli int64  `json:"t"`
	Path      string `json:"path"`
	Body      string `json:"body"`
}

// message is a captured message, with what only the inbox page needs.
type message struct {
	labs.Message
	number      int // counts from 1 within a catch
	html        string
	attachments []file
	// hasText is set if it came with a text part, and labels has the words of each link.
	hasText bool
	labels  map[string]string
	// labelled is set if the text calls its codes by that name.
	labelled bool
}

// store holds what a catch received, oldest first.
type store struct {
	mu         sync.Mutex
	deliveries []delivery
	messages   []*message
	bytes      int
	unreadable int
	refused    int
	arrival    chan struct{} // closed, and replaced, when a message arrives
}

func newStore() *store { return &store{arrival: make(chan struct{})} }

// receive records a request that has just arrived.
func (s *store) receive(path string, body []byte) ([]*message, error) {
	return s.add(delivery{UnixMilli: time.Now().UnixMilli(), Path: path, Body: string(body)})
}

// add records d and returns the messages that it holds. The error is errFull, or
// says why d holds none.
func (s *store) add(d delivery) ([]*message, error) {
	messages, err := decode(d)
	size := 0
	for _, m := range messages {
		size += len(m.Text) + len(m.html)
	}
	size = max(size, len(d.Body))

	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(err, errFull) || s.bytes+size > maxStoredBytes || max(len(s.deliveries)+1, len(s.messages)+len(messages)) > maxMessages {
		s.refused++
		return nil, errFull
	}
	s.bytes += size
	s.deliveries = append(s.deliveries, d)
	if len(messages) == 0 {
		s.unreadable++
	}
	for _, m := range messages {
		m.number = len(s.messages) + 1
		s.messages = append(s.messages, m)
	}
	close(s.arrival)
	s.arrival = make(chan struct{})
	return messages, err
}

// refuse counts a message that was turned away.
func (s *store) refuse() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused++
}

// list returns the messages so far, and a channel that closes with the next.
func (s *store) list() ([]*message, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.messages), s.arrival
}

func (s *store) log() []delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.deliveries)
}

func (s *store) losses() (unreadable, refused int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unreadable, s.refused
}
