package engine

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/humanishtest/humanish/labs"
)

const defaultHandOff = `/lobby/([A-Za-z0-9]{6})\b`

// handOff passes the address that a shared world's host reaches to the other
// roles. Without a host it lets everyone in.
type handOff struct {
	run     *run
	host    *session
	pattern *regexp.Regexp

	settled chan struct{} // closed when the host has reached the address, or has left
	settle  sync.Once
	url     string
	code    string

	mu     sync.Mutex
	joined map[*session]bool
}

func (r *run) newHandOff() *handOff {
	h := &handOff{run: r, settled: make(chan struct{}), joined: map[*session]bool{}}
	if i := slices.IndexFunc(r.sessions, func(s *session) bool { return s.Host }); i >= 0 {
		h.host = r.sessions[i]
		h.pattern = regexp.MustCompile(cmp.Or(r.lab.SharedWorld.HandOff, defaultHandOff)) // Validate has compiled it
	}
	for _, s := range r.sessions {
		s.observed = func(o labs.Observation) { h.saw(s, o.URL) }
	}
	return h
}

func (h *handOff) saw(s *session, url string) {
	s.log.Observed(url)
	if h.host == nil {
		return
	}
	match := h.pattern.FindStringSubmatch(url)
	if match == nil {
		return
	}
	code := match[min(1, len(match)-1)]
	if s == h.host {
		h.settle.Do(func() {
			h.url, h.code = url, code
			close(h.settled)
		})
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.joined[s] = h.joined[s] || code == h.code
}

func (h *handOff) left(s *session) {
	if s == h.host {
		h.settle.Do(func() { close(h.settled) })
	}
}

// admit waits until a role has been told where the host is. If it never is,
// the role is recorded as skipped.
func (h *handOff) admit(ctx context.Context, s *session) bool {
	if h.host == nil || s == h.host {
		return true
	}
	timeout := h.run.sessionTimeout(h.host)
	select {
	case <-h.settled:
	case <-ctx.Done():
	case <-time.After(min(timeout, max(2*time.Minute, timeout*2/5))):
	}
	h.left(h.host) // a later address would reach only some of the roles
	if h.url == "" {
		why := fmt.Sprintf("the host, %s, did not reach an address that matches %s", h.host.id, h.pattern)
		h.run.fail(fmt.Errorf("the hand-off failed: %s", why))
		skip([]*session{s}, halt{labs.CauseSessionError, why})
		return false
	}

	s.notes = append(s.notes, fmt.Sprintf("The host is waiting for you. The code is %q, and the host is at %q.", h.code, h.url))
	s.vars["HANDOFF"], s.vars["HANDOFF_URL"] = h.code, h.url
	return true
}

// record notes the hand-off in the evidence if every role was seen there.
func (h *handOff) record() {
	if h.host != nil && !slices.ContainsFunc(h.run.sessions, func(s *session) bool { return !h.joined[s] }) {
		h.run.bundle.Lobby(h.code)
	}
}
