package serve

import (
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/labs"
)

// runs answers for the runs that a server may show. A run that it may not show
// gets the very reply of one that does not exist.
type runs struct {
	Options
	board *gate.Board
	// watcher is nil unless the server is a watch.
	watcher *watcher
	// lastReply is nil until a run that is going has been served.
	lastReply atomic.Pointer[reply]

	mu    sync.Mutex
	known map[string]*entry // by directory
}

// entry is what is remembered of a run while its files stay as they are.
type entry struct {
	stamp    bundle.Stamp
	visible  bool
	running  bool
	headline observer.Headline
	// frames holds the digest with which each frame was verified, or "" while
	// the run is going.
	frames map[string]string
}

func newRuns(o Options) *runs {
	rs := &runs{Options: o, board: &gate.Board{Runs: o.Project.Runs()}, known: map[string]*entry{}}
	if o.Safe || o.Expose { // not even the name of a lab may be told of a run that is held back
		rs.board.Shown = func(dir string) bool { return rs.remembered(dir).visible }
	}
	if o.Watch {
		rs.watcher = newWatcher(o, func(dir string) bool {
			t := rs.board.Try(dir)
			return t.Judged() && rs.board.Fails(t)
		})
	}
	return rs
}

// PagePath is where a server shows a run.
func PagePath(runID string) string { return "/runs/" + runID + "/" + bundle.ObserverPage }

func (rs *runs) routes() http.Handler {
	mux := http.NewServeMux()
	if rs.Watch {
		mux.HandleFunc("/{$}", rs.watchHome)
		mux.HandleFunc(watchPath, rs.watchList)
	} else {
		mux.HandleFunc("/{$}", rs.library)
	}
	if !rs.Watch || !rs.watcher.single {
		mux.HandleFunc(libraryPath+"{$}", rs.library)
	}
	mux.HandleFunc("/runs/{id}/"+bundle.ObserverPage, rs.page("text/html; charset=utf-8", observer.Page.HTML))
	mux.HandleFunc("/runs/{id}/"+bundle.ObserverData, rs.page("application/json", func(p observer.Page) []byte { return p.Data }))
	mux.HandleFunc("/runs/{id}/{name...}", rs.frame)
	return mux
}

// dir returns the directory of a run that exists, and that is not ruled out by its id.
func (rs *runs) dir(id string) (string, bool) {
	if !bundle.ValidRunID(id) || rs.Watch && !rs.watcher.allows(id) {
		return "", false
	}
	dir, err := bundle.Resolve(rs.Project.Runs(), id)
	return dir, err == nil
}

// page verifies the run afresh for each request, and renders what it verified.
func (rs *runs) page(contentType string, content func(observer.Page) []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if dir, ok := rs.dir(r.PathValue("id")); ok {
			if e, page := rs.load(dir); e.visible {
				w.Header().Set("Content-Type", contentType)
				body := content(page)
				w.Header().Set("Content-Length", strconv.Itoa(len(body)))
				_, _ = w.Write(body)                      // the client has gone
				_ = http.NewResponseController(w).Flush() // before Linger lets the server close
				rs.noteReply(e.running)
				return
			}
		}
		http.NotFound(w, r)
	}
}

// frame serves a file only if the page shows it, and only as it was verified.
func (rs *runs) frame(w http.ResponseWriter, r *http.Request) {
	if dir, ok := rs.dir(r.PathValue("id")); ok {
		name := r.PathValue("name")
		if digest, shown := rs.remembered(dir).frames[name]; shown {
			if png, err := bundle.ReadFile(dir, name); err == nil && (digest == "" || digest == bundle.Digest(png)) {
				w.Header().Set("Content-Type", "image/png")
				_, _ = w.Write(png) // the client has gone
				return
			}
		}
	}
	http.NotFound(w, r)
}

// remembered is load for the library and for frames, of which a page has hundreds.
func (rs *runs) remembered(dir string) *entry {
	rs.mu.Lock()
	e := rs.known[dir]
	rs.mu.Unlock()
	// A run whose process has died changes its phase without changing a file.
	if e == nil || e.running || e.stamp != bundle.StampOf(dir) {
		e, _ = rs.load(dir)
	}
	return e
}

// headline is that of a run's own page, unless it would hide that the gate fails the run.
func (rs *runs) headline(t *gate.Try, e *entry) observer.Headline {
	h := e.headline
	if string(h.Verdict.Tone) == string(words.Bad) || !t.Judged() || !rs.board.Fails(t) {
		return h
	}
	if h.Verdict.Tone = "bad"; !t.RecordsFailure() { // otherwise its own words say why
		h.Verdict.Text, h.Verdict.Note = "Fails the gate", rs.why(rs.board.Row(t).Why())
	}
	return h
}

// why holds back a reason, which may tell of other runs, wherever some runs are.
func (rs *runs) why(reason string) string {
	if rs.board.Shown != nil {
		return ""
	}
	return words.Capital(reason)
}

func (rs *runs) load(dir string) (*entry, observer.Page) {
	e := &entry{stamp: bundle.StampOf(dir)}
	var page observer.Page
	if report := examine(dir); rs.mayShow(report) {
		o := observer.Options{Grade: report.Grade(), Reasons: report.Reasons(), Served: true}
		switch {
		case !rs.Watch:
			o.Library = "/"
		case rs.watcher.single:
			o.Watch = watchPath
		default:
			o.Library, o.Watch = libraryPath, watchPath
		}
		var err error
		page, err = observer.Render(report.Bundle, o)
		// A run that is still going has not been scanned, so its page is.
		if e.visible = err == nil && (!rs.Expose || len(redact.Scan(page.Data)) == 0); e.visible {
			e.headline, e.running, e.frames = page.Headline, report.Bundle.Phase == bundle.Running, map[string]string{}
			for _, name := range page.Frames {
				e.frames[name] = report.Files[name]
			}
		}
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.known[dir] = e
	return e, page
}

// examine verifies a run unless it is still going, when it could only fail.
func examine(dir string) *verify.Report {
	if status := bundle.ReadStatus(dir); status != nil && status.State == bundle.Running {
		if b, err := bundle.Open(dir); err == nil && b.Phase == bundle.Running {
			return &verify.Report{Bundle: b, ShareSafety: verify.ShareSafety{Status: labs.Blocked}}
		}
	}
	return verify.Run(dir)
}

// mayShow keeps from other machines a run in which the scan found something,
// whoever is let in.
func (rs *runs) mayShow(report *verify.Report) bool {
	switch {
	case report.Bundle == nil:
		return false
	case rs.Safe:
		return report.Grade() == labs.ShareReady
	case rs.Expose:
		return !slices.ContainsFunc(report.ShareSafety.Reasons, func(r verify.Reason) bool { return r.Code == verify.CodeSensitive })
	}
	return true
}
