//go:build realmodel

package realmodel

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/poll"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

const modelName = "smollm2"

// serve starts the server that HUMANISH_TEST_SERVER names on the model in
// HUMANISH_TEST_GGUF, and returns its base URL.
func serve(t *testing.T) string {
	weights := os.Getenv("HUMANISH_TEST_GGUF")
	if weights == "" {
		testenv.Lack(t, "a model in HUMANISH_TEST_GGUF, which make test-model fetches")
	}
	name := cmp.Or(os.Getenv("HUMANISH_TEST_SERVER"), "llama-server")
	program := testenv.Program(t, name)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	base, threads := "http://"+address.String(), cmp.Or(os.Getenv("HUMANISH_TEST_THREADS"), strconv.Itoa(runtime.NumCPU()))

	if name != "ollama" {
		start(t, base+"/health", proc.Env(nil), program, "--model", weights, "--jinja", "--chat-template-file", "testdata/smollm2.jinja",
			"--port", strconv.Itoa(address.Port), "--ctx-size", "8192", "--parallel", "1", "--threads", threads, "--temp", "0.2")
		return base + "/v1"
	}
	home := t.TempDir()
	env := proc.Env(map[string]string{"HOME": home, "OLLAMA_HOST": address.String(), "OLLAMA_NO_CLOUD": "1"})
	start(t, base, env, program, "serve")
	template, err := os.ReadFile("testdata/smollm2.tmpl")
	assert.NilError(t, err)
	recipe := filepath.Join(home, "Modelfile")
	assert.NilError(t, os.WriteFile(recipe, fmt.Appendf(nil,
		"FROM %s\nPARAMETER num_ctx 8192\nPARAMETER num_thread %s\nTEMPLATE \"\"\"%s\"\"\"\n", weights, threads, template), 0o600))
	create := exec.Command(program, "create", modelName, "--file", recipe)
	create.Env = env
	output, err := proc.Run(t.Context(), create)
	assert.NilError(t, err, output)
	return base + "/v1"
}

func start(t *testing.T, readyURL string, env []string, program string, args ...string) {
	cmd := exec.Command(program, args...)
	cmd.Env = env
	server, err := proc.Start(cmd)
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, server.Stop(context.Background())) })
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		select {
		case <-server.Done():
			return poll.Error(fmt.Errorf("the server ended:\n%s", server.Tail()))
		default:
		}
		res, err := http.Get(readyURL)
		if err != nil {
			return poll.Continue("%v", err)
		}
		if res.Body.Close(); res.StatusCode != http.StatusOK {
			return poll.Continue("the server answers %s", res.Status)
		}
		return poll.Success()
	}, poll.WithTimeout(10*time.Minute))
}
