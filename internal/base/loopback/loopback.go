// Package loopback knows which hosts are this machine, as a browser does, and finds ports on it.
package loopback

import (
	"context"
	"net"
	"net/netip"
	"strings"
)

// Host reports whether a host is a loopback address, localhost, or a name under localhost.
func Host(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || isLocalhost(host)
}

// Dial connects to any address. A name under localhost goes to loopback, and is
// never looked up.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, _ := net.SplitHostPort(address); isLocalhost(host) {
		address = net.JoinHostPort("localhost", port)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func isLocalhost(host string) bool { return strings.HasSuffix("."+strings.ToLower(host), ".localhost") }
