package confine_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/surface/confine"
)

func TestOrigins(t *testing.T) {
	origins, err := confine.Declare("https://Shop.test/path", "http://127.0.0.1:3000", "http://[0:0::1]:80")
	assert.NilError(t, err)
	for address, allowed := range map[string]bool{
		"https://shop.test:443/x": true, "wss://SHOP.test": true, "ws://127.0.0.1:3000": true, "http://[::1]": true,
		"http://shop.test": false, "https://www.shop.test": false, "http://localhost:3000": false,
		"http://127.0.0.1:30000": false, "http://127.0.0.1:3000@other.test": false,
	} {
		u, err := url.Parse(address)
		assert.NilError(t, err)
		assert.Equal(t, origins.Allows(u), allowed, address)
	}
	assert.Assert(t, !origins.OnlyLoopbackTLS())

	for _, address := range []string{"shop.test", "file:///tmp", "http://", "%"} {
		_, err := confine.Declare(address)
		assert.ErrorContains(t, err, "not an http, https, ws or wss address")
	}
}

func TestAnOriginMayBeDeclaredByItsSocket(t *testing.T) {
	origins, err := confine.Declare("ws://chat.test", "wss://localhost")
	assert.NilError(t, err)
	assert.DeepEqual(t, origins.Endpoints(), []string{"chat.test:80", "localhost:443"})
	assert.Assert(t, origins.OnlyLoopbackTLS())
}

// through starts a proxy for http://shop.test, which is served by handler.
func through(t *testing.T, opts confine.Options, handler http.HandlerFunc) (*confine.Proxy, *http.Client) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	opts.Origins, _ = confine.Declare("http://shop.test")
	opts.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		assert.Check(t, cmp.Equal(address, "shop.test:80"))
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}
	proxy, err := confine.Start(opts)
	assert.NilError(t, err)
	t.Cleanup(proxy.Close)
	address, _ := url.Parse(proxy.URL())
	return proxy, &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(address), DisableKeepAlives: true}}
}

func get(t *testing.T, client *http.Client, address string) string {
	t.Helper()
	resp, err := client.Get(address)
	assert.NilError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	assert.NilError(t, err)
	return string(body)
}

func TestOnlyDeclaredOriginsAreDialled(t *testing.T) {
	refused := make(chan string, 2)
	_, client := through(t, confine.Options{Refused: func(origin string) { refused <- origin }},
		func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Host) })

	assert.Equal(t, get(t, client, "http://shop.test/"), "shop.test")
	assert.Assert(t, cmp.Contains(get(t, client, "http://shop.test:81/"), "outside this study"))
	assert.Equal(t, <-refused, "http://shop.test:81")
	_, err := client.Get("https://shop.test/") //nolint:bodyclose // there is no response
	assert.Assert(t, err != nil)
	assert.Equal(t, <-refused, "https://shop.test")
}

func TestASlowLinkDelaysAndKeepsEveryByte(t *testing.T) {
	body := strings.Repeat("0123456789", 5000)
	_, client := through(t, confine.Options{Link: confine.Link{RoundTrip: 100 * time.Millisecond, Down: 500_000, Up: 500_000}},
		func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	start := time.Now()
	assert.Equal(t, get(t, client, "http://shop.test/"), body)
	assert.Assert(t, time.Since(start) >= 200*time.Millisecond, "a busy machine can only add to this")
}

func TestCloseEndsAStream(t *testing.T) {
	proxy, client := through(t, confine.Options{}, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	resp, err := client.Get("http://shop.test/")
	assert.NilError(t, err)
	defer resp.Body.Close()
	proxy.Close()
	_, err = io.ReadAll(resp.Body)
	assert.Assert(t, err != nil)
}
