//go:build causes

package causes

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// app is a module of somebody else's, at a version whose lines the faults name.
type app struct {
	name, module, version string
	// embeds is the file that embeds its templates or its front end. The copy reads them from disk.
	embeds string
	// frontEnd is the folder of one that must be bundled.
	frontEnd string
	faults   []fault
}

var apps = []app{
	{name: "pprof", module: "github.com/google/pprof", version: "v0.0.0-20261118010117-084b33a85f63", embeds: "internal/driver/webhtml.go", faults: pprofFaults},
	{name: "oidc", module: "github.com/zitadel/oidc/v3", version: "v3.53.0", embeds: "example/server/exampleop/templates.go", faults: oidcFaults},
	{name: "workflows", module: "github.com/cschleiden/go-workflows", version: "v1.2.0", embeds: "diag/diag.go", frontEnd: "diag/app", faults: workflowsFaults},
}

// workshop holds the copies of the apps, the driver, and in node_modules what the front end needs.
func workshop() string { return filepath.Join(testenv.Root(), ".tools", "causes") }

func (a app) path(name ...string) string {
	return filepath.Join(append([]string{workshop(), a.name}, name...)...)
}

func command(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	assert.NilError(t, err, "%s\n%s", out, &stderr)
	return out
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	assert.NilError(t, err)
	return string(data)
}

func write(t *testing.T, name, text string) {
	t.Helper()
	assert.NilError(t, os.WriteFile(name, []byte(text), 0o644))
}

// buildDriver links all three apps, with every fault of their Go code behind a switch.
func buildDriver(t *testing.T) string {
	dir := filepath.Join(workshop(), "driver")
	assert.NilError(t, os.RemoveAll(dir))
	assert.NilError(t, os.CopyFS(dir, os.DirFS("testdata/driver")))
	mod := "module driver\n\ngo 1.26.0\n\nrequire github.com/humanishtest/humanish v0.0.0\nreplace github.com/humanishtest/humanish => ../../..\n"
	for _, a := range apps {
		a.copy(t)
		mod += fmt.Sprintf("require %s %s\nreplace %[1]s => ../%[3]s\n", a.module, a.version, a.name)
	}
	write(t, filepath.Join(dir, "go.mod"), mod)
	command(t, dir, "go", "build", "-mod=mod", "-o", "driver", ".")
	return filepath.Join(dir, "driver")
}

var (
	embedded = regexp.MustCompile(`//go:embed.*\n(\s*(?:var )?\w+)\s+embed\.FS`)
	// linter is a requirement of go-workflows that would bring in hundreds of modules.
	linter = regexp.MustCompile(`(?m)^.*(golangci|// indirect).*\n`)
)

func (a app) copy(t *testing.T) {
	var module struct{ Dir string }
	assert.NilError(t, json.Unmarshal(command(t, os.TempDir(), "go", "mod", "download", "-json", a.module+"@"+a.version), &module))
	assert.NilError(t, os.RemoveAll(a.path()))
	assert.NilError(t, os.CopyFS(a.path(), os.DirFS(module.Dir)))
	source := strings.Replace(read(t, a.path(a.embeds)), `"embed"`, `_ "embed"`, 1)
	write(t, a.path(a.embeds), embedded.ReplaceAllString(source, "\n$1 = onDisk"))
	a.addSwitch(t, a.embeds)
	for _, f := range a.faults {
		if f.isGo() {
			a.addSwitch(t, f.file)
			text := read(t, a.path(f.file))
			at := f.offset(t, text)
			write(t, a.path(f.file), fmt.Sprintf("%sif injected(%q) { %s }; %s", text[:at], f.name, f.change, text[at:]))
		}
	}
	if a.frontEnd != "" {
		write(t, a.path("go.mod"), linter.ReplaceAllString(read(t, a.path("go.mod")), ""))
		assert.NilError(t, os.RemoveAll(a.path(a.frontEnd, "build")))
		a.bundle(t)
		page := `<link rel="stylesheet" href="index.css"><script defer src="index.js"></script></head>`
		write(t, a.path(a.frontEnd, "build", "index.html"), strings.Replace(read(t, a.path(a.frontEnd, "public", "index.html")), "</head>", page, 1))
	}
}

var packageClause = regexp.MustCompile(`(?m)^package \w+`)

// addSwitch gives the package of a file what the changed lines call.
func (a app) addSwitch(t *testing.T, file string) {
	dir := filepath.Dir(a.path(file))
	write(t, filepath.Join(dir, "injected.go"), packageClause.FindString(read(t, a.path(file)))+fmt.Sprintf(`
import ("io/fs"; "os")
var onDisk = os.DirFS(%q).(fs.ReadFileFS)
func injected(name string) bool { return os.Getenv("FAULT") == name }
`, dir))
}

func (a app) bundle(t *testing.T) {
	if a.frontEnd != "" {
		command(t, a.path(a.frontEnd), filepath.Join(workshop(), "node_modules", ".bin", "esbuild"), "src/index.tsx",
			"--bundle", "--minify", "--sourcemap", "--jsx=automatic", "--outdir=build", "--log-level=error")
	}
}
