//go:build mailclients

package inbox_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestTheVendorsClientsAreContent(t *testing.T) {
	modules := os.Getenv("HUMANISH_TEST_MAIL_CLIENTS")
	assert.Assert(t, modules != "", "run make test-mail-clients")
	dir := t.TempDir()
	assert.NilError(t, os.CopyFS(dir, os.DirFS("testdata")))
	assert.NilError(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))

	c := open(t, labs.Mail{})
	b := seat(c, "a", 0)
	withoutProxy := icmd.WithEnv("PATH=" + os.Getenv("PATH"))
	icmd.RunCmd(icmd.Command(testenv.Program(t, "node"), "vendors.mjs", c.API, c.SMTP), icmd.Dir(dir), withoutProxy).Assert(t, icmd.Success)
	var codes []string
	for _, m := range b.Messages(t.Context()) {
		codes = append(codes, m.Codes...)
	}
	assert.Equal(t, strings.Join(codes, " "), "1001 1002 1003 1004 1005 1006 1007 1008 1009 1010 1011 1012")
	assert.Check(t, is.Contains(get(t, b.Page).body, "Attached: receipt.pdf<"))
}
