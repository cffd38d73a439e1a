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
	// instead says what came in place of an image.
	instead string
	done    bool
}

// network is what the gauge knows of requests and exceptions.
type network struct {
	open     map[string]*request
	document *request
	images   map[string]*request // those that failed, by address
	// unprompted has the failures and exceptions that also came with no action.
	unprompted map[string]bool
	// askers has, for each read that fails, the controls after whose use it did.
	askers map[string]map[string]bool
	// onSuccess has a write's key with each message that followed its success.
	onSuccess map[string]bool
	// scriptless and unstyled are set if the harness refused this page a script
	// or a style sheet. What follows from that is not the app's fault.
	scriptless, unstyled bool
}

func newNetwork() network {
	return network{open: map[string]*request{}, images: map[string]*request{}, unprompted: map[string]bool{}, askers: map[string]map[string]bool{}, onSuccess: map[string]bool{}}
}

var (
	telemetry = named(`analytic|telemetry|metric|beacon|gtag|tagmanager|plausible|sentry|segment\.|matomo|/(track|tracking|collect|rum|ping|heartbeat|keep-?alive|logs?|pageviews?|impressions?|pixel)/?($|\?)`)
	fonts     = named(`font`)
	notFound  = named(`^\W*(error )?404\b|^(\w+\W+)?(page )?not found\W*$`)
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

// Answered notes a request's status and media type, or why it got none. With
// neither, the page gave it up.
func (g *Gauge) Answered(id string, status int, mediaType, failure string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.open[id]
	if r == nil {
		return
	}
	delete(g.open, id)
	r.status, r.failure, r.done = status, failure, true
	if r.resource == Image && status == http.StatusOK && mediaType == "text/html" {
		r.instead = "with a web page"
	}
	if r.resource == Image && (r.failed() || r.instead != "") {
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

var (
	thrownAt      = regexp.MustCompile(` at (([^()]+ \()?(https?|blob):\S+|[\w.$]+ \((eval at |<anonymous>).*)$`)
	lineAndColumn = regexp.MustCompile(`:\d+:\d+\)?$`)
)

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

func waits(a labs.Action) bool {
	return a.Kind == labs.ActionWait || a.Kind == labs.ActionWaitFor || a.Kind == labs.ActionScreenshot
}

func (g *Gauge) judgeExceptions(a *action) {
	if waits(a.Action) || g.scriptless || slices.ContainsFunc(a.requests, func(r *request) bool { return r.refused && r.resource == Data }) {
		return
	}
	words, control, on := g.cause(a)
	for _, text := range a.exceptions {
		message := messageOf(text)
		if strings.Contains(message, "ResizeObserver loop") { // a notice, not an error
			continue
		}
		g.add(labs.SignalPageError, shapeOf(message)+lineAndColumn.FindString(text), on, control, "%s throws an uncaught exception: %s", words, message).
			cleared = func() bool { return g.unprompted[message] }
	}
}

func (g *Gauge) judgeRequests(a *action, p Page) {
	if g.judgeSilence(a, p) {
		return
	}
	_, control, on := g.cause(a)
	u, r := a.use, g.document
	switch {
	case u == nil:
	case r != nil && slices.Contains(a.requests, r) && r.isBroken() && (u.Href != "" || p.Bare):
		g.add(labs.SignalBrokenLink, r.key(), on, control, "%s leads to %s, which answers %s", u.Called, r.path(), r.outcome())
	case u.Href != "" && p.Route != on.Route && notFound.MatchString(p.Heading) && !strings.Contains(u.Name, p.Heading):
		g.add(labs.SignalBrokenLink, p.Shape, on, control, "%s leads to %s, which says that it is not found", u.Called, p.Route)
	}
}
