package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// recorder names what each action touches, for a recording.
type recorder struct {
	session *Session
	remarks surface.Remarks
	began   time.Time
	// entered holds the last lines that the participant typed in plain sight.
	entered []string
	// recording is set during Identify, whose targets must not fit another row in a later run.
	recording bool
}

// forScript is entered as the page script takes it: nil unless the target is for a recording.
func (r *recorder) forScript() []string {
	if !r.recording {
		return nil
	}
	return append([]string{}, r.entered...)
}

// note takes in what was learnt of the control on which a acts.
func (r *recorder) note(a labs.Action, id identity) {
	const mostEntered = 50
	r.remarks.Doubtful = r.remarks.Doubtful || id.doubtful
	typed := a.Text
	if a.Kind == labs.ActionKeypress && len(a.Keys) == 1 && utf8.RuneCountInString(a.Keys[0]) == 1 {
		typed = a.Keys[0]
	} else if !actions[a.Kind].writes {
		return
	}
	// What follows a Tab or an Enter goes to another field.
	lines := strings.FieldsFunc(typed, func(r rune) bool { return r == '\t' || r == '\n' })
	if id.Concealed || id.BeforeConcealed && strings.Contains(typed, "\t") {
		return
	}
	if r.entered = append(r.entered, lines...); len(r.entered) > mostEntered {
		r.entered = slices.Clone(r.entered[len(r.entered)-mostEntered:])
	}
}

// Remarks implements surface.Witness.
func (s *Session) Remarks(ctx context.Context, failed bool) (surface.Remarks, error) {
	remarks := s.recorder.remarks
	remarks.Awaited = time.Now().Before(s.timersDue)
	if !failed {
		return remarks, nil
	}
	ctx, done := s.begin(ctx)
	defer done()
	frames, err := s.frames(ctx)
	for _, f := range frames {
		var ago float64
		if ago, err = ask[float64](ctx, f, "sinceInput"); err != nil {
			break
		}
		if ago >= 0 && time.Duration(ago*float64(time.Millisecond)) < time.Since(s.recorder.began) {
			remarks.Reached = true
		}
	}
	if isStale(err) || errors.Is(err, errDialog) {
		err = nil // the failure says as much
	}
	return remarks, err
}
