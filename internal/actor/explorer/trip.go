package explorer

import (
	"context"
	"net/url"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// trip is the way back to a control that was seen earlier.
type trip struct {
	to *node
	// way has the control and then whatever revealed each one before it.
	way     []*node
	taken   map[*node]bool
	visited map[string]bool
	// began is the number of pages that had been charted before it.
	began, turns int
	escaped      bool
}

// approach returns a turn that leads towards n, or gives n up and returns nil.
func (e *Explorer) approach(ctx context.Context, n *node) (*turn, error) {
	const longest = 12
	if e.trip == nil || e.trip.to != n {
		e.trip = &trip{to: n, began: e.charted, taken: map[*node]bool{}, visited: map[string]bool{}}
		for at := n; at != nil && len(e.trip.way) < longest; at = at.opener() {
			e.trip.way = append(e.trip.way, at)
		}
	}
	t := e.trip
	if t.turns++; t.turns > longest {
		t.way = nil
	}
	for i, at := range t.way {
		if like := e.presentLike(at); i > 0 && like != nil && !t.taken[at] && !like.Disabled {
			for _, nearer := range t.way[:i] {
				delete(t.taken, nearer)
			}
			t.taken[at] = true
			if next, err := e.use(ctx, like, plausible); next != nil || err != nil {
				return next, err
			}
		}
		// What revealed it without leaving its page comes before loading that page.
		if i+1 < len(t.way) && t.way[i+1].url == at.url {
			continue
		}
		if e.page.Modal != "" && !t.escaped && e.page.URL == at.url {
			t.escaped = true
			return e.after(labs.Press("Escape")), nil
		}
		if !t.visited[at.url] {
			t.visited[at.url] = true
			if last := e.last(); last == nil || last.visits != at.url {
				clear(t.taken)
				return &turn{actions: []labs.Action{labs.Visit(pathOf(at.url))}, visits: at.url}, nil
			}
		}
	}
	// The same way would lead to what first appeared with it.
	for _, o := range e.nodes {
		o.elusive = o.elusive || o == n || o.parent == n.parent && o.seen < t.began
	}
	e.trip = nil
	return nil, nil
}

func pathOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	u.Scheme, u.Host, u.User = "", "", nil
	return "/" + strings.TrimLeft(u.String(), "/")
}
