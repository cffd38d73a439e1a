package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/world/applog"
	"github.com/humanishtest/humanish/internal/world/locate"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

const (
	// causeLimit bounds the search for the cause of one signal.
	causeLimit = 10 * time.Second
	// outputLag is how long after an answer a program's output may still be about it.
	outputLag = 250 * time.Millisecond

	mostRequests = 4
	mostLogLines = 8
	longestQuote = 300
	largestMap   = 32 << 20
)

// cause is what a signal gets beside its text. All of it is redacted.
type cause struct {
	source []labs.SourceLine
	log    []string
	// answer replaces the browser's if the app panicked.
	answer string
}

// addCauses gives findings their places and logs. The page is searched once for each id.
func (f *follower) addCauses(ctx context.Context, found []*rules.Finding) {
	if f.session.rehearsal != nil {
		return
	}
	if f.places == nil {
		f.places = map[string][]labs.SourceLine{}
	}
	for _, finding := range found {
		places, known := f.places[finding.ID]
		c := f.causeOf(ctx, finding, !known)
		if !known || finding.Kind == labs.SignalServerError {
			places, f.places[finding.ID] = c.source, c.source
		}
		if finding.Source, finding.Log = places, c.log; c.answer != "" {
			finding.Answer = c.answer
		}
	}
}

// causeOf looks for the cause of a finding, while its page is open.
func (f *follower) causeOf(ctx context.Context, found *rules.Finding, onPage bool) cause {
	r, w := f.run, f.session.world
	ctx, cancel := context.WithTimeout(ctx, causeLimit)
	defer cancel()
	var page browser.Sources
	if onPage = onPage && r.hasSource(w) && found.Kind != labs.SignalServerError; onPage {
		page = f.browser.Sources(ctx, found.Target, found.Literal, found.Stack)
		page.HTML += textOf(f.judge.Last().Before) // the control may be on a page that has been left
	}
	// A source map is the app's own, and may be too broken or too large to read.
	c, _ := bounded.Call(ctx, 0, func(ctx context.Context) (c cause, _ error) {
		var requests []cause
		for _, q := range found.Requests {
			if len(requests) < mostRequests && isJourney(q) {
				requests = append(requests, r.served(w, q))
			}
		}
		if len(requests) > 0 {
			c = requests[0]
		}
		if onPage {
			c.source = r.placesOf(found, page, requests, func(u *url.URL) []byte { return fetch(ctx, w, u) })
		}
		return c, nil
	})
	return c
}

func textOf(v *facts.View) string {
	var text strings.Builder
	for _, line := range v.Lines {
		text.WriteString(line.Text + "\n")
	}
	for _, c := range v.Controls {
		text.WriteString(c.Name + "\n")
	}
	return text.String()
}

// hasSource reports whether the module may be the source of the subject.
func (r *run) hasSource(w *subject.World) bool {
	_, cloned := r.lab.Subject.(labs.Clone)
	u, err := url.Parse(w.URL)
	return !cloned && err == nil && loopback.Host(u.Hostname())
}

// placesOf orders what is known of a finding by how likely it is to be the cause of one of its kind.
func (r *run) placesOf(f *rules.Finding, page browser.Sources, requests []cause, fetch func(*url.URL) []byte) []labs.SourceLine {
	m := r.module()
	for i, frame := range page.Stack {
		if u, err := url.Parse(frame.URL); err == nil && frame.Source == "" && slices.Contains([]string{".js", ".mjs"}, path.Ext(u.Path)) {
			page.Stack[i].Source = string(fetch(u)) // the page has been left
		}
	}
	if page.Control.Tag == "" {
		page.Control.Text = cmp.Or(f.Target.Name, f.Target.Label, f.Target.Text)
	}
	thrown, listeners, control := m.Frames(page.Stack, fetch), m.Frames(page.Listeners, fetch), m.Element(page.Control, page.HTML)
	text := m.Text(f.Literal, page.HTML)
	if text == nil {
		text = m.Element(page.Holder, page.HTML)
	}
	var handlers []labs.SourceLine
	for _, q := range requests {
		handlers = append(handlers, locate.First(1, q.source)...)
	}
	switch f.Kind {
	case labs.SignalBrokenLink:
		return locate.Likeliest(r.linksTo(f, page.HTML), control, listeners)
	case labs.SignalBrokenText, labs.SignalCutOff, labs.SignalUnnamedControl:
		return locate.Likeliest(text, control, locate.First(1, listeners))
	}
	return locate.Likeliest(thrown, locate.First(1, handlers), locate.First(1, listeners), handlers, control, listeners, text)
}

// linksTo returns the line that has the address of a finding's request.
func (r *run) linksTo(f *rules.Finding, html string) []labs.SourceLine {
	if len(f.Requests) == 0 {
		return nil
	}
	return r.module().Link(f.Requests[0].Path(), html)
}

// served returns what the app's side knows of a request.
func (r *run) served(w *subject.World, q *facts.Request) (s cause) {
	u, err := url.Parse(q.URL)
	if err != nil || !isOf(w, u) {
		return s
	}
	record, inProcess := w.Log.Find(q.Method, u, q.Began)
	if !inProcess {
		record = applog.Request{Began: q.Began}
		if q.Status != 0 {
			record.Ended = q.Began.Add(q.Took + outputLag)
		}
	}
	output := w.Log.During(record, r.evident)
	if s.log = r.excerpt(output); record.Panic != "" {
		s.answer = q.Outcome() + "\n" + r.quote("panic: "+record.Panic)
	}
	if !r.hasSource(w) {
		return s
	}
	m := r.module()
	code := m.Served(record)
	route := m.Route(q.Method, u.Path, code.Handler)
	if code.Handler == nil {
		code.Handler = locate.First(1, route)
	}
	deeper := code.Panic
	if q.Hung() {
		deeper = m.Named(record.Waiting())
	}
	if deeper == nil && q.Failed() {
		deeper = m.Named(output + "\n" + q.Body)
	}
	if deeper == nil && q.Failed() {
		deeper = locate.First(1, m.Raised(output+"\n"+q.Body))
	}
	s.source = locate.Likeliest(locate.First(2, deeper), code.Handler, locate.First(1, code.Helpers), route[max(0, len(route)-1):])
	return s
}

func isOf(w *subject.World, u *url.URL) bool {
	own, err := url.Parse(w.URL)
	return err == nil && own.Scheme == u.Scheme && own.Host == u.Host
}

// quote is one short, redacted line of what the app wrote.
func (r *run) quote(text string) string {
	return r.redactor.Clip(strings.Join(strings.Fields(r.evident(text)), " "), longestQuote)
}

// excerpt keeps both ends of a log, since a stack has its message at the one or the other.
func (r *run) excerpt(output string) (lines []string) {
	all := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if over := len(all) - mostLogLines; over > 0 {
		all = slices.Replace(all, mostLogLines/2, mostLogLines/2+over+1, fmt.Sprintf("… %d more lines", over+1))
	}
	for _, line := range all {
		lines = append(lines, r.quote(line))
	}
	return lines
}

// fetch gets a script or a source map from the subject, and from nowhere else.
func fetch(ctx context.Context, w *subject.World, u *url.URL) []byte {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil || !isOf(w, u) {
		return nil
	}
	answer, err := w.Client.Transport.RoundTrip(request) // which follows no redirect
	if err != nil {
		return nil
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(answer.Body, largestMap))
	return data
}
