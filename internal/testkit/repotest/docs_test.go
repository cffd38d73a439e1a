package repotest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

var checkout = os.DirFS(testenv.Root())

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(checkout, name)
	assert.NilError(t, err)
	return string(data)
}

// pages returns the text of the README and of each page of the manual, by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	names, err := fs.Glob(checkout, "docs/*.md")
	assert.NilError(t, err)
	assert.Assert(t, len(names) > 0)
	texts := map[string]string{}
	for _, name := range append(names, "README.md") {
		texts[name] = read(t, name)
	}
	return texts
}

var goBlock = regexp.MustCompile("(?ms)^```go\n(.*?)^```")

// prelude is what a block may take for granted.
const prelude = `package docs

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

var (
	ctx context.Context
	t   *testing.T
	lab labs.Lab
	run *labs.Result
)

var _ = []any{http.Get, strings.Cut, time.Now, It, Expect, shop.New, humanishtest.Run, ReachGoal}
`

func TestTheCodeInTheDocsCompiles(t *testing.T) {
	files := token.NewFileSet()
	config := types.Config{Importer: compiled(t, files)}
	texts := pages(t)
	delete(texts, recipes) // its code is that of a package
	for name, text := range texts {
		var program []*ast.File // the blocks that are whole files
		for _, at := range goBlock.FindAllStringSubmatchIndex(text, -1) {
			code := text[at[2]:at[3]]
			source := fmt.Sprintf("\n//line %s:%d\n%s", name, 1+strings.Count(text[:at[2]], "\n"), code)
			if strings.Contains(code, "\npackage main\n") {
				file, err := parser.ParseFile(files, "", source, 0)
				assert.NilError(t, err)
				program = append(program, file)
				continue
			}
			if !strings.HasPrefix(code, "var ") && !strings.HasPrefix(code, "func ") {
				source = "func _() {" + source + "}"
			}
			file, err := parser.ParseFile(files, "", prelude+source, 0)
			if err == nil {
				_, err = config.Check("docs", files, []*ast.File{file}, nil)
			}
			assert.Check(t, err)
		}
		_, err := config.Check("main", files, program, nil)
		assert.Check(t, err)
	}
}

const recipes = "docs/recipes.md"

func TestTheRecipesAreCodeThatRuns(t *testing.T) {
	names, err := fs.Glob(checkout, "examples/recipes/*_test.go")
	assert.NilError(t, err)
	mocked, err := fs.Glob(checkout, "internal/testkit/recipes/*_test.go")
	assert.NilError(t, err)
	var tests string
	for _, name := range append(names, mocked...) {
		tests += read(t, name)
	}
	unindented := strings.NewReplacer("\t", "").Replace
	blocks := goBlock.FindAllStringSubmatch(read(t, recipes), -1)
	assert.Assert(t, len(blocks) > 0)
	for _, block := range blocks {
		assert.Check(t, strings.Contains(unindented(tests), unindented(block[1])), "examples/recipes lacks:\n%s", block[1])
	}
}

func TestTheDocsNameWhatExists(t *testing.T) {
	api := "\n" + read(t, "internal/testkit/repotest/testdata/api.txt")
	var tests strings.Builder
	assert.NilError(t, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		if strings.HasPrefix(name, ".") && name != "." && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, "_test.go") {
			tests.WriteString(read(t, name))
		}
		return err
	}))
	for name, text := range pages(t) {
		for _, m := range regexp.MustCompile("`((?:labs|matchers|humanishtest)\\.[A-Z]\\w*)").FindAllStringSubmatch(text, -1) {
			assert.Check(t, strings.Contains(api, "\n"+m[1]+" "), "%s names %s", name, m[1])
		}
		for _, m := range regexp.MustCompile("`((?:Test|Benchmark|Fuzz)[A-Z]\\w*)`").FindAllStringSubmatch(text, -1) {
			assert.Check(t, strings.Contains(tests.String(), "func "+m[1]+"("), "%s names %s", name, m[1])
		}
	}
}

func TestEveryExportedNameIsInADocOrAnExample(t *testing.T) {
	// These methods are for Gomega and encoding/json to call.
	text := "GomegaString FailureMessage NegatedFailureMessage MarshalJSON UnmarshalJSON " + strings.Join(slices.Collect(maps.Values(pages(t))), " ")
	for _, pattern := range []string{"examples/*/*.go", "*/*example_test.go"} {
		names, err := fs.Glob(checkout, pattern)
		assert.NilError(t, err)
		for _, name := range names {
			text += read(t, name)
		}
	}
	words := regexp.MustCompile(`\w+`).FindAllString(text, -1)
	for line := range strings.Lines(read(t, "internal/testkit/repotest/testdata/api.txt")) {
		name, _, _ := strings.Cut(line, " ")
		assert.Check(t, slices.Contains(words, path.Ext(name)[1:]), "document %s, or unexport it", name)
	}
}

func TestTheLinksInTheDocsLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for name, text := range texts {
		for _, m := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(goBlock.ReplaceAllString(text, ""), -1) {
			target := name
			if m[1] != "" {
				target = path.Join(path.Dir(name), m[1])
			}
			_, err := fs.Stat(checkout, target)
			assert.Check(t, err, "in %s", name)
			assert.Check(t, m[2] == "" || slices.Contains(anchors(texts[target]), m[2]), "%s links to %s#%s", name, target, m[2])
		}
	}
}

func anchors(page string) (names []string) {
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(m[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestTheREADMEShowsTheShopsSpecsAndListsEveryPage(t *testing.T) {
	texts := pages(t)
	readme := texts["README.md"]
	blocks := goBlock.FindAllStringSubmatch(readme, -1)
	assert.Check(t, cmp.Contains(read(t, "examples/shop/explorer_test.go"), blocks[0][1]))
	assert.Check(t, cmp.Contains(read(t, "examples/shop/checkout_test.go"), blocks[1][1]))
	for name := range texts {
		assert.Check(t, name == "README.md" || strings.Contains(readme, "]("+name+")"), "the README does not list %s", name)
	}
}
