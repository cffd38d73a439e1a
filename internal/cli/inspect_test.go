package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestInspectPrintsStepsThatWorkWhenPasted(t *testing.T) {
	testenv.Browser(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><title>Stock</title><h1>Stock</h1><a href="#a">Say "hi": {a}</a>
			<ul><li>Blue mug <button>Remove</button><li>Red mug <button>Remove</button></ul><button hidden>Old</button>
			<label>Note <input required></label><label>Size <select><option value="">Choose<option disabled>XS<option>S<option>L</select></label><label><input type=checkbox> Gift</label>
			<div><button>+</button><button>+</button></div>
			<table><tr><th>From<th>To<th><tr><td>Oslo<td>Bergen<td><button>Book</button><tr><td>Bergen<td>Oslo<td><button>Book</button>
			<tr><td>Tromsø<td>Bodø<td><button>Book</button></table>`)
	}))
	defer server.Close()
	dir := t.TempDir()

	humanish(t, dir, "inspect", strings.TrimPrefix(server.URL, "http://")).exits(0, `labs.WaitFor(labs.Role("heading", "Stock")),
labs.Click(labs.Link("Say \"hi\": {a}")),
labs.Click(labs.Button("Remove").In("Blue mug")),
labs.Click(labs.Button("Remove").In("Red mug")),
labs.Fill(labs.Field("Note"), ""), // required
labs.Select(labs.Field("Size"), "S"), // or "L", or "Choose"
labs.Check(labs.Field("Gift")),
labs.Click(labs.Target{Role: "button", Name: "+", `, `Nth: 2, Of: 2}),`,
		`Within: "Oslo", Column: "From"}),`, `labs.Click(labs.Button("Book").In("Tromsø")),`)

	steps := humanish(t, dir, "inspect", server.URL, "--yaml").exits(0, `- {action: click, role: "button", name: "Remove", within: "Red mug"}`).stdout
	lab := fmt.Sprintf("schema: humanish.lab.v2\nid: pasted\nscenario: {mode: live}\nsubject: {source: app-url, appUrl: %q}\nactors:\n- type: scripted-browser\n  steps:\n  %s",
		server.URL, strings.ReplaceAll(steps, "\n", "\n  "))
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "lab.yaml"), []byte(lab), 0o600))
	humanish(t, dir, "run", filepath.Join(dir, "lab.yaml")).exits(0)
}

func TestInspectSaysThatAPageIsAnError(t *testing.T) {
	testenv.Browser(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(w, `<!doctype html><h1>Sorry</h1>`)
	}))
	defer server.Close()
	port := strings.TrimPrefix(server.URL, "http://127.0.0.1")
	humanish(t, t.TempDir(), "inspect", port).exits(0, `at "http://localhost`+port+`/", which answered 403 Forbidden`)
}

func TestInspectRefusesWhatALabWould(t *testing.T) {
	humanish(t, t.TempDir(), "inspect", "file:///a.html").exits(1, "is not a whole address")
	humanish(t, t.TempDir(), "inspect", "http://localhost:1", "--device", "mobil").exits(1, `--device cannot be "mobil"; did you mean "mobile"?`)
}
