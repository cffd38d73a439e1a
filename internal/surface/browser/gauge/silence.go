package gauge

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// How pages say that something went wrong, that it did not, that they are
// busy, and that they have nothing to list.
var (
	complaint = named(`error|fail|could ?n[o'’]t|can[ ']?n?[o'’]?t\b|unable|wrong|invalid|required|must|missing|sorry|oops|try again|retry|problem|denied|unavailable|offline|incorrect|already|taken|too (long|short|many)|\bnot\b|n[’']t\b|please|at least|` +
		`fehl|\b(nicht|kein\w*|leider|bitte|pas|erreur|impossible|veuillez|no se|não|erro|niet|fout|non)\b|échec|échou`)
	apology = named(`(?m)^(\S+ ){0,3}(could ?n[o'’]t|failed to|unable to)|went wrong|try again`)
	praise  = named(`\b(saved|success(ful(ly)?)?|sent|added|updated|created|deleted|removed|done|thanks?|thank you|submitted|subscribed|completed?|confirmed|archived|synced|` +
		`received|booked|reserved|placed|scheduled|published|posted|applied|changed|invited|uploaded|registered|recorded|activated|copied|moved|renamed|restored|assigned|approved|imported|exported|joined|all set|(reminder|alarm|alert|goal|limit|password) set|on (its|the) way|you['’]re (in|on)|` +
		`dank\w*|erfolgreich|gespeichert|gesendet|hinzugefügt|gelöscht|merci|gracias|guardad[oa]s?|enviad[oa]s?|obrigad[oa]|grazie|salvat[oa]|bedankt|opgeslagen)\b|enregistré|envoyé|succès|éxito|[✓✔]`)
	// caveat turns praise into an explanation, as in "will be sent later".
	caveat  = named(`\b(no|nothing|never|only|but|will|would|when|once|later|until|locally|before|first|pending|queued)\b`)
	waiting = named(`^\W*(loading|saving|sending|working|submitting|processing|searching|please wait)\b[^.!]{0,30}\W*$`)
	nothing = named(`^(no|0) (\w+ )?(\w+[^s\W]s|data)( yet| found| to show)?\W*$`)
)

// judgeSilence reports whether the action met a failure of which the page does not tell.
func (g *Gauge) judgeSilence(a *action, p Page) bool {
	const poll = 3 // a read that follows this many different controls belongs to none
	words, control, on := g.cause(a)
	for _, r := range a.requests {
		if key := r.key(); r.failed() && !r.writes() && p.Document == on.Document {
			if g.askers[key] == nil {
				g.askers[key] = map[string]bool{}
			}
			g.askers[key][words] = true
		}
	}
	g.noteSuccess(a, on, p)
	failed, claim := g.unspoken(a, p)
	if failed == nil {
		return false
	}
	said := "the page says nothing"
	if claim {
		said = "the page says that it worked"
	}
	key, told := failed.key(), false
	f := g.add(labs.SignalSilentFailure, key, on, control, "%s sends %s, which fails (%s), and "+said, words, failed.String(), failed.outcome())
	f.cleared = func() bool { return told || g.unprompted[key] || len(g.askers[key]) >= poll }
	a.reprieves = append(a.reprieves, func(later Page) {
		if still, _ := g.unspoken(a, later); still == nil {
			told = true
		}
	})
	return true
}

// noteSuccess remembers what the page says when a write has worked. In whatever
// language, the same words after one that failed are a false claim.
func (g *Gauge) noteSuccess(a *action, before Sight, p Page) {
	i := slices.IndexFunc(a.requests, (*request).writes)
	if i < 0 || slices.ContainsFunc(a.requests, func(r *request) bool { return !r.done || r.failed() }) || alarmed(before, p) {
		return
	}
	for _, line := range g.newLines(before.Text, p.Text) {
		if strings.Contains(p.Flash, line) && strings.Contains(line, " ") {
			g.onSuccess[a.requests[i].key()+"\n"+line] = true
		}
	}
}

