package tuning

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// links is a reading list in htmx, with a live search and rows that are edited in place.
var links = defects.App{Name: "links", New: newReadingList, Defects: []defects.Defect{
	{
		Switch: "spaceInTopic", Report: "https://github.com/TiddlyWiki/TiddlyWikiLinks/issues/24",
		What:  "An entry's link to a topic that has a space in its name leads to a 404.",
		Kinds: kinds{labs.SignalBrokenLink, labs.SignalSilentFailure}, Names: "urban.{1,3}planning",
		Steps: steps{labs.Click(labs.Link("#urban planning").In("Why buses bunch"))},
		Wrong: labs.TextIncludes("404"),
	},
	{
		Switch: "escapedTwice", Report: "https://github.com/nextcloud/contacts/issues/3948",
		What:  "An ampersand in a title reads &amp; once it is saved.",
		Kinds: kinds{labs.SignalLostInput, labs.SignalNotSaved, labs.SignalBrokenText}, Names: `&(amp|lt|gt|#3\d);|\btitle\b`,
		Steps: steps{labs.Fill(labs.Field("Title"), "Salt & fat"), labs.Click(labs.Button("Add to list"))},
		Wrong: labs.TextIncludes("Salt &amp; fat"),
	},
	{
		Switch: "cancelSaves", Report: "https://github.com/mautic/mautic/issues/6916",
		What:  "Cancel saves the changes to an entry.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "cancel",
		Steps: steps{
			labs.Click(labs.Button("Edit").In("Why buses bunch")), labs.Fill(labs.CSS("li [name=title]"), "Trams"), labs.Click(labs.Button("Cancel")), labs.Visit("/"),
		},
		Wrong: labs.TextIncludes("Trams"),
	},
	{
		Switch: "pageKept", Report: "https://github.com/singnet/snet-betav1-dapp/issues/224",
		What:  "A search made from the second page finds nothing.",
		Kinds: kinds{labs.SignalWrongList}, Names: "search|older",
		Steps: steps{labs.Click(labs.Button("Older")), labs.Fill(labs.Field("Search"), "buses"), labs.WaitUntil(labs.URLIncludes("buses"))},
		Wrong: labs.TextIncludes("Nothing here"),
	},
	{
		Switch: "countsRead", Report: "https://github.com/FreshRSS/FreshRSS/issues/8347",
		What:  "The count beside Unread includes entries that are read.",
		Kinds: kinds{labs.SignalWrongList}, Names: "unread",
		Steps: steps{labs.Visit("/unread"), labs.WaitFor(labs.Text("4 found"))},
		Wrong: labs.TextIncludes("Unread (8)"),
	},
}}

type entry struct {
	ID                 int
	Title, Note, Topic string
	Read               bool
}

type readingList struct {
	*defects.Site
	on      defects.Switches
	entries []*entry
	last    int
}

var topics = []string{"cooking", "science", "urban planning"}

func newReadingList(on defects.Switches) http.Handler {
	l := &readingList{Site: defects.NewSite(files, "links.html", on), on: on, last: 8, entries: []*entry{
		{8, "Why buses bunch", "Short, with a good diagram", topics[2], false},
		{7, "A week of sourdough", "", topics[0], true},
		{6, "How tides are predicted", "For the train", topics[1], false},
		{5, "Pickling for beginners", "", topics[0], true},
		{4, "The cost of free parking", "Long", topics[2], true},
		{3, "Counting moths", "", topics[1], false},
		{2, "Knife care", "Try the stone", topics[0], false},
		{1, "What ice cores record", "", topics[1], true},
	}}
	for _, pattern := range []string{"GET /{$}", "GET /unread", "GET /topic/{topic}"} {
		l.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { l.show(w, r, r.URL) })
	}
	l.HandleFunc("POST /entries", func(w http.ResponseWriter, r *http.Request) {
		l.last++
		l.entries = slices.Insert(l.entries, 0, &entry{ID: l.last})
		l.fill(l.entries[0], r)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	l.HandleFunc("/entries/{id}", l.change)
	return l
}

func (l *readingList) fill(e *entry, r *http.Request) {
	e.Title, e.Note, e.Topic = r.FormValue("title"), r.FormValue("note"), r.FormValue("topic")
	if l.on["escapedTwice"] {
		e.Title = html.EscapeString(e.Title)
	}
}

func (l *readingList) change(w http.ResponseWriter, r *http.Request) {
	current, err := url.Parse(r.Header.Get("HX-Current-URL"))
	i := slices.IndexFunc(l.entries, func(e *entry) bool { return strconv.Itoa(e.ID) == r.PathValue("id") })
	if i < 0 || err != nil {
		http.NotFound(w, r)
		return
	}
	switch e := l.entries[i]; r.Method {
	case http.MethodGet:
		l.Render(w, http.StatusOK, "editor", map[string]any{"E": e, "Topics": topics, "Back": current.RequestURI()})
		return
	case http.MethodPut:
		l.fill(e, r)
	case http.MethodPatch:
		e.Read = !e.Read
	case http.MethodDelete:
		l.entries = slices.Delete(l.entries, i, i+1)
	}
	l.show(w, r, current)
}

// show answers with the whole page at an address, from which htmx takes the part that it wants.
func (l *readingList) show(w http.ResponseWriter, r *http.Request, at *url.URL) {
	const size = 5
	topic, byTopic := strings.CutPrefix(at.Path, "/topic/")
	if byTopic && !slices.Contains(topics, topic) {
		http.NotFound(w, r)
		return
	}
	q, unread := at.Query().Get("q"), 0
	var found []*entry
	for _, e := range l.entries {
		if !e.Read || l.on["countsRead"] {
			unread++
		}
		if strings.Contains(strings.ToLower(e.Title), strings.ToLower(q)) && (!byTopic || e.Topic == topic) && (at.Path != "/unread" || !e.Read) {
			found = append(found, e)
		}
	}
	page, _ := strconv.Atoi(at.Query().Get("p"))
	if page = max(page, 0); r.Method != http.MethodGet || !l.on["pageKept"] {
		page = min(page, max(len(found)-1, 0)/size)
	}
	data := map[string]any{
		"Path": at.EscapedPath(), "Q": q, "Page": page, "Unread": unread, "Topics": topics, "Found": len(found),
		"Entries": found[min(page*size, len(found)):min((page+1)*size, len(found))],
	}
	for name, p := range map[string]int{"Newer": page - 1, "Older": page + 1} {
		if p >= 0 && p*size < len(found) {
			data[name] = fmt.Sprintf("%s?q=%s&p=%d", at.EscapedPath(), url.QueryEscape(q), p)
		}
	}
	l.Render(w, http.StatusOK, "page", data)
}
