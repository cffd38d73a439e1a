package inbox

import (
	"net"
	"net/url"
	"slices"
	"strings"
)

// rewriter points the links that a subject writes at the origin where
// participants reach it. The zero value changes nothing.
type rewriter struct {
	world    string   // an origin
	aliases  []string // keys of the origins that stand for it
	declared []string // keys of the other origins that participants may open
}

func newRewriter(worldURL string, aliases ...string) rewriter {
	world, err := url.Parse(worldURL)
	if err != nil || world.Host == "" {
		return rewriter{}
	}
	r := rewriter{world: origin(world)}
	for _, alias := range append(aliases, worldURL) {
		if u, err := url.Parse(alias); err == nil && u.Host != "" {
			r.aliases = append(r.aliases, originKey(u))
		}
	}
	return r
}

// rewrite changes only the origin, and leaves the rest byte for byte.
func (r rewriter) rewrite(link string) string {
	u, err := url.Parse(link)
	if err != nil || u.User != nil || !slices.Contains(r.aliases, originKey(u)) {
		return link
	}
	_, rest, _ := strings.Cut(link, "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		return r.world + rest[end:]
	}
	return r.world
}

func (r rewriter) all(links []string) []string {
	var rewritten []string
	for _, link := range links {
		rewritten = append(rewritten, r.rewrite(link))
	}
	return distinct(rewritten, maxLinks)
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// originKey is the same for every spelling of an origin: apps write localhost,
// 127.0.0.1 or the 0.0.0.0 that they listen on, and may leave the port out.
func originKey(u *url.URL) string {
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if ip := net.ParseIP(host); ip.IsLoopback() || ip.IsUnspecified() {
		host = "localhost"
	}
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return u.Scheme + "://" + net.JoinHostPort(host, port)
}
