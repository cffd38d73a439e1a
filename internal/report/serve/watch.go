package serve

import (
	"encoding/hex"
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/report/observer"
)

// watchPath lists the runs that a watch has followed.
const watchPath = "/watch.json"

// watcher follows the runs that are going when it starts, and all that begin later.
type watcher struct {
	runsDir string
	// single keeps it to the first run.
	single bool
	// fails reports whether the run in a directory ended by itself, and fails the gate.
	fails func(dir string) bool

	mu sync.Mutex
	// earlier has the runs that were there at the start, and whether each had ended.
	earlier  map[string]bool
	followed []string
	current  string
	// unseen are the followed runs that have not been the current one.
	unseen []string
}

func newWatcher(o Options, fails func(dir string) bool) *watcher {
	w := &watcher{runsDir: o.Project.Runs(), single: o.Expose || o.RunID != "", fails: fails, earlier: map[string]bool{}}
	if o.RunID != "" {
		w.followed, w.current = []string{o.RunID}, o.RunID
		return w
	}
	dirs, _ := bundle.List(w.runsDir) // it is tried again at every look
	for _, dir := range dirs {
		status := bundle.ReadStatus(dir)
		w.earlier[filepath.Base(dir)] = status != nil && status.State != bundle.Running
	}
	w.look()
	return w
}

// look returns the runs followed so far, and the one to show, if there is one.
// That changes only once it has ended.
func (w *watcher) look() (followed []string, current string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.single && w.current != "" {
		return []string{w.current}, w.current
	}
	found := w.discover()
	w.followed, w.unseen = append(w.followed, found...), append(w.unseen, found...)
	if w.current == "" || !w.alive(w.current) {
		w.moveOn()
	}
	if w.single && w.current != "" {
		w.followed = []string{w.current}
	}
	return slices.Clone(w.followed), w.current
}

func (w *watcher) alive(id string) bool {
	dir := filepath.Join(w.runsDir, id)
	status := bundle.ReadStatus(dir)
	return status != nil && status.Alive(dir)
}

// moveOn leaves a run that has ended for one that is going. If none is, it ends
// on the newest of those that it has not shown, and on a failure before a pass.
func (w *watcher) moveOn() {
	if i := slices.IndexFunc(w.followed, w.alive); i >= 0 {
		w.current = w.followed[i]
		w.unseen = slices.DeleteFunc(w.unseen, func(id string) bool { return id == w.current })
		return
	}
	if len(w.unseen) == 0 {
		return
	}
	candidates := slices.DeleteFunc(slices.Clone(w.followed), func(id string) bool { return id != w.current && !slices.Contains(w.unseen, id) })
	shown, newest := w.current, candidates[len(candidates)-1]
	w.current, w.unseen = newest, nil
	for _, id := range candidates {
		if (id != shown || w.ranBeside(id, newest)) && w.fails(filepath.Join(w.runsDir, id)) {
			w.current = id
		}
	}
}

// ranBeside reports whether a run ended by itself after a later one had begun.
func (w *watcher) ranBeside(id, later string) bool {
	first, second := bundle.ReadStatus(filepath.Join(w.runsDir, id)), bundle.ReadStatus(filepath.Join(w.runsDir, later))
	return first != nil && second != nil && first.CompletedAt.After(second.StartedAt)
}

// discover returns the runs to follow from now on, in the order in which they
// began. An earlier one that looked dead may only have been paused.
func (w *watcher) discover() (ids []string) {
	began := map[string]time.Time{}
	dirs, _ := bundle.List(w.runsDir)
	for _, dir := range dirs {
		id := filepath.Base(dir)
		ended, earlier := w.earlier[id]
		if ended || slices.Contains(w.followed, id) {
			continue
		}
		if status := bundle.ReadStatus(dir); status != nil && (!earlier || status.Alive(dir) || status.State == bundle.Finished) {
			ids, began[id] = append(ids, id), status.StartedAt
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return began[a].Compare(began[b]) })
	return ids
}

// allows reports whether a run may be asked for by its id.
func (w *watcher) allows(id string) bool {
	if !w.single {
		return true
	}
	_, current := w.look()
	return id == current
}

// watchHome leads to the current run, or waits for one.
func (rs *runs) watchHome(w http.ResponseWriter, r *http.Request) {
	_, current := rs.watcher.look()
	if dir, ok := rs.dir(current); ok && rs.remembered(dir).visible {
		http.Redirect(w, r, PagePath(current)+"?follow", http.StatusFound)
		return
	}
	w.Header().Set("Refresh", "1")
	rs.render(w, http.StatusServiceUnavailable, "waiting", map[string]bool{"Begun": current != "", "Library": !rs.watcher.single})
}

// watched is a run as web/follow.js reads it. Version changes with its files.
type watched struct {
	observer.Headline
	ID      string `json:"id"`
	Link    string `json:"link"`
	Version string `json:"version"`
	Current bool   `json:"current,omitempty"`
}

func (rs *runs) watchList(w http.ResponseWriter, _ *http.Request) {
	list := []watched{}
	followed, current := rs.watcher.look()
	for _, id := range followed {
		if dir, ok := rs.dir(id); ok {
			if e := rs.remembered(dir); e.visible {
				list = append(list, watched{rs.headline(rs.board.Try(dir), e), id, PagePath(id), hex.EncodeToString(e.stamp[:8]), id == current})
			}
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(list) // the client has gone
}

// reply is when a run that was going was last served, or when its ending first was.
type reply struct {
	running bool
	at      time.Time
}

func (rs *runs) noteReply(running bool) {
	if last := rs.lastReply.Load(); running || last != nil && last.running {
		rs.lastReply.Store(&reply{running, time.Now()})
	}
}

// Linger waits for the pages that saw a run going to ask once more, so that
// they end on how it did. It gives up on one that has been silent for limit.
func (s *Server) Linger(limit time.Duration) {
	// web/main.js asks each second, and then fetches the last frames.
	const everyPageIsDone = 1500 * time.Millisecond
	for tick := time.Tick(50 * time.Millisecond); ; <-tick {
		last := s.runs.lastReply.Load()
		if last == nil || time.Since(last.at) > limit || !last.running && time.Since(last.at) > everyPageIsDone {
			return
		}
	}
}
