package loop

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// closingReport asks a participant that a criterion has stopped how it went.
// It never changes the ending.
func (s *session) closingReport(ctx context.Context) {
	provider, ok := s.Provider.(labs.Debriefer)
	if !ok {
		return
	}
	s.debrief = &bundle.Debrief{Trigger: s.out.trigger, Status: "skipped"}
	req := s.request()
	req.Hint = ""
	if s.debrief.Reason = s.whyNoReport(ctx, req); s.debrief.Reason != "" {
		return
	}

	turn, err := s.askForReport(ctx, provider, req)
	s.debrief.UsageReported = new(turn.Usage != nil)
	if err == nil {
		err = checkReport(turn)
	}
	if err != nil {
		s.debrief.Status, s.debrief.Reason = "failed", err.Error()
		return
	}
	s.debrief.Status, s.debrief.Reason = "completed", "the participant gave its report"
	s.debrief.Report = &bundle.ClosingReport{Summary: turn.Report.Summary, Friction: turn.Report.Friction, Opinions: turn.Report.Tasks}
}

// askForReport sends a request that has been admitted, and again while a model's
// service fails in passing and the limits admit another try.
func (s *session) askForReport(ctx context.Context, provider labs.Debriefer, req labs.Request) (labs.Turn, error) {
	backoff := model.Backoff{Patience: s.Bounds.Patience}
	for {
		turn, err := bounded.Call(ctx, s.Bounds.Closing, func(ctx context.Context) (labs.Turn, error) {
			return provider.Debrief(ctx, req)
		})
		s.charge(turn, err)
		wait, again := backoff.Next(err)
		if !again || errors.Is(err, bounded.ErrStalled) || !model.Pause(ctx, wait) || s.whyNoReport(ctx, req) != "" {
			return turn, err
		}
	}
}

// whyNoReport returns "" once the request has been admitted.
func (s *session) whyNoReport(ctx context.Context, req labs.Request) string {
	switch {
	case s.asked == 0:
		return "the participant took no turn of its own"
	case ctx.Err() != nil:
		return context.Cause(ctx).Error()
	}
	worst, err := s.worstCase(ctx, req, true)
	if err != nil {
		return err.Error()
	}
	if stop := s.Meter.AdmitClosing(ctx, worst); stop != nil {
		return stop.Detail
	}
	return ""
}

func checkReport(turn labs.Turn) error {
	outside := func(text string, most int) bool {
		return strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > most
	}
	switch report := turn.Report; {
	case turn.Interruption != "":
		return errors.New("the reply was cut short: " + string(turn.Interruption))
	case len(turn.Actions) > 0 || len(turn.SafetyChecks) > 0:
		return errors.New("the reply asked for actions, which were not performed")
	case report == nil:
		return errors.New("the reply was no report")
	case outside(report.Summary, 4000) || len(report.Friction) > 8 ||
		slices.ContainsFunc(report.Friction, func(text string) bool { return outside(text, 2000) }):
		return errors.New("the report was empty or too long")
	case slices.ContainsFunc(report.Tasks, func(o labs.TaskOpinion) bool {
		return o.Ease < 1 || o.Ease > 7 || utf8.RuneCountInString(o.Expected) > 2000
	}):
		return errors.New("the report's opinion of a task was too long, or its ease not from 1 to 7")
	}
	return nil
}
