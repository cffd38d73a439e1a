package desktop_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/surface/desktop"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/bubblewrap"
	"github.com/humanishtest/humanish/labs"
)

// The page is one text area. Its title holds what was typed, and its text what
// the pointer did.
const testPage = `<!doctype html><meta charset=utf-8><body style="margin:0;height:3000px">
<textarea autofocus spellcheck=false style="width:100%%;height:350px;border:0;outline:0;background:#ff8000"></textarea>
<input type=password style="position:fixed;right:0;bottom:0;width:20px"><pre id=log>ready </pre><img src="%s/pixel">
<p style="opacity:0">Faded</p><p style="color:#fff;background:linear-gradient(#fff,#fff)">Bleached</p><p style="margin-top:1500px">Far below</p>
<iframe src="/framed" sandbox style="position:fixed;right:30px;bottom:0;width:40px;height:30px"></iframe>
<script>
document.cookie = "mine=k9f2m1x7q4z8w3b6"
const area = document.querySelector("textarea")
area.oninput = () => document.title = "typed:" + encodeURIComponent(area.value)
for (const type of ["dblclick", "mousedown", "mouseup"])
  addEventListener(type, e => log.append(type + " " + e.screenX + "," + e.screenY + ";"))
addEventListener("click", e => e.shiftKey && log.append("with shift;"))
if (innerWidth < 500) navigator.mediaDevices.getUserMedia({video: true}).then(() => log.append("camera on"))
</script>`

const awkward = "ąč\u3000漢字 👩\u200d👩\u200d👧 'single' \"double\" $HOME `id`\nsecond line"

type fixture struct {
	*desktop.Session
	t       *testing.T
	events  sandboxtest.Buffer
	outside atomic.Int64
	secrets *redact.Redactor
}

// tools is a PATH that a test can take programs out of.
type tools string

func newBox(t *testing.T, programs ...string) (sandbox.Box, tools) {
	sandboxtest.NeedBubblewrap(t)
	dir := t.TempDir()
	for _, name := range slices.Concat([]string{"Xvfb", "xdotool"}, programs) {
		testenv.Program(t, name)
	}
	for _, from := range []string{"/usr/bin", "/bin"} {
		names, _ := filepath.Glob(from + "/*")
		for _, name := range names {
			_ = os.Symlink(name, filepath.Join(dir, filepath.Base(name)))
		}
	}
	box := sandboxtest.NewBox(t, bubblewrap.New(labs.Bubblewrap{ReadOnly: []string{dir}}), sandbox.Spec{})
	return withPath{box, dir}, tools(dir)
}

type withPath struct {
	sandbox.Box
	path string
}

func (b withPath) Start(ctx context.Context, cmd sandbox.Cmd) (sandbox.Process, error) {
	cmd.Env = append(slices.Clip(cmd.Env), "PATH="+b.path)
	return b.Box.Start(ctx, cmd)
}

func (p tools) remove(names ...string) {
	for _, name := range names {
		_ = os.Remove(filepath.Join(string(p), name))
	}
}

// breakXdotool makes one of its commands fail before it does anything.
func (p tools) breakXdotool(t *testing.T, command string) {
	xdotool, _ := exec.LookPath("xdotool")
	p.remove("xdotool")
	script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" != %s ] || { echo out of order >&2; exit 1; }\nexec %s \"$@\"\n", command, xdotool)
	assert.NilError(t, os.WriteFile(filepath.Join(string(p), "xdotool"), []byte(script), 0o755))
}

func open(t *testing.T, box sandbox.Box, options desktop.Options) *fixture {
	f := &fixture{t: t, secrets: redact.New()}
	undeclared := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { f.outside.Add(1) }))
	t.Cleanup(undeclared.Close)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/framed" {
			fmt.Fprint(w, `<!doctype html><body style="margin:0"><input style="width:5px"><input type=password style="width:5px">`)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "id", Value: "served0cookie", HttpOnly: true})
		fmt.Fprintf(w, testPage, undeclared.URL)
	}))
	t.Cleanup(app.Close)
	options.Box, options.URL, options.Secrets = box, app.URL+"/start", f.secrets
	options.Report = func(kind labs.PageEventKind, text string) { fmt.Fprintln(&f.events, kind, text) }
	var err error
	f.Session, err = desktop.Open(t.Context(), options)
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, f.Close(context.Background())) })
	return f
}

