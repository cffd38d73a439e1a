package inbox

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/labs"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("pages").Funcs(template.FuncMap{"watch": func() template.JS { return template.JS(watchScript) }}).Parse(pageSource))
})

// watchScript reloads a page when its inbox has grown.
//
//go:embed watch.js
var watchScript string

// show writes a page that loads nothing and runs only watchScript, whatever a message holds.
func show(w http.ResponseWriter, status int, name string, data any) {
	digest := sha256.Sum256([]byte(watchScript))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+
		"'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = pageTemplate().ExecuteTemplate(w, name, data) // the client has gone
}

// view is one reader's part of a catch.
type view struct {
	addresses []string
	messages  []*message // oldest first
	links     rewriter
}

// viewer returns the view that a request is entitled to, if any.
type viewer func(*http.Request) (view, bool)

// inboxPage shows the newest message, or the one that the query names, beside
// a list of all.
func inboxPage(viewOf viewer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, ok := viewOf(r)
		if !ok {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Inbox-Messages", strconv.Itoa(len(v.messages)))
		if r.Method != http.MethodHead {
			show(w, http.StatusOK, "inbox", v.page(r.URL.Query()))
		}
	}
}

// inboxJSON lists the same messages for a program.
func inboxJSON(viewOf viewer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, ok := viewOf(r)
		if !ok {
			http.NotFound(w, r)
			return
		}
		list := []map[string]any{}
		for _, m := range v.public() {
			list = append(list, map[string]any{
				"channel": m.Channel, "from": m.From, "subject": m.Subject, "text": m.Text,
				"links": append([]string{}, m.Links...), "codes": append([]string{}, m.Codes...), "at": m.At,
			})
		}
		reply(w, http.StatusOK, map[string]any{"messages": list})
	}
}

// public returns copies of the messages, with their links rewritten.
func (v view) public() []labs.Message {
	list := make([]labs.Message, len(v.messages))
	for i, m := range v.messages {
		list[i] = m.Message
		list[i].To, list[i].Codes = slices.Clone(m.To), slices.Clone(m.Codes)
		list[i].Links = v.links.all(m.Links)
	}
	return list
}

type pageData struct {
	Addresses string
	Refresh   string
	Entries   []pageEntry // newest first
	Open      *pageEntry
}

type pageEntry struct {
	Title, From, Time, Link string
	Current                 bool
	HTML, Text              template.HTML
	Attachments             string
	Pictures                []pagePicture
	// Other names the form that is not shown, if there is one, and OtherLink leads to it.
	Other, OtherLink string
}

type pagePicture struct {
	Name   string
	Source template.URL
}

func (e *pageEntry) attach(files []file) {
	var names []string
	for _, f := range files {
		if names = append(names, f.name); f.picture != "" {
			e.Pictures = append(e.Pictures, pagePicture{f.name, template.URL(f.picture)})
		}
	}
	e.Attachments = strings.Join(names, ", ")
}

func (v view) page(query url.Values) pageData {
	open, _ := strconv.Atoi(query.Get("message"))
	if open < 1 || open > len(v.messages) {
		open = len(v.messages)
	}
	asText := query.Get("part") == "text"
	query.Del("message")
	query.Del("part")
	data := pageData{Addresses: strings.Join(v.addresses, " · "), Refresh: "?" + query.Encode()}
	for i, m := range slices.Backward(v.messages) {
		link := maps.Clone(query)
		link.Set("message", strconv.Itoa(i+1))
		entry := pageEntry{Title: m.title(), From: m.From, Time: m.At.Format("15:04"), Link: "?" + link.Encode()}
		if entry.Current = i+1 == open; entry.Current {
			pictures := newGallery(m.attachments)
			switch both := m.html != "" && m.hasText; {
			case both && asText:
				entry.Other, entry.OtherLink = "Show the formatted version", entry.Link
			case both:
				entry.Other, entry.OtherLink = "Show as plain text", entry.Link+"&part=text"
				fallthrough
			default:
				entry.HTML = template.HTML(safeHTML(m.html, v.links.rewrite, pictures))
			}
			entry.Text = template.HTML(linkedText(m.Text, v.links.rewrite))
			entry.attach(pictures.rest())
			data.Open = &entry
		}
		data.Entries = append(data.Entries, entry)
	}
	return data
}

func (m *message) title() string {
	switch {
	case m.Channel == channelSMS:
		return "Text message"
	case strings.TrimSpace(m.Subject) == "":
		return "(no subject)"
	}
	return m.Subject
}
