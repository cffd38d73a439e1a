package observer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

var limitNames = map[labs.StopCause]string{
	labs.CauseStudySpendLimit:     "The lab's spending cap",
	labs.CauseSpendLimit:          "The spending cap for each participant",
	labs.CauseAdapterLimit:        "A cap on turns or tokens",
	labs.CauseTimeLimit:           "The time limit",
	labs.CauseProviderOutputLimit: "The model's output limit",
	labs.CauseProviderTokenLimit:  "The model's token limit",
	labs.CauseUsageUnreported:     "A request of unknown cost",
}

// cutShortBy names what ended a session, if that was a limit or an error, and not the participant.
func cutShortBy(p labs.ParticipantResult) string {
	switch {
	case p.Completed() || words.Stopped(p) || p.Coverage != nil && p.Coverage.Failure != "":
		return ""
	case words.AppFault(p.Detail):
		return "A crash of the app"
	case p.Reason == labs.HarnessError || p.Reason == labs.ActorError:
		return cmp.Or(limitNames[p.Cause], "An error of the harness or the actor")
	}
	return limitNames[p.Cause]
}

// endingsOf says what cut sessions short, which explains a verdict before any obstacle does.
func endingsOf(r *labs.Result) (endings []label) {
	var names []string
	cut := map[string][]labs.ParticipantResult{}
	for _, p := range r.Participants {
		if name := cutShortBy(p); name != "" {
			if cut[name] = append(cut[name], p); len(cut[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		first := cut[name][max(0, slices.IndexFunc(cut[name], func(p labs.ParticipantResult) bool { return !p.Skipped }))]
		endings = append(endings, label{fmt.Sprintf("%s ended %s.", name, words.Count(len(cut[name]), "session")), warn, first.ID + ": " + first.Detail})
	}
	return endings
}
