// Package redact removes secrets and local paths from text, and scans evidence
// for any that remain. It does not detect personal data.
package redact

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// The masks that replace what is removed.
const (
	MaskSecret      = "[REDACTED_SECRET]"
	MaskLocalPath   = "[REDACTED_LOCAL_PATH]"
	MaskRuntimePath = "[REDACTED_RUNTIME_PATH]"
)

// ellipsis marks the place where text was cut.
const ellipsis = "…"

// Redactor removes known values, and anything shaped like a secret or a local
// path. It is safe for concurrent use. A nil Redactor knows no values.
type Redactor struct {
	dirs  []string // this machine's home and temporary directories
	mu    sync.Mutex
	known atomic.Pointer[[]value]

	found  atomic.Pointer[[]found]
	learnt atomic.Int64
	plain  sync.Map
	prose  []string // under mu
}

// New returns a Redactor that also knows this machine's home and temporary
// directories, wherever they are.
func New() *Redactor {
	r := &Redactor{}
	home, _ := os.UserHomeDir()
	for _, dir := range []string{home, os.TempDir()} {
		// A single segment, such as /root or /app, is as likely to be an app's route.
		if dir = strings.TrimRight(dir, `/\`); strings.Count(dir, string(os.PathSeparator)) > 1 {
			r.dirs = append(r.dirs, dir)
		}
	}
	return r
}

// Add makes a value known from now on: as it is; URL-, JSON-, HTML- or
// base64-encoded; and with other case, white space or punctuation.
// A name gives it a placeholder. A blank value is ignored, and
// so is an unnamed one under four bytes, such as the "1" of a passed variable.
func (r *Redactor) Add(name, secret string) {
	size := len(strings.TrimSpace(secret))
	if size == 0 || name == "" && size < minUnnamed {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.values()
	if slices.ContainsFunc(known, func(v value) bool { return v.name == name && v.forms[0] == secret }) {
		return
	}
	known = append(slices.Clip(known), value{name: name, forms: formsOf(secret), loose: loosesOf(name, secret)})
	r.known.Store(&known)
}

func (r *Redactor) values() []value {
	if r != nil {
		if known := r.known.Load(); known != nil {
			return *known
		}
	}
	return nil
}

// Text masks known values, credentials in addresses, secret-shaped text and
// local paths. Its result passes [Scan], also once it is encoded as JSON.
func (r *Redactor) Text(s string) string { return r.mask(s, nil, true) }

// Secrets is Text that leaves paths alone, for a message on the user's own
// terminal. It is not enough for evidence.
func (r *Redactor) Secrets(s string) string { return r.mask(s, nil, false) }

// Placeholders replaces each named value by its {{NAME}} and masks the other
// known values. It applies no pattern, so a page stays as its reader saw it.
func (r *Redactor) Placeholders(s string) string {
	return replace(s, knownSpans(s, r.values(), true))
}

// Holds reports whether s holds a known value in any of its forms.
func (r *Redactor) Holds(s string) bool { return len(knownSpans(s, r.values(), true)) > 0 }

// Tail is Text for the end of a log whose beginning was thrown away. It also
// drops the first, broken line and the rest of any secret that the cut split.
func (r *Redactor) Tail(s string) string {
	if s == "" {
		return ""
	}
	end := max(brokenLine(s), brokenKeyBlock(s), brokenValue(s, r.values()))
	return r.mask(s, []span{{0, end, ellipsis}}, true)
}

// Clip is Text shortened to about limit bytes. It redacts before it cuts.
func (r *Redactor) Clip(s string, limit int) string {
	s = r.Text(s)
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return r.Text(s[:limit] + ellipsis)
}

// Error returns an error that wraps err and whose message is redacted by Secrets.
func (r *Redactor) Error(err error) error {
	if err == nil {
		return nil
	}
	return &redactedError{r.Secrets(err.Error()), err}
}

type redactedError struct {
	text  string
	cause error
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.cause }

// mask finds everything in the original text before it replaces anything, so
// that masking one secret cannot expose part of another.
func (r *Redactor) mask(s string, spans []span, paths bool) string {
	spans = slices.Concat(spans, knownSpans(s, r.values(), false), foundSpans(s, r.foundValues()), credentialSpans(s))
	if paths && r != nil {
		spans = append(spans, dirSpans(s, r.dirs)...)
	}
	spans = append(spans, patternSpans(s, paths)...)
	// A mask is a word boundary, behind which a pattern may match for the first time.
	for round := 0; len(spans) > 0; round++ {
		if round == maxRounds {
			return MaskSecret
		}
		s = replace(s, spans)
		spans = patternSpans(s, paths)
	}
	return s
}

const maxRounds = 8

// span is a part of a text, and what replaces it.
type span struct {
	start, end int
	mask       string
}

// replace applies spans. Those that overlap become one, with the mask of the
// first and longest.
func replace(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, sp := range spans {
		if sp.start >= done {
			out.WriteString(s[done:sp.start])
			out.WriteString(sp.mask)
		}
		done = max(done, sp.end)
	}
	out.WriteString(s[done:])
	return out.String()
}

// brokenLine returns the end of the first line or, if that is all there is, of
// its second word: the first may be the rest of "Bearer".
func brokenLine(s string) int {
	if line, rest, _ := strings.Cut(s, "\n"); strings.TrimSpace(rest) != "" {
		return len(line) + 1
	}
	if words := strings.SplitN(s, " ", 3); len(words) == 3 {
		return len(s) - len(words[2])
	}
	return len(s)
}

// brokenKeyBlock returns the end of a private key whose header was cut off.
func brokenKeyBlock(s string) int {
	end := strings.Index(s, "-----END ")
	if end < 0 || strings.Contains(s[:end], "-----BEGIN ") {
		return 0
	}
	return max(0, keyArmor(s, end+len("-----END ")))
}
