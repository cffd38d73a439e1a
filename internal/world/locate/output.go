package locate

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

var (
	// templateError is how text/template and html/template begin an error.
	templateError = regexp.MustCompile(`template: ?([\w./-]+):(\d+)`)
	// stackLine is a frame as Go or Node prints it, and pythonLine as Python does, the innermost last.
	stackLine  = regexp.MustCompile(`(?m)^\s+(?:at (?:.*\()?(?:file://)?)?(\S+\.\w+):(\d+)(?: \+0x\w+|:\d+\)?)?\s*$`)
	pythonLine = regexp.MustCompile(`File "([^"]+)", line (\d+)`)
	// phraseEnd is what parts the messages of wrapped errors, in plain text, JSON or a log's line.
	phraseEnd = regexp.MustCompile(`: |\\?"|\n|\\n|\d\d:\d\d:\d\d\S* `)
)

// Named returns the places that an app's output names: in a template's error, or in a stack.
func (m *Module) Named(output string) (places []labs.SourceLine) {
	python := pythonLine.FindAllStringSubmatch(output, -1)
	slices.Reverse(python)
	for _, match := range templateError.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		if f := m.template(match[1]); f != nil && line <= len(f.lines) {
			places = append(places, labs.SourceLine{File: f.path, Line: line})
		}
	}
	for _, match := range slices.Concat(stackLine.FindAllStringSubmatch(output, -1), python) {
		line, _ := strconv.Atoi(match[2])
		if name, ok := m.relative(match[1]); ok {
			places = append(places, labs.SourceLine{File: name, Line: line})
		} else if f := m.named(match[1]); f != nil && line <= len(f.lines) && !isGoLibrary(match[1], f) {
			places = append(places, labs.SourceLine{File: f.path, Line: line})
		}
	}
	return Likeliest(places)
}

// template returns the file of a template, which may be named without its extension.
func (m *Module) template(name string) *file {
	if path.Ext(name) != "" {
		return m.named(name)
	}
	f, _ := best(m.files(), func(f *file) float64 {
		if ext := path.Ext(f.path); ext != ".go" && strings.HasSuffix("/"+f.path, "/"+name+ext) && strings.Contains(f.text, "{{") {
			return 1
		}
		return 0
	})
	return f
}

var goLibrary = regexp.MustCompile(`(^|/src/)(net|runtime|reflect|database|encoding|html|text|io|os|sync|testing|log|bufio|strings|sort|slices|time|fmt|context)/`)

// isGoLibrary keeps net/http/server.go from being taken for the module's server.go.
func isGoLibrary(name string, f *file) bool {
	return path.Ext(name) == ".go" && goLibrary.MatchString(strings.TrimSuffix(name, f.path))
}

// Raised returns the lines that hold the messages of an error, the innermost first.
func (m *Module) Raised(message string) (places []labs.SourceLine) {
	const mostPhrases = 12
	phrases := slices.DeleteFunc(phraseEnd.Split(message, -1), func(phrase string) bool {
		return !strings.Contains(strings.TrimSpace(phrase), " ") || strings.Contains(phrase, "=")
	})
	for _, phrase := range slices.Backward(phrases[max(0, len(phrases)-mostPhrases):]) {
		places = append(places, m.Text(phrase, "")...)
	}
	return Likeliest(places)
}
