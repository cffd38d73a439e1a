//go:build linux

package repotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// Every program that would install or download is a stand-in that says how it was called.
func TestMakeBrowserChoosesByDistribution(t *testing.T) {
	for _, c := range []struct{ aptCache, arch, want string }{
		{"echo Package: chromium-headless-shell", "amd64", `apt-get install .* chromium-headless-shell\n$`},
		{"exit 100", "amd64", `curl .*google-chrome-stable_current_amd64.deb\napt-get install .*/chrome.deb\n$`},
		{"exit 100", "arm64", `snap install chromium\n$`},
	} {
		dir := t.TempDir()
		const tell = `echo "${0##*/}" "$@"`
		for name, script := range map[string]string{
			"apt-get": tell, "curl": tell, "snap": tell, "sudo": `"$@"`, "apt-cache": c.aptCache, "dpkg": "echo " + c.arch,
			"chromium-browser": "echo requires the chromium snap >&2; exit 1",
		} {
			assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700))
		}
		for _, name := range []string{"id", "grep", "mktemp", "chmod", "rm", "cat"} {
			assert.NilError(t, os.Symlink(testenv.Program(t, name), filepath.Join(dir, name)))
		}
		cmd := exec.Command("/bin/sh", filepath.Join(testenv.Root(), ".ci", "browser"))
		cmd.Env = []string{"PATH=" + dir, "TMPDIR=" + dir}
		out, err := cmd.CombinedOutput()
		assert.NilError(t, err, string(out))
		assert.Check(t, is.Regexp(c.want, string(out)))
	}
}
