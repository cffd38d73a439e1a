// Package confine is the proxy through which a browser reaches declared
// origins and nothing else.
//
// It speaks SOCKS5 and copies bytes, so headers, streams, TLS and broken
// responses reach the page exactly as the server sent them. Names are resolved
// here, and only once they are known to be declared.
package confine

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/world"
)

// Options configure a Proxy.
type Options struct {
	Origins Origins
	// Dial connects to a declared origin. The default is this host's network.
	Dial world.Dialer
	// Link slows all traffic. The zero value does not.
	Link Link
	// Refused is told the origin of each request that is turned away, before
	// the browser is answered.
	Refused func(origin string)
}

// Proxy serves one browser context on a loopback port.
type Proxy struct {
	opts     Options
	listener net.Listener
	up, down *pacer
	cancel   context.CancelFunc
	serving  sync.WaitGroup
}

// Start starts a proxy. The caller must call Close.
func Start(opts Options) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the confining proxy: %w", err)
	}
	if opts.Dial == nil {
		opts.Dial = loopback.Dial
	}
	ctx, cancel := context.WithCancel(context.Background())
	p := &Proxy{opts: opts, listener: listener, cancel: cancel}
	p.up, p.down = opts.Link.pacers()
	p.serving.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.serving.Go(func() { p.serve(ctx, client) })
		}
	})
	return p, nil
}

// URL is the proxy's address as a browser takes it.
func (p *Proxy) URL() string { return "socks5://" + p.listener.Addr().String() }

// Close ends every connection and waits for them. Closing twice is harmless.
func (p *Proxy) Close() {
	p.cancel()
	p.listener.Close()
	p.serving.Wait()
}

// The numbers of RFC 1928.
const (
	socksVersion = 5
	socksConnect = 1
	socksIPv4    = 1
	socksName    = 3

	socksSucceeded   = 0
	socksUnreachable = 4
)

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()

	address, err := handshake(client)
	if err != nil {
		return
	}
	if !p.opts.Origins.reaches(address) {
		p.refuse(client, address)
		return
	}
	server, err := p.opts.Dial(ctx, "tcp", address)
	if err != nil {
		reply(client, socksUnreachable)
		return
	}
	defer server.Close()
	reply(client, socksSucceeded)
	p.serving.Go(func() {
		p.up.copy(ctx, server, client)
		server.Close()
	})
	p.down.copy(ctx, client, server)
}

// handshake returns the host:port that the client asks for. Chromium always
// sends it as a name, even when it is an address.
func handshake(client io.ReadWriter) (string, error) {
	var err error
	read := func(n int) []byte {
		b := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, b)
		}
		return b
	}
	greeting := read(2)
	if greeting[0] != socksVersion {
		return "", errors.New("not SOCKS5")
	}
	read(int(greeting[1]))
	_, _ = client.Write([]byte{socksVersion, 0}) // no authentication
	request := read(5)
	if request[1] != socksConnect || request[3] != socksName {
		return "", errors.New("not a connection to a name")
	}
	host := read(int(request[4]))
	port := binary.BigEndian.Uint16(read(2))
	return join(string(host), strconv.Itoa(int(port))), err
}

func reply(client io.Writer, status byte) {
	_, _ = client.Write([]byte{socksVersion, status, 0, socksIPv4, 0, 0, 0, 0, 0, 0})
}

// refuse pretends to connect in order to hear the first bytes. They tell http
// from https, and a request from a connection that was opened on speculation.
func (p *Proxy) refuse(client net.Conn, address string) {
	const tlsHandshake = 0x16
	reply(client, socksSucceeded)
	in := bufio.NewReader(io.LimitReader(client, http.DefaultMaxHeaderBytes))
	first, err := in.Peek(1)
	if err != nil {
		return
	}
	tls := first[0] == tlsHandshake
	refused := origin(tls, address)
	if p.opts.Refused != nil {
		p.opts.Refused(refused)
	}
	if tls {
		return
	}
	if _, err := http.ReadRequest(in); err != nil {
		return
	}
	body := refused + " is outside this study, so the browser did not open it. Go back to continue.\n"
	fmt.Fprintf(client, "HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain; charset=utf-8\r\n"+
		"Cache-Control: no-store\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	// Closing with unread input would reset the connection and lose the answer.
	_, _ = io.Copy(io.Discard, in)
}
