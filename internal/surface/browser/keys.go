package browser

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/surface"
)

// modifiers is a set of modifier keys, as the DevTools protocol counts them.
type modifiers int64

const (
	alt modifiers = 1 << iota
	control
	meta
	shift
)

// key is a key of a US keyboard, or a character that is on no such key.
type key struct {
	name     string // KeyboardEvent.key
	code     string // KeyboardEvent.code
	number   int64  // KeyboardEvent.keyCode
	text     string
	shifted  bool      // the character needs Shift
	modifier modifiers // which one the key is, if any
}

// namedKey knows keys by the names of the DOM, of X11 and of everyday speech.
func namedKey(name string) (key, bool) {
	plain := func(name string, number int64) (key, bool) { return key{name: name, code: name, number: number}, true }
	held := func(name string, number int64, m modifiers) (key, bool) {
		return key{name: name, code: name + "Left", number: number, modifier: m}, true
	}
	name = strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(name))
	switch name {
	case "enter", "return", "kpenter", "numpadenter":
		return key{name: "Enter", code: "Enter", number: 13, text: "\r"}, true
	case "space", "spacebar":
		return characterKey(' '), true
	case "tab":
		return plain("Tab", 9)
	case "backspace":
		return plain("Backspace", 8)
	case "delete", "del":
		return plain("Delete", 46)
	case "escape", "esc":
		return plain("Escape", 27)
	case "insert", "ins":
		return plain("Insert", 45)
	case "home":
		return plain("Home", 36)
	case "end":
		return plain("End", 35)
	case "pageup", "pgup", "prior":
		return plain("PageUp", 33)
	case "pagedown", "pgdn", "pgdown", "next":
		return plain("PageDown", 34)
	case "arrowleft", "left", "leftarrow":
		return plain("ArrowLeft", 37)
	case "arrowup", "up", "uparrow":
		return plain("ArrowUp", 38)
	case "arrowright", "right", "rightarrow":
		return plain("ArrowRight", 39)
	case "arrowdown", "down", "downarrow":
		return plain("ArrowDown", 40)
	case "capslock":
		return plain("CapsLock", 20)
	case "contextmenu", "menu":
		return plain("ContextMenu", 93)
	case "shift", "shiftleft", "shiftright", "shiftl", "shiftr":
		return held("Shift", 16, shift)
	case "control", "ctrl", "controlleft", "controlright", "controll", "controlr":
		return held("Control", 17, control)
	case "alt", "option", "altleft", "altright", "altl", "altr":
		return held("Alt", 18, alt)
	case "meta", "cmd", "command", "super", "win", "windows", "metaleft", "metaright", "superl":
		return held("Meta", 91, meta)
	case "controlormeta", "ctrlorcmd", "cmdorctrl", "mod":
		if runtime.GOOS == "darwin" {
			return namedKey("meta")
		}
		return namedKey("control")
	case "plus":
		return characterKey('+'), true
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "f")); err == nil && name[0] == 'f' && n >= 1 && n <= 24 {
		return plain("F"+strconv.Itoa(n), int64(111+n))
	}
	for _, r := range "abcdefghijklmnopqrstuvwxyz0123456789" + punctuation {
		if k := characterKey(r); strings.EqualFold(k.code, name) {
			return k, true
		}
	}
	return key{}, false
}

// Each unshifted character stands at the same place as its shifted one.
const (
	punctuation        = "`-=[]\\;',./"
	shiftedPunctuation = "~_+{}|:\"<>?"
	digits             = "0123456789"
	shiftedDigits      = ")!@#$%^&*("
)

func characterKey(r rune) key {
	k := key{name: string(r), text: string(r)}
	if i := strings.IndexRune(digits+shiftedDigits, r); i >= 0 {
		k.code, k.number, k.shifted = "Digit"+strconv.Itoa(i%10), int64('0'+i%10), i >= 10
	} else if i := strings.IndexRune(punctuation+shiftedPunctuation, r); i >= 0 {
		k.shifted = i >= len(punctuation)
		i %= len(punctuation)
		k.code = []string{"Backquote", "Minus", "Equal", "BracketLeft", "BracketRight", "Backslash", "Semicolon", "Quote", "Comma", "Period", "Slash"}[i]
		k.number = []int64{192, 189, 187, 219, 221, 220, 186, 222, 188, 190, 191}[i]
	} else if upper := unicode.ToUpper(r); r < utf8.RuneSelf && unicode.IsLetter(r) {
		k.code, k.number, k.shifted = "Key"+string(upper), int64(upper), r == upper
	} else if r == ' ' {
		k.code, k.number = "Space", ' '
	}
	return k
}

