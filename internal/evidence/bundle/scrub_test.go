package bundle_test

import (
	"bytes"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

func TestWhatIsLearntLateIsScrubbed(t *testing.T) {
	const password, token = "Tr0ub4dor-77", "c2f81c6a970a07975c17"
	plan, r := bt.Plan("buyer"), redact.New()
	plan.Lab.Mission = "Use " + password
	w, err := bundle.Create(bt.Project(t), plan, r)
	assert.NilError(t, err)
	defer w.Close()
	lacks := func(secret string) {
		t.Helper()
		for name, data := range bt.Files(t, w.Dir()) {
			assert.Check(t, !bytes.Contains(data, []byte(secret)), "%s holds %s", name, secret)
		}
	}
	s := w.Session(0)
	s.Begin(bundle.Opening{Instructions: plan.Lab.Mission})
	s.Message(password)
	s.Action(bundle.Step{Action: labs.Visit("/reset/" + token)})
	s.Matched("rule-01")
	w.Event(bundle.Info, "subject.said", "It is "+password)
	w.Attach("log.txt", []byte(password))

	// A password may be one of the format's own words.
	for _, typed := range []string{password, "browser", "completed", "matched", "snapshot"} {
		r.Password(typed, "")
	}
	w.Scrub()
	lacks(password)
	lacks(bundle.Digest16(plan.Lab.Mission))

	s.End(bundle.Ending{Reason: labs.GoalSatisfied})
	s.Messages([]labs.Message{{Links: []string{"http://127.0.0.1/reset/" + token}}})
	b := sound(t, bt.Seal(t, w))
	lacks(token)
	assert.Equal(t, b.Scenario.Goal, "Use "+redact.MaskSecret)
	assert.Equal(t, b.Streams[0].Answer.Source, labs.ConditionMatched)
}
