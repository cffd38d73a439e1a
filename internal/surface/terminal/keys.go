package terminal

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/surface"
)

// Modifiers have the values that xterm sums in a key's parameter.
const (
	shift = 1 << iota
	alt
	control
)

var modifiers = map[string]int{
	"shift": shift,
	"alt":   alt, "option": alt, "opt": alt, "meta": alt,
	"control": control, "ctrl": control, "controlormeta": control,
}

// characters are the named keys that send one character.
var characters = map[string]rune{
	"enter": '\r', "return": '\r', "tab": '\t', "escape": 0x1b, "esc": 0x1b,
	"backspace": 0x7f, "space": ' ', "spacebar": ' ', "plus": '+', "minus": '-',
}

// lettered keys send a sequence that ends in a letter of their own.
var lettered = map[string]byte{
	"up": 'A', "down": 'B', "right": 'C', "left": 'D', "home": 'H', "end": 'F',
	"f1": 'P', "f2": 'Q', "f3": 'R', "f4": 'S',
}

// numbered keys send a number and a tilde.
var numbered = map[string]int{
	"insert": 2, "ins": 2, "delete": 3, "del": 3, "pageup": 5, "pgup": 5, "pagedown": 6, "pgdn": 6,
	"f5": 15, "f6": 17, "f7": 18, "f8": 19, "f9": 20, "f10": 21, "f11": 23, "f12": 24,
}

// encode returns what xterm sends for a chord: any modifiers and one other key.
// application is whether the program asked for application cursor keys.
func encode(keys []string, application bool) (string, error) {
	var held int
	var pressed []string
	for _, key := range split(keys) {
		if modifier, ok := modifiers[canonical(key)]; ok {
			held |= modifier
		} else {
			pressed = append(pressed, key)
		}
	}
	if len(pressed) != 1 {
		return "", surface.Cannot("%q is not a chord: a terminal takes one key at a time, with any of Control, Alt and Shift", strings.Join(keys, "+"))
	}
	key, name := pressed[0], canonical(pressed[0])
	if r, size := utf8.DecodeRuneInString(key); size > 0 && size == len(key) {
		return encodeCharacter(r, held)
	}
	if r, ok := characters[name]; ok {
		return encodeCharacter(r, held)
	}
	if letter, ok := lettered[name]; ok {
		switch {
		case held != 0:
			return fmt.Sprintf("\x1b[1;%d%c", held+1, letter), nil
		case application || letter >= 'P':
			return "\x1bO" + string(letter), nil
		}
		return "\x1b[" + string(letter), nil
	}
	if number, ok := numbered[name]; ok {
		if held != 0 {
			return fmt.Sprintf("\x1b[%d;%d~", number, held+1), nil
		}
		return fmt.Sprintf("\x1b[%d~", number), nil
	}
	return "", surface.Cannot("there is no key called %q: use one character, Enter, Tab, Escape, Backspace, Space, "+
		"Up, Down, Left, Right, Home, End, PageUp, PageDown, Insert, Delete or F1 to F12", key)
}

// split takes apart chords that are written as one name: "Ctrl+C", or "^X" as
// programs print them in their help.
func split(keys []string) []string {
	var parts []string
	for _, key := range keys {
		if len(key) == 2 && key[0] == '^' {
			parts, key = append(parts, "control"), key[1:]
		}
		for at := strings.IndexAny(key, "+-"); at > 0 && modifiers[canonical(key[:at])] != 0; at = strings.IndexAny(key, "+-") {
			parts, key = append(parts, key[:at]), key[at+1:]
		}
		parts = append(parts, key)
	}
	return parts
}

func canonical(name string) string {
	name = strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(name))
	return strings.TrimPrefix(name, "arrow")
}

func encodeCharacter(r rune, held int) (string, error) {
	stroke := string(r)
	switch {
	case r == '\n':
		stroke = "\r"
	case r == '\t' && held&shift != 0:
		stroke = "\x1b[Z"
	case held&control != 0:
		code, ok := controlCode(r)
		if !ok {
			return "", surface.Cannot("a terminal has no code for Control+%c", r)
		}
		stroke = string(code)
	case held&shift != 0:
		if stroke = strings.ToUpper(stroke); r > ' ' && r != 0x7f && stroke == strings.ToLower(stroke) {
			return "", surface.Cannot("Shift+%c depends on the keyboard's layout: type the character that you mean", r)
		}
	case held&alt != 0:
		// Help texts and models write the letter of a chord in capitals.
		stroke = strings.ToLower(stroke)
	}
	if held&alt != 0 {
		stroke = "\x1b" + stroke
	}
	return stroke, nil
}

func controlCode(r rune) (rune, bool) {
	switch {
	case r >= 'a' && r <= 'z', r >= '@' && r <= '_':
		return r & 0x1f, true
	case r >= '3' && r <= '7':
		return r - '3' + 0x1b, true
	case r == ' ', r == '2':
		return 0, true
	case r == '/', r == '-':
		return 0x1f, true
	case r == '?', r == '8':
		return 0x7f, true
	case r == 0x7f:
		return '\b', true
	}
	return r, r < ' '
}
