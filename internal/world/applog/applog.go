// Package applog keeps what the app of one world did: the lines that it logged
// and, for an app in this process, its requests with the code that served them.
package applog

import (
	"bytes"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// mostBytes is how much output a Log keeps, at least.
	mostBytes = 256 << 10
	// margin is how much is read on each side of the wanted lines, for a secret that spans the edge.
	margin = 8 << 10
)

// Log is safe for concurrent use. Its zero value is ready.
type Log struct {
	mu       sync.Mutex
	entries  []entry
	size     int
	dropped  bool   // entries lacks its beginning
	unended  []byte // output after the last line break
	requests []*Request
	running  map[*Request]bool
	panics   []Request
}

// entry is one or more whole lines that arrived together.
type entry struct {
	at      time.Time
	text    string
	request int // the id of the request that logged it, or 0 if that is not known
}

// Write takes a program's output.
func (l *Log) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unended = append(l.unended, b...)
	if end := bytes.LastIndexByte(l.unended, '\n') + 1; end > 0 {
		l.add(string(l.unended[:end]), 0)
		l.unended = append(l.unended[:0], l.unended[end:]...)
	}
	if len(l.unended) > mostBytes {
		l.entries, l.size, l.unended, l.dropped = nil, 0, nil, true
	}
	return len(b), nil
}

// add is called with mu held.
func (l *Log) add(text string, request int) {
	l.entries, l.size = append(l.entries, entry{time.Now(), text, request}), l.size+len(text)
	for len(l.entries) > 1 && l.size-len(l.entries[0].text) > mostBytes {
		l.entries, l.size, l.dropped = l.entries[1:], l.size-len(l.entries[0].text), true
	}
}

// Logger returns a logger that writes to l, at every level and without the time.
func (l *Log) Logger() *slog.Logger {
	untimed := func(groups []string, a slog.Attr) slog.Attr {
		if len(groups) == 0 && a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	return slog.New(handler{log: l, options: &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: untimed}})
}

// handler formats each record apart, so that it can be filed under the request of its context.
type handler struct {
	log     *Log
	options *slog.HandlerOptions
	with    []func(slog.Handler) slog.Handler
}

func (handler) Enabled(context.Context, slog.Level) bool { return true }

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.with = append(slices.Clip(h.with), func(next slog.Handler) slog.Handler { return next.WithAttrs(attrs) })
	return h
}

func (h handler) WithGroup(name string) slog.Handler {
	h.with = append(slices.Clip(h.with), func(next slog.Handler) slog.Handler { return next.WithGroup(name) })
	return h
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	var line strings.Builder
	var text slog.Handler = slog.NewTextHandler(&line, h.options)
	for _, with := range h.with {
		text = with(text)
	}
	err := text.Handle(ctx, record)
	request, _ := ctx.Value(requestKey{}).(int)
	h.log.mu.Lock()
	defer h.log.mu.Unlock()
	h.log.add(line.String(), request)
	return err
}

// During returns what was logged for r: with its context, or with none while it
// was served. The text has been through redact, together with what surrounds it.
func (l *Log) During(r Request, redact func(string) string) string {
	before, during, after := l.split(r)
	if during == "" {
		return ""
	}
	// Where a secret spans an edge, the two redactions differ, and its mask is kept.
	lines := slices.Collect(strings.Lines(redact(before + during + after)))
	for line := range strings.Lines(redact(before)) {
		if len(lines) == 0 || lines[0] != line {
			break
		}
		lines = lines[1:]
	}
	for _, line := range slices.Backward(slices.Collect(strings.Lines(redact(after)))) {
		if len(lines) == 0 || lines[len(lines)-1] != line {
			break
		}
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "")
}

func (l *Log) split(r Request) (before, during, after string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var earlier, wanted, later strings.Builder
	for _, e := range l.entries {
		switch {
		case e.request != 0 && e.request != r.id:
		case e.at.Before(r.Began), l.dropped && earlier.Len() < margin: // that may be the rest of a secret
			earlier.WriteString(e.text)
		case e.request != 0 || r.Ended.IsZero() || !e.at.After(r.Ended):
			wanted.WriteString(e.text)
		case later.Len() < margin:
			later.WriteString(e.text)
		}
	}
	return earlier.String()[max(0, earlier.Len()-margin):], wanted.String(), later.String()
}
