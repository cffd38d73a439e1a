package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/redact"
)

func filler(n int) string { return strings.Repeat("A1b2", n)[:n] }

func secretShapes() []string {
	return []string{
		"sk-" + filler(24), "sk-" + "proj-" + filler(20), "sk-" + "ant-api03-" + filler(30), "e2b_" + filler(40),
		"ghp_" + filler(36), "github_pat_" + filler(40), "AKIA" + strings.Repeat("A1", 8), "AIza" + filler(35),
		"sk_" + "live_" + filler(24), "hf_" + filler(34), "xox" + "b-1234-" + filler(20), "npm_" + filler(36),
		"eyJ" + filler(12) + "." + filler(20) + "." + filler(20),
		"-----BEGIN RSA " + "PRIVATE KEY-----\n" + filler(64) + "\n-----END RSA " + "PRIVATE KEY-----",
		"postgres://app:" + filler(8) + "@db.internal/app", "_authToken=" + filler(20), "Bearer " + filler(24),
		"https://3000-" + filler(12) + ".e2b" + ".app/x",
	}
}

func asJSON(s string) []byte {
	data, _ := json.Marshal(s)
	return data
}

func TestSecretShapesAreFoundAndMasked(t *testing.T) {
	var r *redact.Redactor
	for _, secret := range secretShapes() {
		for _, before := range []string{"", "key: ", "line\n", "é "} {
			text := before + secret + " end"
			assert.Assert(t, len(redact.Scan([]byte(text))) > 0, "%q", text)
			assert.Assert(t, len(redact.Scan(asJSON(text))) > 0, "as JSON: %q", text)
			assert.Equal(t, r.Text(text), before+redact.MaskSecret+" end")
		}
	}
}

func TestAKeyBehindEscapes(t *testing.T) {
	text := `{"k":"\u0073k\u002d` + filler(24) + `","p":"\/tmp\/x"}`
	assert.DeepEqual(t, redact.Scan([]byte(text)), []redact.Finding{
		{Kind: "an OpenAI or Anthropic key", Offset: 6}, {Kind: "a temporary path", Offset: 50},
	})
	assert.Equal(t, redact.New().Text(text), `{"k":"[REDACTED_SECRET]","p":"[REDACTED_LOCAL_PATH]"}`)
}

func TestLocalPaths(t *testing.T) {
	var r *redact.Redactor
	for text, want := range map[string]string{
		"open /tmp/run1/x.db: denied":       "open [REDACTED_LOCAL_PATH]: denied",
		"in /var/folders/ab/T/x.":           "in [REDACTED_LOCAL_PATH].",
		"/Users/dev/shop":                   "[REDACTED_LOCAL_PATH]",
		"at /home/someone/shop/main.go:12":  "at [REDACTED_RUNTIME_PATH]:12",
		"HOME=/home/runner":                 "HOME=[REDACTED_RUNTIME_PATH]",
		"(/home/someone/.config/app)":       "([REDACTED_RUNTIME_PATH])",
		"file:///home/feed/x":               "file://[REDACTED_RUNTIME_PATH]",
		"/root/go/pkg/mod":                  "[REDACTED_RUNTIME_PATH]",
		`read C:\Users\nobody\app.log, too`: "read [REDACTED_LOCAL_PATH], too",
	} {
		assert.Equal(t, r.Text(text), want)
		assert.Equal(t, r.Secrets(text), text)
		assert.Assert(t, len(redact.Scan(asJSON(text))) > 0, text)
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"navigate to /home/feed/x", "http://127.0.0.1:3000/home/user/src/a.go", "http://localhost/tmp/x", "/home/feed/index.html",
		"/Users/Edit/5", "{{URL}}/tmp/x", "/root/shop/issues/1", "task-list-with-a-very-long-name-indeed", "Bearer of bad news",
		"postgres://app@db/app", "postgres://app:{{DB_PASSWORD}}@db/app", "http://localhost:3000/@someone", "100% & more; \\d",
	} {
		assert.Equal(t, redact.New().Text(text), text)
		assert.Equal(t, len(redact.Scan(asJSON(text))), 0, text)
	}
}

func TestThisMachinesHomeIsAlwaysAPath(t *testing.T) {
	t.Setenv("HOME", "/home/feed")
	assert.Equal(t, redact.New().Text("/home/feed/x /home/feeder/x"), "[REDACTED_LOCAL_PATH] /home/feeder/x")
}

func TestEncodedValues(t *testing.T) {
	const secret = `pa ss/w+ö"r<d>&'😀~!`
	r := redact.New()
	r.Add("PASSWORD", secret)
	quoted, ascii := string(asJSON(secret)), strconv.QuoteToASCII(secret)
	for _, form := range []string{
		secret, url.QueryEscape(secret), url.PathEscape(secret), url.QueryEscape(url.QueryEscape(secret)),
		strings.ToLower(url.PathEscape(secret)), `pa%20ss/w+%C3%B6%22r%3Cd%3E&'%F0%9F%98%80~!`,
		quoted[1 : len(quoted)-1], ascii[1 : len(ascii)-1], `pa ss\/w+\u00f6\"r<d>&'\ud83d\ude00~!`,
		html.EscapeString(secret), "pa ss/w+&ouml;&quot;r&lt;d&gt;&amp;&#x27;😀~!",
		base64.StdEncoding.EncodeToString([]byte(secret)), base64.RawURLEncoding.EncodeToString([]byte(secret)),
		url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(secret))),
	} {
		assert.Equal(t, r.Text("a%20 "+form+" b"), "a%20 [REDACTED_SECRET] b", form)
		assert.Equal(t, r.Placeholders("a "+form+" b"), "a {{PASSWORD}} b", form)
		assert.Assert(t, r.Holds(form))
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		got := r.Text(base64.StdEncoding.EncodeToString([]byte(user + secret)))
		assert.Assert(t, strings.Contains(got, redact.MaskSecret) && len(got) <= len(redact.MaskSecret)+9, got)
	}
}