func (f *fixture) do(actions ...labs.Action) {
	f.t.Helper()
	for _, a := range actions {
		assert.NilError(f.t, f.Execute(f.t.Context(), a), a)
	}
}

func (f *fixture) refuses(a labs.Action, reason string) {
	f.t.Helper()
	refusal, ok := errors.AsType[*labs.ActionError](f.Execute(f.t.Context(), a))
	assert.Assert(f.t, ok, a)
	assert.Check(f.t, is.Contains(refusal.Reason, reason))
}

func (f *fixture) await(holds func(labs.Observation) bool) {
	f.t.Helper()
	var seen labs.Observation
	sandboxtest.Await(f.t, &seen, func() bool {
		seen, _ = f.Peek(f.t.Context())
		return holds(seen)
	})
}

// awaitPaint waits until the page is on the screen, before which it takes no input.
func (f *fixture) awaitPaint() labs.Observation {
	var o labs.Observation
	sandboxtest.Await(f.t, "the page's colour", func() bool {
		var err error
		o, err = f.Observe(f.t.Context())
		assert.NilError(f.t, err)
		frame, err := png.Decode(bytes.NewReader(o.Screenshot))
		assert.NilError(f.t, err)
		assert.Equal(f.t, frame.Bounds().Dx(), f.Geometry.Screen.Width)
		return frame.At(200, 300) == color.RGBA{0xff, 0x80, 0, 0xff}
	})
	return o
}

func (f *fixture) typesExactly(text string) {
	f.t.Helper()
	f.do(labs.Press("CTRL", "A"), labs.Type(text))
	f.await(func(o labs.Observation) bool {
		typed, _ := url.PathUnescape(o.Title)
		return typed == "typed:"+text
	})
}

// readsWhatIsSeen checks the page's text by its styles and by its pixels.
func (f *fixture) readsWhatIsSeen() {
	f.t.Helper()
	o := f.awaitPaint()
	assert.Check(f.t, !strings.Contains(o.Text, "Faded"), o.Text)
	for phrase, want := range map[string]bool{"ready": true, "Bleached": false, "Far below": true} {
		assert.Check(f.t, is.Contains(o.Text, phrase))
		shows, err := f.Shows(f.t.Context(), []string{phrase})
		assert.Check(f.t, err == nil && shows == want, "%s: %t, %v", phrase, shows, err)
	}
	assert.Equal(f.t, *f.awaitPaint().ScrollY, 0)
}

// conceals repeats a harmless action until just want is taken for secret, since the focus moves in its own time.
func (f *fixture) conceals(a labs.Action, want ...string) {
	f.t.Helper()
	sandboxtest.Await(f.t, want, func() bool {
		f.do(a)
		return slices.Equal(f.Concealed(), want)
	})
}

// keepsSecrets starts in the text area, after which come a password field, and a frame of another origin with a plain field and a second.
func (f *fixture) keepsSecrets() {
	f.t.Helper()
	f.await(func(labs.Observation) bool {
		return f.secrets.Text("served0cookie k9f2m1x7q4z8w3b6") == redact.MaskSecret+" "+redact.MaskSecret
	})
	assert.Check(f.t, is.Len(f.Concealed(), 0))
	f.do(labs.Type("ada\t"))
	f.conceals(labs.Type("hunter-two\n"), "hunter-two")
	f.do(labs.Press("Tab"))
	f.conceals(labs.Type("plain"))
	f.do(labs.Press("Tab"))
	f.conceals(labs.Press("x"), "x")
}

func at(kind labs.ActionKind, x, y int) labs.Action { return labs.Action{Kind: kind, X: x, Y: y} }

