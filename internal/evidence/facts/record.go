// Package facts is what a browser reports of a session: one plain record for
// each action. It judges nothing. Package rules finds signals in the records,
// and the explorer draws its map from them.
package facts

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Record is one action and what came of it.
type Record struct {
	// Step is the number of actions attempted, this one included.
	Step int `json:"step"`
	// Action has no Do if the page changed by itself, or is the session's first.
	Action labs.SignalStep `json:"action"`
	// Control is what the action was done to, as Before has it.
	Control *Control `json:"control,omitempty"`
	// Obstacle says why the action failed, if it did.
	Obstacle Obstacle `json:"obstacle,omitempty"`
	// Before is the After of the record before. Neither is nil.
	Before *View `json:"-"`
	After  *View `json:"view"`

	Requests   []*Request  `json:"requests,omitempty"`
	Exceptions []Exception `json:"exceptions,omitempty"`
	// Opened is a dialog of the browser's that now blocks the page, so that After is
	// Before. The record that has it as Answered goes on with the same Control.
	Opened   *Dialog `json:"opened,omitempty"`
	Answered *Dialog `json:"answered,omitempty"`
	// Focus has what went wrong with the focus while Tab moved it.
	Focus []Flaw `json:"focus,omitempty"`
	// Froze is for how long a script kept the page from responding, if it had to be stopped.
	Froze time.Duration `json:"froze,omitempty"`
	// Circled is set if pages went on loading one another until that was stopped.
	Circled bool `json:"circled,omitempty"`
	// Crashed is set if the app has ended. The next record is of a fresh world.
	Crashed bool `json:"crashed,omitempty"`
	Traces
}

// Traces are the effects of an action that its views do not show.
type Traces struct {
	// Noticed is set by a download, a sound, a copy, scrolling and the like.
	Noticed bool `json:"noticed,omitempty"`
	// Rejected is set if the browser's own check of a form stopped it.
	Rejected bool `json:"rejected,omitempty"`
	// Redrawn is set if anything was added or removed, be it the same again, and
	// Said has the texts that were put up, however briefly.
	Redrawn bool     `json:"redrawn,omitempty"`
	Said    []string `json:"said,omitempty"`
}

// Obstacle is why an action failed.
type Obstacle string

// The obstacles. Unchanged is for a box that was pressed and kept its state.
const (
	Covered   Obstacle = "covered"
	Disabled  Obstacle = "disabled"
	Unchanged Obstacle = "unchanged"
	Other     Obstacle = "other"
)

// Dialog is an alert, a confirm, a prompt or a beforeunload.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Exception is one that the page did not catch.
type Exception struct {
	Message string `json:"message"`
	// Stack begins where it was thrown.
	Stack []Call `json:"stack,omitempty"`
}

// Call is a place in a script. Line and Column count from 0.
type Call struct {
	URL    string `json:"url"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Resource is what a request is for.
type Resource string

// The resources that matter. Page is the document of a tab, and Frame one within it.
const (
	Page   Resource = "page"
	Frame  Resource = "frame"
	Data   Resource = "data"
	Image  Resource = "image"
	Script Resource = "script"
	Style  Resource = "style"
)

// Request is one request, or one hop of a redirect.
type Request struct {
	Method   string    `json:"method"`
	URL      string    `json:"url"`
	Resource Resource  `json:"resource,omitempty"`
	Began    time.Time `json:"-"`
	// Operation is as [OperationOf] has it. Reads is for the rules to set, if they know that operation to change nothing.
	Operation string `json:"operation,omitempty"`
	Reads     bool   `json:"-"`
	// Blocked is set if the harness kept it in, as undeclared or avoided.
	Blocked bool `json:"blocked,omitempty"`
	// Done is set once it has a Status or a Failure, or the page has given it up.
	Done      bool   `json:"done,omitempty"`
	Status    int    `json:"status,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	Failure   string `json:"failure,omitempty"`
	// Body is the start of the answer, if that is a 5xx.
	Body       string        `json:"body,omitempty"`
	RetryAfter time.Duration `json:"retryAfter,omitempty"`
	// Took is how long the server needed to begin its answer.
	Took time.Duration `json:"took,omitempty"`
}

var strayPercent = regexp.MustCompile(`%([^\da-fA-F]|.[^\da-fA-F]|.?$)`)

// ParseURL is url.Parse for an address as a browser has it, in which a % may stand for itself.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil {
		return url.Parse(strayPercent.ReplaceAllStringFunc(address, func(s string) string { return strings.ReplaceAll(s, "%", "%25") }))
	}
	return u, nil
}

// Path is that of the request's address.
func (r *Request) Path() string {
	if u, err := ParseURL(r.URL); err == nil {
		return u.Path
	}
	return ""
}

func (r *Request) String() string { return r.Method + " " + r.Path() }

// Failed reports whether the app answered with an error, or not at all.
func (r *Request) Failed() bool { return !r.Blocked && (r.Status >= 400 || r.Failure != "") }

// TimedOut begins the Failure of a request that was given up for want of an answer.
const TimedOut = "timed out"

// IsServersFault reports whether a Failure says that the server broke off, was away, or sent what is no HTTP or cannot be unpacked.
func IsServersFault(failure string) bool { return serversFault.MatchString(failure) }

var serversFault = regexp.MustCompile(`EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED)|no connection|CONTENT_(LENGTH_MISMATCH|DECODING)|CHUNKED_ENCODING|RESPONSE_HEADERS_|INVALID_(HTTP_RESPONSE|REDIRECT)|^` + TimedOut)

// Hung reports whether the server kept a request waiting until that was given up.
func (r *Request) Hung() bool { return strings.HasPrefix(r.Failure, TimedOut) }

// Outcome puts the answer in words.
func (r *Request) Outcome() string {
	if r.Status == 0 {
		return "with nothing (" + r.Failure + ")"
	}
	status := strings.TrimSpace(fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)))
	if IsServersFault(r.Failure) {
		return status + " with a broken or unfinished body (" + r.Failure + ")"
	}
	return status
}

// Loaded reports whether After is another document than Before.
func (r *Record) Loaded() bool { return r.Before.Document != r.After.Document }

// PageRequest returns the last request for a tab's document, or nil.
func (r *Record) PageRequest() *Request {
	for _, q := range slices.Backward(r.Requests) {
		if q.Resource == Page {
			return q
		}
	}
	return nil
}

// Presses reports whether the action is a press of that key.
func (r *Record) Presses(key string) bool {
	return r.Action.Do == labs.ActionKeypress && strings.EqualFold(strings.Join(r.Action.Keys, "+"), key)
}

// Link gives each record of a stored session the Before that storing left out.
func Link(records []*Record) {
	for i, r := range records {
		r.Before = records[max(0, i-1)].After
	}
}
