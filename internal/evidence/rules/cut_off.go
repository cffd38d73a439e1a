package rules

import (
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// layoutFlaws words each measurement of facts.View.Layout.
func layoutFlaws() map[string]string {
	return map[string]string{
		"too-wide":     "the page needs sideways scrolling on a screen WIDTH px wide: WHAT runs past its edge",
		"clipped":      "WHAT is cut off on a screen WIDTH px wide, and no scrolling reaches it",
		"below-panel":  "WHAT lies below the screen in a panel that does not scroll",
		"beside-panel": "WHAT lies beside the screen, WIDTH px wide, in a panel that does not scroll",
		"under-bar":    "WHAT stays under the fixed bar (OTHER) however far the page is scrolled",
		"below-page":   "WHAT lies below the screen on a page that does not scroll",
		"below-box":    "WHAT is cut off by the lower edge of OTHER, which does not scroll",
		"overlaps":     "WHAT and OTHER overlap, so that neither can be read",
	}
}

// cutOff finds content that does not fit: past an edge, out of reach, or under other text.
func cutOff(j *Judge, s *Step) {
	v := s.After
	if v.Foreign || j.unstyled || v.Status >= 400 {
		return
	}
	for _, flaw := range v.Layout {
		cause := flaw.How + flaw.Place
		if j.met(labs.SignalCutOff, cause) || j.showsLongTyped(s) {
			continue
		}
		text := strings.NewReplacer("WHAT", flaw.What, "OTHER", flaw.By, "WIDTH", strconv.Itoa(v.Width)).Replace(layoutFlaws()[flaw.How])
		f := j.report(labs.SignalCutOff, cause, s, v, "%s", text)
		if f.Key, f.Literal = flaw.How+" "+unnumbered(j.withoutTyped(flaw.What)), flaw.Text; flaw.Control {
			f.Control = j.private(flaw.What)
		} else if flaw.By != "" {
			f.Key = flaw.How
		}
		if named := v.Where(func(c facts.Control) bool { return c.Name != "" && c.Called() == flaw.What }); len(named) == 1 {
			f.Target = labs.Target{Role: named[0].Role, Name: named[0].Name}
		}
	}
}

// showsLongTyped reports whether the page has to hold more than any layout is made for.
func (j *Judge) showsLongTyped(s *Step) bool {
	const long = 100
	for _, l := range s.After.Lines {
		if len(l.Text) > long && j.IsOwn(l.Text) {
			return true
		}
	}
	return false
}
