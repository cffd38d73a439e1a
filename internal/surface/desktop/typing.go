package desktop

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// noClipboard is pasteScript's status when it has nothing to paste with.
const noClipboard = 66

// pasteScript puts its input on the clipboard, reads it back, presses $1, and
// waits for the screen to answer, so that the next text cannot overtake this one.
// Both utilities leave a process to hold the text, whose output is detached.
const pasteScript = `
	if command -v xclip >/dev/null; then put='xclip -selection clipboard' get='xclip -selection clipboard -out'
	elif command -v xsel >/dev/null; then put='xsel --clipboard --input' get='xsel --clipboard --output'
	else exit 66; fi
	text="$DESKTOP/text"; trap 'rm -f "$text"' EXIT
	cat >"$text" && $put <"$text" >/dev/null 2>&1 || { echo "$put failed" >&2; exit 1; }
	tries=0; until [ "$($get 2>/dev/null | cksum)" = "$(cksum <"$text")" ]; do
		[ $((tries += 1)) -lt 100 ] || { echo 'the clipboard did not take the text' >&2; exit 1; }; sleep 0.05
	done
	before=$(cksum <` + screenFile + `)
	xdotool key "$1" || exit
	tries=0; while [ "$(cksum <` + screenFile + `)" = "$before" ] && [ $((tries += 1)) -lt 40 ]; do sleep 0.05; done` + awaitStill

// typeText presses keys for text that the keyboard has. For other characters
// xdotool must remap a key for a moment, and a busy program misses that, so such
// text is pasted. Each way is the other's fallback.
func (s *Session) typeText(ctx context.Context, text string) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	plain := isASCII(text)
	if plain {
		// A command that a signal ended may have typed a part, which must not be typed again.
		if err := s.pressEach(ctx, text, "8"); statusOf(err) == 0 || statusOf(err) > 128 {
			return err
		}
	}
	err := s.paste(ctx, text)
	if statusOf(err) != noClipboard {
		return err
	}
	if !plain {
		if err = s.pressEach(ctx, text, "100"); statusOf(err) == 0 {
			s.options.Report(labs.EventHarness, "text beyond ASCII was typed key by key, which can drop characters; install xclip or xsel in the sandbox")
			return err
		}
	}
	return surface.Cannot("clipboard-utility-missing: typing failed, and the sandbox has neither xclip nor xsel to paste with")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func statusOf(err error) int {
	if failed, ok := errors.AsType[*commandError](err); ok {
		return failed.status
	}
	return 0
}

// pressEach sends a newline as a carriage return, which is the Return key.
func (s *Session) pressEach(ctx context.Context, text, delay string) error {
	_, err := s.run(ctx, strings.NewReader(strings.ReplaceAll(text, "\n", "\r")), `exec xdotool type --delay "$1" --file -`, delay)
	return err
}

// paste presses Return for newlines at the end, which are meant to submit.
func (s *Session) paste(ctx context.Context, text string) error {
	keys := "ctrl+v"
	if s.page == nil {
		keys = "shift+Insert"
	}
	body := strings.TrimRight(text, "\n")
	if body != "" {
		if _, err := s.run(ctx, strings.NewReader(body), pasteScript, keys); err != nil {
			return err
		}
	}
	for range len(text) - len(body) {
		if err := s.xdotool(ctx, "key", "Return"); err != nil {
			return err
		}
	}
	return nil
}
