package bundle

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/labs"
)

// maxText bounds each text of a bundle, in bytes.
const maxText = 32 << 10

// Writer writes one bundle as its run goes. It redacts all free text itself,
// and is safe for concurrent use.
//
// Its methods return no error: the first failure to write is kept, reported by
// Err, and makes Seal fail. After Seal or Close they do nothing.
type Writer struct {
	plan     Plan
	redactor *redact.Redactor
	began    time.Time
	disk     *disk
	sessions []*Session
	git      chan Git
	blurring chan struct{} // a slot for each frame that waits to be blurred
	stop     chan struct{}
	pending  sync.WaitGroup // frames and the heartbeat
	once     sync.Once
	words    sync.Map // the free texts that have no space
	unlock   func()

	mu     sync.Mutex
	closed bool
	run    *Run
	costs  []CostLine
	shared sharedLog
	// scrubbed is what the redactor had learnt when the evidence was last scrubbed.
	scrubbed int64
	// mailed are the links of the messages. They become secrets only at Seal, when
	// no recording can take an id in one for a credential.
	mailed []string
	typed  map[string]int
}

// NewRunID returns an id that starts with the lab's and sorts by time within it.
func NewRunID(lab string) string {
	var unique [4]byte
	rand.Read(unique[:])
	stamp := strings.NewReplacer(":", "-", ".", "-").Replace(time.Now().UTC().Format("2006-01-02T15:04:05.000Z"))
	suffix := "-" + stamp + "-" + hex.EncodeToString(unique[:])
	if id := lab[:min(len(lab), 64)] + suffix; len(redact.Scan([]byte(id))) == 0 {
		return id
	}
	return "lab" + suffix // a lab called sk-anything would make the id look like a key
}

// Create starts a bundle in a directory that did not exist before. The caller
// must Seal or Close it.
func Create(p project.Project, plan Plan, redactor *redact.Redactor) (*Writer, error) {
	id := cmp.Or(plan.RunID, NewRunID(plan.Lab.ID))
	if !ValidRunID(id) {
		return nil, fmt.Errorf("%q cannot be a run id: use letters, digits, \"_\", \".\" and \"-\"", id)
	}
	if len(plan.Seats) == 0 {
		return nil, errors.New("a run needs at least one participant")
	}
	dir, err := CreateDir(p, id)
	if err != nil {
		return nil, err
	}
	if plan.Origin.Store, err = storeID(p); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot name the directory of evidence: %w", err), os.Remove(dir))
	}
	w := &Writer{
		plan: plan, redactor: redactor, scrubbed: redactor.Learnt(), began: time.Now(), disk: newDisk(dir),
		git: make(chan Git, 1), blurring: make(chan struct{}, maxBlurring), stop: make(chan struct{}),
		unlock: sync.OnceFunc(holdLock(dir)),
	}
	at := w.now()
	go func() { w.git <- captureGit(p.Root, at) }()
	w.run = w.draft(id, p.Root, at)
	for i := range plan.Seats {
		w.sessions = append(w.sessions, &Session{w: w, index: i})
	}
	w.start()
	if err := w.Err(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// CreateDir makes the directory of a run, which must not exist yet.
func CreateDir(p project.Project, id string) (string, error) {
	if err := p.Create(); err != nil {
		return "", err
	}
	dir := filepath.Join(p.Runs(), id)
	err := os.MkdirAll(p.Runs(), 0o755)
	if err == nil {
		if err = os.Mkdir(dir, 0o755); errors.Is(err, fs.ErrExist) {
			return "", fmt.Errorf("there already is a run %s, and evidence is never overwritten: %w", id, fs.ErrExist)
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot create the run's directory: %w", err)
	}
	return dir, nil
}

func (w *Writer) start() {
	r := w.run
	w.describeShared()
	r.Subject.State.Provenance = r.Provenance()
	w.disk.append(JournalFile, nil)
	w.disk.replace(RunFile, w.disk.encode(r))
	w.milestone("run.created", fmt.Sprintf("Created a %s run of %s with %d session(s).", r.RunMode(), r.Lab.ID, r.SimCount))
	if r.Rerun != nil {
		w.event(Info, "fanout.rerun", "Runs again participants of "+r.Rerun.SourceRunID+".", nil)
	}
	w.disk.note(w.writeStatus(nil))
	w.disk.note(PointLatest(w.Dir(), w.now()))
	w.pending.Go(w.heartbeat)
}

// Dir returns the bundle's directory.
func (w *Writer) Dir() string { return w.disk.dir }

// RunID returns the run's id.
func (w *Writer) RunID() string { return filepath.Base(w.disk.dir) }

// Session returns the recorder of the i-th seat of the plan.
func (w *Writer) Session(i int) *Session { return w.sessions[i] }

// Err returns the first failure to write. A run should stop once there is one.
func (w *Writer) Err() error { return w.disk.err() }

// Event logs something that happened to the run. Its kind is dotted, as in
// "subject.install.started".
func (w *Writer) Event(level Level, kind, message string) {
	message = w.text(message)
	w.change(func() { w.event(level, kind, message, nil) })
}

// Warn adds a warning to the result, once.
func (w *Writer) Warn(text string) {
	text = w.text(text)
	w.change(func() { w.warn(text) })
}

func (w *Writer) warn(text string) {
	if !slices.Contains(w.run.Warnings, text) {
		w.run.Warnings = append(w.run.Warnings, text)
	}
}

// Fail records a fault of the run as a whole, which rules out a pass. It
// ignores nil.
func (w *Writer) Fail(err error) {
	if err != nil {
		text := cmp.Or(w.text(err.Error()), "unknown error")
		w.change(func() { w.fail(text) })
	}
}

func (w *Writer) fail(text string) {
	w.run.HarnessError = strings.TrimSpace(w.run.HarnessError + "\n" + text)
	w.event(Error, "run.error", text, nil)
}

// Cost adds a line of kind CostDesktop, for a hosted sandbox.
func (w *Writer) Cost(line CostLine) {
	line.Kind, line.Source = CostDesktop, w.text(line.Source)
	w.change(func() { w.costs = append(w.costs, line) })
}

// Desktop records a desktop's template and browser, where they were chosen.
func (w *Writer) Desktop(template string, browser *DesktopBrowser) {
	template = w.text(template)
	w.change(func() { w.run.DesktopTemplate, w.run.DesktopBrowser = template, browser })
}

// Attach adds a text file to the sealed part of the bundle. In a .json or
// .ndjson file, each string is redacted by itself.
func (w *Writer) Attach(name string, data []byte) {
	data = w.redactFile(name, data)
	w.change(func() {
		w.run.Attachments = append(w.run.Attachments, name)
		w.disk.create(name, data)
	})
}

func (w *Writer) redactFile(name string, data []byte) []byte {
	if ext := path.Ext(name); ext == ".json" || ext == ".ndjson" {
		return w.redactor.JSON(data)
	}
	return []byte(w.redactor.Text(strings.ToValidUTF8(string(data), "\uFFFD")))
}

// Close stops a Writer that was not sealed, and leaves its run unfinished.
// Closing twice, or after Seal, is harmless.
func (w *Writer) Close() {
	w.quiesce()
	w.disk.closeLogs()
	w.unlock()
}

// quiesce refuses further changes and waits for work in the background.
func (w *Writer) quiesce() {
	w.once.Do(func() {
		w.change(func() { w.closed = true })
		close(w.stop)
		w.pending.Wait()
		w.run.Source.Git = <-w.git
	})
}

// change runs f under the lock, unless the bundle is closed.
func (w *Writer) change(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		f()
	}
}

// clock never goes back, whatever the system's clock does.
func (w *Writer) clock() time.Time { return w.began.Add(time.Since(w.began)).UTC() }

func (w *Writer) now() time.Time { return w.clock().Truncate(time.Millisecond) }

func (w *Writer) text(s string) string { return w.clip(s, maxText) }

func (w *Writer) clip(s string, limit int) string {
	return w.noted(w.redactor.Clip(strings.ToValidUTF8(s, "\uFFFD"), limit))
}

func (w *Writer) texts(list []string) []string {
	out := make([]string, len(list))
	for i, s := range list {
		out[i] = w.text(s)
	}
	return out
}

// eventPrefix starts the type of every event.
const eventPrefix = "cua-lab."

func (w *Writer) event(level Level, kind, message string, s *Stream) Event {
	e := Event{ID: fmt.Sprintf("event-%03d", len(w.run.Events)), At: w.now(), Level: level, Type: eventPrefix + kind, Message: cmp.Or(message, kind)}
	if s != nil {
		e.SimID, e.StreamID = s.SimID, s.ID
	}
	w.run.Events = append(w.run.Events, e)
	w.disk.append(EventsFile, w.disk.encode(e))
	return e
}

func (w *Writer) milestone(kind, message string) {
	e := w.event(Info, kind, message, nil)
	w.run.Lifecycle = append(w.run.Lifecycle, Moment{e.At, e.Type, e.Message})
}

// Reviewer fills in a finished run's Review and Candidates, and returns review.md.
type Reviewer func(*Run) (markdown string)

// Seal ends the bundle, once. A session that has not ended is recorded as the
// harness's failure. The manifest is written last, so a bundle that lacks
// anything does not verify.
func (w *Writer) Seal(review Reviewer) error {
	open := false
	if w.change(func() { open = true }); !open {
		return errors.New("the bundle is closed")
	}
	defer w.Close()
	for _, s := range w.sessions {
		s.abandon()
	}
	w.quiesce()
	w.mu.Lock()
	defer w.mu.Unlock()
	r := w.run
	for _, link := range w.mailed {
		w.redactor.Link(link)
	}
	w.scrubbed = 0 // a text may have been on its way in during the last scrub
	w.scrub()
	w.conclude()
	markdown := review(r)

	w.disk.create(ReviewFile, Indented(r.Review))
	w.disk.create(ReviewMarkdown, []byte(markdown))
	w.disk.closeLogs()
	if w.Err() == nil {
		w.disk.replace(RunFile, w.disk.encode(r))
	}
	if w.Err() == nil {
		w.disk.remove(JournalFile)
		w.disk.seal(r.RunID)
	}
	if err := w.Err(); err != nil {
		return err
	}
	// The run stands without its indexes, which readers do not trust anyway.
	_ = w.writeStatus(r)
	_ = PointLatest(w.Dir(), r.CompletedAt)
	return nil
}

// conclude derives what follows from the sessions, and writes their traces.
func (w *Writer) conclude() {
	r := w.run
	for _, s := range w.sessions {
		s.writeTrace()
	}
	w.describeShared()
	w.concludeResources()
	w.concludeComms()
	r.Subject.State.Provenance = r.Provenance()
	w.event(Info, "subject.declared", fmt.Sprintf("Subject: %s; its state is %s.", cmp.Or(r.Subject.Description, r.Subject.Source), r.Subject.State.Provenance), nil)
	if r.Mode == labs.ModeDryRun {
		w.milestone("contract.ready", "The plan is valid. Nothing was started or spent.")
	} else {
		r.Cost = Summarize(r, w.costs)
		w.milestone("run.finished", "Every session has ended.")
	}
	r.CompletedAt = w.now()
}
