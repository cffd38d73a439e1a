package budget

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Meter keeps one session's account. Each request goes through Admit, or
// AdmitClosing, and then through one of Charge, Lose and Release. A nil *Stop
// means that the session may go on.
type Meter struct {
	study     *Study
	id        string
	declared  string
	modelless bool // a script, a rule or a replay, which uses no tokens

	// The rest is guarded by study.mu.
	account Account
	sum     amount
	tokens  int64
	unknown bool
	aside   int64 // the worst case of the requests that were lost
	dearest int64 // the highest cost of a request so far
	closing bool
	held    int64 // what a reserving cap has set aside
	holdID  string
	unmark  func()
}

// Strict reports whether a cap depends on every request's usage being known.
// Such a session ends when usage is missing, unless the request can be bounded; see Lose.
func (m *Meter) Strict() bool {
	caps := m.study.lab.Caps
	return !m.modelless && caps.Tokens > 0 || !m.account.Free && capsMoney(caps)
}

// Reserves reports whether Admit needs the request's worst case.
func (m *Meter) Reserves() bool { return m.study.lab.Caps.Reserve && !m.account.Free }

// Admit checks the caps before the request of a turn, counted from 1, and enters
// a paid request in the ledger. If the meter Reserves, worst is set aside. Admit
// waits while only other requests that are under way leave no room. If ctx ends
// first, the Stop has CauseHarnessAborted.
func (m *Meter) Admit(ctx context.Context, turn int, worst *labs.Usage) *Stop {
	if limit := m.study.lab.Caps.Turns; limit > 0 && turn > limit {
		return reached(labs.CauseAdapterLimit, "the session used all of its %d turns", limit)
	}
	return m.admit(ctx, worst, false)
}

// AdmitClosing is Admit for the closing report, which is also refused by a cap
// that is exactly reached. A Stop from it, or from the Charge that follows,
// must not change how the session ended.
func (m *Meter) AdmitClosing(ctx context.Context, worst *labs.Usage) *Stop {
	return m.admit(ctx, worst, true)
}

func (m *Meter) admit(ctx context.Context, worst *labs.Usage, closing bool) *Stop {
	for {
		stop, wait := m.tryAdmit(worst, closing)
		if wait == nil {
			return stop
		}
		select {
		case <-wait:
		case <-time.After(100 * time.Millisecond): // another run may have made room
		case <-ctx.Done():
			return fault(labs.CauseHarnessAborted, "the session ended while it waited for room under a cap")
		}
	}
}

func (m *Meter) tryAdmit(worst *labs.Usage, closing bool) (stop *Stop, wait <-chan struct{}) {
	s := m.study
	s.mu.Lock()
	defer s.mu.Unlock()
	m.closing = closing
	if stop := m.over(); stop != nil || m.account.Free {
		return stop, nil
	}
	var need int64
	if m.Reserves() {
		if worst == nil || !plausible(*worst) {
			return fault("", "Caps.Reserve needs a provider that can bound its next request, and this one cannot"), nil
		}
		need = m.atWorst(*worst)
	}
	if stop := m.noRoom(need, worst); stop != nil {
		return stop, nil
	}
	if total := s.lab.Caps.Total; total.Known() && s.spent+s.aside+s.held+need > total.Micros() {
		return nil, s.settled
	}
	return m.hold(need)
}

func (m *Meter) atWorst(u labs.Usage) (micros int64) {
	for _, p := range m.account.Prices {
		micros = max(micros, p.Worst(u).Micros())
	}
	return micros
}

