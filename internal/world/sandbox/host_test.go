//go:build unix

package sandbox_test

import (
	"testing"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/world/sandbox/host"
)

func TestHostConforms(t *testing.T) { sandboxtest.Conform(t, host.New()) }
