// Command humanish runs YAML labs, and verifies, gates, reads and shares the
// evidence of any lab. Run "humanish --help" for its verbs.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/cli"
)

func main() {
	// The first signal ends a run in good order; a second one has its usual effect.
	ctx, stop := signal.NotifyContext(context.Background(), proc.Interrupts()...)
	context.AfterFunc(ctx, func() {
		proc.OutliveTerminal()
		stop()
	})
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
