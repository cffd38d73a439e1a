package observer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

//go:embed web/*.js web/*.css web/index.html
var web embed.FS

// shell is the page around its data, put together on first use.
var shell = sync.OnceValues(func() (before, after []byte) {
	// main.js starts the page, so it goes after what it uses.
	scripts := slices.DeleteFunc(sources("web/*.js"), func(name string) bool { return name == "web/main.js" })
	script := link(append(scripts, "web/main.js"))
	digest := sha256.Sum256([]byte(script))
	page := strings.NewReplacer(
		"{{style}}", link(sources("web/*.css")),
		"{{script}}", script,
		"{{digest}}", base64.StdEncoding.EncodeToString(digest[:]),
	).Replace(link([]string{"web/index.html"}))
	head, tail, _ := strings.Cut(page, "{{data}}")
	return []byte(head), []byte(tail)
})

// BaseStyle returns the page's colours and common pieces, for a page beside it.
func BaseStyle() string { return link([]string{"web/base.css"}) }

func sources(pattern string) []string {
	names, _ := fs.Glob(web, pattern) // the pattern is well formed
	return names
}

// link joins files into one. A page on file:// cannot import, so the modules
// come to share a scope: each import is one line, which is dropped, and their
// top-level names must differ.
func link(names []string) string {
	var joined strings.Builder
	for _, name := range names {
		source, _ := web.ReadFile(name) // it is embedded
		for line := range strings.Lines(string(source)) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "import ") {
				joined.WriteString(strings.TrimPrefix(line, "export ") + "\n")
			}
		}
	}
	return joined.String()
}

// html returns the page for data, which encoding/json has written, so that it
// holds no "<" and cannot end its element.
func html(data []byte) []byte {
	before, after := shell()
	return slices.Concat(before, data, after)
}