// withShift returns the key as Shift makes it.
func (k key) withShift() key {
	r, size := utf8.DecodeRuneInString(k.name)
	if size != len(k.name) {
		return k
	}
	if i := strings.IndexRune(digits+punctuation, r); i >= 0 {
		return characterKey(rune((shiftedDigits + shiftedPunctuation)[i]))
	}
	return characterKey(unicode.ToUpper(r))
}

// chord is keys that are down together, the modifiers first.
type chord []key

// parseChord takes names one by one or joined, as in "Control+a".
func parseChord(names []string) (chord, error) {
	var modifierKeys, others chord
	for _, joined := range names {
		parts := strings.Split(joined, "+")
		if joined == "+" || strings.HasSuffix(joined, "++") {
			parts = append(parts[:len(parts)-2], "+")
		}
		for _, name := range parts {
			k, known := namedKey(name)
			if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
				k, known = typedKey(r)
			}
			switch {
			case !known:
				return nil, surface.Cannot("there is no key called %q; keys have names such as Enter, Tab, Escape, ArrowDown, Control and a", name)
			case k.modifier != 0:
				modifierKeys = append(modifierKeys, k)
			default:
				others = append(others, k)
			}
		}
	}
	if len(modifierKeys)+len(others) == 0 {
		return nil, surface.Cannot("the key press names no key")
	}
	for i, k := range others {
		if held := modifierKeys.held(); held&shift != 0 {
			others[i] = k.withShift()
		} else if held != 0 && strings.HasPrefix(k.code, "Key") { // CTRL+A names the key, not the capital
			others[i] = characterKey(unicode.ToLower(rune(k.number)))
		}
	}
	return slices.Concat(modifierKeys, others), nil
}

// typedKey returns the key that types r.
func typedKey(r rune) (key, bool) {
	switch r {
	case '\n', '\r':
		return namedKey("enter")
	case '\t':
		return namedKey("tab")
	}
	return characterKey(r), !unicode.IsControl(r)
}

func (c chord) held() (m modifiers) {
	for _, k := range c {
		m |= k.modifier
	}
	return m
}

// heldKeys returns the modifiers that are held during a pointer action.
func heldKeys(names []string) (modifiers, error) {
	if len(names) == 0 {
		return 0, nil
	}
	c, err := parseChord(names)
	return c.held(), err
}

// String spells the chord one way, with Meta as Control: participants do not
// know which system the browser runs on.
func (c chord) String() string {
	var names []string
	for _, m := range []struct {
		keys modifiers
		name string
	}{{control | meta, "Control"}, {alt, "Alt"}, {shift, "Shift"}} {
		if c.held()&m.keys != 0 {
			names = append(names, m.name)
		}
	}
	for _, k := range c {
		if k.modifier == 0 {
			names = append(names, k.name)
		}
	}
	return strings.Join(names, "+")
}

// editCommand is what the chord does in a field. On macOS that is up to the
// menu bar, which input from DevTools never reaches.
func (c chord) editCommand() []string {
	command := map[string]string{
		"Control+a": "selectAll", "Control+c": "copy", "Control+x": "cut", "Control+v": "paste",
		"Control+z": "undo", "Control+y": "redo", "Control+Shift+Z": "redo",
		"Control+Home": "moveToBeginningOfDocument", "Control+Shift+Home": "moveToBeginningOfDocumentAndModifySelection",
		"Control+End": "moveToEndOfDocument", "Control+Shift+End": "moveToEndOfDocumentAndModifySelection",
	}[c.String()]
	if command == "" {
		return nil
	}
	return []string{command}
}
