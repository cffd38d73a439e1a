// Package yamlfile reads a YAML file strictly into a struct, and remembers the
// line of every key.
//
// A field's tags are yaml (its key), doc (its description), and the optional
// oneof (allowed words), min and max (bounds; by default whole numbers start at
// 1 and others at 0), and is: "required", "filled" (may be left out, but
// not blank), "verbatim" (text that is not trimmed),
// "commas" (a list that may be written as comma-separated text) or
// "shorthand" (the field that a lone scalar sets, in place of the mapping).
// A field of type any takes a scalar, and one of type Ignored takes anything.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The limits on a file, with its aliases expanded.
const (
	MaxBytes         = 1 << 20
	MaxValues        = 50_000
	MaxExpandedBytes = 4 << 20
	MaxDepth         = 40
)

// Ignored stands for a key whose value is not read.
type Ignored struct{}

// File is what is known of a decoded file. Keys are paths such as actors[0].type.
type File struct {
	Path     string
	root     reflect.Type
	source   source
	lines    map[string]int
	problems []problem
}

type problem struct {
	line int
	text string
}

// Read decodes the file at path into the struct that v points to. The error is
// for a file that cannot be read at all; otherwise see Problems.
func Read(path string, v any) (*File, error) {
	// Opening a pipe could block, so look first.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	file := &File{Path: path, root: reflect.TypeOf(v), lines: map[string]int{}}
	if root := file.parse(data); root != nil {
		file.source = sourceOf(data)
		file.decode(root, reflect.ValueOf(v).Elem(), "", "")
	}
	return file, nil
}

// Has reports whether the file declares key.
func (f *File) Has(key string) bool { return f.lines[key] > 0 }

// At returns "path:line: " for key or, if that is absent, for the nearest key above it.
func (f *File) At(key string) string {
	for !f.Has(key) && key != "" {
		key = key[:max(0, strings.LastIndexAny(key, ".["))]
	}
	return f.at(max(1, f.lines[key]))
}

func (f *File) at(line int) string { return fmt.Sprintf("%s:%d: ", f.Path, line) }

// Problems lists what is wrong with the file, in the order of its lines.
func (f *File) Problems() []string {
	slices.SortStableFunc(f.problems, func(a, b problem) int { return a.line - b.line })
	var lines []string
	for _, p := range f.problems {
		lines = append(lines, f.at(p.line)+p.text)
	}
	return lines
}

func (f *File) refuse(line int, format string, args ...any) {
	f.problems = append(f.problems, problem{line, fmt.Sprintf(format, args...)})
}

// parse returns the file's one document, or nil after noting why there is none.
func (f *File) parse(data []byte) *yaml.Node {
	if len(data) > MaxBytes {
		f.refuse(1, "the file is larger than the limit of 1 MiB")
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			f.refuse(1, "the file is empty")
			return nil
		case errors.Is(err, io.EOF):
			return f.withinLimits(root)
		case err != nil:
			f.refuseSyntax(err, data)
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			f.refuse(document.Line, "a second document begins here; give each a file of its own")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

var syntaxError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// syntaxAdvice pairs words of the parser's errors with their usual cause.
var syntaxAdvice = [][2]string{
	{"UTF-", "save the file as UTF-8"},
	{"Unicode", "save the file as UTF-8"},
	{"control characters", "save the file as UTF-8"},
	{"tab character", "indent with spaces, not tabs"},
	{"cannot start any token", "indent with spaces, not tabs, and quote a value that starts with @, ` or %"},
	{"mapping values are not allowed", `quote a value that holds ": ", and check the indentation`},
	{"escape", "put a value with backslashes in single quotes"},
	{"hexdecimal", "put a value with backslashes in single quotes"},
	{"unknown anchor", "define the anchor above its use, or quote a value that starts with *"},
	{"did not find expected", "check the indentation, quotes and brackets from here on, and quote a value that holds #"},
	{"could not find expected", `write each key as "key: value", with an ordinary space after the colon`},
	{"end of stream", "close the quote"},
}

// pastedMarks are what copying from a page leaves in a file. The parser
// stumbles over them elsewhere, or in words that do not name them.
var pastedMarks = []struct {
	mark   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile("(?m)^\ufeff?```"), "remove the ``` fences around the text"},
	{regexp.MustCompile(`(?m)^[ -]*(\w+:)?[\x{a0}\x{202f}\x{3000}]`), "this line has a no-break or wide space where an ordinary one belongs"},
}

func (f *File) refuseSyntax(err error, data []byte) {
	for _, pasted := range pastedMarks {
		if at := pasted.mark.FindIndex(data); at != nil {
			f.refuse(1+bytes.Count(data[:at[0]], []byte("\n")), "this is not YAML: %s", pasted.advice)
			return
		}
	}
	line, text := 1, err.Error()
	if m := syntaxError.FindStringSubmatch(text); m != nil {
		line, _ = strconv.Atoi(m[1]) // some errors have no line
		text = m[2]
	}
	if i := slices.IndexFunc(syntaxAdvice, func(a [2]string) bool { return strings.Contains(text, a[0]) }); i >= 0 {
		text += "; " + syntaxAdvice[i][1]
	}
	f.refuse(max(1, line), "this is not YAML: %s", text)
}

// withinLimits walks root as if its aliases were expanded, and stops at the first limit.
func (f *File) withinLimits(root *yaml.Node) *yaml.Node {
	var values, size int
	var walk func(n *yaml.Node, depth int) bool
	walk = func(n *yaml.Node, depth int) bool {
		values, size = values+1, size+len(resolve(n).Value)
		switch {
		case depth > MaxDepth:
			f.refuse(n.Line, "values are nested past the limit of %d levels, or an alias holds itself", MaxDepth)
		case values > MaxValues:
			f.refuse(n.Line, "with its aliases expanded, the file passes the limit of %d values", MaxValues)
		case size > MaxExpandedBytes:
			f.refuse(n.Line, "with its aliases expanded, the file passes the limit of 4 MiB")
		default:
			return !slices.ContainsFunc(resolve(n).Content, func(child *yaml.Node) bool { return !walk(child, depth+1) })
		}
		return false
	}
	if !walk(root, 0) {
		return nil
	}
	return root
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isBlank(n *yaml.Node) bool {
	return isNull(n) || n.Kind == yaml.ScalarNode && strings.TrimSpace(n.Value) == ""
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }
