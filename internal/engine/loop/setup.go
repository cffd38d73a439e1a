package loop

import (
	"context"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// setUp performs the steps that come before the session. They are the lab's and
// not the participant's, so they are not under its limits.
func (s *session) setUp(ctx context.Context) *Ending {
	if limited, ok := s.Executor.(interface{ Unlimited() func() }); ok {
		defer limited.Unlimited()()
	}
	for _, list := range []struct {
		name  string
		steps []labs.Action
	}{{"SignIn.Steps", s.SignIn}, {"Browser.SetUp", s.SetUp}} {
		for i, action := range list.steps {
			if err := s.setUpStep(ctx, action, list.name == "SignIn.Steps"); err != nil {
				s.out.Seen = s.explainSetUp(ctx, action)
				return s.failed(ctx, labs.HarnessError, fmt.Sprintf("step %d of %s (%s)", i+1, list.name, action), err)
			}
		}
	}
	if n := len(s.SignIn) + len(s.SetUp); n > 0 {
		s.Log.Notice(bundle.Info, "set-up done", fmt.Sprintf("Steps performed before the session: %d.", n))
	}
	return nil
}

// setUpStep refuses a placeholder without a value. Unless strict, one that is
// not in capitals is taken for the app's own, as in a template "Dear {{name}}".
func (s *session) setUpStep(ctx context.Context, a labs.Action, strict bool) error {
	expanded, err := s.expand(ctx, a)
	if err != nil {
		return err
	}
	texts := func(a labs.Action) string { return fmt.Sprint(a.Text, a.Target, a.To) }
	for _, left := range vars.Unexpanded(texts(a), texts(expanded)) {
		if strict || left == strings.ToUpper(left) {
			return vars.Unknown(left)
		}
	}
	return s.perform(ctx, expanded)
}

// isAid reports whether an action is for the person who is debugging.
func isAid(a labs.Action) bool { return a.Kind == labs.ActionInspect || a.Kind == labs.ActionPause }

// assist waits out Config.SlowMotion before an action, or performs one that is an aid.
func (s *session) assist(ctx context.Context, a labs.Action) (done bool, err error) {
	if isAid(a) && s.Aid != nil {
		return true, s.Aid(ctx, a)
	}
	if s.SlowMotion > 0 && !isIdle(a) && !sleep(ctx, s.SlowMotion) {
		return true, context.Cause(ctx)
	}
	return false, nil
}

// signInAgain repeats the set-up. If that fails, the participant is told, and the session can go on.
func (s *session) signInAgain(ctx context.Context) error {
	restorer, ok := s.Executor.(surface.Restorer)
	if !ok {
		return surface.Cannot("this surface cannot sign in again")
	}
	return restorer.Restore(ctx, func() error {
		defer func(seen []string) { s.out.Seen = seen }(s.out.Seen)
		if end := s.setUp(ctx); end != nil {
			return surface.Refuse("%s", end.Detail)
		}
		return nil
	})
}
