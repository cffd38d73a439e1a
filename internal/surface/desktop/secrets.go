package desktop

import (
	"context"
	"strings"
)

// focusConceals looks through shadow roots and frames of the same origin.
const focusConceals = `(() => {
	let el = document.activeElement;
	for (let inner; (inner = (el?.shadowRoot ?? el?.contentDocument)?.activeElement);) el = inner;
	return String(el?.localName == "input" && (el.type == "password" || /password/.test(el.autocomplete)));
})()`

// Concealed implements surface.Concealer.
func (s *Session) Concealed() (typed []string) {
	typed, s.concealed = s.concealed, nil
	return typed
}

// typeWatched is typeText, one field at a time, and notes what goes into a password field.
func (s *Session) typeWatched(ctx context.Context, text string) error {
	if s.page == nil {
		return s.typeText(ctx, text)
	}
	for part := range strings.SplitAfterSeq(text, "\t") {
		if part == "" {
			continue
		}
		if line, _, _ := strings.Cut(strings.TrimRight(part, "\t\r\n"), "\n"); line != "" && s.inPasswordField(ctx) {
			s.concealed = append(s.concealed, line)
		}
		if err := s.typeText(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) inPasswordField(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	answer, _ := s.page.evaluate(ctx, front(ctx, s.page).tab, focusConceals)
	return answer == "true"
}
