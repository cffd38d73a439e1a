package tabtest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"gotest.tools/v3/assert"
)

type object = map[string]any

// bidi is a WebDriver BiDi session, which is how Firefox is driven.
type bidi struct {
	mu   sync.Mutex
	conn *websocket.Conn
	sent int
}

// reply has the members that the commands below return.
type reply struct {
	Context          string
	Result           struct{ Value string }
	ExceptionDetails *struct{ Text string }
}

func (b *bidi) call(method string, params object) (r reply, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sent++
	if err := wsjson.Write(context.Background(), b.conn, object{"id": b.sent, "method": method, "params": params}); err != nil {
		return r, err
	}
	var message struct {
		Error, Message string
		Result         json.RawMessage
	}
	if err := wsjson.Read(context.Background(), b.conn, &message); err != nil { // no events were asked for
		return r, err
	}
	if message.Error != "" {
		return r, fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
	}
	if err := json.Unmarshal(message.Result, &r); err != nil || r.ExceptionDetails == nil {
		return r, err
	}
	return r, fmt.Errorf("the page threw %s", r.ExceptionDetails.Text)
}

func startFirefox(t *testing.T, program string) Browser {
	t.Helper()
	home := t.TempDir()
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", home, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+home)
	stderr, err := cmd.StderrPipe()
	assert.NilError(t, err)
	assert.NilError(t, cmd.Start())
	b := &bidi{}
	t.Cleanup(func() {
		if b.conn == nil {
			_ = cmd.Process.Kill() // it may have ended by itself
		} else {
			_, _ = b.call("browser.close", object{}) // it may end before it replies
		}
		_ = cmd.Wait() // its status says nothing of the page
	})
	var address string
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	assert.Assert(t, address != "", "%s ended without listening", program)
	go io.Copy(io.Discard, stderr) //nolint:errcheck // it only keeps Firefox from blocking

	b.conn, _, err = websocket.Dial(t.Context(), address+"/session", nil)
	assert.NilError(t, err)
	b.conn.SetReadLimit(-1)
	_, err = b.call("session.new", object{"capabilities": object{}})
	assert.NilError(t, err)
	_, err = b.call("script.addPreloadScript", object{"functionDeclaration": "() => {" + preload + "}"})
	assert.NilError(t, err)
	return Browser{func(t *testing.T) driver {
		created, err := b.call("browsingContext.create", object{"type": "tab"})
		assert.NilError(t, err)
		tab := firefoxTab{b, t, created.Context}
		t.Cleanup(func() { assert.Check(t, tab.do("browsingContext.close", object{})) })
		return tab
	}}
}

type firefoxTab struct {
	*bidi
	t       *testing.T
	context string
}

func (f firefoxTab) do(method string, params object) error {
	params["context"] = f.context
	_, err := f.call(method, params)
	return err
}

func (f firefoxTab) navigate(address string) error {
	return f.do("browsingContext.navigate", object{"url": address, "wait": "complete"})
}

func (f firefoxTab) evaluate(expression string) (string, error) {
	r, err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.context}, "awaitPromise": false})
	return r.Result.Value, err
}

func (f firefoxTab) press(key string) error {
	named := map[string]string{
		"ArrowLeft": "\ue012", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "Home": "\ue011", "End": "\ue010", "Escape": "\ue00c",
	}
	key = cmp.Or(named[key], key)
	strokes := []object{{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}}
	return f.do("input.performActions", object{"actions": []object{{"type": "key", "id": "keys", "actions": strokes}}})
}

func (f firefoxTab) resize(width, height int) error {
	return f.do("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}

func (f firefoxTab) preferDark() error {
	f.t.Skip("Firefox has no command that changes the system's colour scheme")
	return nil
}
