package budget

import (
	"context"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestARequestIsInTheLedgerBeforeItIsSent(t *testing.T) {
	dir, paid := t.TempDir(), labs.Lab{Actor: labs.OpenAI{}}
	meter := func() *Meter { return open(t, dir, "0.05").Study(paid, "").Meter("a", paying) }
	ended, cancel := context.WithCancel(t.Context())
	cancel()

	first, second := meter(), meter()
	assert.Assert(t, first.Admit(t.Context(), 1, nil) == nil)
	assert.Equal(t, standing(t, open(t, dir, "0.05")).SetAside, labs.USD(0.185))

	// Another run is admitted, and waits until the true cost is known.
	_, err := open(t, dir, "0.05").Admit(paid, paying)
	assert.NilError(t, err)
	assert.Equal(t, second.Admit(ended, 1, nil).Cause, labs.CauseHarnessAborted)
	go first.Charge(cent(), "")
	assert.Assert(t, second.Admit(t.Context(), 1, nil) == nil)

	second.unmark() // as when its process is killed
	assert.Equal(t, meter().Admit(t.Context(), 1, nil).Cause, labs.CauseStudySpendLimit)
	_, err = open(t, dir, "0.05").Admit(paid, paying)
	assert.ErrorContains(t, err, "$0.185 set aside")
}
