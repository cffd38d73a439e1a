package desktop

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/humanishtest/humanish/internal/base/redact"
)

// focusKind is "password", "frame" if the focus is in one of another origin, or "other".
const focusKind = `(() => {
	let el = document.activeElement;
	for (let inner; (inner = (el?.shadowRoot ?? el?.contentDocument)?.activeElement);) el = inner;
	if (el?.contentWindow) return "frame";
	const named = /password/.test(el?.autocomplete) && !el.matches("[role=combobox], [aria-autocomplete], [type=search]");
	const dotted = () => !["none", ""].includes(getComputedStyle(el).getPropertyValue("-webkit-text-security"));
	return el?.localName == "input" && (el.type == "password" || named || dotted()) ? "password" : "other";
})()`

// Concealed implements surface.Concealer.
func (s *Session) Concealed() (typed []string) {
	typed, s.concealed = s.concealed, nil
	return typed
}

var (
	byLines  = regexp.MustCompile(`[^\t\r\n]+[\t\r\n]*|[\t\r\n]+`)
	byFields = regexp.MustCompile(`[^\t]+\t*|\t+`)
)

// typeWatched is typeText, one field or line at a time, and notes what does not show.
func (s *Session) typeWatched(ctx context.Context, text string) error {
	parts := byLines
	if !isASCII(text) { // its lines are pasted at once
		parts = byFields
	}
	for i, part := range parts.FindAllString(text, -1) {
		if i > 0 { // the next field or prompt must have come
			if _, err := s.run(ctx, nil, awaitStill); err != nil {
				return err
			}
		}
		line, _, _ := strings.Cut(part, "\n")
		s.noteTyping(ctx, strings.TrimRight(line, "\t\r"))
		if err := s.typeText(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// notePress notes a key that types a character.
func (s *Session) notePress(ctx context.Context, keys []string) {
	if n := len(keys); (n == 1 || n == 2 && strings.EqualFold(keys[0], "Shift")) && utf8.RuneCountInString(keys[n-1]) == 1 {
		s.noteTyping(ctx, keys[n-1])
	}
}

func (s *Session) noteTyping(ctx context.Context, line string) {
	conceals := s.inPasswordField
	if s.page == nil {
		conceals = s.atSilentPrompt
	}
	if line != "" && conceals(ctx) {
		s.concealed = append(s.concealed, line)
	}
}

func (s *Session) inPasswordField(ctx context.Context) bool {
	tab := front(ctx, s.page).tab
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	kind, _ := s.page.evaluate(ctx, tab, focusKind)
	if kind != "frame" {
		return kind == "password"
	}
	return slices.ContainsFunc(s.page.frames(ctx, tab), func(frame string) bool {
		kind, _ := s.page.evaluate(ctx, frame, focusKind)
		return kind == "password"
	})
}

// atSilentPrompt asks the terminal whether it echoes. A program that takes single
// keys echoes them itself, or draws stars, so then the words of its prompt decide.
func (s *Session) atSilentPrompt(ctx context.Context) bool {
	out, _ := s.run(ctx, nil, `stty -a <"$(cat "$DESKTOP/tty")" | tr '\n' ' '; echo; tail -c 4096 "$DESKTOP/output" 2>/dev/null; true`)
	settings, output, _ := strings.Cut(string(out), "\n")
	modes := strings.Fields(settings)
	return slices.Contains(modes, "-echo") && (slices.Contains(modes, "icanon") || redact.PromptsForSecret(ansi.Strip(output)))
}

// learnCookies learns all that the browser holds.
func (s *Session) learnCookies(ctx context.Context) {
	if s.page == nil || s.options.Secrets == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	for _, c := range s.page.cookies(ctx) {
		s.options.Secrets.Cookie(c.Name, c.Value, c.HTTPOnly)
	}
}

// Flush implements surface.Flusher.
func (s *Session) Flush() { s.learnCookies(context.Background()) }
