//go:build e2bclient

package sandbox_test

import (
	"os"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/e2btest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestTheOfficialClientAcceptsTheE2BDouble(t *testing.T) {
	dir := t.TempDir()
	assert.NilError(t, os.CopyFS(dir, os.DirFS("testdata")))
	install := icmd.Command(testenv.Program(t, "npm"), "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "e2b@2.52.0")
	icmd.RunCmd(install).Assert(t, icmd.Success)

	double := e2btest.New(t)
	icmd.RunCmd(icmd.Command(testenv.Program(t, "node"), "official.mjs"), icmd.Dir(dir)).Assert(t, icmd.Expected{Out: "the official client agrees"})
	assert.DeepEqual(t, double.Created(), []e2btest.Request{
		{TemplateID: "base", Timeout: 600, Metadata: map[string]string{"humanishRun": "run-1"}, Internet: new(true)},
	})
	assert.Check(t, is.Len(double.Running(), 0))
}
