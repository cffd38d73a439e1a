package verify

import (
	"reflect"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

// terminalProduct checks the evidence of each agent that tried a product.
func (a *audit) terminalProduct() {
	for _, s := range begun(a.sessions) {
		trace, seat := s.Stream.Actor, s.Stream.Seat
		if !a.live() || trace.Protocol != bundle.ProtocolAgent && (seat == nil || !seat.Agent) {
			continue
		}
		file := func(name string) string { return ledgers.Path(name, s.ID, len(a.sessions)) }
		if !a.has(file(ledgers.File)) && trace.CompletionReason == labs.HarnessError && len(trace.Items) == 0 && a.run.Ours() {
			continue // the agent could not be set up, so nothing ran
		}
		var l ledgers.Ledgers
		if !a.decode(file(ledgers.File), &l) || a.failIf(l.Schema != ledgers.Schema, "the ledgers of %s have another schema", s.ID) {
			continue
		}
		for _, name := range []string{file(ledgers.TranscriptFile), file(ledgers.EventsFile)} {
			a.failIf(!a.has(name), "%s is missing", name)
		}
		a.failIf(trace.Lane != bundle.LaneAgent, "the trace of %s is not on the terminal lane", s.ID)
		a.failIf(len(l.Lifecycle) == 0 || l.CommandLog == nil || l.Interventions == nil,
			"the ledgers of %s lack their lifecycle, commands or interventions", s.ID)
		a.failIf(l.Cleanup != ledgers.Cleanup{Killed: true}, "the sandbox of %s was not confirmed to be gone", s.ID)
		a.agentCosts(s, l, file(ledgers.File))
		if a.run.Ours() {
			a.agentAccount(s, l)
		}
	}
}

// agentCosts checks that the ledger's sums and claims follow from its lines.
func (a *audit) agentCosts(s review.Session, l ledgers.Ledgers, file string) {
	var written struct {
		Cost struct{ Lines map[string]map[string]any }
	}
	a.decode(file, &written)
	for _, category := range ledgers.Categories() {
		_, stated := written.Cost.Lines[category]["usd"]
		a.failIf(!stated || l.Cost.Lines[category].USD.Micros() < 0, "the %s cost of %s is neither an amount nor null", category, s.ID)
	}
	claimed := l.NoSpendProof
	cost, proof := ledgers.Derive(l.Cost.Lines, claimed.MaxUSD, claimed.MaxJobs)
	a.failIf(cost.Schema != l.Cost.Schema || cost.KnownTotalUSD != l.Cost.KnownTotalUSD || cost.FullyMeasured != l.Cost.FullyMeasured,
		"the total cost of %s does not follow from its lines", s.ID)
	if !a.run.Ours() { // humanish is satisfied by lines that were never measured
		proof.Satisfied, claimed.Exceeded = claimed.Satisfied && len(proof.KnownNonZeroLines) == 0, proof.Exceeded
	}
	a.failIf(!reflect.DeepEqual(proof, claimed), "the no-spend proof of %s does not follow from its cost lines", s.ID)
	a.failIf(!claimed.MaxUSD.Known(), "%s ran without a cap", s.ID)
	// An agent that was stopped at its cap is a result. One that passed beyond it is not.
	a.failIf(proof.Exceeded != "" && (s.Stream.Actor.Status == labs.StatusPassed || !a.run.Ours()),
		"HUMANISH_TERMINAL_LAB_CAPS_EXCEEDED: for %s, %s", s.ID, proof.Exceeded)
}

// agentAccount checks the ledgers against the trace, and the key's place.
func (a *audit) agentAccount(s review.Session, l ledgers.Ledgers) {
	if account := s.Stream.Actor.Account; account != nil {
		var want labs.Money
		if cost := account.Estimate().Cost(); cost.Complete {
			want = cost.Estimate
		}
		a.failIf(l.Cost.Lines[ledgers.Provider].USD != want, "the provider cost of %s is not the %s of its trace", s.ID, want)
	}
	names := map[string][]string{ledgers.KeyInside: {"OPENAI_API_KEY"}, ledgers.KeyOutside: {}}
	allowed, known := names[l.Runtime.Auth]
	a.failIf(!known || !slices.Equal(l.Runtime.KeyNames, allowed), "the keys in the sandbox of %s are not those of %q", s.ID, l.Runtime.Auth)
	a.failIf(len(l.Interventions) > 0, "%s was helped, which its transport does not allow", s.ID)
}
