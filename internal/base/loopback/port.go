package loopback

import (
	"math/rand/v2"
	"net"
	"strconv"
)

// Reserve listens on a port for a program that will bind it later, or on a free one if port is 0.
// That one is below the range from which systems give out ports of their own choice, since any
// socket on the machine could be given one of those while the program starts.
func Reserve(port int) (listener net.Listener, err error) {
	const first, count, tries = 20000, 10000, 100
	listen := func(port int) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)) }
	if port != 0 {
		return listen(port)
	}
	for range tries {
		if listener, err = listen(first + rand.IntN(count)); err == nil {
			break
		}
	}
	return listener, err
}
