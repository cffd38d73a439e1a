//go:build linux

package chrome_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

const (
	noSandbox = "echo 'FATAL: No usable sandbox!' >&2; exit 133"
	// tooOld answers the first two commands on the DevTools pipe.
	tooOld = `while read -r -d '' command <&3; do [[ $command =~ \"id\":([0-9]+) ]]
		printf '{"id":%s,"result":{"product":"Chrome/120.0.1.2"}}\0' "${BASH_REMATCH[1]}" >&4; done`
)

// startAmong starts a browser on a machine that has only these programs.
func startAmong(t *testing.T, scripts map[string]string) (*chrome.Browser, error) {
	t.Helper()
	dir, bash := t.TempDir(), testenv.Program(t, "bash")
	for name, script := range scripts {
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!"+bash+"\nPATH='"+os.Getenv("PATH")+"'\n"+script), 0o700))
	}
	for _, name := range []string{"rm", "chmod", "sleep"} {
		assert.NilError(t, os.Symlink(testenv.Program(t, name), filepath.Join(dir, name)))
	}
	t.Setenv("PATH", dir)
	t.Setenv("HUMANISH_BROWSER", "")
	program, err := chrome.Find(false)
	assert.NilError(t, err)
	return chrome.Start(t.Context(), chrome.Config{Program: program})
}

func TestABrowserThatCannotBeUsedIsFollowedByTheNext(t *testing.T) {
	b, err := startAmong(t, map[string]string{
		"chromium": noSandbox, "chromium-browser": tooOld, "google-chrome": `exec '` + testenv.Browser(t) + `' "$@"`,
	})
	assert.NilError(t, err)
	assert.Check(t, filepath.Base(b.Program) == "google-chrome" && len(b.PassedOver) == 2)
	assert.NilError(t, b.Close(t.Context()))
}

func TestEveryBrowserThatFailedIsNamed(t *testing.T) {
	_, err := startAmong(t, map[string]string{"chromium": noSandbox, "google-chrome": tooOld})
	assert.Assert(t, err != nil)
	assert.Assert(t, is.Regexp(`(?s)/chromium: .*HUMANISH_BROWSER_SANDBOX=off.*/google-chrome: the browser, Chrome/120.0.1.2, is too old: labs need version 134`, err.Error()))
}

func TestASnapKeepsItsFilesWhereWeCanCleanThem(t *testing.T) {
	real, home := testenv.Browser(t), t.TempDir()
	t.Setenv("HOME", home)
	b, err := startAmong(t, map[string]string{"chromium-browser": "# as /snap/bin/chromium would\nexec '" + real + `' "$@"`})
	assert.NilError(t, err)
	assert.Check(t, is.Equal(filepath.Dir(b.Dir), filepath.Join(home, "snap/chromium/common")))
	assert.NilError(t, b.Close(t.Context()))
	assert.Assert(t, is.ErrorIs(os.Remove(b.Dir), os.ErrNotExist))
}

func TestAFullBrowserStartsUnderALongTMPDIR(t *testing.T) {
	testenv.Slow(t, "a browser")
	program := testenv.Program(t, "chromium", "google-chrome")
	long := filepath.Join(t.TempDir(), strings.Repeat("t", 120))
	assert.NilError(t, os.Mkdir(long, 0o700))
	t.Setenv("TMPDIR", long)
	t.Setenv("HUMANISH_BROWSER", program)
	b, err := chrome.Start(t.Context(), chrome.Config{Program: program})
	assert.NilError(t, err)
	assert.NilError(t, b.Close(t.Context()))
	assert.NilError(t, os.Remove(long), "something was left in it")
}
