package bundle

import (
	"fmt"
	"slices"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Comms refers to a Thread: a participant's if StreamID is set, else the world's.
type Comms struct {
	Path     string             `json:"path"`
	StreamID string             `json:"streamId,omitempty"`
	Counts   labs.MessageCounts `json:"counts"`
}

// Thread holds captured messages as digests only.
type Thread struct {
	Schema   string          `json:"schema"`
	Channel  string          `json:"channel"`
	Count    int             `json:"count"`
	Messages []ThreadMessage `json:"thread"`
}

// ThreadMessage is one captured message.
type ThreadMessage struct {
	ID            string   `json:"id"`
	Channel       string   `json:"channel"`
	FromDigest    string   `json:"fromDigest"`
	ToDigests     []string `json:"toDigests"`
	SubjectDigest string   `json:"subjectDigest,omitempty"`
	LinkDigests   []string `json:"linkDigests"`
	CodeCount     int      `json:"codeCount"`
	SentAt        float64  `json:"sentAt"`
	DeliveredAt   float64  `json:"deliveredAt"`
}

// Counts counts the messages by channel.
func (t Thread) Counts() (c labs.MessageCounts) {
	for _, m := range t.Messages {
		if m.Channel == "sms" {
			c.SMS++
		} else {
			c.Email++
		}
	}
	return c
}

// Messages records, once, all that a shared world's catch captured.
func (w *Writer) Messages(messages []labs.Message) {
	w.change(func() { w.thread("comms/thread.json", "", messages) })
}

// Messages records, once, what was captured for this participant, even if that
// is nothing. It can follow End.
func (s *Session) Messages(messages []labs.Message) {
	s.w.change(func() { s.w.thread("comms/"+s.stream().ID+".thread.json", s.stream().ID, messages) })
}

func (w *Writer) thread(name, streamID string, messages []labs.Message) {
	// A digest of text with a known secret in it would let that secret be guessed.
	digest := func(text string) string { return Digest16(w.redactor.Placeholders(text)) }
	digests := func(list []string) []string {
		out := make([]string, len(list))
		for i, text := range list {
			out[i] = digest(text)
		}
		return out
	}
	t := Thread{Schema: "humanish.comms-thread.v1", Channel: "email", Count: len(messages), Messages: []ThreadMessage{}}
	for i, m := range messages {
		entry := ThreadMessage{
			ID: fmt.Sprintf("message-%03d", i+1), Channel: m.Channel, FromDigest: digest(m.From), ToDigests: digests(m.To),
			LinkDigests: digests(m.Links), CodeCount: len(m.Codes), SentAt: millis(m.At), DeliveredAt: millis(m.At),
		}
		if m.Subject != "" {
			entry.SubjectDigest = digest(m.Subject)
		}
		t.Messages, w.mailed = append(t.Messages, entry), append(w.mailed, m.Links...)
	}
	counts := t.Counts()
	if counts.SMS > 0 && counts.Email == 0 {
		t.Channel = "sms"
	}
	w.run.Comms = append(w.run.Comms, Comms{name, streamID, counts})
	w.disk.create(name, Indented(t))
}

func (w *Writer) concludeComms() {
	comms := w.run.Comms
	if len(comms) > 0 && !slices.ContainsFunc(comms, func(c Comms) bool { return c.Counts != labs.MessageCounts{} }) {
		w.warn("no message was captured: check that the subject sends its mail to the catch")
	}
}

// millis gives a time as JavaScript does, but to the microsecond: sessions
// without a browser can be shorter than a millisecond.
func millis(t time.Time) float64 {
	if t.IsZero() {
		return 0
	}
	return float64(t.UnixMicro()) / 1000
}
