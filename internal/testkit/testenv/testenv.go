// Package testenv finds the programs and data that this project's own tests need.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// T is the part of testing.TB that Ginkgo's GinkgoT also has.
type T interface {
	Helper()
	Skipf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Program returns the path of the first of names that is on PATH. If there is
// none, the test skips; with HUMANISH_TEST_STRICT set, it fails.
func Program(t T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lack(t, "the program "+strings.Join(names, " or "))
	return ""
}

// Lack skips the test for want of something; with HUMANISH_TEST_STRICT set, it
// fails the test.
func Lack(t T, what string) {
	t.Helper()
	if os.Getenv("HUMANISH_TEST_STRICT") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// Slow skips the test under go test -short, which make quick passes.
func Slow(t T, needs string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("this test needs %s, so -short leaves it out", needs)
	}
}

// Root returns the directory of this checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Peer returns the directory that holds labs, bundles and frames written by
// humanish itself: HUMANISH_TEST_PEER, or its usual place beside the checkout.
// That data is not part of the project, so without it the test always skips.
func Peer(t T) string {
	t.Helper()
	dir := os.Getenv("HUMANISH_TEST_PEER")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared", "peer")
	}
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("this test needs data written by humanish; set HUMANISH_TEST_PEER to its directory")
	}
	return dir
}

// Brief reports whether this is make test, which leaves the longest checks to make test-all.
func Brief() bool { return testing.Short() || os.Getenv("HUMANISH_TEST_BRIEF") != "" }

// Thorough skips a long test under make test.
func Thorough(t T) {
	t.Helper()
	if Brief() {
		t.Skipf("this test is long, so it is left to make test-all")
	}
}
