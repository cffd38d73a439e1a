// Package llm is the participant played by a model behind any model.Client,
// either by pixels (computer use) or by outline and function tools.
package llm

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// maxMalformed is how many replies in a row may hold no valid call.
const maxMalformed = 4

// Provider plays one participant. It is a labs.Provider, a labs.Debriefer, an
// actor.Bounded and an actor.Explainer.
type Provider struct {
	config  config
	client  model.Client
	tools   tools.Set
	session string

	mu sync.Mutex
	// now is the history after the turn numbered turn, and before is what that
	// turn began with, in case the loop gave up on it and asks again.
	now, before history
	turn        int
	cut         int  // the last turn whose reply a default limit cut short
	noStore     bool // the server turned out not to continue stored exchanges
}

// toolsFor offers only what can work, since every tool is paid for on every turn.
func toolsFor(pixels, frames bool, lab labs.Lab, p labs.Participant) tools.Set {
	_, terminal := lab.Subject.(labs.Terminal)
	switch {
	case pixels && (terminal || lab.Desktop != nil || lab.Executor != nil):
		return nil
	case pixels:
		return tools.Navigation()
	}
	return tools.For(lab, p, frames)
}

// NextTurn makes one request that can be billed. Whether one that failed is
// made again is the loop's decision.
func (p *Provider) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) {
	for {
		before, noStore := p.recall(req.Turn)
		if before.malformed >= maxMalformed {
			return labs.Turn{}, &actor.UnbilledError{Err: fmt.Errorf(
				"the model made no valid call in %d replies in a row (last: %s); choose a model that can call tools", before.malformed, before.complaint)}
		}
		if p.config.Pixels && len(req.Observation.Screenshot) == 0 {
			return labs.Turn{}, &actor.UnbilledError{Err: errors.New("computer use needs a screenshot, and the observation has none")}
		}
		d := p.draft(before, req, noStore)
		reply, err := p.send(ctx, d)
		if err == nil && p.cutShort(reply, req.Turn) {
			return labs.Turn{Usage: reply.Usage, Model: reply.Model}, actor.ErrCutShort
		} else if err == nil {
			turn, after := p.read(reply, d)
			p.remember(ctx, req.Turn, before, after)
			return turn, nil
		}
		f, _ := errors.AsType[*model.Failure](err)
		if f.TooLong {
			return labs.Turn{Interruption: labs.InterruptionTokenLimit, Usage: &labs.Usage{}}, nil
		}
		if !f.NoStore || !p.stopStoring() {
			return labs.Turn{}, err
		}
	}
}

// send returns an error that wraps a *model.Failure.
func (p *Provider) send(ctx context.Context, d draft) (*model.Reply, error) {
	reply, err := model.Send(ctx, p.client, d.request)
	f, failed := errors.AsType[*model.Failure](err)
	switch {
	case failed && f.Unbilled:
		err = &actor.UnbilledError{Err: err}
	case failed && d.request.MaxOutput > 0:
		err = &actor.LostError{Err: err, Worst: d.worst()}
	}
	return reply, err
}

// outputLimit returns the limit of that turn's reply.
func (p *Provider) outputLimit(turn int) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch limit := p.config.outputLimit(); {
	case p.config.MaxOutputTokens > 0:
		return limit
	case turn == p.cut:
		return limit * moreRoom
	case turn == 1 && p.config.BriefStart && limit == usualOutput:
		return briefOutput
	default:
		return limit
	}
}

// cutShort reports whether a turn deserves a second request with more room,
// because only a default limit ended its reply.
func (p *Provider) cutShort(reply *model.Reply, turn int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if reply.Interruption != labs.InterruptionOutputLimit || p.config.MaxOutputTokens > 0 || p.config.Free || turn == p.cut {
		return false
	}
	p.cut = turn
	return true
}

// Interrupted implements actor.Explainer.
func (p *Provider) Interrupted() string {
	h, _ := p.recall(0)
	return h.interrupted
}

// WorstCase implements actor.Bounded. It makes no request.
func (p *Provider) WorstCase(_ context.Context, req labs.Request, closing bool) (labs.Usage, error) {
	if closing {
		h, _ := p.recall(0)
		return p.closingDraft(h, req).worst(), nil
	}
	h, noStore := p.recall(req.Turn)
	worst := p.draft(h, req, noStore).worst()
	if worst.Output == 0 {
		return labs.Usage{}, errors.New("a reply without MaxOutputTokens has no bound")
	}
	// The server may yet refuse to continue a stored exchange.
	worst.Input = max(worst.Input, p.draft(h, req, true).bound)
	return worst, nil
}

func (p *Provider) recall(turn int) (h history, noStore bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if turn > 0 && turn == p.turn {
		return p.before, p.noStore
	}
	return p.now, p.noStore
}

func (p *Provider) remember(ctx context.Context, turn int, before, after history) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() == nil {
		p.turn, p.before, p.now = turn, before, after
	}
}

// stopStoring makes the session stateless, as an organisation that retains no
// data needs, and reports whether it was not already.
func (p *Provider) stopStoring() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	was := p.noStore
	p.noStore = true
	return !was
}