func TestChromium(t *testing.T) {
	t.Parallel()
	box, path := newBox(t, "chromium", "xclip", "xsel")
	f := open(t, box, desktop.Options{Width: 800, Height: 600, Browser: "chromium"})
	first := f.awaitPaint()
	assert.Check(t, strings.HasSuffix(first.URL, "/start") && strings.Contains(first.Text, "ready"), first.URL)
	assert.Check(t, f.Geometry.Window == desktop.Rect{Width: 800, Height: 600}, f.Geometry)
	assert.Check(t, f.Geometry.Viewport.Height > 400 && f.Geometry.Viewport.Height < 600, f.Geometry)
	f.events.Await(t, "refused http://127.0.0.1:")
	assert.Equal(t, f.outside.Load(), int64(0))
	f.readsWhatIsSeen()

	f.do(at(labs.ActionDoubleClick, 150, 250), labs.Action{Kind: labs.ActionDrag, Path: []labs.Point{{X: 100, Y: 200}, {X: 300, Y: 280}}})
	f.await(func(o labs.Observation) bool {
		return strings.Contains(o.Text, "dblclick 150,250;mousedown 100,200;mouseup 300,280;")
	})
	point, _ := f.LastPoint()
	assert.Equal(t, point, labs.Point{X: 300, Y: 280})
	f.do(labs.Action{Kind: labs.ActionClick, X: 200, Y: 220, Keys: []string{"SHIFT"}})
	f.await(func(o labs.Observation) bool { return strings.Contains(o.Text, "mouseup 200,220;with shift;") })

	f.typesExactly("--help 'keys' \"only\" $HOME\nsecond line")
	f.typesExactly("xclip " + awkward + "\n")
	path.breakXdotool(t, "type")
	f.typesExactly("pasted, since typing failed")
	path.remove("xclip")
	f.typesExactly("xsel " + awkward)
	assert.Equal(t, sandboxtest.Output(t, box, `find /tmp/tmp.* -maxdepth 1 \( -name authority -o -name text \) -printf %f`), "authority")
	path.remove("xsel")
	f.refuses(labs.Type("plain"), "clipboard-utility-missing")
	f.refuses(labs.Type(awkward), "clipboard-utility-missing")

	path.breakXdotool(t, "key")
	f.refuses(labs.Press("Enter"), "out of order")
	path.breakXdotool(t, "nothing")
	f.refuses(labs.Press("Hyperspace"), `no key called "Hyperspace"`)
	f.refuses(at(labs.ActionClick, 800, 0), "outside the 800x600 screen")
	f.refuses(labs.Click(labs.Button("Buy")), "coordinates")
	f.refuses(labs.Visit("file:///absent"), "only http and https")
	f.refuses(labs.Visit("http://other.test/page"), "http://other.test is not declared in Browser.Origins")
	assert.Check(t, is.Contains(f.events.String(), "refused http://other.test is not declared"))

	f.do(labs.Action{Kind: labs.ActionScroll, X: 400, Y: 580, DY: 600})
	f.await(func(o labs.Observation) bool { return o.ScrollY != nil && *o.ScrollY >= 250 })
	before, err := f.Peek(t.Context())
	assert.NilError(t, err)
	f.do(labs.Visit("/next"))
	f.await(func(o labs.Observation) bool {
		return strings.HasSuffix(o.URL, "/next") && o.Text != "" && o.StateSignature != before.StateSignature
	})
	assert.Check(t, f.awaitPaint().StateSignature != first.StateSignature)
	assert.Check(t, !strings.Contains(f.events.String(), "https://"), "the browser's own calls are no events:\n%s", &f.events)

	assert.NilError(t, f.Close(t.Context()))
	sandboxtest.Await(t, "the desktop's programs to end", func() bool {
		return sandboxtest.Output(t, box, "cat /proc/[0-9]*/comm 2>/dev/null | grep -E 'chrom|Xvfb|xclip|xsel'; true") == ""
	})
}

func TestANarrowScreenWithACamera(t *testing.T) {
	t.Parallel()
	box, _ := newBox(t, "chromium")
	f := open(t, box, desktop.Options{Width: 360, Height: 740, Camera: "synthetic", GrantMedia: true})
	f.awaitPaint()
	assert.Check(t, f.Geometry.Viewport.Width <= 360 && f.Geometry.Viewport.Width > 340, f.Geometry)
	f.await(func(o labs.Observation) bool { return strings.Contains(o.Text, "camera on") })
	f.typesExactly("by keys")
	f.keepsSecrets()
}

