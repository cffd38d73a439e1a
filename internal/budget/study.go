package budget

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/humanishtest/humanish/labs"
)

// Stop is a limit's order to end a session, or not to start one.
type Stop struct {
	// Reason is BudgetReached, or HarnessError if a limit cannot be enforced.
	Reason labs.CompletionReason
	Cause  labs.StopCause
	// Detail says why, in words.
	Detail string
}

func reached(cause labs.StopCause, format string, args ...any) *Stop {
	return &Stop{Reason: labs.BudgetReached, Cause: cause, Detail: fmt.Sprintf(format, args...)}
}

func fault(cause labs.StopCause, format string, args ...any) *Stop {
	return &Stop{Reason: labs.HarnessError, Cause: cause, Detail: fmt.Sprintf(format, args...)}
}

// Study holds one run to its lab's caps and to the project budget. It and its
// meters are safe for concurrent use.
type Study struct {
	lab     labs.Lab
	runID   string
	project *Project

	mu       sync.Mutex
	spent    int64
	held     int64
	aside    int64         // the worst case of the requests that were lost
	settled  chan struct{} // closed and replaced whenever a hold ends
	unknown  string        // a participant whose cost is unknown
	mismatch *Stop
	overdraw *Stop // set once the project budget is seen to be crossed
	usedUp   *Stop // set once it has refused a request
	warnings []string
}

// Study starts the accounts of a run of a lab that Admit has accepted.
func (p *Project) Study(lab labs.Lab, runID string) *Study {
	return &Study{lab: lab, runID: runID, project: p, settled: make(chan struct{})}
}

// Payer is what the budget knows of an actor. Its zero value is paid.
type Payer struct {
	// Model names the rates at which its usage is priced.
	Model string
	// Free is set if it costs a known zero, and Tokenless if it has no model at all.
	Free, Tokenless bool
	// Analyst is the model at its server that analyses a run, unless the lab names one.
	Analyst string
}

// Nobody is the payer of a script, a rule or a replay.
func Nobody() Payer { return Payer{Free: true, Tokenless: true} }

// Meter starts the account of one session.
func (s *Study) Meter(sessionID string, p Payer) *Meter {
	m := &Meter{study: s, id: sessionID, declared: p.Model, modelless: p.Tokenless, account: Account{Model: p.Model, Free: p.Free}}
	if price, ok := lookupAt(s.project.now(), p.Model, s.lab.Rates); ok && !p.Free {
		m.account.Prices = []Price{price}
	}
	return m
}

// Halt returns why no further session may start, or nil: Caps.Total was
// crossed (CauseStudySpendLimit) or can no longer be told
// (CauseUsageUnreported), or a capped session was answered by another model
// than it declared (HarnessError with no cause, which fails the run).
func (s *Study) Halt() *Stop {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mismatch != nil {
		return s.mismatch
	}
	return s.overTotal()
}

// UsedUp returns the project budget's refusal, once a session has been stopped
// by it. It reads no file.
func (s *Study) UsedUp() *Stop {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.overdraw, s.usedUp)
}

// Warnings lists what a reader of the run's figures should know.
func (s *Study) Warnings() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.warnings)
}

func (s *Study) warn(text string) {
	if text != "" && !slices.Contains(s.warnings, text) {
		s.warnings = append(s.warnings, text)
	}
}

func (s *Study) overTotal() *Stop {
	switch total := s.lab.Caps.Total; {
	case !total.Known():
	case s.unknown != "":
		return fault(labs.CauseUsageUnreported,
			"provider usage unavailable: a request of %s has an unknown cost, so the lab's cap of %s cannot be enforced", s.unknown, total)
	case s.spent+s.aside > total.Micros():
		return reached(labs.CauseStudySpendLimit,
			"the lab's estimated spend of %s crossed its cap of %s", spendOf(s.spent, s.aside), total)
	}
	return nil
}

func spendOf(spent, aside int64) string {
	if aside == 0 {
		return labs.MicroUSD(spent).String()
	}
	return fmt.Sprintf("%s, with %s set aside for failed requests that may have been billed,", labs.MicroUSD(spent), labs.MicroUSD(aside))
}
