package applog

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"sync/atomic"
)

// writer notes who begins the answer. It has every method that routers look for
// on the server's own writer.
type writer struct {
	http.ResponseWriter
	log    *Log
	record *Request
	begun  atomic.Bool
}

func (w *writer) begin() {
	if w.begun.Swap(true) {
		return
	}
	at := callers()
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	w.record.Wrote = at
}

func (w *writer) WriteHeader(status int) {
	w.ResponseWriter.WriteHeader(status)
	if status >= http.StatusOK || status == http.StatusSwitchingProtocols {
		w.begin()
	}
}

func (w *writer) Write(b []byte) (int, error) {
	w.begin()
	return w.ResponseWriter.Write(b)
}

func (w *writer) WriteString(s string) (int, error) {
	w.begin()
	return io.WriteString(w.ResponseWriter, s)
}

func (w *writer) ReadFrom(r io.Reader) (int64, error) {
	w.begin()
	return io.Copy(w.ResponseWriter, r)
}

func (w *writer) Flush() { _ = w.FlushError() }

func (w *writer) FlushError() error {
	w.begin()
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *writer) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.begin()
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

func (w *writer) CloseNotify() <-chan bool {
	return w.ResponseWriter.(interface{ CloseNotify() <-chan bool }).CloseNotify()
}

func (w *writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// body notes who first reads a request's body.
type body struct {
	io.ReadCloser
	log    *Log
	record *Request
	begun  atomic.Bool
}

func (b *body) Read(p []byte) (int, error) {
	if !b.begun.Swap(true) {
		at := callers()
		b.log.mu.Lock()
		b.record.Read = at
		b.log.mu.Unlock()
	}
	return b.ReadCloser.Read(p)
}
