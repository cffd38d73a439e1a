package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// secretLab returns a lab that declares n random secrets.
func secretLab(random *rand.Rand, n int) (lab labs.Lab, secrets []labtest.Secret) {
	lab = labs.Lab{ID: "secrets", Mission: "Look.", Analysis: labs.Analysis{Off: true}}
	for i := range n {
		secrets = append(secrets, labtest.NewSecret(random))
		lab.Secrets = append(lab.Secrets, labs.Secret{Name: fmt.Sprint("KEY", i), Value: secrets[i].Value})
	}
	return lab, secrets
}

// assertNoLeak runs a lab, and searches its prompts, result, error and files.
func assertNoLeak(t *testing.T, lab labs.Lab, server *mock.Server, turns int, secrets []labtest.Secret) {
	t.Helper()
	dir := t.TempDir()
	lab.Recording = filepath.Join(dir, "recording.json")
	lab.StopWhen = labs.WorldSatisfies("all was seen", func(context.Context, *labs.World) (bool, error) { return len(server.Requests()) >= turns, nil })
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Armed: true, Bounds: loop.Bounds{Late: time.Millisecond}})
	assert.Assert(t, result.Grade.AtLeast(labs.LocalOnly), "%v", err)
	encoded, _ := json.Marshal(result)
	outputs := map[string]string{"the result": string(encoded), "the error": fmt.Sprint(err)}
	for _, r := range server.Requests() {
		outputs["the prompts"] += r.Body
	}
	for i := range secrets {
		assert.Check(t, strings.Contains(outputs["the prompts"], fmt.Sprintf("shown%d;", i)), "the participant never saw secret %d", i)
	}
	assertNowhere(t, secrets, dir, outputs)
}

// assertNowhere searches outputs, and the files in dir.
func assertNowhere(t *testing.T, secrets []labtest.Secret, dir string, outputs map[string]string) {
	t.Helper()
	assert.NilError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".png" {
			data, _ := os.ReadFile(path)
			outputs[path] = string(data)
		}
		return err
	}))
	for _, secret := range secrets {
		for where, output := range outputs {
			assert.Check(t, secret.Leak(output) == "", "%s holds %q of %q", where, secret.Leak(output), secret.Value)
		}
	}
}

func TestNoSecretLeavesAPage(t *testing.T) {
	testenv.Browser(t)
	random := rand.New(rand.NewPCG(1, 0))
	lab, secrets := secretLab(random, 40)
	places := []string{
		`<p>%s</p>`, `<pre>%s</pre>`, `<h2 style="text-transform:uppercase">%s</h2>`, `<button>Copy %s</button>`, `<textarea>%s</textarea>`,
		`<input aria-label=Key value="%s">`, `<table><tr><td>%s<td><button>Edit</button></table>`, `<select><option>%s</select>`,
		`<p style="white-space:pre-line">%s</p>`, `<img alt="%s" width=9 height=9>`, `<p style="width:3em;overflow-wrap:anywhere">%s</p>`,
	}
	page := "<!doctype html><meta charset=utf-8><title>" + html.EscapeString(secrets[0].Disguise(random)) + "</title><button onclick=go()>Go</button>"
	script := ""
	for i, secret := range secrets {
		page += fmt.Sprintf("<p>shown%d; here</p>", i) + fmt.Sprintf(places[i%len(places)], html.EscapeString(secret.Disguise(random)))
		quoted, _ := json.Marshal(secret.Disguise(random))
		script += fmt.Sprintf([]string{"console.error(%s);", "setTimeout(() => { throw new Error(%s) });", "console.error({key: %s});", "console.error([%s]);"}[i%4], quoted)
		if i < 6 { // a browser asks before it saves more
			quoted, _ = json.Marshal(secrets[len(secrets)-1-i].Value)
			script += fmt.Sprintf("save(%s);", quoted)
		}
	}
	page += fmt.Sprintf(`<script>
		const save = (key) => Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['x'])), download: 'key-' + key + '.txt'}).click();
		function go() { %s history.pushState(0, '', '?key=%s') }</script>`, script, url.QueryEscape(secrets[1].Value))
	lab.Subject = labs.Handler(func() http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	})
	server := mock.Start(t, func(r mock.Request) mock.Reply {
		switch r.Turn {
		case 1:
			return mock.Use("click", "ref", r.Ref(`button "Go"`))
		case 2:
			return mock.Use("click", "ref", r.Ref(`button "Copy`))
		case 3:
			return mock.Use("click", "ref", r.Ref(`button "Edit"`))
		}
		return mock.Done()
	})
	lab.Actor = labs.OpenAI{Mode: labs.OpenAITools}
	assertNoLeak(t, lab, server, 3, secrets)
}

func TestNoSecretLeavesATerminal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("labs.Host needs Linux or macOS")
	}
	const screens, each = 6, 6
	random := rand.New(rand.NewPCG(2, 0))
	lab, secrets := secretLab(random, screens*each)
	styles := []string{"%s", "\x1b[7m%s\x1b[0m", "\x1b[31m%s\x1b[0m", "\x1b]0;%s\x07", "\x1b[44m%s\x1b[0m"}
	args := []string{"sh", "-c", `for file; do printf '\033[2J\033[H'; cat "$file"; read -r line; done`, "sh"}
	for screen := range screens {
		text := ""
		for i := screen * each; i < (screen+1)*each; i++ {
			margin := strings.Repeat(".", random.IntN(30)) // so that it wraps at any place
			text += fmt.Sprintf("\nshown%d; %s "+styles[random.IntN(len(styles))], i, margin, secrets[i].Disguise(random))
		}
		args = append(args, filepath.Join(t.TempDir(), "screen"))
		assert.NilError(t, os.WriteFile(args[len(args)-1], []byte(text+" > "), 0o600))
	}
	server := mock.Start(t, func(r mock.Request) mock.Reply {
		if r.Turn <= screens {
			return mock.Use("type", "text", "\n")
		}
		return mock.Done()
	})
	lab.Subject, lab.Sandbox, lab.Actor = labs.Terminal{Args: args, Columns: 40, Rows: 40}, labs.Host{}, labs.OpenAI{Mode: labs.OpenAITools}
	assertNoLeak(t, lab, server, screens, secrets)
}
