// Package need lets the examples skip on a machine that lacks a program. Leave
// it out of a suite of your own, which should fail then, as a lab does by itself.
package need

import (
	"os"
	"os/exec"
	"testing"
)

// Browser skips under go test -short. Without a browser a lab fails, and says how to get one.
func Browser(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("this test needs a browser, so -short leaves it out")
	}
}

// Programs skips unless each of names is on PATH.
func Programs(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			lack(t, "the program "+name)
		}
	}
}

// Sandbox skips unless bubblewrap works, and under go test -short.
func Sandbox(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("this test needs a sandbox, so -short leaves it out")
	}
	if exec.Command("bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "true").Run() != nil {
		lack(t, "bwrap, with user namespaces")
	}
}

// lack fails instead of skipping if HUMANISH_TEST_STRICT is set.
func lack(t *testing.T, what string) {
	t.Helper()
	stop := t.Skip
	if os.Getenv("HUMANISH_TEST_STRICT") != "" {
		stop = t.Fatal
	}
	stop("this test needs " + what)
}
