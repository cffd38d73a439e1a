package loopback_test

import (
	"net"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/loopback"
)

func TestTheSystemGivesAReservedPortToNoOneElse(t *testing.T) {
	released := func(listener net.Listener, err error) string {
		assert.NilError(t, err)
		assert.NilError(t, listener.Close())
		return listener.Addr().String()
	}
	reserved := map[string]bool{}
	for range 200 {
		reserved[released(loopback.Reserve(0))] = true
	}
	for range 1000 {
		given := released(net.Listen("tcp", "127.0.0.1:0"))
		assert.Assert(t, !reserved[given], given)
	}
}