// noRoom refuses a request that would not fit even if no other were under way.
func (m *Meter) noRoom(need int64, worst *labs.Usage) *Stop {
	caps := m.study.lab.Caps
	for _, limit := range []struct {
		cause labs.StopCause
		whose string
		cap   labs.Money
		spent int64
	}{
		{labs.CauseSpendLimit, "participant's", caps.PerParticipant, m.sum.micros() + m.aside},
		{labs.CauseStudySpendLimit, "lab's", caps.Total, m.study.spent + m.study.aside},
	} {
		switch left := limit.cap.Micros() - limit.spent; {
		case !limit.cap.Known():
		case need > left:
			return reached(limit.cause, "the next request might cost an estimated %s, and %s is left of the %s reserving cap of %s",
				labs.MicroUSD(need), labs.MicroUSD(left), limit.whose, limit.cap)
		case m.closing && left == 0:
			return reached(limit.cause, "nothing is left of the %s cap of %s", limit.whose, limit.cap)
		}
	}
	if left := caps.Tokens - m.tokens; caps.Tokens > 0 && (m.closing && left == 0 || m.Reserves() && worst.Input+worst.Output > left) {
		return reached(labs.CauseAdapterLimit, "the next request might use more than the %d tokens left of the session's %d", left, caps.Tokens)
	}
	return nil
}

// hold checks the project budget, and writes the request into the ledger ahead
// of its sending: at need, or else at what one of unknown cost is presumed to cost.
func (m *Meter) hold(need int64) (stop *Stop, wait <-chan struct{}) {
	s := m.study
	var unmark func()
	id, busy := rand.Text(), false
	standing, err := s.project.update(func(now Standing) *entry {
		if !now.admits(need) {
			busy = s.project.mayClear(need)
			return nil
		}
		unmark = s.project.mark(id)
		return m.entry(kindHold, cmp.Or(need, m.presumed()), id)
	})
	switch {
	case err != nil:
		if unmark != nil {
			unmark()
		}
		return fault("", "%v", err), nil
	case unmark != nil:
		m.held, m.holdID, m.unmark = need, id, unmark
		s.held += need
		return nil, nil
	case busy:
		return nil, s.settled
	}
	s.usedUp = reached(labs.CauseStudySpendLimit, "%s", standing.refusal(need))
	return s.usedUp, nil
}

// Release ends a request that is known to have cost nothing.
func (m *Meter) Release() {
	m.study.mu.Lock()
	defer m.study.mu.Unlock()
	if m.holdID != "" {
		// If this fails the hold stays in the ledger, which errs on the safe side.
		_ = m.settle(kindRelease, 0)
	}
}

// Charge ends a request with its usage, or nil if that is unknown, and the
// model that answered, if known. It returns what Check then does.
func (m *Meter) Charge(usage *labs.Usage, model string) *Stop {
	m.study.mu.Lock()
	defer m.study.mu.Unlock()
	if m.modelless && usage == nil {
		return nil
	}
	before := m.sum.micros()
	known := m.record(usage, m.priceOf(model))
	if m.account.Free {
		return m.over()
	}
	kind, cost := kindSpend, m.sum.micros()-before
	m.study.spent += cost
	m.dearest = max(m.dearest, cost)
	if !known {
		m.study.unknown = m.id
		kind, cost = kindPresumed, m.presumed()
	}
	if len(m.account.Prices) == 0 {
		kind = kindPresumed
	}
	if err := m.settle(kind, cost); err != nil {
		return fault("", "%v", err)
	}
	return m.over()
}

// Lose ends a request of unknown cost that can have used at most worst. Every
// limit counts it at that from now on, so all of them still hold and the session
// may go on. It returns what Check then does.
func (m *Meter) Lose(worst labs.Usage) *Stop {
	if !plausible(worst) {
		return m.Charge(nil, "")
	}
	m.study.mu.Lock()
	defer m.study.mu.Unlock()
	m.account.Requests = append(m.account.Requests, Request{Unknown: true, Closing: m.closing})
	if m.tokens += worst.Input + worst.Output; m.account.Free {
		return m.over()
	}
	cost := m.atWorst(worst)
	m.aside += cost
	m.study.aside += cost
	if err := m.settle(kindPresumed, cost); err != nil {
		return fault("", "%v", err)
	}
	return m.over()
}

