package engine

import (
	"cmp"
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

const (
	// mostShotBytes bounds the frames that a session holds until its signals are known.
	mostShotBytes = 64 << 20
	// mostEarlierShots bounds those from before an action, of which a finding needs only a recent one.
	mostEarlierShots = 12
	shotLimit        = 10 * time.Second
)

// album holds the frames of a session's findings. They are only evidence, so a
// frame that cannot be taken is left out.
type album struct {
	pairs map[meeting]pair
	bytes int
	// earlier has frames by the number of the action that followed them.
	earlier map[int]bundle.Shot
	// stale, if a stale view is expected, is the text to mark on it.
	stale *string
}

// meeting is one time that a cause was met.
type meeting struct {
	id   string
	step int
}

type pair struct{ before, after bundle.Shot }

func (a *album) put(f rules.Finding, p pair) {
	if a.pairs == nil {
		a.pairs = map[meeting]pair{}
	}
	a.pairs[meeting{f.ID, f.Step}] = p
	a.bytes += len(p.before.PNG) + len(p.after.PNG)
}

func (a *album) of(f rules.Finding) pair { return a.pairs[meeting{f.ID, f.Step}] }

// store gives the signal with that index the frames of its finding.
func (a *album) store(log *bundle.Session, index int, f rules.Finding) {
	if p := a.of(f); index >= 0 {
		log.SignalFrames(index, p.before, p.after)
	}
}

// adopt gives a finding the frames of the rehearsal that confirmed it, whose steps it now has.
func (a *album) adopt(f rules.Finding, done *rehearsal) {
	for _, met := range done.met {
		if p := done.shots.of(met); met.ID == f.ID && len(p.after.PNG) > 0 {
			a.put(f, p)
		}
	}
}

func (f *follower) album() *album {
	if f.session.rehearsal != nil {
		return &f.session.rehearsal.shots
	}
	return &f.session.shots
}

func (f *follower) shoot(ctx context.Context, control labs.Target, text string) bundle.Shot {
	ctx, cancel := context.WithTimeout(ctx, shotLimit)
	defer cancel()
	shot, _ := f.browser.Spotlight(ctx, control, text)
	return bundle.Shot(shot)
}

// Execute takes a frame first where one may be wanted and can be afforded: while a
// finding is confirmed, and before the reload of an explorer that can confirm none.
func (b *measuredBrowser) Execute(ctx context.Context, a labs.Action) error {
	f, steps := b.follower, b.Judge().Steps()
	if len(steps) == 0 {
		return b.Session.Execute(ctx, a)
	}
	album, confirms := f.album(), f.session.rehearsal != nil
	if reloads := a.Kind == labs.ActionNavigate && strings.HasSuffix(steps[len(steps)-1].After.URL, a.Text); reloads {
		if album.stale != nil || f.session.actor.Explores && !f.run.hasFreshWorlds() {
			album.noteEarlier(f.Step(), f.shoot(ctx, labs.Target{}, *cmp.Or(album.stale, new(""))))
		}
	} else if confirms && !slices.Contains([]labs.ActionKind{labs.ActionFill, labs.ActionWait, labs.ActionNavigate}, a.Kind) {
		album.noteEarlier(f.Step(), f.shoot(ctx, a.Target, ""))
	}
	return b.Session.Execute(ctx, a)
}

func (a *album) noteEarlier(step int, shot bundle.Shot) {
	if a.earlier == nil {
		a.earlier = map[int]bundle.Shot{}
	}
	a.earlier[step] = shot
	for old := range a.earlier {
		if old <= step-mostEarlierShots {
			delete(a.earlier, old)
		}
	}
}

// portray takes the frames of what has just been found, while the page still shows it.
func (f *follower) portray(ctx context.Context, r *facts.Record, found []*rules.Finding) {
	album := f.album()
	for _, finding := range found {
		if album.bytes > mostShotBytes {
			return
		}
		p := pair{before: album.earlier[decidingStep(f.judge.Steps(), finding)]}
		if reload := reloadThatHid(f.judge.Steps(), finding); reload > 0 {
			p.after = album.earlier[reload]
		} else {
			p.after = f.shoot(ctx, f.targetOf(ctx, r, finding), finding.Literal)
		}
		album.put(*finding, p)
	}
}

// decidingStep is the action that brought a finding about: its last write, or else its last press.
func decidingStep(steps []*rules.Step, f *rules.Finding) int {
	write, press := 0, 0
	for _, s := range steps {
		if s.Step >= f.From && s.Control != nil {
			if press = s.Step; s.Wrote() {
				write = s.Step
			}
		}
	}
	return cmp.Or(write, press, f.Step)
}

// reloadThatHid returns the first of the reloads by which a view was found stale, since they have mended it.
func reloadThatHid(steps []*rules.Step, f *rules.Finding) (first int) {
	for i := len(steps) - 1; f.Kind == labs.SignalStaleView && i >= 0; i-- {
		switch s := steps[i]; s.Action.Do {
		case labs.ActionNavigate:
			if s.Before.URL != s.After.URL {
				return first
			}
			first = s.Step
		case "", labs.ActionWait:
		default:
			return first
		}
	}
	return first
}

// targetOf names the control to mark. After a link or a form, the new page tells
// more than a like control on it; among look-alikes only the element itself will do.
func (f *follower) targetOf(ctx context.Context, r *facts.Record, finding *rules.Finding) labs.Target {
	var control *facts.Control
	switch {
	case finding.Kind == labs.SignalUnnamedControl || finding.Kind == labs.SignalCutOff:
		if i := slices.IndexFunc(r.After.Controls, func(c facts.Control) bool {
			return c.Called() == finding.Control && (c.Nameless || finding.Kind == labs.SignalCutOff)
		}); i >= 0 {
			control = &r.After.Controls[i]
		}
	case r.Control == nil || r.Control.Called() != finding.Control || finding.Target.Role != r.Control.Role && finding.Target.CSS == "":
	case r.Loaded():
		return labs.Target{}
	case finding.Target.Within == "":
		control = r.Control
	}
	if control != nil {
		if own, err := f.browser.TargetOf(ctx, *control, ""); err == nil && !own.IsZero() {
			return own
		}
	}
	return finding.Target
}

var quotedStart = regexp.MustCompile(`"[^"…]+`)

// albumFor is that of a rehearsal, which knows whether its steps are to show a stale view.
func (e *explored) albumFor(steps []labs.SignalStep) (a album) {
	for i := 0; e != nil && i < len(e.suspects); i++ {
		f := e.suspects[i]
		if f.Kind == labs.SignalStaleView && slices.ContainsFunc(f.routes, func(route []labs.SignalStep) bool { return reflect.DeepEqual(route, steps) }) {
			a.stale = new(strings.TrimPrefix(quotedStart.FindString(f.Got+f.Expected), `"`))
		}
	}
	return a
}
