package inbox

import (
	"net/url"
	"slices"
	"strings"
)

var (
	actionPattern = pattern(`(?i)verif|confirm|activat|reset|magic|invit|accept|token|code=|sign[- ]?in|log[- ]?in`)
	asidePattern  = pattern(`(?i)unsubscribe|opt[- ]?out|preferences|privacy|terms|in (your|a) browser|view (it )?online`)
	opaquePattern = pattern(`[\w-]{16,}`)

	bracketedPattern = pattern(`(?i)<https?://[^<>]+>`)
	endsInLink       = pattern(`(?i)https?://[^\s<>"]+$`)
	// restPattern is a line that can only be the rest of a link, and wordPattern one that need not be.
	restPattern = pattern(`^[\w%&=?/#~+.:@-]+$`)
	wordPattern = pattern(`^([A-Za-z][a-z]*[.:]?|[-_=]+|(?i:https?)://.*)$`)
)

// unwrapLinks joins a link that a mailer broke over lines: one in angle brackets,
// or one that fills a line of the usual width and goes on alone on the next.
func unwrapLinks(text string) string {
	const narrowest, widest = 64, 80
	text = bracketedPattern().ReplaceAllStringFunc(text, func(link string) string {
		lines := strings.Split(link, "\n")
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		return strings.Join(lines, "")
	})
	var out strings.Builder
	broken := false
	for i, raw := range strings.Split(text, "\n") {
		line := strings.TrimSuffix(raw, "\r")
		continues := broken && restPattern().MatchString(line) && !wordPattern().MatchString(line)
		if i > 0 && !continues {
			out.WriteByte('\n')
		}
		out.WriteString(line)
		broken = len(line) >= narrowest && len(line) <= widest && (continues || endsInLink().MatchString(line))
	}
	return out.String()
}

// linkSpan is a link, with the words that it bears or that lead up to it.
type linkSpan struct {
	start      int
	url, label string
}

func linkSpans(text string) []linkSpan {
	var spans []linkSpan
	done := 0
	for _, at := range linkPattern().FindAllStringSubmatchIndex(text, 2*maxLinks) {
		at[0] = max(at[0], at[4])
		if link := trimPunctuation(text[at[0]:at[1]]); isWebLink(link) {
			before := strings.TrimSpace(text[max(done, at[0]-2*labelReach):at[0]])
			spans = append(spans, linkSpan{at[0], link, before[strings.LastIndex(before, "\n")+1:]})
		}
		done = at[1]
	}
	return spans
}

// trimPunctuation drops what belongs to the sentence around a link.
func trimPunctuation(link string) string {
	const sentence = ".,;:!?'*"
	link = strings.TrimRight(link, sentence)
	for _, pair := range []string{")(", "]["} {
		if strings.HasSuffix(link, pair[:1]) && strings.Count(link, pair[:1]) > strings.Count(link, pair[1:]) {
			link = strings.TrimRight(link[:len(link)-1], sentence)
		}
	}
	return link
}

func isWebLink(link string) bool {
	u, err := url.Parse(link)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// mainLink returns the link that a message is most likely about, and how well it
// fits: one that the participant may open, that names an action or carries a token.
func (m *message) mainLink(links rewriter) (link string, score int) {
	for _, written := range m.Links {
		candidate, label := links.rewrite(written), m.labels[written]
		u, err := url.Parse(candidate)
		if err != nil || asidePattern().MatchString(u.Path) || asidePattern().MatchString(label) && !actionPattern().MatchString(label+u.RequestURI()) {
			continue
		}
		rest, fit := u.RequestURI()+u.Fragment, 1
		if actionPattern().MatchString(rest) || actionPattern().MatchString(label) {
			fit += 2
		}
		if opaquePattern().MatchString(rest) {
			fit++
		}
		switch reachable := origin(u) == links.world || slices.Contains(links.declared, originKey(u)); {
		case reachable && rest == "/": // a footer names the front page
			fit++
		case reachable:
			fit += 4
		}
		if fit > score {
			link, score = candidate, fit
		}
	}
	return link, score
}
