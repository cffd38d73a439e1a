package terminal

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/redact"
)

func blank(t testing.TB, columns, rows int) *display {
	d := newDisplay(columns, rows)
	go func() { _, _ = io.Copy(io.Discard, d.emulator) }()
	t.Cleanup(d.close)
	return d
}

func render(t *testing.T, columns, rows int, redact func(string) string, writes ...string) screen {
	t.Helper()
	d := blank(t, columns, rows)
	for _, output := range writes {
		_, _ = io.WriteString(d, output)
	}
	seen, err := d.capture(0, redact)
	assert.NilError(t, err)
	return seen
}

func TestWideCharactersWrapWhole(t *testing.T) {
	for output, want := range map[string]string{
		"一二三四五六七":                      "一二三\n四五六\n七",
		"a一二三四":                        "a一二\n三四",
		"一二三ab":                        "一二三\nab",
		"一二三\r\nab":                    "一二三\nab",
		"abcdef一":                      "abcdef\n一",
		"一二\x1b[1m三\x1b[m四":            "一二三\n四",
		"abcde\x1b]0;題名\a!":            "abcde!",
		"\x1b[8msecret\x1b[m\r\nshown": "\nshown",
	} {
		assert.Equal(t, render(t, 6, 4, strings.Clone, output).text(), want, "%q", output)
		assert.Equal(t, render(t, 6, 4, strings.Clone, bytewise(output)...).text(), want, "%q, a byte at a time", output)
	}
}

func bytewise(text string) (writes []string) {
	for i := range len(text) {
		writes = append(writes, text[i:i+1])
	}
	return writes
}

func TestNoCharacterIsLostAtTheMargin(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("ab語한é🙂")
	for range 200 {
		var text strings.Builder
		for range random.IntN(60) {
			text.WriteRune(alphabet[random.IntN(len(alphabet))])
		}
		seen := render(t, 10+random.IntN(5), 20, strings.Clone, text.String())
		assert.Equal(t, strings.Join(seen.lines, ""), text.String())
	}
}

func TestAWrappedSecretIsRedactedWhole(t *testing.T) {
	redactor := redact.New()
	redactor.Add("PASSWORD", "QQQQ QQQQ QQQQ QQQQ QQQQ QQQQ")
	redactor.Add("WIDE", "秘密秘密秘密秘密")
	for _, secret := range []string{"QQQQ QQQQ QQQQ QQQQ QQQQ QQQQ", "秘密秘密秘密秘密", "ghp_" + strings.Repeat("Q", 36)} {
		for indent := range 12 {
			for _, rows := range []int{2, 10} { // in two rows, its start has scrolled away
				seen := render(t, 12, rows, redactor.Text, strings.Repeat(".", indent)+" \x1b[7m"+secret+"\x1b[m\r\n>")
				shown := redactor.Text(seen.outline(nil))
				assert.Assert(t, !strings.ContainsAny(shown, "Q秘密") && strings.Contains(shown, redact.MaskSecret), "indent %d:\n%s", indent, shown)
			}
		}
	}
	assert.Equal(t, render(t, 4, 3, redactor.Text, "+--+|ab|+--+").text(), "+--+\n|ab|\n+--+", "other full rows stay apart")
}

func TestAMovedHighlightIsProgress(t *testing.T) {
	first := render(t, 20, 3, strings.Clone, "\x1b[?25l\x1b[7mone\x1b[m\r\ntwo")
	second := render(t, 20, 3, strings.Clone, "\x1b[?25lone\r\n\x1b[44mtwo\x1b[m")
	assert.Equal(t, first.text(), second.text())
	assert.Assert(t, first.signature(nil) != second.signature(nil))
}

func TestWhatSettlingWaitsFor(t *testing.T) {
	for output, waits := range map[string]bool{
		"$ ": false, "$ make\r\n": true, "\x1b[?1049h": true, "\x1b[?1049hmenu\r\n": false,
		"\x1b[?25lmenu\r\n": false, "\x1b[?2026hhalf": true, "\x1b[?2026hwhole\x1b[?2026l": false,
	} {
		d := blank(t, 20, 4)
		_, _ = io.WriteString(d, output)
		now := d.activity()
		assert.Equal(t, now.remaining(0, now.last, patience{prompt: 1 << 50, ceiling: 1 << 50}) > quiet, waits, "%q", output)
	}
}

func TestOddOutputBreaksNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers, finals := []int{0, 1, 2, 7, 69, 500, 1049}, "@ABCDEFGHIJKLMPSTXZ`abdefhlmnrsu"
	for range 100 {
		var output strings.Builder
		for range 100 {
			fmt.Fprintf(&output, "\x1b[%s%d;%d%c%s", []string{"", "", "?"}[random.IntN(3)], numbers[random.IntN(len(numbers))],
				numbers[random.IntN(len(numbers))], finals[random.IntN(len(finals))], []string{"", "語", "x\n", "\xff", "\x1bM"}[random.IntN(5)])
		}
		assert.Equal(t, len(render(t, 11, 5, strings.Clone, output.String()).lines), 5)
	}
}

func TestKeys(t *testing.T) {
	for chord, want := range map[string]string{
		"Enter": "\r", "Return": "\r", "ENTER": "\r", "BackSpace": "\x7f", "Esc": "\x1b", "Space": " ", "Q": "Q", "語": "語", "+": "+",
		"CTRL A": "\x01", "a Control": "\x01", "ControlOrMeta a": "\x01", "Ctrl+C": "\x03", "ctrl-d": "\x04", "^X": "\x18", "Control Space": "\x00",
		"Alt U": "\x1bu", "Alt Shift u": "\x1bU", "Ctrl+Alt+h": "\x1b\x08", "Alt++": "\x1b+", "Shift Tab": "\x1b[Z", "Shift a": "A",
		"ArrowUp": "\x1b[A", "ARROW_LEFT": "\x1b[D", "Control Right": "\x1b[1;5C", "Page_Down": "\x1b[6~", "Shift Delete": "\x1b[3;2~",
		"F1": "\x1bOP", "f12": "\x1b[24~",
	} {
		got, err := encode(strings.Fields(chord), false)
		assert.NilError(t, err, chord)
		assert.Equal(t, got, want, chord)
	}
	for chord, want := range map[string]string{
		"": "not a chord", "Control": "not a chord", "a b": "not a chord", "F13": "no key called", "Control é": "no code", "Shift 1": "layout",
	} {
		_, err := encode(strings.Fields(chord), false)
		assert.ErrorContains(t, err, want, chord)
	}
}

func TestOnlyWhatVariesIsGeneralised(t *testing.T) {
	marks := newLandmarks("nano")
	for line, want := range map[string]string{
		"[main 3f2a9c1] Add tests":          "[main …] Add tests",
		"ok pkg 0.031s":                     "ok pkg …",
		"Date: Fri Dec 25 20:24:31 2026":    "Date: …",
		"-rw-r--r-- 12 Dec 5 09:15 a.txt":   "-rw-r--r-- … 5 … a.txt",
		"at 2026-12-25T20:24:31Z, pid 4242": "at …, …",
		"saved in /tmp/x123/work, twice":    "saved in … twice",
		"GNU nano 7.2 notes.txt":            "GNU nano … notes.txt",
		"Pay 12.50 for 3 items? (1/2)":      "Pay 12.50 for 3 items? (1/2)",
	} {
		assert.Check(t, marks.generalise(line) == want, "%q gives %q", line, marks.generalise(line))
		assert.Check(t, fits(want, line), line)
	}
	assert.Assert(t, !fits("[main …] Add tests", "[main 3f2a9c1] Add tests again") && !fits("ab…bc", "abc"))
}

func BenchmarkOutput(b *testing.B) {
	d := blank(b, 100, 30)
	output := []byte(strings.Repeat("\x1b[32mok\x1b[m  a line of ordinary output, with 日本語 in it\r\n", 500))
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		_, _ = d.Write(output)
	}
}

func BenchmarkCapture(b *testing.B) {
	d, redactor := blank(b, 100, 30), redact.New()
	_, _ = io.WriteString(d, strings.Repeat("|"+strings.Repeat("text ", 19)+"   |", 100))
	for b.Loop() {
		_, _ = d.capture(0, redactor.Text)
	}
}
