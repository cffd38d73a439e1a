// Package agent holds the script that reads pages for the browser surface.
//
// It runs in an isolated world of every frame, where the page can neither see
// nor disturb it. It finds, names and measures elements; the input itself is
// sent through the browser.
//
// The script is ES modules, of which api.js is the entry. After changing one,
// run go generate here, and commit bundle.js.
package agent

import _ "embed"

//go:generate go test -run TestTheBundleIsCurrent -update

// Source is the script. It defines humanish(method, ...arguments); api.js
// lists the methods.
//
//go:embed bundle.js
var Source string

// Outside and Pending run in the page's own world, when signals are measured.
var (
	//go:embed inpage-outside.js
	Outside string
	//go:embed inpage-pending.js
	Pending string
)

// Listeners is an expression for the page's own world, with the console's
// functions. It tells the script which elements have pointer listeners.
//
//go:embed inpage-listeners.js
var Listeners string

// Timers is a script for the page's own world. It tells the script of short timers and requested frames.
//
//go:embed inpage-timers.js
var Timers string

// Handlers is an expression for the page's own world, with the console's
// functions. Its value finds the functions that answer the element it is called on.
//
//go:embed inpage-handlers.js
var Handlers string
