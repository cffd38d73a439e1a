package repotest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// Each rule is of a package, and of who may import it outside tests.
var importRules = []struct{ imported, by string }{
	{`github.com/onsi/ginkgo/.*|matchers`, `humanishtest`},
	{`humanishtest`, ``},
	{`internal/cli`, `humanishtest/cmd/humanish`},
	{`internal/engine`, `humanishtest|internal/cli(/tui)?`},
	{`internal/engine/loop`, `internal/engine`},
	{
		`internal/(actor/(agent|llm|replay|script)|surface/(browser|desktop|terminal)|world/subject/(host|provision)|world/sandbox/(bubblewrap|docker|e2b|host))`,
		`internal/engine|internal/testkit/e2btest`,
	},
	{`github.com/openai/.*`, `internal/model/responses|internal/testkit/mockmodel`},
	{`github.com/anthropics/.*`, ``},
	{`internal/testkit/.*`, `internal/testkit/.*`},
	{`examples/.*`, `examples/.*`},
}

// folders may each import only those after it.
var folders = []string{
	"examples", "humanishtest", "matchers", "testkit", "cli", "engine", "report", "actor", "model", "surface", "world", "evidence", "budget", "labs", "base",
}

func folderOf(path string) int {
	folder, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path, module), "internal/"), "/")
	return slices.Index(folders, folder)
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile("^(" + pattern + ")$") }

func TestImportsRunOneWay(t *testing.T) {
	packages := goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	assert.Assert(t, len(packages) > len(public))
	for _, words := range packages {
		assert.Check(t, folderOf(words[0]) >= 0, "%s is in none of the folders", words[0])
		for _, path := range words[1:] {
			assert.Check(t, !strings.HasPrefix(path, module) || folderOf(path) >= folderOf(words[0]), "%s imports %s, which is above it", words[0], path)
		}
	}
	for _, rule := range importRules {
		imported, by := whole(rule.imported), whole(rule.by)
		for _, words := range packages {
			from := strings.TrimPrefix(words[0], module)
			for _, path := range words[1:] {
				if path = strings.TrimPrefix(path, module); imported.MatchString(path) && !by.MatchString(from) {
					t.Errorf("%s imports %s, which only %q may", from, path, rule.by)
				}
			}
		}
	}
}

func TestExamplesCanBeCopied(t *testing.T) {
	for _, words := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}`, "./examples/...") {
		for _, path := range words[1:] {
			assert.Check(t, !strings.HasPrefix(path, module+"internal/"), "%s imports %s", words[0], path)
		}
	}
}

// linked lists the packages outside the standard library that patterns depend on.
func linked(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, words := range goList(t, append([]string{"-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}"}, patterns...)...) {
		for _, path := range words {
			paths = append(paths, strings.TrimPrefix(path, module))
		}
	}
	slices.Sort(paths)
	return paths
}

func TestLabsNeedsOnlyYAML(t *testing.T) {
	allowed := whole(`labs|internal/base/(bounded|fold|labfile|loopback|probe|suggest|vars|yamlfile)|go.yaml.in/yaml/v3|golang.org/x/text/.*`)
	paths := linked(t, "./labs")
	assert.Assert(t, slices.Contains(paths, "labs"))
	assert.DeepEqual(t, slices.DeleteFunc(paths, allowed.MatchString), []string{})
}

func TestASuiteLinksNothingOfTheCommand(t *testing.T) {
	commandOnly := whole(`internal/(cli|cli/tui|report/(serve|export|feedback|gate|stats))|github.com/spf13/.*|charm.land/bubbletea/.*`)
	assert.Assert(t, slices.ContainsFunc(linked(t, "./humanishtest/cmd/humanish"), commandOnly.MatchString))
	for _, path := range linked(t, "./labs", "./matchers", "./humanishtest") {
		assert.Check(t, !commandOnly.MatchString(path), "a user's suite links %s", path)
	}
}

// OpenAI's root package takes two CPU minutes to compile, and Anthropic's nearly as long.
func TestNothingLinksAVendorsWholeClient(t *testing.T) {
	const client = "github.com/openai/openai-go/v3"
	paths := linked(t, "-test", "./...")
	assert.Assert(t, slices.Contains(paths, client+"/responses"))
	assert.Assert(t, !slices.Contains(paths, client))
	assert.Assert(t, !strings.Contains(read(t, "go.mod"), "anthropic-sdk-go"), "only internal/testkit/vendorsdk may require it")
}
