package inbox

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// Serve runs a catch by itself until ctx ends, for a subject that runs
// elsewhere: HTTP on api, and SMTP on mail. Anyone who reaches it may send. If
// token is set, reading needs it: as a bearer token for /deliveries,
// and as the key that a lab derives from it for an inbox page.
func Serve(ctx context.Context, api, mail net.Listener, token string) {
	s := newStore()
	viewOf := func(r *http.Request) (view, bool) {
		addresses := r.URL.Query()["to"]
		for i := range addresses {
			addresses[i] = withPlus(addresses[i])
		}
		if len(addresses) == 0 || token != "" && !equalSecrets(r.URL.Query().Get("key"), pageKey(token, addresses)) {
			return view{}, false
		}
		all, _ := s.list()
		return view{addresses: addresses, messages: addressedTo(all, addresses...)}, true
	}
	reading := http.NewServeMux()
	reading.Handle("GET /deliveries", deliveries(s, token))
	front := frontPage{store: s, token: token, smtp: mail.Addr().String()}
	reading.Handle("GET /{$}", front)
	reading.Handle("POST /inbox", front)
	reading.HandleFunc("GET /inbox", func(w http.ResponseWriter, r *http.Request) {
		if _, ok := viewOf(r); ok {
			inboxPage(viewOf)(w, r)
		} else {
			front.ServeHTTP(w, r)
		}
	})
	reading.Handle("GET /api/inbox", inboxJSON(viewOf))

	defer serveHTTP(api, catchAPI(s, reading))()
	defer serveSMTP(mail, s)()
	<-ctx.Done()
}

// withPlus restores the plus that a person typed into a query, where it means a space.
func withPlus(address string) string {
	if strings.Contains(address, "@") {
		return strings.ReplaceAll(strings.TrimSpace(address), " ", "+")
	}
	if rest, ok := strings.CutPrefix(address, " "); ok {
		return "+" + rest
	}
	return address
}

// externalPage is where the catch at base shows the mail for addresses.
func externalPage(base, token string, addresses ...string) string {
	query := url.Values{"to": addresses}
	if token != "" {
		query.Set("key", pageKey(token, addresses))
	}
	return strings.TrimRight(base, "/") + "/inbox?" + query.Encode()
}

// pageKey opens one inbox, and tells its holder nothing of the token.
func pageKey(token string, addresses []string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(url.Values{"to": addresses}.Encode()))
	return hex.EncodeToString(mac.Sum(nil)[:10])
}
