package gauge

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Resource is what a request is for.
type Resource int

// The resources. Document is the page in a tab, and Frame one within it.
const (
	Other Resource = iota
	Document
	Frame
	Data
	Image
	Script
	Style
)

type request struct {
	method, url string
	resource    Resource
	document    bool
	// refused is set if the lab does not declare its origin.
	refused bool
	owned   bool // it began during an action, after the input
	status  int
	failure string
	done    bool
}

// network is what the gauge knows of requests and exceptions.
type network struct {
	open     map[string]*request
	document *request
	images   map[string]*request // those that failed, by address
	// unprompted has the failures and exceptions that also came with no action.
	unprompted map[string]bool
	// scriptless and unstyled are set if the harness refused this page a script
	// or a style sheet. What follows from that is not the app's fault.
	scriptless, unstyled bool
}

func newNetwork() network {
	return network{open: map[string]*request{}, images: map[string]*request{}, unprompted: map[string]bool{}}
}

var (
	telemetry = named(`analytic|telemetry|metric|beacon|gtag|tagmanager|plausible|sentry|segment\.|matomo|/(track|tracking|collect|rum|ping|heartbeat|log|logs)\b`)
	fonts     = named(`font`)
	// complaint is how pages say that something went wrong, and praise that it did not.
	complaint = named(`error|fail|could ?n[o'’]t|can[ ']?n?[o'’]?t\b|unable|wrong|invalid|required|must|missing|sorry|try again|problem|denied|unavailable|offline|incorrect|already|taken|too (long|short|many)|\bnot\b|n[’']t\b|please|at least`)
	praise    = named(`\b(saved|success(ful(ly)?)?|sent|added|updated|created|deleted|removed|done|thanks?|thank you|submitted|subscribed|complete[d]?|confirmed|archived|synced)\b|[✓✔]`)
	apology   = named(`could ?n[o'’]t|failed to|went wrong|try again|unable to`)
	waiting   = named(`^\W*(loading|saving|sending|working|please wait)\b`)
	notFound  = named(`^(404\b|(page )?not found)`)
	digits    = regexp.MustCompile(`\d+`)
)

func (r *request) path() string {
	if u, err := url.Parse(r.url); err == nil {
		return u.Path
	}
	return ""
}

func shapeOf(path string) string { return digits.ReplaceAllString(path, "#") }

func (r *request) String() string { return r.method + " " + r.path() }
func (r *request) key() string    { return shapeOf(r.String()) }
func (r *request) failed() bool   { return !r.refused && (r.status >= 400 || r.failure != "") }

func (r *request) writes() bool {
	return r.method != http.MethodGet && r.method != http.MethodHead && !telemetry.MatchString(r.url)
}

// explains reports whether the request may be why an action has shown nothing.
func (r *request) explains() bool {
	return !telemetry.MatchString(r.url) && (r.refused || r.resource == Frame || (r.document || r.resource == Data) && (r.failed() || !r.done))
}

// isBroken leaves out the answers that a link may rightly get, such as 403.
func (r *request) isBroken() bool {
	return !r.refused && (r.status == http.StatusNotFound || r.status == http.StatusGone || r.status == http.StatusMethodNotAllowed || r.status >= 500)
}

func (r *request) outcome() string {
	if r.status == 0 {
		return "with no response"
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)))
}

// Requested notes a request, or the next hop of one that was redirected.
func (g *Gauge) Requested(id, method, address string, resource Resource, refused bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if hop := g.open[id]; hop != nil {
		hop.done = true
	}
	r := &request{method: method, url: address, resource: resource, document: resource == Document, refused: refused, owned: g.now != nil}
	g.open[id] = r
	if r.owned {
		g.now.requests = append(g.now.requests, r)
	}
	switch {
	case r.document:
		g.document, g.scriptless, g.unstyled = r, false, false
	case refused && resource == Script && !telemetry.MatchString(address):
		g.scriptless = true
	case refused && resource == Style && !fonts.MatchString(address):
		g.unstyled = true
	}
}

// Answered notes a request's status, or why it got none. With neither, the page gave it up.
func (g *Gauge) Answered(id string, status int, failure string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.open[id]
	if r == nil {
		return
	}
	delete(g.open, id)
	r.status, r.failure, r.done = status, failure, true
	if r.failed() && r.resource == Image {
		g.images[r.url] = r
	} else if r.failed() && !r.owned {
		g.unprompted[r.key()] = true
	}
}

// Threw notes an uncaught exception.
func (g *Gauge) Threw(text string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.now == nil {
		g.unprompted[messageOf(text)] = true
	} else {
		g.now.exceptions = append(g.now.exceptions, text)
	}
}

// disown takes what happened before an action's input for the page's own doing.
func (g *Gauge) disown(a *action) {
	for _, r := range a.requests {
		if r.owned = false; r.failed() {
			g.unprompted[r.key()] = true
		}
	}
	for _, text := range a.exceptions {
		g.unprompted[messageOf(text)] = true
	}
}

var thrownAt = regexp.MustCompile(` at (\S+ \()?(https?|blob):\S+$`)