func (m *Meter) record(usage *labs.Usage, price int) (known bool) {
	r := Request{Closing: m.closing, Price: price}
	if usage == nil || !plausible(*usage) || m.Strict() && usage.CachedInput+usage.CacheWriteInput > usage.Input {
		r.Unknown, m.unknown = true, true
	} else {
		r.Input, r.Output, r.CachedInput, r.CacheWriteInput = usage.Input, usage.Output, usage.CachedInput, usage.CacheWriteInput
		m.tokens += usage.Input + usage.Output
		if price < len(m.account.Prices) {
			m.sum.add(m.account.Prices[price], *usage)
		}
	}
	m.account.Requests = append(m.account.Requests, r)
	return !r.Unknown
}

// presumed returns what the project budget sets aside for a request of unknown
// cost, so that a provider that never reports usage still runs out.
func (m *Meter) presumed() int64 {
	if m.held > 0 || len(m.account.Prices) == 0 {
		return m.held
	}
	return max(m.dearest, m.account.Prices[0].Worst(labs.Usage{Input: 20_000, Output: 2_000}).Micros())
}

// priceOf returns the index of the answering model's price. A model without
// rates of its own is priced as the declared one.
func (m *Meter) priceOf(model string) int {
	s, a := m.study, &m.account
	if model == "" || m.declared == "" || a.Free || answersFor(model, m.declared, cmp.Or(a.Prices...), s.lab.Rates) {
		return 0
	}
	a.Model = model
	note := fmt.Sprintf("%s declared the model %q, but %q answered", m.id, m.declared, model)
	if capsMoney(s.lab.Caps) && s.mismatch == nil {
		s.mismatch = fault("", "%s", note)
	}
	price, ok := lookupAt(s.project.now(), model, s.lab.Rates)
	if !ok || len(a.Prices) == 0 {
		s.warn(note + "; it is priced as the declared model")
		return 0
	}
	s.warn(note)
	s.warn(price.Stale(s.project.now()))
	if !slices.Contains(a.Prices, price) {
		a.Prices = append(a.Prices, price)
	}
	return slices.Index(a.Prices, price)
}

// settle ends the hold, if there is one, and writes the ledger.
func (m *Meter) settle(kind string, cost int64) error {
	s := m.study
	e := m.entry(kind, cost, m.holdID)
	s.held -= m.held
	m.held, m.holdID = 0, ""
	close(s.settled)
	s.settled = make(chan struct{})
	standing, err := s.project.update(func(Standing) *entry { return e })
	if m.unmark != nil {
		m.unmark()
		m.unmark = nil
	}
	if standing.crossed() {
		s.overdraw = reached(labs.CauseStudySpendLimit, "%s", standing.refusal(0))
	}
	return err
}

func (m *Meter) entry(kind string, micros int64, hold string) *entry {
	return &entry{
		Kind: kind, USD: labs.MicroUSD(micros), Hold: hold,
		Lab: m.study.lab.ID, Run: m.study.runID, Participant: m.id, Model: m.declared,
	}
}

// Check says whether the session may act. Another session can cross the lab's
// cap at any time, so it is asked before each action. It reads no file.
func (m *Meter) Check() *Stop {
	m.study.mu.Lock()
	defer m.study.mu.Unlock()
	return m.over()
}

func (m *Meter) over() *Stop {
	caps, spent := m.study.lab.Caps, m.sum.micros()
	if m.unknown && m.Strict() {
		return fault(labs.CauseUsageUnreported, "provider usage unavailable: a request's usage is unknown, so the caps cannot be enforced")
	}
	if !m.account.Free {
		if limit := caps.PerParticipant; limit.Known() && spent+m.aside > limit.Micros() {
			return reached(labs.CauseSpendLimit, "the participant's estimated spend of %s crossed its cap of %s", spendOf(spent, m.aside), limit)
		}
		if stop := m.study.overTotal(); stop != nil {
			return stop
		}
		if m.study.overdraw != nil {
			return m.study.overdraw
		}
	}
	if caps.Tokens > 0 && m.tokens > caps.Tokens {
		return reached(labs.CauseAdapterLimit, "the session's %d tokens crossed its limit of %d", m.tokens, caps.Tokens)
	}
	return nil
}

// Account returns a copy of the session's account so far.
func (m *Meter) Account() Account {
	m.study.mu.Lock()
	defer m.study.mu.Unlock()
	return m.account.clone()
}
