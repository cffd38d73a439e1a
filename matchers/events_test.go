package matchers_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func inBrowser(p labs.ParticipantResult) labs.ParticipantResult {
	p.Browser = "Chrome/156"
	return p
}

func TestHavePageEvent(t *testing.T) {
	run := checkout(inBrowser(buyer("buying")), inBrowser(believer("trusting")))
	const event = "\n  trusting: server error at step 2: POST /orders answered 500"

	found := HavePageEvent(labs.EventServerError, "/orders")
	assertMatch(t, found, run, true)
	assertMatch(t, found, run.Participants[0], false)
	assert.Equal(t, found.NegatedFailureMessage(run),
		`Expected lab checkout not to have a page event of the kind server_error that mentions "/orders", but it had 1 such event:`+event+observerLine)

	assertMatch(t, HavePageEvent(labs.EventServerError, "/cart"), run, false)
	absent := HavePageEvent(labs.EventDownload, "")
	assertMatch(t, absent, run, false)
	assert.Equal(t, absent.FailureMessage(run),
		"Expected lab checkout to have a page event of the kind download, but it had only these:\n  trusting: dialog on loading: Sure?"+event+observerLine)

	assertUnjudged(t, HavePageEvent("console", ""), run, `"console" is no kind of page event`)
	assertUnjudged(t, absent, checkout(buyer("buying")), "no browser watched a page for buying")
}

func TestHaveNoPageErrors(t *testing.T) {
	clean, faulty := checkout(inBrowser(quitter("leaving"))), checkout(inBrowser(believer("trusting")))
	assertMatch(t, HaveNoPageErrors(), clean, true)
	assertMatch(t, HaveNoPageErrors(), faulty, false)
	assertMatch(t, HaveNoPageErrors("/orders"), faulty, true)
	assert.Equal(t, HaveNoPageErrors().FailureMessage(faulty),
		"Expected lab checkout to be free of page errors, but it had 1 error:\n  trusting: server error at step 2: POST /orders answered 500"+observerLine)
	assert.Equal(t, HaveNoPageErrors().NegatedFailureMessage(clean), "Expected lab checkout not to be free of page errors, but it had none"+observerLine)

	flooded := inBrowser(buyer("buying"))
	flooded.Events = []labs.PageEvent{{Kind: labs.EventHarness, Text: "Page events after the first 500 were not recorded."}}
	assertUnjudged(t, HaveNoPageErrors(), flooded, "more events than were recorded")
	flooded.Events[0].Text = "Events of the kind refused after the first 100 were not recorded."
	assertMatch(t, HaveNoPageErrors(), flooded, true)
	assertUnjudged(t, HavePageEvent(labs.EventRefused, "ads"), flooded, "more events than were recorded")
	flooded.Events[0].Text = "Events of the kind exception after the first 100 were not recorded."
	assertUnjudged(t, HaveNoPageErrors(), flooded, "more events than were recorded")
	assertUnjudged(t, HaveNoPageErrors(), buyer("buying"), "no browser watched")
	assertUnjudged(t, HaveNoPageErrors(), checkout(), "no participants")
	assertUnjudged(t, HaveNoPageErrors(""), clean, "would excuse every error")
}
