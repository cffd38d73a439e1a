package serve_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/report/serve"
	"github.com/humanishtest/humanish/labs"
)

const (
	frame  = "screenshots/turn-00-start.png"
	public = "https://observer.example.test"
)

func newProject(t *testing.T) project.Project {
	t.Helper()
	p, err := project.Find(t.TempDir())
	assert.NilError(t, err)
	return p
}

// begin starts a run of one frame and one action.
func begin(t *testing.T, p project.Project, id string, blurred bool) *bundle.Writer {
	t.Helper()
	w, err := bundle.Create(p, bundle.Plan{
		Lab: labs.Lab{ID: "checkout", Title: "<i>" + id + "</i>", RedactScreenshots: blurred}, Mode: labs.ModeLive, RunID: id,
		Seats: []bundle.Seat{{ID: "a"}},
	}, redact.New())
	assert.NilError(t, err)
	t.Cleanup(w.Close)
	var picture bytes.Buffer
	assert.NilError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 400, 300))))
	w.Session(0).Frame("turn-00-start", picture.Bytes())
	w.Session(0).Action(bundle.Step{Action: labs.Back()})
	return w
}

func finish(t *testing.T, w *bundle.Writer) string {
	t.Helper()
	w.Session(0).End(bundle.Ending{Reason: labs.GoalSatisfied})
	assert.NilError(t, w.Seal(review.Complete))
	return w.Dir()
}

func start(t *testing.T, o serve.Options) *serve.Server {
	t.Helper()
	s, err := serve.Start(t.Context(), o)
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, s.Close()) })
	return s
}

type answer struct {
	Status int
	Header http.Header
	Body   string
}

