//go:build unix

package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/labs"
)

func TestVerifyFindsDamagedLedgers(t *testing.T) {
	serveMock(t, reply{run: "./widget mug"}, reply{say: reached})
	got := run(t, trial(t, labs.CodexExec{KeyOutside: true}))
	at := func(l object, path ...string) object {
		for _, key := range path {
			l = l[key].(object)
		}
		return l
	}
	for want, damage := range map[string]func(l object, dir string){
		"terminal-transcript.txt is missing": func(_ object, dir string) { _ = os.Remove(filepath.Join(dir, ledgers.TranscriptFile)) },
		"another schema":                     func(l object, _ string) { l["schema"] = "other" },
		"lack their lifecycle":               func(l object, _ string) { delete(l, "interventions") },
		"was helped":                         func(l object, _ string) { l["interventions"] = []object{{"event": "typed"}} },
		"not confirmed to be gone":           func(l object, _ string) { at(l, "cleanup")["remaining"] = 1 },
		"keys in the sandbox":                func(l object, _ string) { at(l, "runtime")["keyNames"] = []string{"OPENAI_API_KEY"} },
		"neither an amount nor null":         func(l object, _ string) { delete(at(l, "cost", "lines", "media"), "usd") },
		"total cost of lane-01":              func(l object, _ string) { at(l, "cost")["knownTotalUsd"] = 0 },
		"provider cost of lane-01 is not":    func(l object, _ string) { at(l, "cost", "lines", "provider")["usd"] = 0 },
		"no-spend proof":                     func(l object, _ string) { at(l, "noSpendProof")["knownZeroLines"] = []string{"media"} },
		"ran without a cap":                  func(l object, _ string) { at(l, "noSpendProof")["maxUsd"] = nil },
		"CAPS_EXCEEDED":                      func(l object, _ string) { at(l, "noSpendProof")["maxUsd"] = 0 },
	} {
		dir := filepath.Join(t.TempDir(), got.RunID)
		assert.NilError(t, os.CopyFS(dir, os.DirFS(got.Dir)))
		var l object
		assert.NilError(t, json.Unmarshal([]byte(got.file(ledgers.File)), &l))
		damage(l, dir)
		data, _ := json.Marshal(l)
		assert.NilError(t, os.WriteFile(filepath.Join(dir, ledgers.File), data, 0o600))

		checks := verify.Run(dir).Checks
		check := checks[slices.IndexFunc(checks, func(c verify.Check) bool { return c.Name == "terminal-product evidence" })]
		assert.Check(t, !check.OK, want)
		assert.Check(t, is.Contains(check.Message, want))
	}
}