func TestFirefox(t *testing.T) {
	testenv.Thorough(t)
	t.Parallel()
	box, _ := newBox(t, "xclip", filepath.Base(testenv.Program(t, "firefox-esr", "firefox")))
	f := open(t, box, desktop.Options{Width: 800, Height: 600, Browser: "firefox"})
	f.readsWhatIsSeen()
	assert.Equal(t, f.Browser, "firefox")
	f.typesExactly("by 'keys'\nand more")
	f.do(at(labs.ActionClick, 200, 300))
	f.typesExactly(awkward)
	f.keepsSecrets()
	f.events.Await(t, "refused http://127.0.0.1:")
	assert.Equal(t, f.outside.Load(), int64(0))
	assert.Check(t, !strings.Contains(f.events.String(), "https://"), "the browser's own calls are no events:\n%s", &f.events)
}

func TestATerminalWindow(t *testing.T) {
	t.Parallel()
	box, _ := newBox(t, "xterm", "xclip")
	program := sandbox.Cmd{Args: sandbox.Shell(`touch started; head -n 2 >"$NAME"; exit 7`), Env: []string{"NAME=typed"}}
	f := open(t, box, desktop.Options{Width: 640, Height: 400, Terminal: &program})
	sandboxtest.Await(t, "the program", func() bool { return sandboxtest.Output(t, box, "ls") != "" })
	f.do(labs.Type("plain\n"), labs.Type("größe 漢字\n"))
	f.await(func(o labs.Observation) bool { return o.ExitStatus != nil })

	o, err := f.Observe(t.Context())
	assert.NilError(t, err)
	assert.Equal(t, *o.ExitStatus, 7)
	assert.Equal(t, sandboxtest.Output(t, box, "cat typed"), "plain\ngröße 漢字")
	match, err := labs.TextIncludes("plain").Evaluate(t.Context(), nil, o)
	assert.NilError(t, err)
	assert.Assert(t, !match.Measured)
}

func TestWhatATerminalWindowDoesNotEchoIsConcealed(t *testing.T) {
	t.Parallel()
	box, _ := newBox(t, "xterm")
	program := sandbox.Cmd{Args: sandbox.Shell(`ask() { stty $2; printf "$3"; echo $1 >asked; read -r line; echo; }
		ask 1 -echo 'Magic word: '; ask 2 echo 'Name: '; ask 3 '-echo -icanon' 'app> '; stty -icanon; printf '\033[1mPassword:\033[0m '; echo 4 >asked; cat >/dev/null`)}
	f := open(t, box, desktop.Options{Width: 640, Height: 400, Terminal: &program})
	asked := func(n int) {
		sandboxtest.Await(t, n, func() bool { return sandboxtest.Output(t, box, "cat asked 2>/dev/null; true") == fmt.Sprint(n) })
	}
	for i, want := range [][]string{{"open sesame"}, nil, nil} {
		asked(i + 1)
		f.do(labs.Type("open sesame\n"))
		assert.DeepEqual(t, f.Concealed(), want)
	}
	asked(4)
	f.conceals(labs.Type("hunter-two"), "hunter-two")
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	t.Parallel()
	box, path := newBox(t)
	path.remove("google-chrome", "google-chrome-stable")
	options := desktop.Options{Box: box, Width: 640, Height: 400, URL: "http://127.0.0.1:3000", Browser: "chrome"}
	_, err := desktop.Open(t.Context(), options)
	assert.ErrorContains(t, err, "none of the browsers google-chrome, google-chrome-stable, and no other is used")
	path.remove("xdotool")
	_, err = desktop.Open(t.Context(), options)
	assert.ErrorContains(t, err, "xdotool is not installed")
}

func TestAnEntryPageThatDoesNotOpen(t *testing.T) {
	t.Parallel()
	box, _ := newBox(t, "chromium")
	const nobody = "http://127.0.0.1:3000"
	_, err := desktop.Open(t.Context(), desktop.Options{Box: box, Width: 640, Height: 400, URL: nobody, Inside: nobody, Browser: "chromium"})
	assert.ErrorContains(t, err, "open "+nobody+": net::ERR_CONNECTION_REFUSED")
}
