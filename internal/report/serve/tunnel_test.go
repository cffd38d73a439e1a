//go:build unix

package serve_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/report/serve"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "ngrok" {
		os.Exit(standIn())
	}
	os.Exit(m.Run())
}

// call is how the stand-in was started.
type call struct {
	PID       int
	Args, Env []string
}

// standIn logs as ngrok does, and opens no tunnel.
func standIn() int {
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGTERM)
	record, _ := json.Marshal(call{os.Getpid(), os.Args[1:], os.Environ()})
	if os.WriteFile(os.Args[0]+".json", record, 0o600) != nil {
		return 1
	}
	fmt.Println(`{"err":"<nil>","lvl":"info","msg":"open config file"}`)
	if token := os.Getenv("NGROK_AUTHTOKEN"); strings.HasPrefix(token, "rejected") {
		fmt.Printf(`{"err":"authentication failed for %s ERR_NGROK_107","lvl":"crit","msg":"command failed"}`+"\n", token)
		return 1
	}
	fmt.Printf(`{"lvl":"info","msg":"started tunnel","name":"command_line","url":%q}`+"\n", public)
	<-ended
	return 0
}

// installStandIn makes the stand-in the only ngrok on PATH.
func installStandIn(t *testing.T) (called func() call) {
	t.Helper()
	self, err := os.Executable()
	assert.NilError(t, err)
	program := filepath.Join(t.TempDir(), "ngrok")
	assert.NilError(t, os.Symlink(self, program))
	t.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() (c call) {
		record, err := os.ReadFile(program + ".json")
		assert.NilError(t, err)
		assert.NilError(t, json.Unmarshal(record, &c))
		return c
	}
}

func tunnelled(t *testing.T) serve.Options {
	return serve.Options{Project: newProject(t), Exposure: serve.Exposure{Expose: true, Tunnel: "ngrok", OAuth: "google"}}
}

func TestATunnelIsOpenedWithItsRulesAndEndedWithTheServer(t *testing.T) {
	called := installStandIn(t)
	t.Setenv("OPENAI_API_KEY", "made-up")
	o := tunnelled(t)
	o.TunnelDomain, o.AllowEmails, o.AllowDomains = "observer.example.test", []string{"desk@example.test"}, []string{"example.org"}
	s := start(t, o)

	c := called()
	assert.DeepEqual(t, c.Args, []string{
		"http", strings.TrimPrefix(s.URL, "http://"), "--log=stdout", "--log-format=json", "--inspect=false", "--url=observer.example.test",
		"--oauth=google", "--oauth-allow-email=desk@example.test", "--oauth-allow-domain=example.org",
	})
	assert.Check(t, !slices.Contains(c.Env, "OPENAI_API_KEY=made-up"))
	assert.Check(t, is.Contains(s.Warnings[0], public+" by desk@example.test, example.org."))
	assert.Equal(t, ask(t, s, "GET", "observer.example.test", "/").Status, http.StatusOK)

	assert.NilError(t, s.Close())
	assert.ErrorIs(t, syscall.Kill(c.PID, 0), syscall.ESRCH)
}

func TestTheServerEndsWithItsTunnel(t *testing.T) {
	called := installStandIn(t)
	s := start(t, tunnelled(t))
	assert.Check(t, is.Contains(s.Warnings[0], "ANY Google account"))
	assert.NilError(t, syscall.Kill(called().PID, syscall.SIGTERM))
	assert.ErrorContains(t, s.Wait(t.Context()), "ngrok ended")
}

func TestATunnelThatFailsSaysWhyWithoutItsToken(t *testing.T) {
	installStandIn(t)
	t.Setenv("NGROK_AUTHTOKEN", "rejected-made-up-token")
	_, err := serve.Start(t.Context(), tunnelled(t))
	assert.ErrorContains(t, err, "ERR_NGROK_107")
	assert.Check(t, !strings.Contains(err.Error(), "made-up"), err)

	t.Setenv("PATH", t.TempDir())
	_, err = serve.Start(t.Context(), tunnelled(t))
	assert.ErrorContains(t, err, "needs the ngrok program")
}
