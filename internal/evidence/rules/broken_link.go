package rules

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// brokenLink finds a link or an image that leads nowhere. A 5xx is a server's error instead.
func brokenLink(j *Judge, s *Step) {
	j.checkImages(s)
	q, c := s.PageRequest(), s.Control
	if s.prev == nil && q != nil && isBroken(q) {
		j.report(labs.SignalBrokenLink, q.Path(), s, s.After, "the first page answers %s", q.Outcome()).Requests = []*facts.Request{q}
	}
	j.checkAddressLoads(s, q)
	if c == nil || !s.done() || s.Before.Foreign || q != nil && isBroken(q) && j.isPast(s) || j.looksUp(s) || isThePageAskedFor(s) {
		return
	}
	heading := s.After.Heading()
	saysSo := vocab.NotFound.In(heading) && len(heading) < 40 && !strings.Contains(c.Name, heading) && s.After.URL != s.Before.URL && !s.After.Foreign
	var f *Finding
	switch {
	case q != nil && isBroken(q) && (c.Href != "" || q.Method == http.MethodGet || len(s.After.Controls) == 0):
		f = j.report(labs.SignalBrokenLink, j.linkCause(s, q.URL), s, s.Before, "%s leads to %s, which answers %s%s", s.did(), q.Path(), q.Outcome(), j.madeWith(s, q))
		f.Requests, f.Request = []*facts.Request{q}, q.String()
	case q != nil && q.Status == http.StatusBadRequest && c.Href != "" && !vocab.SignOut.In(c.Name): // the app refuses its own address
		f = j.report(labs.SignalBrokenLink, j.causeOf(s), s, s.Before, "%s leads to %s, which answers %s", s.did(), PageOf(q.URL), q.Outcome())
		f.Requests, f.Request = []*facts.Request{q}, q.String()
	case saysSo && (c.Href != "" || s.Sent != nil):
		f = j.report(labs.SignalBrokenLink, j.linkCause(s, s.After.URL), s, s.Before, "%s leads to %s, which says that it is not found%s", s.did(), PageOf(s.After.URL), j.madeWith(s, &facts.Request{Method: http.MethodGet}))
	default:
		return
	}
	j.joinMenu(s, j.about(f, s.Before, c))
	if sent := j.lastSent(s, &facts.Request{Method: http.MethodGet}); sent != nil {
		f.From, f.odd = sent.first.Step, len(oddityOf(sent))
	}
}

// checkAddressLoads looks for an address that the page has put in the bar by itself, and the server does not know.
func (j *Judge) checkAddressLoads(s *Step, q *facts.Request) {
	if s.Control != nil || q == nil || q.Status != http.StatusNotFound || s.isIdle() {
		return
	}
	for at := s.prev; at != nil && !at.Wrote(); at = at.prev { // after a write its item may have gone
		if at.Control != nil && !at.Loaded() && at.Before.URL != at.After.URL && at.After.URL == s.After.URL && at.After.Status < 400 && !vocab.NotFound.In(at.After.Heading()) {
			f := j.report(labs.SignalBrokenLink, "reload", s, at.Before, "%s shows a view at %s, which answers %s when it is loaded afresh", at.did(), q.Path(), q.Outcome())
			j.about(f, at.Before, at.Control)
			f.From, f.Requests, f.Request = at.Step, []*facts.Request{q}, q.String()
			return
		}
	}
}

// isPast reports whether a link stands in another list than that from which its item was deleted, as in a log of what was done.
func (j *Judge) isPast(s *Step) bool {
	c := s.Control
	return c.Row > 0 && len(c.Name) > 3 && slices.ContainsFunc(j.steps, func(o *Step) bool {
		from := o.origin()
		return o.Wrote() && from != nil && Deletes(*from.Control) && from.Before.ListOf(*from.Control).Key != s.Before.ListOf(*c).Key &&
			indexWord(strings.Join(from.Before.RowOf(*from.Control), " "), c.Name, true) >= 0
	})
}

// looksUp reports whether a form has written nothing, and asked for what was typed: in a path, from one that works, or
// from one whose answer names what the field is for, as a page for any unknown address does not. There may be no such item.
func (j *Judge) looksUp(s *Step) bool {
	if s.Sent == nil || s.Write() != nil {
		return false
	}
	asked := pathOf(s.After)
	if asked == pathOf(s.Before) || slices.ContainsFunc(j.steps, func(o *Step) bool { return o.Loaded() && o.After.Status == http.StatusOK && pathOf(o.After) == asked }) {
		asked = s.After.URL
	}
	return slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool {
		named := !IsSearch(e.Control) && slices.ContainsFunc(s.News, func(l facts.Line) bool {
			return l.Zone != facts.Site && !strings.Contains(l.Text, pathOf(s.After)) && isBlamed(e.Control, l.Text)
		})
		return e.IsText() && (named || letters(e.Field.Value) != "" && strings.Contains(lettersOfAddress(asked), letters(e.Field.Value)))
	})
}