// messageOf leaves out the place, whose address differs from world to world.
func messageOf(exception string) string {
	first, _, _ := strings.Cut(exception, "\n")
	return thrownAt.ReplaceAllString(first, "")
}

// cause words an action, and returns its control and the page on which it began.
func (g *Gauge) cause(a *action) (words, control string, on Sight) {
	if a.use != nil {
		return "using " + a.use.Called, a.use.Called, a.use.Before
	}
	if t := a.Target; t.Name+t.Label != "" {
		control = labs.Target{Role: t.Role, Name: t.Name, Label: t.Label}.String()
		return "using " + control, control, g.last.Sight
	}
	if a.Kind == labs.ActionNavigate {
		return "opening a page", "", g.last.Sight
	}
	return "the action " + strings.ReplaceAll(string(a.Kind), "_", " "), "", g.last.Sight
}

func (a *action) waits() bool {
	return a.Kind == labs.ActionWait || a.Kind == labs.ActionWaitFor || a.Kind == labs.ActionScreenshot
}

func (g *Gauge) judgeExceptions(a *action) {
	if a.waits() || g.scriptless || slices.ContainsFunc(a.requests, func(r *request) bool { return r.refused && r.resource == Data }) {
		return
	}
	words, control, on := g.cause(a)
	for _, text := range a.exceptions {
		message := messageOf(text)
		// The browser under test has no clipboard, and the other is a notice, not an error.
		if strings.Contains(message, "Clipboard") || strings.Contains(message, "ResizeObserver loop") {
			continue
		}
		g.add(labs.SignalPageError, shapeOf(message), on, control, "%s throws an uncaught exception: %s", words, message).
			cleared = func() bool { return g.unprompted[message] }
	}
}

func (g *Gauge) judgeRequests(a *action, p Page) {
	words, control, on := g.cause(a)
	if failed, claim := g.unspoken(a, p); failed != nil {
		said := "the page says nothing"
		if claim {
			said = "the page says that it worked"
		}
		g.add(labs.SignalSilentFailure, failed.key(), on, control, "%s sends %s, which fails (%s), and %s", words, failed, failed.outcome(), said).
			cleared = func() bool { return g.unprompted[failed.key()] }
		return
	}
	u, r := a.use, g.document
	switch {
	case u == nil:
	case r != nil && slices.Contains(a.requests, r) && r.isBroken() && (u.Href != "" || p.Bare):
		g.add(labs.SignalBrokenLink, r.key(), on, control, "%s leads to %s, which answers %s", u.Called, r.path(), r.outcome())
	case u.Href != "" && p.Route != on.Route && notFound.MatchString(p.Heading) && !strings.Contains(u.Name, p.Heading):
		g.add(labs.SignalBrokenLink, p.Shape, on, control, "%s leads to %s, which says that it is not found", u.Called, p.Route)
	}
}

// unspoken returns a failed request of the action's of which the page does not
// tell, and whether it claims success.
func (g *Gauge) unspoken(a *action, p Page) (failed *request, claim bool) {
	if a.spoke || a.waits() || a.Kind == labs.ActionNavigate {
		return nil, false
	}
	_, _, before := g.cause(a)
	for _, r := range a.requests {
		switch {
		case failed != nil && r.key() == failed.key() && r.done && !r.failed():
			failed = nil // it was sent again, and worked
		case !r.failed() || telemetry.MatchString(r.url) || r.resource != Data && (!r.document || !r.writes()):
		case r.writes(), failed == nil && (p.Document == before.Document && (r.status == 0 || r.status >= 500) || a.use != nil && p.Looks == before.Looks):
			failed = r
		}
	}
	if failed == nil || p.Invalid > before.Invalid {
		return nil, false
	}
	silent := !failed.document
	for _, line := range g.newLines(before.Text, p.Text) {
		switch {
		case complaint.MatchString(line) && !waiting.MatchString(line):
			return nil, false
		case praise.MatchString(line) && failed.writes():
			claim = true
		case !waiting.MatchString(line) && (len(strings.Fields(line)) > 1 || !failed.writes() || len(line) > 12):
			silent = false // it may be a complaint in other words
		}
	}
	// A complaint that is still up from the last attempt.
	standing := a.use != nil && (p.Noticed || p.Repeated) || p.Notice && complaint.MatchString(p.Text) || apology.MatchString(p.Text)
	if claim || silent && !standing {
		return failed, claim
	}
	return nil, false
}

// newLines returns the lines that have appeared, other than counts that have
// changed and the participant's own words.
func (g *Gauge) newLines(before, after string) []string {
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[shapeOf(strings.TrimSpace(line))] = true
	}
	var lines []string
	for line := range strings.Lines(after) {
		line = strings.TrimSpace(line)
		if own := g.withoutTyped(line); !old[shapeOf(line)] && (own == line || complaint.MatchString(own) || praise.MatchString(own) && len(own) < 40 && !strings.HasPrefix(own, "…")) {
			lines = append(lines, own)
		}
	}
	return lines
}
