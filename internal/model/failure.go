package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Failure is a request that got no usable reply. Its message says what to do,
// and gives the service's own reason.
type Failure struct {
	// Unbilled is set if the request is known to have cost nothing.
	Unbilled bool
	// TooLong is set if the conversation does not fit the model.
	TooLong bool
	// NoStore is set if the server does not continue stored exchanges.
	NoStore bool

	text  string
	cause error
	// temporary is set if another try may succeed, and overloaded if waiting is the cure.
	temporary, overloaded bool
	after                 time.Duration
	// objection is what a server said of a request that it would not take.
	objection string
}

func (f *Failure) Error() string { return f.text }
func (f *Failure) Unwrap() error { return f.cause }

// Refuses reports whether the server would not take the request, and named one
// of these parameters in saying so.
func (f *Failure) Refuses(params ...string) bool {
	for _, param := range params {
		if strings.Contains(f.objection, param) || strings.Contains(f.objection, "support "+strings.ReplaceAll(param, "_", " ")) {
			return true
		}
	}
	return false
}

// Unsent is the failure of a request that never left.
func Unsent(err error) *Failure { return &Failure{Unbilled: true, text: err.Error(), cause: err} }

// Unanswered is the failure of a request that got no whole HTTP response.
func (s *Server) Unanswered(err error) *Failure {
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &Failure{
			cause: op, Unbilled: true, temporary: true,
			text: s.sprintf("the model server at %s cannot be reached (%v); check that it is running, and BaseURL or %s", s.URL.Host, op.Err, s.api.BaseURLEnv),
		}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok { // an address can hold a password
		err = withURL.Err
	}
	return &Failure{cause: err, temporary: true, text: s.sprintf("the request to the model server at %s failed: %v", s.URL.Host, err)}
}

// Unreadable is the failure of a request whose reply is not of the API's form.
func (s *Server) Unreadable() *Failure {
	return s.Unanswered(fmt.Errorf("its reply is not a %s API object", s.api.Name))
}

var (
	noCredit = regexp.MustCompile(`insufficient_quota|spend_limit|billing_error|billing_hard_limit|credit balance|api usage limits`)
	noModel  = regexp.MustCompile(`\bmodels?\b|model_not_found|deployment`)
	tooLong  = regexp.MustCompile(`context_length_exceeded|exceed_context_size|prompt is too long|maximum context length|exceeds the maximum number of tokens`)
)

// statusOverloaded is Anthropic's.
const statusOverloaded = 529

// Rejected is the failure of a request for model that got an HTTP error.
func (s *Server) Rejected(status int, header http.Header, body []byte, model string) *Failure {
	r := rejectionOf(body).relayed()
	said := strings.ToLower(fmt.Sprintln(r.Code, r.Type, r.Param, r.Message))
	quota := status == http.StatusPaymentRequired || status < 500 && noCredit.MatchString(said)
	invalid := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity || status == http.StatusNotImplemented
	uncertain := status >= 500 && !invalid || status == http.StatusRequestTimeout || status == http.StatusConflict
	f := &Failure{Unbilled: !uncertain, after: retryAfter(header), TooLong: invalid && tooLong.MatchString(said)}
	f.overloaded = !quota && (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable || status == statusOverloaded)
	f.temporary = uncertain || f.overloaded
	if (invalid || status == http.StatusNotFound) && !f.TooLong { // a gateway finds no provider that takes it
		f.objection = said
	}

	advice := "the model server failed"
	switch {
	case quota:
		advice = "the account's quota is exhausted; add credit or raise its usage limit, then run again"
	case status == http.StatusUnauthorized && s.key == "":
		advice = "the server wants a key, and a Free one is sent none; give it in Headers"
	case status == http.StatusUnauthorized:
		advice = "the key was refused; set " + s.key + " to a valid key for this server"
	case status == http.StatusNotFound && strings.Contains(said, "no endpoints found"):
		advice = fmt.Sprintf("the gateway has no provider of %q that takes this request; choose another model", model)
	case strings.Contains(said, "model_not_found") || status == http.StatusNotFound && noModel.MatchString(said):
		advice = fmt.Sprintf("the model %q was not found; check its name, and that the key may use it", model)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		advice = fmt.Sprintf("the server has no %s API at %s; check the path and the query of BaseURL or %s", s.api.Name, s.URL.Path, s.api.BaseURLEnv)
		if !strings.HasSuffix(s.api.Route, "/completions") {
			advice += ", and use labs.Chat (chat-tools) if it has only Chat Completions"
		}
	case status < 400:
		advice = "the model server redirects, and a key is not sent on; set BaseURL to the address that it has moved to"
	case status == http.StatusForbidden:
		advice = fmt.Sprintf("the key may not use the model %q; check the permissions of %s", model, cmp.Or(s.key, "the server"))
	case status == http.StatusTooManyRequests && f.after > 0:
		advice = fmt.Sprintf("the rate limit was reached and the server asks to wait %s; lower the lab's Concurrency or run again later", f.after.Round(time.Millisecond))
	case status == http.StatusTooManyRequests:
		advice = "the rate limit was reached; lower the lab's Concurrency or run again later"
	case f.overloaded:
		advice = "the model server is overloaded; run again later"
	case f.Unbilled:
		advice = "the model server refused the request"
	}
	reason := strings.Fields(s.sprintf("%s", cmp.Or(r.Message, r.code(), http.StatusText(status))))
	f.text = fmt.Sprintf("%s (%s answered %d: %.400s)", advice, s.URL.Host, status, strings.Join(reason, " "))
	return f
}

// rejection is what the body of an error says.
type rejection struct {
	Message, Type string
	Code, Param   any
	// Metadata.Raw is the body in which a gateway's provider gave its own reason.
	Metadata struct{ Raw json.RawMessage }
	// inError is set if it stood under the key "error".
	inError bool
}

func (r rejection) code() string {
	code, _ := r.Code.(string)
	return code
}

// status returns the code if that is an HTTP status, and otherwise 0.
func (r rejection) status() int {
	if code, _ := r.Code.(float64); code >= 400 && code < 600 {
		return int(code)
	}
	return 0
}

// rejectionOf reads the forms in which servers and gateways give a reason.
func rejectionOf(body []byte) (r rejection) {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var outer struct{ Error, Detail json.RawMessage }
	if json.Unmarshal(body, &outer) != nil {
		if text := strings.TrimSpace(string(body)); !strings.HasPrefix(text, "<") {
			r.Message = strings.ToValidUTF8(text, "")
		}
		return r
	}
	_ = json.Unmarshal(body, &r) // a field of another type is left out
	inner := outer.Detail
	if r.inError = len(outer.Error) > 0 && string(outer.Error) != "null"; r.inError {
		inner = outer.Error
	}
	var text string
	if json.Unmarshal(inner, &text) != nil {
		if _ = json.Unmarshal(inner, &r); r.code() == "" {
			text = string(inner)
		}
	}
	r.Message = cmp.Or(r.Message, text)
	return r
}

// relayed adds the reason of the provider behind a gateway, if r holds one.
func (r rejection) relayed() rejection {
	body := string(r.Metadata.Raw)
	_ = json.Unmarshal(r.Metadata.Raw, &body) // it is quoted, or else the object itself
	if theirs := rejectionOf([]byte(body)); theirs.Message != "" {
		r.Message += ": " + theirs.Message
		r.Type, r.Code, r.Param = theirs.Type, theirs.Code, theirs.Param
	}
	return r
}

func (s *Server) sprintf(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	for _, secret := range s.Secrets {
		text = strings.ReplaceAll(text, secret, "[REDACTED_SECRET]")
	}
	return text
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
