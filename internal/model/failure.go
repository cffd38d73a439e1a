package model

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// ErrNoKey is wrapped by a client's refusal to go without a key.
var ErrNoKey = errors.New("is not set")

// Failure is a request that got no usable reply. Its message says what to do.
type Failure struct {
	// Unbilled is set if the request is known to have cost nothing.
	Unbilled bool
	// TooLong is set if the conversation does not fit the model.
	TooLong bool
	// NoStore is set if the server does not continue stored exchanges.
	NoStore bool

	text      string
	cause     error
	temporary bool // another attempt may succeed
	after     time.Duration
}

func (f *Failure) Error() string { return f.text }
func (f *Failure) Unwrap() error { return f.cause }

// Server is what a Client needs to word its failures.
type Server struct {
	Host string
	// Key is removed from messages.
	Key string
	// KeyEnv and BaseURLEnv name the variables that a user would change.
	KeyEnv, BaseURLEnv string
}

// Rejection is what the body of an HTTP error says.
type Rejection struct {
	Message string
	// Quota is set if the account has no credit left, and NoModel if the model is unknown.
	Quota, NoModel bool
}

// Unanswered is the failure of a request that got no HTTP response, or one that
// could not be read.
func (s Server) Unanswered(err error) *Failure {
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &Failure{
			cause: op, Unbilled: true, temporary: true,
			text: s.sprintf("the model server at %s cannot be reached (%v); check that it is running, and BaseURL or %s", s.Host, op.Err, s.BaseURLEnv),
		}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok { // an address can hold a password
		err = withURL.Err
	}
	return &Failure{cause: err, temporary: true, text: s.sprintf("the request to the model server at %s failed: %v", s.Host, err)}
}

// Rejected is the failure of a request for model that got an HTTP error.
func (s Server) Rejected(res *http.Response, model string, r Rejection) *Failure {
	status := res.StatusCode
	uncertain := status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict
	f := &Failure{Unbilled: !uncertain, temporary: uncertain || status == http.StatusTooManyRequests && !r.Quota, after: retryAfter(res.Header)}
	advice := "the model server failed"
	switch {
	case r.Quota:
		advice = "the account's quota is exhausted; add credit or raise its usage limit, then run again"
	case status == http.StatusUnauthorized:
		advice = "the key was refused; set " + s.KeyEnv + " to a valid key for this server"
	case r.NoModel || status == http.StatusNotFound:
		advice = fmt.Sprintf("the model %q was not found; check its name, that the key's project may use it, and that the server's address ends in /v1", model)
	case status == http.StatusForbidden:
		advice = fmt.Sprintf("the key may not use the model %q; check the permissions of %s and its project", model, s.KeyEnv)
	case status == http.StatusTooManyRequests && f.after > 0:
		advice = fmt.Sprintf("the rate limit was reached and the server asks to wait %s; lower the lab's Concurrency or run again later", f.after.Round(time.Millisecond))
	case status == http.StatusTooManyRequests:
		advice = "the rate limit was reached; lower the lab's Concurrency or run again later"
	case f.Unbilled:
		advice = "the model server refused the request"
	}
	f.text = fmt.Sprintf("%s (%s answered %d: %.400s)", advice, s.Host, status, s.sprintf("%s", cmp.Or(r.Message, http.StatusText(status))))
	return f
}

func (s Server) sprintf(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	if s.Key == "" {
		return text
	}
	return strings.ReplaceAll(text, s.Key, "[REDACTED_SECRET]")
}

func retryAfter(h http.Header) time.Duration {
	for _, unit := range [][2]string{{"Retry-After-Ms", "ms"}, {"Retry-After", "s"}} {
		if _, err := strconv.ParseFloat(h.Get(unit[0]), 64); err == nil {
			d, _ := time.ParseDuration(h.Get(unit[0]) + unit[1])
			return d
		}
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	return 0
}