func ask(t *testing.T, s *serve.Server, method, host, path string) answer {
	t.Helper()
	req, err := http.NewRequest(method, s.URL+path, nil)
	assert.NilError(t, err)
	req.Host, req.Close = host, true
	res, err := http.DefaultClient.Do(req)
	assert.NilError(t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	assert.NilError(t, err)
	res.Header.Del("Date")
	return answer{res.StatusCode, res.Header, string(body)}
}

func get(t *testing.T, s *serve.Server, path string) answer {
	return ask(t, s, http.MethodGet, "", path)
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	assert.NilError(t, os.WriteFile(path, []byte(content), 0o644))
}

// assertHidden asserts that nothing tells a run from one that does not exist.
func assertHidden(t *testing.T, s *serve.Server, id string) {
	t.Helper()
	missing := get(t, s, serve.PagePath("missing"))
	assert.Equal(t, missing.Status, http.StatusNotFound)
	for _, name := range []string{bundle.ObserverPage, bundle.ObserverData, frame} {
		assert.DeepEqual(t, get(t, s, "/runs/"+id+"/"+name), missing)
	}
	assert.Check(t, !strings.Contains(get(t, s, "/").Body, "/runs/"+id+"/"))
}

func TestPagesAreRebuiltAndOnlyFramesAreServed(t *testing.T) {
	p := newProject(t)
	dir := finish(t, begin(t, p, "raw", false))
	write(t, dir, bundle.ObserverPage, "a forged page")
	s := start(t, serve.Options{Project: p})

	library := get(t, s, "/").Body
	assert.Check(t, is.Contains(library, `href="/runs/raw/observer/index.html"`))
	assert.Check(t, is.Contains(library, "&lt;i&gt;raw&lt;/i&gt;"))
	page := get(t, s, serve.PagePath("raw")).Body
	assert.Check(t, strings.Contains(page, `"Local only"`) && !strings.Contains(page, "forged"))
	assert.Equal(t, get(t, s, "/runs/raw/"+frame).Header.Get("Content-Type"), "image/png")

	for _, path := range []string{"/runs/raw/run.json", "/runs/raw/", "/runs/latest/observer/index.html", "/runs/latest.json/x", "/runs/raw/..%2flatest.json"} {
		assert.Check(t, is.Equal(get(t, s, path).Status, http.StatusNotFound), path)
	}
}

func TestGuards(t *testing.T) {
	s := start(t, serve.Options{Project: newProject(t)})
	assert.Check(t, strings.HasPrefix(s.URL, "http://127.0.0.1:"))
	for _, tc := range []struct {
		method, host, path string
		status             int
	}{
		{"GET", "", "/", 200}, {"HEAD", "LOCALHOST:9000", "/", 200},
		{"GET", "observer.example.test", "/", 421}, {"POST", "localhost.example.test", "/", 421},
		{"POST", "", "/", 405}, {"DELETE", "", "/_humanish/api/runs", 405}, {"GET", "", "/_humanish/api/runs", 501},
	} {
		res := ask(t, s, tc.method, tc.host, tc.path)
		assert.Check(t, is.Equal(res.Status, tc.status), tc)
		for name, want := range map[string]string{
			"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff",
			"X-Frame-Options": "DENY", "X-Robots-Tag": "noindex, nofollow",
		} {
			assert.Check(t, is.Equal(res.Header.Get(name), want), tc)
		}
	}
}

func TestSafeServesOnlyWhatIsShareReadyNow(t *testing.T) {
	p := newProject(t)
	finish(t, begin(t, p, "raw", false))
	begin(t, p, "going", false)
	dir := finish(t, begin(t, p, "blurred", true))
	s := start(t, serve.Options{Project: p, Exposure: serve.Exposure{Safe: true}})

	assertHidden(t, s, "raw")
	assertHidden(t, s, "going")
	assert.Equal(t, get(t, s, serve.PagePath("blurred")).Status, http.StatusOK)
	assert.Equal(t, get(t, s, "/runs/blurred/"+frame).Status, http.StatusOK)

	write(t, dir, "review.md", "edited while it was being served")
	assert.Equal(t, get(t, s, "/runs/blurred/"+frame).Status, http.StatusNotFound)
	assertHidden(t, s, "blurred")
}

func TestARunThatHoldsASecretIsNeverExposed(t *testing.T) {
	p := newProject(t)
	finish(t, begin(t, p, "raw", false))
	key := "sk-" + strings.Repeat("a1B2", 10)
	write(t, finish(t, begin(t, p, "leaky", false)), "feedback/issue.md", key)
	write(t, begin(t, p, "going", false).Dir(), bundle.EventsFile, `{"message":"`+key+`"}`+"\n")

	exposed := start(t, serve.Options{Project: p, Exposure: serve.Exposure{Expose: true, PublicURL: public + "/"}})
	assertHidden(t, exposed, "leaky")
	assertHidden(t, exposed, "going")
	assert.Equal(t, ask(t, exposed, "GET", "observer.example.test", serve.PagePath("raw")).Status, http.StatusOK)
	assert.Check(t, is.Contains(exposed.Warnings[0], "raw screenshots included, can be read at "+public+" by whoever"))

	local := start(t, serve.Options{Project: p})
	assert.Check(t, is.Contains(get(t, local, serve.PagePath("leaky")).Body, "This evidence failed verification."))
}

func TestAWatchFollowsItsOneRun(t *testing.T) {
	p := newProject(t)
	finish(t, begin(t, p, "other", false))
	s := start(t, serve.Options{Project: p, RunID: "watched", Use: serve.Use{Watch: true}})
	assert.Equal(t, get(t, s, "/").Status, http.StatusServiceUnavailable)

	w := begin(t, p, "watched", false)
	data := "/runs/watched/" + bundle.ObserverData
	assert.Check(t, is.Contains(get(t, s, "/").Body, `"follow":true`))
	assert.Equal(t, get(t, s, "/runs/watched/"+frame).Status, http.StatusOK)
	w.Session(0).Message("Still looking.")
	assert.Check(t, is.Contains(get(t, s, data).Body, "Still looking."))

	finish(t, w)
	final := get(t, s, data).Body
	assert.Check(t, strings.Contains(final, `"text":"Pass"`) && !strings.Contains(final, `"follow"`), final)
	assertHidden(t, s, "other")
}

func TestExposureRules(t *testing.T) {
	type exposure = serve.Exposure
	listing, watch, unattended := serve.Use{}, serve.Use{Watch: true}, serve.Use{Watch: true, Unattended: true}
	signedIn := exposure{Expose: true, Tunnel: "ngrok", OAuth: "google"}
	for _, tc := range []struct {
		exposure
		use  serve.Use
		want string // a code, or the mode
	}{
		{exposure{}, listing, "loopback"},
		{exposure{Safe: true}, unattended, "loopback"},
		{signedIn, listing, "exposed"},
		{signedIn, watch, "exposed"},
		{exposure{Expose: true, PublicURL: public}, watch, "exposed"},
		{exposure{Expose: true, Tunnel: "ngrok", Safe: true}, listing, "share-safe-open"},

		{exposure{AllowDomains: []string{"example.test"}, Tunnel: "ngrok"}, listing, "SERVE_ALLOW_REQUIRES_OAUTH"},
		{exposure{OAuth: "google", PublicURL: public}, watch, "WATCH_OAUTH_REQUIRES_TUNNEL"},
		{exposure{Tunnel: "ngrok", PublicURL: public}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{TunnelDomain: "a.example.test"}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{Expose: true, PublicURL: public + "/runs"}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{Expose: true, PublicURL: "https://me@observer.example.test"}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{PublicURL: public}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{Expose: true, Tunnel: "other", Safe: true}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{Expose: true, Tunnel: "ngrok", OAuth: "none"}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{Expose: true, Tunnel: "ngrok", OAuth: "google", AllowEmails: []string{" "}}, listing, "SERVE_OPTION_CONFLICT"},
		{exposure{Tunnel: "ngrok", OAuth: "google"}, listing, "SERVE_TUNNEL_REQUIRES_EXPOSE"},
		{exposure{Expose: true, Safe: true}, unattended, "WATCH_EXPOSE_REQUIRES_LIVE_FOLLOW"},
		{exposure{Expose: true, Safe: true}, watch, "WATCH_SAFE_NOT_APPLICABLE"},
		{exposure{Expose: true, Tunnel: "ngrok"}, watch, "WATCH_EXPOSE_REQUIRES_EDGE_AUTH"},
		{exposure{Expose: true, Safe: true}, listing, "SERVE_EXPOSE_REQUIRES_ORIGIN"},
		{exposure{Expose: true, Tunnel: "ngrok"}, listing, "SERVE_EXPOSE_REQUIRES_EDGE_AUTH_OR_SAFE"},
	} {
		got := string(tc.Mode())
		if refusal, refused := errors.AsType[*serve.Refusal](tc.Check(tc.use)); refused {
			got = strings.TrimPrefix(refusal.Code(), "HUMANISH_")
		}
		assert.Check(t, is.Equal(got, tc.want), "%+v", tc)
	}
}

func TestAWatchEndsOnAFailureAndLeavesARunThatWasKilled(t *testing.T) {
	p := newProject(t)
	s := start(t, serve.Options{Project: p, Use: serve.Use{Watch: true}})
	shows := func(id string) {
		t.Helper()
		assert.Check(t, is.Contains(get(t, s, "/").Body, `"runId":"`+id+`"`))
	}
	older := begin(t, p, "older", false)
	shows("older")
	newer := begin(t, p, "newer", false)
	newer.Session(0).End(bundle.Ending{Reason: labs.GaveUp})
	assert.NilError(t, newer.Seal(review.Complete))
	shows("older")
	finish(t, older)
	shows("newer")

	killed := begin(t, p, "killed", false)
	shows("killed")
	finish(t, begin(t, p, "next", false))
	shows("killed")
	killed.Close()
	assert.NilError(t, os.WriteFile(bundle.LockPath(killed.Dir()), nil, 0o600))
	shows("next")
}
