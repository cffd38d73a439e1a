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

// Source returns the script. It defines humanish(method, ...arguments); api.js
// lists the methods.
func Source() string {
	var script strings.Builder
	script.WriteString("globalThis.humanish || (() => {'use strict';\n")
	for _, name := range []string{"dom", "seen", "ink", "sheets", "aria", "rows", "find", "identify", "aim", "fields", "messages", "watch", "mark", "schemes", "read", "outline", "author", "controls", "flaws", "gauge", "api"} {
		part, err := files.ReadFile(name + ".js")
		if err != nil {
			panic(err)
		}
		script.Write(part)
	}
	script.WriteString("})();")
	return script.String()
}
