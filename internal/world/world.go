// Package world holds what is studied, and where: subjects, sandboxes and the inbox.
package world

import (
	"context"
	"net"
)

// Dialer opens a connection to a world's host:port, wherever the world runs.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)