// isThePageAskedFor reports whether a link has led to a page that is named as it is and has something to do, or that
// invites to make what is missing, as a wiki's does. Its status only says that it is empty.
func isThePageAskedFor(s *Step) bool {
	const stem = 4
	v := s.After
	if v.Status != http.StatusNotFound || slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return vocab.NotFound.In(l.Text) }) {
		return false
	}
	heading := v.Heading()
	named := slices.ContainsFunc(strings.Fields(s.Control.Name), func(word string) bool {
		start := []rune(letters(word))
		return len(start) >= stem && strings.Contains(letters(heading), string(start[:stem]))
	})
	offers := slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return c.Zone == "" && (c.Field != nil && !IsSearch(c) || vocab.Create.Begins(c.Name))
	})
	invites := slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return l.Heading > 0 && l.Zone == "" && vocab.Create.Begins(l.Text) })
	return named && offers && !strings.Contains(heading, pathOf(v)) || invites
}

// linkCause is the same for the links of all rows, for all links to one address, and for one link wherever it leads.
func (j *Judge) linkCause(s *Step, address string) string {
	if s.Control.Row > 0 && j.IsOwn(rowTitle(s)) && !j.met(labs.SignalBrokenLink, j.ShapeOf(address)) {
		return j.causeOf(s)
	}
	cause := j.ShapeOf(address)
	if i := slices.IndexFunc(j.deadLinks, func(d deadLink) bool { return d.place == s.Control.Place && d.name == s.Control.Name }); i >= 0 && !j.met(labs.SignalBrokenLink, cause) {
		return strings.TrimPrefix(j.deadLinks[i].finding.ID, string(labs.SignalBrokenLink)+" ")
	}
	return cause
}

// deadLink is the first meeting of a link that leads nowhere.
type deadLink struct {
	place, name string
	finding     *Finding
}

// joinMenu lets the first of several links that stand alike speak for the rest, if none of those works.
func (j *Judge) joinMenu(s *Step, f *Finding) {
	c := s.Control
	if i := slices.IndexFunc(j.deadLinks, func(d deadLink) bool { return d.finding.ID == f.ID }); i >= 0 {
		f.Key, f.unless, f.amend = j.deadLinks[i].finding.Key, j.deadLinks[i].finding.unless, j.deadLinks[i].finding.amend
		return
	}
	if c.Href == "" || c.Name == "" {
		return
	}
	j.deadLinks = append(j.deadLinks, deadLink{c.Place, c.Name, f})
	fellows := s.Before.Where(func(o facts.Control) bool { return o.Place == c.Place })
	works := func() bool {
		return slices.ContainsFunc(j.steps, func(o *Step) bool {
			return o.After.Status < 400 && slices.ContainsFunc(fellows, func(link facts.Control) bool { return link.Href == o.After.URL }) && !vocab.NotFound.In(o.After.Heading())
		})
	}
	j.speakFor(j.joinGroup(c.Place, f.View, f.Key), f, works, func(others int) string {
		if others == 1 {
			return "; so does another link beside it"
		}
		return fmt.Sprintf("; %d more links beside it lead nowhere", others)
	})
}

func (j *Judge) madeWith(s *Step, q *facts.Request) string {
	if sent := j.lastSent(s, q); sent != nil && oddityOf(sent) != "" {
		return "; the item was saved with " + oddityOf(sent)
	}
	return ""
}

// isBroken leaves out the answers that a link may rightly get, such as 403.
func isBroken(q *facts.Request) bool {
	return !q.Blocked && (slices.Contains([]int{http.StatusNotFound, http.StatusGone, http.StatusMethodNotAllowed}, q.Status) || strings.Contains(q.Failure, "TOO_MANY_REDIRECTS"))
}

// checkImages gives the images of one folder one cause, if several of them fail.
func (j *Judge) checkImages(s *Step) {
	for _, address := range s.After.Images {
		i := slices.IndexFunc(s.Requests, func(q *facts.Request) bool { return q.URL == address })
		if i < 0 || s.After.Foreign || imageFault(s.Requests[i]) == "" {
			continue
		}
		q := s.Requests[i]
		shape := pathShape(q.Path(), j.IsOwn)
		g := j.joinGroup(path.Dir(shape)+imageFault(q), j.ViewOf(s.After), "image "+shape)
		if g.isOne() && g.first != "" && g.first != string(labs.SignalBrokenLink)+" "+shape {
			j.noteView(g.first, j.ViewOf(s.After))
			continue
		}
		f := j.report(labs.SignalBrokenLink, shape, s, s.After, "the image %s answers %s", q.Path(), imageFault(q))
		f.Key, f.View = "image "+shape, cmp.Or(g.known.View, f.View)
		f.Request, f.Requests, f.Target = q.String(), []*facts.Request{q}, labs.CSS(`img[src$="`+q.Path()[strings.LastIndex(q.Path(), "/")+1:]+`"]`)
		j.speakFor(g, f, func() bool { return false }, func(int) string { return ", as do others in its folder" })
	}
}

// imageFault says how the request for an image that did not load was answered, if that is the app's fault.
func imageFault(q *facts.Request) string {
	switch {
	case q.Status == http.StatusOK && q.MediaType == "text/html":
		return "with a web page"
	case q.Failed() && q.Status != http.StatusTooManyRequests:
		return q.Outcome()
	}
	return ""
}
