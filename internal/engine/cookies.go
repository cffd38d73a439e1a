package engine

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/subject"
)

// followCookies learns the cookies that an app in this process sets, and those that
// World.Client is given. The browser surface hears of every cookie by itself.
func (r *run) followCookies(w *subject.World) {
	if surfaceOf(r.lab) == bundle.SurfaceBrowser {
		return
	}
	w.Answered = func(header http.Header) {
		for _, c := range (&http.Response{Header: header}).Cookies() {
			r.redactor.Cookie(c.Name, c.Value, c.HttpOnly)
		}
	}
	w.Client.Transport = overheard{w.Client.Transport, w.Answered}
}

// overheard shows the header of each answer to a listener.
type overheard struct {
	http.RoundTripper
	listener func(http.Header)
}

func (o overheard) RoundTrip(req *http.Request) (*http.Response, error) {
	answer, err := o.RoundTripper.RoundTrip(req)
	if err == nil {
		o.listener(answer.Header)
	}
	return answer, err
}
