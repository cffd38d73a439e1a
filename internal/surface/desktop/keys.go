package desktop

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/surface"
)

// keysyms are X's names for keys, by their usual spellings in lower case. Command
// is Control, since a shortcut meant for a Mac is wanted on this Linux too.
var keysyms = map[string]string{
	"control": "ctrl", "ctrl": "ctrl", "controlormeta": "ctrl", "cmd": "ctrl", "command": "ctrl",
	"alt": "alt", "option": "alt", "shift": "shift", "meta": "super", "super": "super", "win": "super",
	"enter": "Return", "return": "Return", "tab": "Tab", "escape": "Escape", "esc": "Escape",
	"backspace": "BackSpace", "delete": "Delete", "del": "Delete", "insert": "Insert", "ins": "Insert",
	"space": "space", "spacebar": "space", "plus": "plus", "minus": "minus", "capslock": "Caps_Lock",
	"up": "Up", "down": "Down", "left": "Left", "right": "Right", "home": "Home", "end": "End",
	"pageup": "Prior", "pgup": "Prior", "pagedown": "Next", "pgdn": "Next",
}

var functionKey = regexp.MustCompile(`^f([1-9]|1[0-2])$`)

// chord returns keys as xdotool names them. It must know every one, because
// xdotool reports success for a name that it does not.
func chord(keys []string) (string, error) {
	if len(keys) == 1 && len(keys[0]) > 1 && !strings.HasSuffix(keys[0], "+") {
		keys = strings.Split(keys[0], "+")
	}
	if len(keys) == 0 {
		return "", surface.Cannot("no key was named")
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		name := strings.TrimPrefix(strings.NewReplacer("_", "", " ", "", "-", "").Replace(strings.ToLower(key)), "arrow")
		r, size := utf8.DecodeRuneInString(key)
		switch {
		case keysyms[name] != "":
			names[i] = keysyms[name]
		case functionKey.MatchString(name):
			names[i] = strings.ToUpper(name)
		case size == 0 || size != len(key) || !unicode.IsPrint(r):
			return "", surface.Cannot("there is no key called %q", key)
		case len(keys) > 1: // CTRL and A is not Control, Shift and A
			names[i] = fmt.Sprintf("U%04X", unicode.ToLower(r))
		default:
			names[i] = fmt.Sprintf("U%04X", r)
		}
	}
	return strings.Join(names, "+"), nil
}
