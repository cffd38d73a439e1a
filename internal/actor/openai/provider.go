// Package openai is the participant played by a model behind the Responses
// API, either by pixels (computer use) or by outline and function tools.
package openai

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/openai/openai-go/v3/responses"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/model/openaiapi"
	"github.com/humanishtest/humanish/labs"
)

const (
	// ReserveOutputTokens limits a reply under a reserving cap, if the lab does not.
	ReserveOutputTokens = 4096
	// maxMalformed is how many replies in a row may hold no valid call.
	maxMalformed = 4
)

// Provider plays one participant. It is a labs.Provider, a labs.Debriefer, an
// actor.Bounded and an actor.Resender.
type Provider struct {
	config  labs.OpenAI
	client  *openaiapi.Client
	tools   tools.Set
	session string

	mu sync.Mutex
	// now is the history after the turn numbered turn, and before is what that
	// turn began with, in case the loop gave up on it and asks again.
	now, before history
	turn        int
	lost        int
	refused     refusals
}

// refusals are the optional features that the server turned out not to have.
type refusals struct {
	summary, encrypted, tier, threads bool
}

// Needs says what an actor must be shown.
func Needs(a labs.OpenAI) labs.Needs {
	if a.Mode == labs.OpenAITools {
		return labs.Needs{Outline: true}
	}
	return labs.Needs{Frame: true}
}

// Check refuses an actor that lacks a key or a usable address. It makes no request.
func Check(a labs.OpenAI) error {
	_, err := openaiapi.New(a.BaseURL, a.Free)
	return err
}

// New returns the provider for participant p of a lab, whose actor is a.
func New(a labs.OpenAI, lab labs.Lab, p labs.Participant) (*Provider, error) {
	client, err := openaiapi.New(a.BaseURL, a.Free)
	if err != nil {
		return nil, err
	}
	a.Model, _ = budget.ModelOf(a)
	if lab.Caps.Reserve && a.MaxOutputTokens == 0 {
		a.MaxOutputTokens = ReserveOutputTokens
	}
	return &Provider{config: a, client: client, tools: toolsFor(a, lab, p), session: rand.Text()}, nil
}

// toolsFor offers only what can work, since every tool is paid for on every turn.
func toolsFor(a labs.OpenAI, lab labs.Lab, p labs.Participant) tools.Set {
	_, terminal := lab.Subject.(labs.Terminal)
	switch pixels := a.Mode != labs.OpenAITools; {
	case pixels && (terminal || lab.Desktop != nil || lab.Executor != nil):
		return nil
	case pixels:
		return tools.Navigation()
	}
	return tools.For(lab, p)
}

// Config returns the actor's settings with their defaults applied.
func (p *Provider) Config() labs.OpenAI { return p.config }

// NextTurn makes one request, which it resends only as Request.Capped allows.
func (p *Provider) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) {
	retry := openaiapi.RetryAll
	if req.Capped {
		retry = openaiapi.RetryUnbilled
	}
	for {
		before, refused := p.recall(req.Turn)
		if before.malformed >= maxMalformed {
			return labs.Turn{}, &actor.UnbilledError{Err: fmt.Errorf(
				"the model made no valid call in %d replies in a row (last: %s); choose a model that can call tools", before.malformed, before.complaint)}
		}
		if p.pixels() && len(req.Observation.Screenshot) == 0 {
			return labs.Turn{}, &actor.UnbilledError{Err: errors.New("computer use needs a screenshot, and the observation has none")}
		}
		d := p.draft(before, req, refused)
		reply, err := p.send(ctx, d.params, retry)
		if err == nil {
			turn, after := p.read(reply, d)
			p.remember(ctx, req.Turn, before, after)
			return turn, nil
		}
		if tooLong(err) {
			return labs.Turn{Interruption: labs.InterruptionTokenLimit, Usage: &labs.Usage{}}, nil
		}
		if !p.giveWay(err) {
			return labs.Turn{}, err
		}
	}
}

func (p *Provider) pixels() bool { return p.config.Mode != labs.OpenAITools }

func (p *Provider) send(ctx context.Context, params responses.ResponseNewParams, retry openaiapi.Retry) (*responses.Response, error) {
	reply, lost, err := p.client.Send(ctx, params, retry)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lost += lost
	return reply, err
}

// Lost implements actor.Resender.
func (p *Provider) Lost() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	lost := p.lost
	p.lost = 0
	return lost
}

// WorstCase implements actor.Bounded. It makes no request.
func (p *Provider) WorstCase(_ context.Context, req labs.Request, closing bool) (labs.Usage, error) {
	h, refused := p.recall(req.Turn)
	if closing {
		h, _ = p.recall(0)
		d := p.closingDraft(h, req, refused)
		return labs.Usage{Input: d.bound, Output: d.params.MaxOutputTokens.Value}, nil
	}
	if p.config.MaxOutputTokens == 0 {
		return labs.Usage{}, errors.New("a reply without MaxOutputTokens has no bound")
	}
	bound := p.draft(h, req, refused).bound
	refused.threads = true // the server may yet refuse the thread
	return labs.Usage{Input: max(bound, p.draft(h, req, refused).bound), Output: int64(p.config.MaxOutputTokens)}, nil
}

func (p *Provider) recall(turn int) (history, refusals) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if turn > 0 && turn == p.turn {
		return p.before, p.refused
	}
	return p.now, p.refused
}

func (p *Provider) remember(ctx context.Context, turn int, before, after history) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() == nil {
		p.turn, p.before, p.now = turn, before, after
	}
}

func tooLong(err error) bool {
	var f *openaiapi.Failure
	return errors.As(err, &f) && f.Status == http.StatusBadRequest &&
		(f.Code == "context_length_exceeded" || f.Type == "exceed_context_size_error")
}

// giveWay drops an optional feature that err refuses, and reports whether there
// was one. A request refused with 400 costs nothing, so caps allow another.
func (p *Provider) giveWay(err error) bool {
	var f *openaiapi.Failure
	if !errors.As(err, &f) || f.Status != http.StatusBadRequest {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	was := p.refused
	switch {
	case f.Param == "reasoning.summary" || strings.HasPrefix(f.Param, "reasoning") && p.config.ReasoningEffort == "":
		p.refused.summary = true
	case f.Param == "include":
		p.refused.encrypted = true
	case f.Param == "service_tier":
		p.refused.tier = true
	case f.Param == "previous_response_id" || f.Code == "previous_response_not_found":
		p.refused.threads = true // an organisation that retains no data
	}
	return p.refused != was
}
