package feedback

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/evidence/review"
)

// maxURL is about the longest address that GitHub accepts.
const maxURL = 8000

// Markdown returns the body of an issue. What a participant or a lab wrote is
// fenced, so that it can mention nobody and load nothing.
func (d *Draft) Markdown() string {
	if d.edited != "" {
		return d.edited
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Drafted from a verified run with synthetic participants: %s. Read the evidence before acting on it.\n", review.Plain(d.Outcomes))
	section := func(title, text string) { fmt.Fprintf(&out, "\n## %s\n\n%s", title, fenced(text)) }
	section("Summary", d.Summary)
	section("Expected", d.Expected)
	section("Actual", d.Actual)
	var evidence strings.Builder
	for _, e := range d.Evidence {
		fmt.Fprintf(&evidence, "%s: %s (%s)\n", e.Kind, e.Path, strings.TrimSuffix(e.Note, "."))
	}
	section("Evidence", evidence.String())
	section("Filing", fmt.Sprintf("run: %s\nlab: %s\npersona: %s\nowner: %s\nkey: %s", d.RunID, d.AdapterID, d.PersonaID, d.FailureOwner, d.IdempotencyKey))
	return out.String()
}

func fenced(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + strings.TrimSpace(text) + "\n" + fence + "\n"
}

var repoPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]*/\.?[A-Za-z0-9_-][A-Za-z0-9_.-]*$`)

// ValidRepo reports whether repo is "owner/name".
func ValidRepo(repo string) bool { return repoPattern.MatchString(repo) }

// IssueURL returns the address of GitHub's form for a new issue in repo, filled
// in, and whether the texts had to be shortened to fit.
func (d *Draft) IssueURL(repo string) (address string, shortened bool) {
	short := *d
	for limit := maxURL; ; limit = limit * 3 / 4 {
		short.Summary, short.Expected, short.Actual = clip(d.Summary, min(limit, 200)), clip(d.Expected, limit), clip(d.Actual, limit)
		short.edited = clip(d.edited, limit)
		address = "https://github.com/" + repo + "/issues/new?" + url.Values{"title": {short.Summary}, "body": {short.Markdown()}}.Encode()
		if len(address) <= maxURL || limit == 0 {
			return address, short.Expected != d.Expected || short.Actual != d.Actual || short.edited != d.edited
		}
	}
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