func TestOnePassLeavesNoRemnant(t *testing.T) {
	r := redact.New()
	r.Add("SHORT", "hunter")
	r.Add("LONG", "hunter2-and-more")
	r.Add("WORD", "SECRET")
	r.Add("", "more-overlap")
	r.Add("", "1")
	const text = "1 hunter2-and-more hunter SECRET hunter2-and-more-overlap"
	want := "1" + strings.Repeat(" [REDACTED_SECRET]", 4)
	assert.Equal(t, r.Text(text), want)
	assert.Equal(t, r.Text(want), want)
	assert.Equal(t, r.Placeholders(text+" more-overlap /tmp/x"), "1 {{LONG}} {{SHORT}} {{WORD}} {{LONG}} [REDACTED_SECRET] /tmp/x")
	assert.Equal(t, r.Text("sk-"+filler(10)+"hunter"+filler(10)), redact.MaskSecret)
}

func TestNoCutLeavesPartOfASecret(t *testing.T) {
	const known = "first line of Zq9\nsecond line of Zq9\nthird Zq9"
	r := redact.New()
	r.Add("", known)
	for _, secret := range append(secretShapes(), known) {
		for _, after := range []string{" then\nthe end", " and then the end"} {
			for cut := range len(secret) {
				got := r.Tail(secret[cut:] + after)
				assert.Assert(t, !strings.Contains(got, "A1") && !strings.Contains(got, "Zq9"), "%q", got)
				assert.Assert(t, strings.HasSuffix(got, "the end"), "%q", got)
			}
		}
		for limit := range len(secret) {
			got := r.Clip(secret, limit)
			assert.Assert(t, !strings.Contains(got, "A1") && !strings.Contains(got, "Zq9"), "%q", got)
		}
	}
}

func TestErrorKeepsItsCause(t *testing.T) {
	r := redact.New()
	r.Add("", "hunter2")
	err := r.Error(fmt.Errorf("hunter2 in /tmp/x: %w", fs.ErrNotExist))
	assert.Error(t, err, "[REDACTED_SECRET] in /tmp/x: file does not exist")
	assert.Assert(t, errors.Is(err, fs.ErrNotExist))
	assert.NilError(t, r.Error(nil))
}

func TestValuesCanBeAddedDuringUse(t *testing.T) {
	r := redact.New()
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			secret := fmt.Sprintf("value-%02d", i)
			r.Add("", secret)
			assert.Check(t, r.Text(secret) == redact.MaskSecret)
		})
	}
	wg.Wait()
}

func FuzzRedactor(f *testing.F) {
	for _, shape := range secretShapes() {
		f.Add("a "+shape+"\n/tmp/x %41 &amp; \\u0041", "hunter2", " /home/a/b.go C:\\Users\\x")
	}
	f.Fuzz(func(t *testing.T, before, secret, after string) {
		r := redact.New()
		r.Add("NAME", secret)
		text := before + secret + after
		for _, got := range []string{r.Text(text), r.Tail(text), r.Clip(text, len(before))} {
			assert.Equal(t, len(redact.Scan([]byte(got))), 0, "%q", got)
			assert.Equal(t, len(redact.Scan(asJSON(got))), 0, "as JSON: %q", got)
		}
		if strings.TrimSpace(secret) == "" {
			return
		}
		rest := strings.NewReplacer(redact.MaskSecret, "\x00", redact.MaskLocalPath, "\x00", redact.MaskRuntimePath, "\x00", "{{NAME}}", "\x00")
		for _, got := range []string{r.Text(text), r.Placeholders(text)} {
			assert.Assert(t, strings.Contains(secret, "\x00") || !strings.Contains(rest.Replace(got), secret), "%q", got)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	const item = `{"id":"ui_action-003","kind":"ui_action","title":"click button \"Add to cart\"","at":"2026-12-25T16:58:42.378Z",` +
		`"text":"I looked at http://127.0.0.1:3000/home/feed and saw the task-list.\nNext I open the basket.%s"},`
	for name, extra := range map[string]string{"plain": "", "escaped": `\u003cb\u003e`} {
		data := []byte(strings.Repeat(fmt.Sprintf(item, extra), 20000))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				redact.Scan(data)
			}
		})
	}
}

func TestAKeyRightAfterAColourCode(t *testing.T) {
	assert.Equal(t, redact.New().Text("\x1b[32msk-"+filler(24)+"\x1b[0m"), "\x1b[32m[REDACTED_SECRET]\x1b[0m")
}

func TestJSONKeepsItsSyntax(t *testing.T) {
	r := redact.New()
	r.Add("WORD", "true")
	r.Add("QUOTED", `a"b`)
	got := r.JSON([]byte(`{"ok": true, "said": ["true", "a\"b\n/tmp/x"]}` + "\nnot JSON, but true\n"))
	assert.Equal(t, string(got), `{"ok": true, "said": ["[REDACTED_SECRET]", "[REDACTED_SECRET]\n[REDACTED_LOCAL_PATH]"]}`+"\nnot JSON, but [REDACTED_SECRET]\n")
}
