package recording

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Brief holds digests of what a participant was given. A journey answers one
// brief and is stale for any other. The actor and the hidden criteria are no
// part of it: the participant saw neither.
//
// Changing what goes into a digest makes every user's recordings stale.
type Brief struct {
	// Mission covers the instruction, the tasks' goals and the entry path too.
	Mission string `json:"mission"`
	Persona string `json:"persona"`
	// Device covers the viewport and the limits too.
	Device string `json:"device"`
}

// BriefOf returns the brief of a participant of the lab's roster.
func BriefOf(lab labs.Lab, p labs.Participant) Brief {
	mission := []any{lab.Mission, p.Instruction, cmp.Or(p.Entry, "/")}
	for _, task := range lab.Tasks {
		mission = append(mission, task.Goal)
	}
	who := p.Persona
	persona := []any{
		who.ID, who.Name, who.Summary, who.AccessibilityNeeds,
		cmp.Or(who.Patience, labs.LevelMedium), cmp.Or(who.Confidence, labs.LevelMedium),
	}
	for _, constraint := range who.Constraints {
		persona = append(persona, constraint)
	}
	screen, limits := p.Screen(), p.Limits
	return Brief{
		Mission: digest(mission...),
		Persona: digest(persona...),
		Device: digest(screen.Width, screen.Height, screen.Scale, screen.Mobile, screen.Touch, screen.UserAgent,
			limits.KeyboardOnly || limits.ScreenReader, limits.ScreenReader, cmp.Or(limits.Zoom, 1), limits.Vision, limits.Network),
	}
}

// Changes names the parts in which b differs from the recorded brief.
func (b Brief) Changes(recorded Brief) []string {
	var changed []string
	for _, part := range [][3]string{
		{"mission", b.Mission, recorded.Mission}, {"persona", b.Persona, recorded.Persona}, {"device", b.Device, recorded.Device},
	} {
		if part[1] != part[2] {
			changed = append(changed, part[0])
		}
	}
	return changed
}

var loopbackPort = regexp.MustCompile(`(127\.0\.0\.1|localhost|\[::1\]):\d+`)

// digest ignores how text is wrapped, and the port of a test's own server.
func digest(parts ...any) string {
	var text []byte
	for _, part := range parts {
		words := strings.Fields(loopbackPort.ReplaceAllString(fmt.Sprint(part), "$1"))
		text = append(append(text, strings.Join(words, " ")...), '\n')
	}
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:6])
}
