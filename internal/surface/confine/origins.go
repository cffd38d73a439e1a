package confine

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/loopback"
)

// Origins is a set of declared origins. An origin's WebSockets belong to it.
type Origins struct {
	list []*url.URL
}

// Declare returns the origins of addresses, which must be http, https, ws or wss URLs.
func Declare(addresses ...string) (Origins, error) {
	var o Origins
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "ws" && !isTLS(u) {
			return Origins{}, fmt.Errorf("%q is not an http, https, ws or wss address", address)
		}
		o.list = append(o.list, u)
	}
	return o, nil
}

// Allows reports whether u is on a declared host and port.
func (o Origins) Allows(u *url.URL) bool { return o.reaches(endpoint(u)) }

func (o Origins) reaches(hostPort string) bool { return slices.Contains(o.Endpoints(), hostPort) }

// Endpoints returns the host:port of each origin.
func (o Origins) Endpoints() []string {
	endpoints := make([]string, len(o.list))
	for i, u := range o.list {
		endpoints[i] = endpoint(u)
	}
	return endpoints
}

// TLS reports whether an origin on loopback has TLS, and whether one elsewhere has.
func (o Origins) TLS() (onLoopback, elsewhere bool) {
	for _, u := range o.list {
		here := Loopback(u.Hostname())
		onLoopback, elsewhere = onLoopback || isTLS(u) && here, elsewhere || isTLS(u) && !here
	}
	return onLoopback, elsewhere
}

// OnlyLoopbackTLS reports whether there is TLS, and no certificate of it can be checked.
func (o Origins) OnlyLoopbackTLS() bool {
	onLoopback, elsewhere := o.TLS()
	return onLoopback && !elsewhere
}

// Loopback reports whether a host is on loopback, where no authority can have
// signed its certificate.
func Loopback(host string) bool {
	return loopback.Host(host)
}

// Origin returns the origin that must be declared for u to be reached.
func Origin(u *url.URL) string { return origin(isTLS(u), endpoint(u)) }

// Undeclared is why a request to origin was refused.
func Undeclared(origin string) string { return origin + " is not declared in Browser.Origins" }

// NotWeb is why an address with that scheme was refused.
func NotWeb(scheme string) string {
	return "a " + scheme + ": address was refused; only http and https can be opened, whatever Browser.Origins says"
}

func origin(tls bool, hostPort string) string {
	if tls {
		return "https://" + strings.TrimSuffix(hostPort, ":443")
	}
	return "http://" + strings.TrimSuffix(hostPort, ":80")
}

func isTLS(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "wss" }

func endpoint(u *url.URL) string {
	port := "80"
	if isTLS(u) {
		port = "443"
	}
	return join(u.Hostname(), cmp.Or(u.Port(), port))
}

// join writes a host as a browser does: in lower case, an address in its shortest form.
func join(host, port string) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		host = ip.String()
	}
	return net.JoinHostPort(strings.ToLower(host), port)
}
