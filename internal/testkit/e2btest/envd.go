package e2btest

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"strconv"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/world/sandbox"
)

type object = map[string]any

// command is a process that can be sent input.
type command struct{ stdin *io.PipeWriter }

func (d *Double) envd(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-API-Key") != "" {
			d.t.Errorf("the account's key was sent to a sandbox")
		}
		switch m := d.find(r.Header.Get("E2b-Sandbox-Id")); {
		case m == nil || r.Header.Get("E2b-Sandbox-Port") != "49983":
			fail(w, http.StatusBadGateway, "the sandbox was not found")
		case r.Header.Get("X-Access-Token") != m.token:
			fail(w, http.StatusUnauthorized, "invalid access token")
		default:
			handle(w, r, m)
		}
	}
}

// stream writes Connect frames until its request has ended.
type stream struct {
	mu sync.Mutex
	w  http.ResponseWriter
}

func (s *stream) send(flags byte, message object) {
	data, _ := json.Marshal(message)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w != nil {
		_, _ = s.w.Write(append(binary.BigEndian.AppendUint32([]byte{flags}, uint32(len(data))), data...))
		_ = http.NewResponseController(s.w).Flush()
	}
}

func (s *stream) detach() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w = nil
}

type output struct {
	*stream
	name string
}

func (o output) Write(data []byte) (int, error) {
	o.send(0, object{"event": object{"data": object{o.name: data}}})
	return len(data), nil
}

// start, like envd's, lets a process outlive its caller but not its timeout.
func (d *Double) start(w http.ResponseWriter, r *http.Request, m *machine) {
	var req struct {
		Process struct {
			Cmd, Cwd string
			Args     []string
			Envs     map[string]string
		}
		Stdin bool
	}
	body, _ := io.ReadAll(r.Body)
	if len(body) < 5 || int(binary.BigEndian.Uint32(body[1:])) != len(body)-5 || json.Unmarshal(body[5:], &req) != nil ||
		r.Header.Get("Content-Type") != "application/connect+json" {
		fail(w, http.StatusUnsupportedMediaType, "not one Connect frame of JSON")
		return
	}
	w.Header().Set("Content-Type", "application/connect+json")
	events := &stream{w: w}
	defer events.detach()

	cmd := sandbox.Cmd{
		Args: append([]string{req.Process.Cmd}, req.Process.Args...), Dir: req.Process.Cwd,
		Stdout: output{events, "stdout"}, Stderr: output{events, "stderr"},
	}
	for name, value := range req.Process.Envs {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	input, stdin := io.Pipe()
	if req.Stdin {
		cmd.Stdin = input
	}
	d.mu.Lock()
	pid := 100 + len(m.procs)
	m.procs[pid] = &command{stdin}
	d.mu.Unlock()
	events.send(0, object{"event": object{"start": object{"pid": pid}}})
	events.send(0, object{"event": object{"keepalive": object{}}})

	done := make(chan struct{})
	go func() {
		defer close(done)
		defer input.Close()
		run(m.box, cmd, r.Header.Get("Connect-Timeout-Ms"), events)
	}()
	select {
	case <-done:
	case <-r.Context().Done():
	}
}

func run(box sandbox.Box, cmd sandbox.Cmd, timeoutMs string, events *stream) {
	ctx, cancel := context.Background(), func() {}
	if ms, _ := strconv.Atoi(timeoutMs); ms > 0 {
		ctx, cancel = context.WithTimeout(ctx, time.Duration(ms)*time.Millisecond)
	}
	defer cancel()
	end := object{"exited": true, "status": "exit status 0"}
	switch err := sandbox.Run(ctx, box, cmd).(type) { //nolint:errorlint // Run does not wrap it
	case nil:
	case *sandbox.ExitError:
		end["exitCode"], end["status"] = err.Status, err.Error()
	default:
		events.send(2, object{"error": object{"code": "unavailable", "message": err.Error()}})
		return
	}
	events.send(0, object{"event": object{"end": end}})
	events.send(2, object{})
}

func (d *Double) sendInput(w http.ResponseWriter, r *http.Request, m *machine) {
	var req struct {
		Process struct{ PID int }
		Input   struct{ Stdin []byte }
	}
	err := json.NewDecoder(r.Body).Decode(&req)
	d.mu.Lock()
	c := m.procs[req.Process.PID]
	d.mu.Unlock()
	if err == nil && c != nil {
		_, err = c.stdin.Write(req.Input.Stdin)
	}
	if err != nil || c == nil {
		reply(w, http.StatusNotFound, object{"code": "not_found", "message": "no such process"})
		return
	}
	reply(w, http.StatusOK, object{})
}

func upload(w http.ResponseWriter, r *http.Request, m *machine) {
	name := r.URL.Query().Get("path")
	var data []byte
	file, _, err := r.FormFile("file")
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(file)
	}
	if err == nil {
		err = sandbox.WriteFile(r.Context(), m.box, name, data, 0o644)
	}
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}
	reply(w, http.StatusOK, []object{{"name": path.Base(name), "type": "file", "path": name}})
}
