package inbox

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// serviceName is the marker by which GET /health tells a catch from any other server.
const serviceName = "humanish-comms-catch"

type health struct {
	OK      bool   `json:"ok"`
	Service string `json:"service"`
}

// catchAPI is the HTTP catch: it takes a POST as a message, whatever its path,
// and leaves the requests that reading has a route for, and all others, to reading, to which it adds GET /health.
func catchAPI(s *store, reading *http.ServeMux) http.Handler {
	reading.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, health{OK: true, Service: serviceName})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, route := reading.Handler(r); r.Method != http.MethodPost || route != "" {
			reading.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			s.refuse()
			refuse(w, http.StatusRequestEntityTooLarge, "a message may have at most 5 MiB")
			return
		}
		if err != nil {
			refuse(w, http.StatusBadRequest, "the request was cut short")
			return
		}
		messages, err := s.receive(r.URL.Path, body)
		switch {
		case errors.Is(err, errFull):
			refuse(w, http.StatusInsufficientStorage, err.Error())
		case err != nil:
			refuse(w, http.StatusBadRequest, err.Error())
		default:
			acknowledge(w, shapeOf(r.URL.Path), messages)
		}
	})
}

// acknowledge answers as the service does, so that its own client is content.
func acknowledge(w http.ResponseWriter, kind shape, messages []*message) {
	type sent struct {
		ID string `json:"id"`
	}
	all, receipts, first := []sent{}, []map[string]any{}, messages[0]
	for _, m := range messages {
		all = append(all, sent{m.id()})
		receipts = append(receipts, map[string]any{"id": m.id(), "MessageID": m.id(), "To": m.To[0], "SubmittedAt": m.At, "ErrorCode": 0, "Message": "OK"})
	}
	switch kind {
	case shapeSendGrid:
		w.Header().Set("X-Message-Id", first.id())
		w.WriteHeader(http.StatusAccepted)
	case shapeTwilio:
		reply(w, http.StatusOK, map[string]any{
			"sid": fmt.Sprintf("SM%032x", first.number), "status": "queued", "body": first.Text, "from": first.From,
		})
	case shapePostmark:
		reply(w, http.StatusOK, receipts[0])
	case shapePostmarkBatch:
		reply(w, http.StatusOK, receipts)
	case shapeResendBatch:
		reply(w, http.StatusOK, map[string]any{"data": all})
	case shapeResend:
		reply(w, http.StatusOK, sent{first.id()})
	}
}

// id is a GUID, as Resend's and Postmark's are: their .NET clients decode no other.
func (m *message) id() string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", m.number) }

// deliveries lists every request received, one JSON object a line.
func deliveries(s *store, token string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if token != "" && !equalSecrets(r.Header.Get("Authorization"), "Bearer "+token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "this catch needs its bearer token")
			return
		}
		w.Header().Set("Content-Type", "application/x-ndjson")
		encoder := json.NewEncoder(w)
		for _, d := range s.log() {
			if encoder.Encode(d) != nil {
				return
			}
		}
	}
}

func equalSecrets(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has gone
}

func refuse(w http.ResponseWriter, status int, reason string) {
	reply(w, status, map[string]string{"message": reason})
}

// serveHTTP answers on l until the function that it returns is called.
func serveHTTP(l net.Listener, handler http.Handler) (stop func()) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(l) }) // it ends when the server closes
	return func() {
		_ = server.Close()
		serving.Wait()
	}
}
