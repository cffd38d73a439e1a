//go:build docker

package provision_test

import (
	"testing"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
)

// StartDocker fails the test if a container or an image is left at its end.
func TestNothingIsLeftInDocker(t *testing.T) {
	sandboxtest.StartDocker(t)
	endAtEachPhase(t, "docker", `exec httpd -f -p "127.0.0.1:$PORT"`)
}
