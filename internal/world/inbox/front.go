package inbox

import (
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
)

// frontPage is a person's way into a catch that runs by itself.
type frontPage struct {
	store       *store
	token, smtp string
}

type frontData struct {
	To, Problem, SMTPPort string
	// Locked is set if there is a token, and Listed if the reader may see Inboxes.
	Locked, Listed bool
	Inboxes        []frontEntry
}

type frontEntry struct{ Address, Link, Count string }

func (f frontPage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data := frontData{To: strings.TrimSpace(withPlus(r.FormValue("to"))), Locked: f.token != ""}
	_, data.SMTPPort, _ = net.SplitHostPort(f.smtp)
	data.Listed = !data.Locked || equalSecrets(strings.TrimSpace(r.PostFormValue("token")), f.token)
	status := http.StatusOK
	switch posted := r.Method == http.MethodPost; {
	case posted && data.Listed && data.To != "":
		w.Header().Set("Location", externalPage(".", f.token, data.To)) // relative, so that it works behind a proxy
		w.WriteHeader(http.StatusSeeOther)
		return
	case data.Listed:
		data.Inboxes = f.inboxes()
	case posted:
		status, data.Problem = http.StatusForbidden, "That is not the token that this catch was started with."
	case data.To != "":
		status, data.Problem = http.StatusNotFound, "This inbox opens only with the catch's token."
	}
	show(w, status, "front", data)
}

func (f frontPage) inboxes() (entries []frontEntry) {
	all, _ := f.store.list()
	counts := map[string]int{}
	for _, m := range all {
		for _, to := range m.To {
			counts[strings.ToLower(to)]++
		}
	}
	for _, address := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, frontEntry{address, externalPage(".", f.token, address), count(counts[address], "message")})
	}
	return entries
}
