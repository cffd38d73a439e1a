// Package ledgers defines terminal-ledgers.json, the account of an agent's
// session with a product: what ran, where the key was, and what it all cost.
package ledgers

import (
	"fmt"
	"path"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// The files of an agent's session, and the schema of the first.
const (
	File           = "terminal-ledgers.json"
	TranscriptFile = "terminal-transcript.txt"
	EventsFile     = "terminal-events.ndjson"
	Schema         = "humanish.terminal-ledgers.v1"
)

// Path returns where a bundle holds one of those files: at its root if the run
// has one session, else in a directory of the session's own.
func Path(file, session string, sessions int) string {
	if sessions == 1 {
		return file
	}
	return path.Join("terminal", session, file)
}

// The places where an agent's key can be.
const (
	// KeyInside is the environment of the agent's own process, and no other.
	// Only bundles of earlier releases have it.
	KeyInside = "openai-env"
	// KeyOutside is the gateway, which adds it to each request.
	KeyOutside = "openai-egress"
)

// Ledgers is the content of File.
type Ledgers struct {
	Schema     string    `json:"schema"`
	Runtime    Runtime   `json:"runtime"`
	Lifecycle  []Moment  `json:"lifecycle"`
	CommandLog []Command `json:"commandLog"`
	// Interventions is always empty: nobody can type to the agent.
	Interventions []Moment `json:"interventions"`
	Cleanup       Cleanup  `json:"cleanup"`
	Cost          Cost     `json:"cost"`
	NoSpendProof  Proof    `json:"noSpendProof"`
}

// Runtime says what ran, and what it could reach.
type Runtime struct {
	Version string `json:"version"`
	// Auth is KeyInside or KeyOutside.
	Auth string `json:"auth"`
	// KeyNames are the variables that held a real key inside the sandbox.
	KeyNames []string `json:"keyNames"`
	// Egress lists each host:port that the agent was allowed.
	Egress []string `json:"egress"`
}

// Moment is a step in the life of the session.
type Moment struct {
	At    string `json:"at"`
	Event string `json:"event"`
}

// Command is a command that the agent ran. ExitCode is nil if it never ended.
type Command struct {
	At       string `json:"at"`
	Command  string `json:"command"`
	ExitCode *int   `json:"exitCode"`
}

// Cleanup says whether the sandbox was confirmed, by its id, to be gone.
type Cleanup struct {
	Killed    bool `json:"killed"`
	Remaining int  `json:"remaining"`
}

// Provider is the line of the model's cost. The others are the product's own.
const Provider = "provider"

// Categories returns the names of the cost lines, in order.
func Categories() []string { return []string{"product", "media", "payment", Provider} }

// Line is one kind of cost. What was not measured is null, never zero.
type Line struct {
	USD labs.Money `json:"usd"`
	// Count is the number of billable jobs.
	Count  *int   `json:"count"`
	Source string `json:"source"`
}

// The sources of a line.
const (
	SourceUnmeasured = "unmeasured"
	SourceTokens     = "provider-token-usage"
	SourceReported   = "product-report"
)

// Cost holds every line, and their sum as far as it is known.
type Cost struct {
	Schema        string          `json:"schema"`
	Currency      string          `json:"currency"`
	Lines         map[string]Line `json:"lines"`
	KnownTotalUSD labs.Money      `json:"knownTotalUsd"`
	FullyMeasured bool            `json:"fullyMeasured"`
}

// Proof is derived from the Cost and the caps, and claims no more than they show.
type Proof struct {
	Schema  string     `json:"schema"`
	MaxUSD  labs.Money `json:"maxUsd"`
	MaxJobs *int       `json:"maxJobs"`
	// Satisfied is set if something was measured, and all of that is zero.
	Satisfied         bool     `json:"satisfied"`
	KnownZeroLines    []string `json:"knownZeroLines"`
	KnownNonZeroLines []string `json:"knownNonZeroLines"`
	UnmeasuredLines   []string `json:"unmeasuredLines"`
	// Exceeded says which cap what is known has crossed, if any.
	Exceeded string `json:"exceeded,omitempty"`
}

// Derive returns the cost and the proof that follow from lines and caps. A
// category without a line is unmeasured.
func Derive(lines map[string]Line, maxUSD labs.Money, maxJobs *int) (Cost, Proof) {
	cost := Cost{Schema: "humanish.terminal-cost-ledger.v1", Currency: "usd", Lines: map[string]Line{}}
	proof := Proof{
		Schema: "humanish.terminal-no-spend-proof.v1", MaxUSD: maxUSD, MaxJobs: maxJobs,
		KnownZeroLines: []string{}, KnownNonZeroLines: []string{}, UnmeasuredLines: []string{},
	}
	total := budget.Total()
	var jobs int
	for _, category := range Categories() {
		line, ok := lines[category]
		if !ok {
			line.Source = SourceUnmeasured
		}
		cost.Lines[category] = line
		total = budget.Total(total, budget.Exactly(line.USD))
		if line.Count != nil {
			jobs += *line.Count
		}
		switch {
		case !line.USD.Known():
			proof.UnmeasuredLines = append(proof.UnmeasuredLines, category)
		case line.USD.Micros() == 0:
			proof.KnownZeroLines = append(proof.KnownZeroLines, category)
		default:
			proof.KnownNonZeroLines = append(proof.KnownNonZeroLines, category)
		}
	}
	micros := total.Estimate.Micros()
	cost.KnownTotalUSD, cost.FullyMeasured = total.Estimate, total.Complete
	proof.Satisfied = micros == 0 && jobs == 0 && len(proof.KnownZeroLines) > 0
	switch {
	case maxUSD.Known() && micros > maxUSD.Micros():
		proof.Exceeded = fmt.Sprintf("the known spend of %s crossed the cap of %s", cost.KnownTotalUSD, maxUSD)
	case maxJobs != nil && jobs > *maxJobs:
		proof.Exceeded = fmt.Sprintf("the product's billable jobs, %d, crossed the cap of %d", jobs, *maxJobs)
	}
	return cost, proof
}
