package rules

import (
	"html"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// serverError finds a 5xx, a dropped connection, half an answer or none at all to an action, whatever the page makes of it.
func serverError(j *Judge, s *Step) {
	if s.isIdle() && s.prev != nil || s.Opened != nil {
		return
	}
	for _, q := range s.Requests {
		if !isServerError(q) || isRetried(s, q) || isSwitchedOff(s, q) || q.Hung() && s.prev.acted().Hung() != nil {
			continue
		}
		key, with := q.Method+" "+pathShape(q.Path(), j.IsOwn), ""
		from := s
		if sent := j.lastSent(s, q); sent != nil && oddityOf(sent) != "" {
			with, from = ", with "+oddityOf(sent), sent.first
		}
		if last := s.prev.acted(); q.Hung() && s.Write() == nil && last != nil && last.Write() != nil { // it may have left a lock held
			with, from = ", after "+last.did()+" has sent "+last.Write().String(), last
			if last.Sent != nil {
				from = last.Sent.first
			}
		}
		cause := key
		if asked, ok := searchedBy(s, q); ok {
			if cause = searchCause(asked, q); with == "" && kindOfValue(asked, nil) != "" {
				with = ", with " + kindOfValue(asked, nil) + " in " + label(asked.Control)
			}
		}
		f := j.report(labs.SignalServerError, cause, s, s.Before, "%s sends %s, which %s%s", s.did(), q.String(), fateOf(q), with)
		j.about(f, s.Before, s.Control)
		if s.Control == nil {
			f.Page, f.View = j.private(PageOf(s.After.URL)), j.ViewOf(s.After)
		}
		f.odd = len(with)
		f.Key, f.From, f.Requests = key, from.Step, []*facts.Request{q}
		f.Request, f.Answer = q.String(), AnswerOf(q)
		if q.Hung() {
			f.amend = func(f *Finding) {
				if j.Stalls(s.settled().next) {
					f.Text += "; nor is the next page answered"
				}
			}
		}
		f.unless = func() bool {
			return j.unprompted[requestKey(q)] && !isWrite(q) || isRetried(s, q) || hasRestarted(s, q)
		}
	}
}

// Hung returns the request of a step's that was given up for want of an answer, or nil.
func (s *Step) Hung() *facts.Request {
	if s != nil {
		if i := slices.IndexFunc(s.Requests, (*facts.Request).Hung); i >= 0 {
			return s.Requests[i]
		}
	}
	return nil
}

// Stalls reports whether a step has had no page, or none of some data that the first page got at once.
func (j *Judge) Stalls(s *Step) bool {
	return s.Hung() != nil || s != nil && slices.ContainsFunc(s.Requests, func(q *facts.Request) bool {
		first := slices.DeleteFunc(slices.Clone(j.steps[0].Requests), func(o *facts.Request) bool { return o.URL != q.URL || o.Method != q.Method })
		return !q.Done && q.Resource == facts.Data && len(first) == 1 && first[0].Status == http.StatusOK
	})
}

// searchedBy returns the search field, as a step left it, for which a page's script has made a request.
func searchedBy(s *Step, q *facts.Request) (Entry, bool) {
	if s.Control == nil || s.Control.Field == nil || !IsSearch(*s.Control) || q.Resource != facts.Data || isWrite(q) {
		return Entry{}, false
	}
	field, ok := Twin(s.After, *s.Control)
	return Entry{Control: field}, ok
}

// searchCause is the same for one search on all the lists that have it.
func searchCause(asked Entry, q *facts.Request) string {
	return fieldID(asked.Control) + " " + path.Base(q.Path())
}

func fateOf(q *facts.Request) string {
	if q.Status == 0 {
		return "gets no answer (" + q.Failure + ")"
	}
	return "answers " + q.Outcome()
}

func isServerError(q *facts.Request) bool {
	if !q.Failed() || isTelemetry(q) {
		return false
	}
	if q.Resource == facts.Script || q.Resource == facts.Style {
		return q.Hung() || q.Status > 0 && facts.IsServersFault(q.Failure)
	}
	return (q.Status >= http.StatusInternalServerError && q.RetryAfter == 0 || facts.IsServersFault(q.Failure)) &&
		(q.Resource == facts.Page || q.Resource == facts.Frame || q.Resource == facts.Data)
}

// isSwitchedOff reports whether a page has asked for something as it loaded, was told that this server does not offer that, and does without it.
func isSwitchedOff(s *Step, q *facts.Request) bool {
	refused := q.Status == http.StatusNotImplemented || q.Status == http.StatusServiceUnavailable
	return refused && q.Resource == facts.Data && !isWrite(q) && (s.prev == nil || s.Loaded()) && lacksNothing(s.After)
}

// lacksNothing reports whether a page shows no sign of missing data: it has content, and no complaint, spinner or list without rows.
func lacksNothing(v *facts.View) bool {
	lacks := v.Spinners > 0 || slices.ContainsFunc(v.Lists, func(l facts.List) bool { return len(l.Rows) == 0 }) ||
		slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return l.List == 0 && l.Zone != facts.Site && vocab.Complaint.In(l.Text) })
	return !lacks && slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return l.Zone == "" && l.Heading == 0 && !isLabel(v, l.Text) })
}

