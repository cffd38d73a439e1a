// Package locate finds the lines of the user's module that lie behind a request,
// a script's frame, a control or a text. Where several lines fit equally well,
// it gives none. It returns places, and never the text of a source.
package locate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/labs"
)

// Bounds on what is read of a module.
const (
	mostEntries = 50_000
	mostBytes   = 64 << 20
	largestFile = 1 << 20
	// longestAverage is the length of line beyond which a file was made by a tool.
	longestAverage = 300
)

var (
	extensions = strings.Fields(`.go .html .htm .tmpl .tpl .gohtml .gotmpl .templ .qtpl .jet .hbs .mustache .erb .ejs .njk .twig .jinja
		.js .mjs .cjs .jsx .ts .tsx .vue .svelte .astro .py .rb .php`)
	foreignFolders = []string{"node_modules", "vendor", "bower_components", "site-packages"}
	builtFolders   = []string{"dist", "coverage"}
	moduleLine     = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	generatedLine  = regexp.MustCompile(`(?m)^// Code generated .* DO NOT EDIT\.$|^//# sourceMappingURL=`)
	testName       = regexp.MustCompile(`_test\.go$|\.(test|spec)\.[jt]sx?$|(^|/)(testdata|tests?|e2e|__tests__)/`)
)

// Module is the user's source. It reads nothing until it is asked, and is safe for concurrent use.
type Module struct {
	// prefixes are what may stand before a relative path in a stack.
	prefixes func() []string
	files    func() []*file
	routes   func() routes
	root     string
	syntax   sync.Map // *goFile by path
	maps     sync.Map // *sourcemap.Consumer by the script's digest
}

// New returns the module in the absolute directory root.
func New(root string) *Module {
	m := &Module{root: root}
	m.prefixes, m.files, m.routes = sync.OnceValue(m.findPrefixes), sync.OnceValue(m.readFiles), sync.OnceValue(m.readRoutes)
	return m
}

func (m *Module) findPrefixes() []string {
	prefixes := []string{filepath.ToSlash(m.root) + "/"}
	if resolved, err := filepath.EvalSymlinks(m.root); err == nil {
		prefixes = append(prefixes, filepath.ToSlash(resolved)+"/")
	}
	mod, _ := os.ReadFile(filepath.Join(m.root, "go.mod"))
	if name := moduleLine.FindSubmatch(mod); name != nil { // as under -trimpath
		prefixes = append(prefixes, string(name[1])+"/")
	}
	return prefixes
}

// relative returns the path from the root of a file that a stack names, if it is the user's own.
func (m *Module) relative(name string) (string, bool) {
	for _, prefix := range m.prefixes() {
		rel, ok := strings.CutPrefix(filepath.ToSlash(name), prefix)
		if !ok || isForeign(rel) || !filepath.IsLocal(rel) {
			continue
		}
		if _, err := os.Stat(filepath.Join(m.root, rel)); err == nil {
			return rel, true
		}
	}
	return "", false
}

// Shorten makes the paths in text that lead into the module relative.
func (m *Module) Shorten(text string) string {
	for _, prefix := range m.prefixes() {
		if filepath.IsAbs(prefix) && filepath.Dir(m.root) != m.root {
			text = regexp.MustCompile(`(^|[\s"'(=])`+regexp.QuoteMeta(prefix)).ReplaceAllString(text, "$1")
		}
	}
	return text
}

func isForeign(name string) bool {
	return strings.Contains(name, "@v") || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return slices.Contains(foreignFolders, part) })
}

// file is a source that a person wrote.
type file struct {
	path, text string
	lines      []string
	test       bool
}

// lineAt returns the line, from 1, of a byte of the text.
func (f *file) lineAt(offset int) int { return 1 + strings.Count(f.text[:offset], "\n") }

// line is "" beyond the ends of the file.
func (f *file) line(n int) string {
	if n < 1 || n > len(f.lines) {
		return ""
	}
	return f.lines[n-1]
}

func (m *Module) readFiles() (files []*file) {
	entries, size, source := 0, 0, os.DirFS(m.root)
	tested := m.testedFolder()
	_ = fs.WalkDir(source, ".", func(name string, d fs.DirEntry, err error) error {
		switch entries++; {
		case entries > mostEntries || size > mostBytes:
			files = nil // in a part of the module, a line would seem to be the only one
			return fs.SkipAll
		case err != nil || name == ".":
		case d.IsDir() && (d.Name()[0] == '.' || isForeign(d.Name()) || slices.Contains(builtFolders, d.Name())):
			return fs.SkipDir
		case strings.HasSuffix(name, "_test.go") && path.Dir(name) != tested: // no part of this program
		case d.Type().IsRegular() && slices.Contains(extensions, path.Ext(name)):
			if f := readFile(source, name, d); f != nil {
				files, size = append(files, f), size+len(f.text)
			}
		}
		return nil
	})
	return files
}

// testedFolder is that of the package whose tests are running, where go test starts them.
func (m *Module) testedFolder() string {
	here, _ := os.Getwd()
	if folder, err := filepath.Rel(m.root, here); err == nil && filepath.IsLocal(folder) {
		return filepath.ToSlash(folder)
	}
	return "."
}

func readFile(source fs.FS, name string, d fs.DirEntry) *file {
	if info, err := d.Info(); err != nil || info.Size() > largestFile || strings.Contains(d.Name(), ".min.") {
		return nil
	}
	data, err := fs.ReadFile(source, name)
	if err != nil {
		return nil
	}
	f := &file{path: name, text: string(data), test: testName.MatchString(name)}
	f.lines = strings.Split(f.text, "\n")
	marked := strings.Contains(f.text, "DO NOT EDIT") || strings.Contains(f.text, "sourceMappingURL")
	if marked && generatedLine.MatchString(f.text) || path.Ext(name) == ".js" && len(f.text) > longestAverage*len(f.lines) {
		return nil
	}
	return f
}

// named returns the one file whose path ends most like name, which may be from
// another machine or a bundler. All of the one path must be the end of the other.
func (m *Module) named(name string) *file {
	name = path.Clean("/" + filepath.ToSlash(name))
	if isForeign(name) {
		return nil
	}
	f, _ := best(m.files(), func(f *file) float64 {
		if own := "/" + f.path; strings.HasSuffix(name, own) || strings.HasSuffix(own, name) {
			return float64(min(len(own), len(name)))
		}
		return 0
	})
	return f
}

// best returns the item with the highest score, if that is above zero and no other has it.
func best[T any](items []T, score func(T) float64) (found T, ok bool) {
	if top := leaders(items, score); len(top) == 1 {
		return top[0], true
	}
	return found, false
}

// leaders returns the items that share the highest score, if that is above zero.
func leaders[T any](items []T, score func(T) float64) (top []T) {
	highest := 0.0
	for _, item := range items {
		switch s := score(item); {
		case s > highest:
			top, highest = []T{item}, s
		case s == highest && s > 0:
			top = append(top, item)
		}
	}
	return top
}

// Likeliest joins lists of places, and keeps the first three that differ.
func Likeliest(lists ...[]labs.SourceLine) (places []labs.SourceLine) {
	for _, place := range slices.Concat(lists...) {
		if len(places) < 3 && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// First returns at most n of places.
func First(n int, places []labs.SourceLine) []labs.SourceLine { return places[:min(n, len(places))] }