// failure returns the request of the action's that a page should tell of, if any.
func failure(a *action, before Sight, p Page, shown []string) (failed *request) {
	stuck, empty := slices.ContainsFunc(shown, waiting.MatchString), slices.ContainsFunc(shown, nothing.MatchString)
	loaded := false // what a new page then asks for by itself is not the action's
	for _, r := range a.requests {
		broke := r.status == 0 || r.status >= 500
		switch {
		case failed != nil && r.key() == failed.key() && r.done && !r.failed():
			failed = nil // it was sent again, and worked
		case !r.failed() || telemetry.MatchString(r.url) || r.resource != Data && (!r.document || !r.writes()):
		case r.writes() && (!loaded || r.document):
			failed = r
		case failed == nil && (broke && (stuck || empty || p.Document == before.Document) || a.use != nil && !loaded && (stuck || p.Looks == before.Looks)):
			failed = r
		}
		loaded = loaded || r.document
	}
	return failed
}

// unspoken returns a failed request of the action's of which the page does not
// tell, and whether it claims success.
func (g *Gauge) unspoken(a *action, p Page) (failed *request, claim bool) {
	if a.spoke || waits(a.Action) || a.Kind == labs.ActionNavigate || !slices.ContainsFunc(a.requests, (*request).failed) {
		return nil, false
	}
	_, _, before := g.cause(a)
	shown := g.newLines(before.Text, p.Text)
	if len(shown) == 0 && a.use != nil && p.Repeated != "" && !digits.MatchString(p.Repeated) {
		shown = []string{p.Repeated}
	}
	stuck := slices.ContainsFunc(shown, waiting.MatchString) || slices.ContainsFunc(shown, nothing.MatchString)
	if failed = failure(a, before, p, shown); failed == nil || alarmed(before, p) {
		return nil, false
	}
	silent := !failed.document
	for _, line := range slices.Concat(shown, g.newLines(before.Text, strings.Join(a.said, "\n"))) {
		switch {
		case waiting.MatchString(line), nothing.MatchString(line) && !failed.writes():
		case complaint.MatchString(line):
			return nil, false
		case failed.writes() && (praises(line) || a.use != nil && echoes(line, a.use.Name) || g.onSuccess[failed.key()+"\n"+line]):
			claim = true
		case slices.Contains(p.Labels, line) && (stuck || failed.writes() && len(strings.Fields(line)) < 3):
		case len(strings.Fields(line)) > 1 || !failed.writes() || len(line) > 12:
			silent = false // it may be a complaint in other words
		}
	}
	// A complaint that is still up from the last attempt.
	standing := p.Alarm != "" || complaint.MatchString(p.Notice) || apology.MatchString(p.Text)
	if claim || silent && !standing {
		return failed, claim
	}
	return nil, false
}

func praises(line string) bool {
	at := praise.FindStringIndex(line)
	return at != nil && !caveat.MatchString(line[:at[0]]) && (strings.ContainsAny(line[at[1]:], "!") || !caveat.MatchString(strings.SplitN(line[at[1]:], ".", 2)[0]))
}

// echoes reports whether a line says that what a control is named for has been
// done, as "Pinned to the top" does after "Pin".
func echoes(line, name string) bool {
	verb, _, _ := strings.Cut(strings.ToLower(name), " ")
	stem := strings.TrimRight(verb, "ey")
	return len(stem) > 2 && !caveat.MatchString(line) && slices.ContainsFunc(strings.Fields(strings.ToLower(line)), func(word string) bool {
		word = strings.TrimRight(word, ".!")
		return strings.HasPrefix(word, stem) && strings.HasSuffix(word, "ed") && len(word) <= len(stem)+3
	})
}

// alarmed reports whether the page has marked something as an error, in whatever language.
func alarmed(before Sight, p Page) bool {
	return p.Invalid > before.Invalid || p.Alarm != "" && (p.Alarm != before.Alarm || p.Document != before.Document)
}

// busy reports whether the page has begun something, and says so.
func (g *Gauge) busy(a *action, p Page) bool {
	return a.use != nil && slices.ContainsFunc(g.newLines(a.use.Before.Text, p.Text), waiting.MatchString)
}

// newLines returns the lines that have appeared, other than counts that have
// changed and the participant's own words.
func (g *Gauge) newLines(before, after string) []string {
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[shapeOf(strings.TrimSpace(line))] = true
	}
	var lines []string
	for line := range strings.Lines(after) {
		if line = strings.TrimSpace(line); old[shapeOf(line)] {
			continue
		}
		if own := g.withoutTyped(line); own == line || complaint.MatchString(own) || praise.MatchString(own) && len(own) < 80 {
			lines = append(lines, own)
		}
	}
	return lines
}