// hasRestarted reports whether a server that has taken a write was then away for a moment, as after a change of its settings.
func hasRestarted(s *Step, q *facts.Request) bool {
	if isWrite(q) || !s.Wrote() || !strings.Contains(q.Failure, "no connection") {
		return false
	}
	for at := s; at != nil && !at.Crashed; at = at.next {
		if at != s && slices.ContainsFunc(at.Requests, func(o *facts.Request) bool { return o.Status > 0 }) {
			return true
		}
	}
	return false
}

// isRetried reports whether the page sent a failed request again by itself, and that worked.
func isRetried(s *Step, failed *facts.Request) bool {
	for at, seen := s, false; at != nil && (at == s || at.isIdle()); at = at.next {
		for _, q := range at.Requests {
			if seen && q.Method == failed.Method && q.URL == failed.URL && q.Done && !q.Failed() {
				return true
			}
			seen = seen || q == failed
		}
	}
	return false
}

// lastSent returns the form whose values a request may have met: this step's, or the one that made the item shown.
func (j *Judge) lastSent(s *Step, q *facts.Request) *Submission {
	if s.Sent != nil && (s.Sent.Outcome == Unanswered || s.Write() == nil && !strings.Contains(q.URL, "?") && q.URL != "") { // it has none of the values
		return nil
	}
	if s.Sent != nil || isWrite(q) {
		return s.Sent
	}
	for _, sent := range slices.Backward(j.sent) {
		if s.Control != nil && slices.ContainsFunc(sent.Tags(), func(tag string) bool { return strings.Contains(rowTitle(s), tag) }) {
			return sent
		}
	}
	return nil
}

// oddityOf names what is unusual about a form's values, without giving them.
func oddityOf(sent *Submission) string {
	var odd []string
	last := ""
	for _, e := range sent.Entries {
		switch kind := kindOfValue(e, sent); kind {
		case "":
		case last:
			odd[len(odd)-1] += ", " + label(e.Control)
		default:
			odd, last = append(odd, kind+" in "+label(e.Control)), kind
		}
	}
	return strings.Join(odd[:min(len(odd), 3)], " and ")
}

func kindOfValue(e Entry, sent *Submission) string {
	value := e.Field.Value
	var kinds []string
	add := func(holds bool, kind string) {
		if holds {
			kinds = append(kinds, kind)
		}
	}
	if !e.IsText() && !e.Is("date", "time", "datetime-local") || e.Is("password") || IsSearch(e.Control) && value == "" {
		return ""
	}
	add(strings.TrimSpace(value) == "", "nothing")
	add(value == "0", "zero")
	add(strings.HasPrefix(value, "-"), "a negative number")
	add(len([]rune(value)) > 100, "a long text")
	add(strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII }), "letters outside ASCII")
	add(strings.ContainsAny(value, `'"`), "quotation marks")
	add(e.Is("text", "textarea", "search") && strings.ContainsAny(value, "#?/%&(") && !strings.Contains(value, "://"), "signs such as # ? / % &")
	add(e.Edited && e.Was != value && len(value) > 3 && len(kinds) == 0 && e.Is("text") && wasShownBefore(sent, value), "a name that exists")
	return strings.Join(kinds, ", ")
}

func wasShownBefore(sent *Submission, value string) bool {
	for s := sent.first.prev; s != nil; s = s.prev {
		if slices.ContainsFunc(s.After.Lists, func(l facts.List) bool { return having(l, value) > 0 }) {
			return true
		}
	}
	return false
}

var markup = regexp.MustCompile(`(?is)<(script|style)\b.*?(</(script|style)>|$)|<[^>]*(>|$)`)

// AnswerOf gives a request's status and, on a second line, the text of its body.
func AnswerOf(q *facts.Request) string { return strings.TrimSpace(q.Outcome() + "\n" + readable(q)) }

// readable is an answer's body without its markup.
func readable(q *facts.Request) string {
	if strings.Contains(q.MediaType, "html") {
		return oneLine(html.UnescapeString(markup.ReplaceAllString(q.Body, " ")))
	}
	return oneLine(q.Body)
}
