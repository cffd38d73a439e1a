package observer

import (
	"cmp"
	"math"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
)

func worldOf(w *bundle.SharedWorld) *world {
	if w == nil {
		return nil
	}
	out := &world{Title: "The roles took turns. A checkpoint read the world's state before and after each."}
	if w.Mode == bundle.ModeConcurrent {
		out.Title = "The roles acted at the same time. Each bar is one role's stay in the world."
		out.Windows, out.States = windowsOf(w)
	} else {
		out.Turns = turnsOf(w)
	}
	if !w.Checkpointed() {
		out.Title += " Nothing read its state, so no change is shown."
		if w.Mode != bundle.ModeConcurrent {
			out.Title = "The roles took turns. Nothing read the world's state between them."
		}
	}
	for _, limit := range w.Limits {
		out.Limits = append(out.Limits, limitText(limit))
	}
	return out
}

func turnsOf(w *bundle.SharedWorld) []worldTurn {
	var turns []worldTurn
	for i, mark := range w.Timeline {
		turn := worldTurn{Checkpoint: "no change"}
		switch {
		case mark.Kind == bundle.MarkTurn:
			turn = worldTurn{Role: mark.RoleID}
		case mark.Unread:
			turn.Checkpoint = "not read"
		case i == 0:
			turn.Checkpoint = "baseline"
		case mark.Changed():
			turn = worldTurn{Checkpoint: "state changed", Changed: true}
		}
		turns = append(turns, turn)
	}
	if tail := w.SkippedTail; tail != nil {
		for _, role := range tail.Roles {
			turns = append(turns, worldTurn{Role: role.RoleID, Skipped: "skipped: " + words.Of(tail.Cause)})
		}
	}
	return turns
}

func windowsOf(w *bundle.SharedWorld) (windows []window, states []state) {
	start := math.Inf(1)
	for _, stay := range w.Windows {
		if stay.StartedAt > 0 {
			start = min(start, stay.StartedAt)
		}
	}
	since := func(at float64) int64 { return int64(max(0, at-start)) }
	for _, stay := range w.Windows {
		windows = append(windows, window{stay.RoleID, since(stay.StartedAt), since(stay.EndedAt)})
	}
	for i, snapshot := range w.StateSeries {
		states = append(states, state{since(snapshot.Timestamp), i > 0 && snapshot.Digest != w.StateSeries[i-1].Digest})
	}
	return windows, states
}

// limitText puts an attribution limit into a sentence.
func limitText(limit string) string {
	return cmp.Or(map[string]string{
		"sequential-only":                                 "Only one role acted at a time.",
		"no-concurrent-races":                             "It shows nothing about races between roles.",
		"delta-attributed-to-turn-not-action":             "A change belongs to a whole turn, not to one action.",
		"concurrent":                                      "Several roles acted at once.",
		"best-effort-causal-attribution":                  "Which role caused a change is a guess.",
		"non-deterministic-shared-state":                  "Another run may end in another state.",
		"window-and-snapshot-granularity":                 "A change is dated by the snapshot that first saw it.",
		"contention-observed-not-proven-safe":             "Contention was observed, not proven safe.",
		"state-change-not-isolated-to-actors":             "The app itself may have changed its state.",
		"external-public-plane":                           "The world is a public service.",
		"operator-attested-target-not-harness-controlled": "The operator vouches for the target; the harness does not control it.",
		"no-synthetic-attestation":                        "Its data is not attested to be synthetic.",
		bundle.LimitNoStateProof:                          "Nothing proves that the roles shared one state.",
		"concurrency-by-temporal-co-occupancy-only":       "The roles were there at the same time, and no more is known.",
	}[limit], words.Capital(words.Of(limit))+".")
}
