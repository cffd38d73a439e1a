package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

// serving starts a verb that serves, and returns the first URL that it prints
// and a function that interrupts it and gives its exit status.
func serving(t *testing.T, dir string, args ...string) (url string, interrupt func() int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	var stderr strings.Builder
	go func() {
		defer stdout.Close()
		status <- Main(ctx, append([]string{"--dir", dir}, args...), strings.NewReader(""), stdout, &stderr)
	}()
	interrupt = sync.OnceValue(func() int { cancel(); return <-status })
	t.Cleanup(func() { interrupt() })

	words := bufio.NewScanner(printed)
	words.Split(bufio.ScanWords)
	for words.Scan() {
		if word := strings.Trim(words.Text(), `",`); strings.HasPrefix(word, "http://") {
			go io.Copy(io.Discard, printed) //nolint:errcheck // it only keeps the verb from blocking
			return word, interrupt
		}
	}
	t.Fatalf("the verb ended with status %d and no URL: %s", interrupt(), stderr.String())
	return "", nil
}

func fetch(t *testing.T, url string) string {
	t.Helper()
	res, err := http.Get(url)
	assert.NilError(t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	assert.NilError(t, err)
	return string(body)
}

func awaitPage(t *testing.T, url, text string) {
	t.Helper()
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if strings.Contains(fetch(t, url), text) {
			return poll.Success()
		}
		return poll.Continue("%s does not show %s", url, text)
	}, poll.WithTimeout(2*time.Minute))
}

func TestServeListsRunsAndWatchShowsOne(t *testing.T) {
	dir := doorLab(t, loiterer)
	humanish(t, dir, "watch", "--run=latest").exits(2, "no such run")
	humanish(t, dir, "watch", "door", "--dry-run", "--json").exits(0, `"mode": "dry-run"`)

	library, interrupt := serving(t, dir, "serve", "--json")
	assert.Check(t, is.Contains(fetch(t, library), "Dry run: 1 planned"))
	assert.Equal(t, interrupt(), 0)

	page, interrupt := serving(t, dir, "watch", "--run=latest")
	assert.Check(t, is.Contains(fetch(t, page), `"labId":"front-door"`))
	assert.Equal(t, interrupt(), 0)

	page, interrupt = serving(t, dir, "watch")
	assert.Check(t, is.Contains(fetch(t, page), "Nothing is running"))
	assert.Equal(t, interrupt(), 0)
}

func TestWatchStartsALabAndEndsItOnInterrupt(t *testing.T) {
	dir := doorLab(t, loiterer)
	page, interrupt := serving(t, dir, "watch", "door")
	awaitPage(t, page, `"screens":["Password`)
	assert.Equal(t, interrupt(), 2)

	run, err := bundle.Resolve(filepath.Join(dir, ".humanish", "runs"), bundle.Latest)
	assert.NilError(t, err)
	b, err := bundle.Open(run)
	assert.NilError(t, err)
	assert.Equal(t, b.Phase, bundle.Finished)
	humanish(t, dir, "review").exits(0, "1 stopped")
}

func TestWatchGoesOnShowingARunThatHasEndedAndKeepsItsStatus(t *testing.T) {
	page, interrupt := serving(t, doorLab(t, twoVisitors), "watch", "door")
	awaitPage(t, page, `"verdict":{"text":"Fail"`)
	assert.Equal(t, interrupt(), 2)
}

func TestUnsafeExposureIsRefusedBeforeAnythingStarts(t *testing.T) {
	dir := doorLab(t, modelVisit)
	const proxy = "--public-url=https://observer.example.test"
	humanish(t, dir, "serve", "--expose", "--tunnel=ngrok", "--json").exits(2, "HUMANISH_SERVE_EXPOSE_REQUIRES_EDGE_AUTH_OR_SAFE")
	humanish(t, dir, "watch", "door", "--expose", proxy, "--json").exits(2, "HUMANISH_WATCH_EXPOSE_REQUIRES_LIVE_FOLLOW")
	humanish(t, dir, "watch", "door", "--expose", proxy).exits(2, "cannot be a dry run") // it is paid, and not armed
	humanish(t, dir, "watch", "door", "--run=latest").exits(1, "not both")
	humanish(t, dir, "watch", "--live").exits(1, "need a lab")
	humanish(t, dir, "serve", "--port=70000").exits(1, "0 to 65535")
	runs, err := bundle.List(filepath.Join(dir, ".humanish", "runs"))
	assert.NilError(t, err)
	assert.Check(t, is.Len(runs, 0))
}

func TestEveryBundleOfHumanishOpensWithoutBeingChanged(t *testing.T) {
	projects, err := filepath.Glob(filepath.Join(testenv.Peer(t), "bundles", "*"))
	assert.NilError(t, err)
	assert.Assert(t, len(projects) > 0)
	for _, dir := range projects {
		page, interrupt := serving(t, dir, "watch", "--run=latest")
		assert.Check(t, is.Contains(fetch(t, page), `"name":"Written by","value":"humanish"`), dir)
		interrupt()
		written, err := filepath.Glob(filepath.Join(dir, ".humanish", "runs", "*", "observer", "index.html"))
		assert.NilError(t, err)
		assert.Check(t, is.Len(written, 0))
	}
}

func TestCatch(t *testing.T) {
	dir := t.TempDir()
	humanish(t, dir, "catch", "--host=0.0.0.0").exits(1, "add --token-env")
	humanish(t, dir, "catch", "--token-env=HUMANISH_UNSET").exits(1, "is not set")

	url, interrupt := serving(t, dir, "catch", "--port=0", "--smtp-port=0")
	assert.Check(t, is.Contains(fetch(t, url+"/health"), "humanish-comms-catch"))
	assert.Equal(t, interrupt(), 0)
}
