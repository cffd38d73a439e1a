// Package agent holds the script that reads pages for the browser surface.
//
// It runs in an isolated world of every frame, where the page can neither see
// nor disturb it. It finds, names and measures elements; the input itself is
// sent through the browser.
package agent

import (
	"embed"
	"strings"
)

//go:embed *.js
var files embed.FS

// Outside and Pending run in the page's own world, when signals are measured.
var (
	//go:embed outside.js
	Outside string
	//go:embed pending.js
	Pending string
)

// Source returns the script. It defines humanish(method, ...arguments); api.js
// lists the methods.
func Source() string {
	var script strings.Builder
	script.WriteString("globalThis.humanish || (() => {'use strict';\n")
	for _, name := range []string{
		"dom", "seen", "ink", "cover", "sheets", "internals", "aria",
		"rows", "times", "columns", "keys", "find", "identify",
		"aim", "fields", "lists", "roving", "typing", "clipboard",
		"messages", "reacts", "watch", "mark", "schemes",
		"read", "refs", "entries", "outline",
		"author", "controls", "flaws", "gauge",
		"operate", "api",
	} {
		part, err := files.ReadFile(name + ".js")
		if err != nil {
			panic(err)
		}
		script.Write(part)
	}
	script.WriteString("})();")
	return script.String()
}

// Listeners is an expression for the page's own world, with the console's
// functions. It tells the script which elements have pointer listeners.
//
//go:embed inpage-listeners.js
var Listeners string

// Timers is a script for the page's own world. It tells the script of short timers and requested frames.
//
//go:embed inpage-timers.js
var Timers string
