package serve

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Exposure is what the command line asks to make reachable from elsewhere. The
// server has no authentication of its own, so the zero value exposes nothing.
type Exposure struct {
	Expose bool
	// Safe serves only runs that verify as share_ready.
	Safe bool
	// Tunnel is "ngrok" or empty, and OAuth "google" or empty.
	Tunnel, TunnelDomain, OAuth string
	AllowEmails, AllowDomains   []string
	// PublicURL is an origin that the operator has secured and points at us.
	PublicURL string
}

// Use is what a server is for.
type Use struct {
	// Watch follows one run, where the default is to list them all.
	Watch bool
	// Unattended is set for a watch that is a dry run, detaches or prints JSON.
	Unattended bool
}

// Mode is how far a server can be reached.
type Mode string

// The modes of a server.
const (
	ModeLoopback Mode = "loopback"
	// ModeExposed is reachable by whoever the edge lets through.
	ModeExposed Mode = "exposed"
	// ModeShareSafeOpen is reachable by anyone, and holds only share_ready runs.
	ModeShareSafeOpen Mode = "share-safe-open"
)

// Refusal is a combination of options that is unsafe or has no meaning.
type Refusal struct{ code, reason string }

func (r *Refusal) Error() string { return r.reason }

// Code names the rule, as in HUMANISH_SERVE_OPTION_CONFLICT.
func (r *Refusal) Code() string { return r.code }

// Check returns a *Refusal for the first rule that e breaks.
func (e Exposure) Check(use Use) error {
	const conflict = "OPTION_CONFLICT"
	_, isOrigin := bareOrigin(e.PublicURL)
	exposedWatch, exposedServe := e.Expose && use.Watch, e.Expose && !use.Watch
	for _, rule := range []struct {
		broken         bool
		suffix, reason string
	}{
		{e.Tunnel != "" && e.Tunnel != "ngrok", conflict, "--tunnel takes only ngrok"},
		{e.OAuth != "" && e.OAuth != "google", conflict, "--oauth takes only google"},
		{slices.ContainsFunc(e.allowed(), isBlank), conflict, "--allow-email and --allow-domain cannot be empty"},
		{len(e.allowed()) > 0 && e.OAuth == "", "ALLOW_REQUIRES_OAUTH", "--allow-email and --allow-domain need --oauth google"},
		{e.OAuth != "" && e.Tunnel == "", "OAUTH_REQUIRES_TUNNEL", "--oauth needs --tunnel ngrok, which does the signing in"},
		{e.Tunnel != "" && e.PublicURL != "", conflict, "give --tunnel or --public-url, not both"},
		{e.TunnelDomain != "" && e.Tunnel == "", conflict, "--tunnel-domain needs --tunnel ngrok"},
		{e.PublicURL != "" && !isOrigin, conflict, "--public-url must be a bare origin, such as https://observer.example.com"},
		{e.PublicURL != "" && !e.Expose, conflict, "--public-url needs --expose"},
		{e.Tunnel != "" && !e.Expose, "TUNNEL_REQUIRES_EXPOSE", "--tunnel makes evidence reachable from the internet, so it needs --expose"},
		{exposedWatch && use.Unattended, "EXPOSE_REQUIRES_LIVE_FOLLOW", "an exposed watch follows a run in this terminal; it cannot be a dry run, or take --detach or --json"},
		{exposedWatch && e.Safe, "SAFE_NOT_APPLICABLE", "a run in progress is never share_ready, so --safe would show nothing; use --oauth google or --public-url"},
		{exposedWatch && !e.edgeAuth(), "EXPOSE_REQUIRES_EDGE_AUTH", "an exposed watch needs --tunnel ngrok --oauth google, or a --public-url that you have secured"},
		{exposedServe && e.Tunnel+e.PublicURL == "", "EXPOSE_REQUIRES_ORIGIN", "--expose needs --tunnel ngrok or --public-url"},
		{exposedServe && !e.edgeAuth() && !e.Safe, "EXPOSE_REQUIRES_EDGE_AUTH_OR_SAFE", "anyone could read every run; add --oauth google, or --safe to serve only share_ready runs"},
	} {
		if rule.broken {
			return &Refusal{use.prefix() + rule.suffix, rule.reason}
		}
	}
	return nil
}

func (u Use) prefix() string {
	if u.Watch {
		return "HUMANISH_WATCH_"
	}
	return "HUMANISH_SERVE_"
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func (e Exposure) allowed() []string { return slices.Concat(e.AllowEmails, e.AllowDomains) }

func (e Exposure) edgeAuth() bool { return e.OAuth != "" || e.PublicURL != "" }

// Mode assumes that Check has passed.
func (e Exposure) Mode() Mode {
	switch {
	case !e.Expose:
		return ModeLoopback
	case e.edgeAuth():
		return ModeExposed
	}
	return ModeShareSafeOpen
}

// warnings say what has become reachable at origin, and by whom.
func (e Exposure) warnings(use Use, origin string) []string {
	if !e.Expose {
		return nil
	}
	what := "Every run of this project, later ones and raw screenshots included,"
	switch {
	case use.Watch:
		what = "This run, raw screenshots included,"
	case e.Safe:
		what = "Every share_ready run of this project, later ones included,"
	}
	who := "anyone who has the address"
	switch {
	case e.PublicURL != "":
		who = "whoever your own proxy lets through; humanish checks nobody"
	case e.OAuth != "":
		who = cmp.Or(strings.Join(e.allowed(), ", "), "ANY Google account; narrow that with --allow-email or --allow-domain")
	}
	return []string{fmt.Sprintf("%s can be read at %s by %s.", what, origin, who)}
}

func bareOrigin(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, false
	}
	return u, strings.EqualFold(strings.TrimSuffix(address, "/"), u.Scheme+"://"+u.Host)
}
