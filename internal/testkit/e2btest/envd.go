package e2btest

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/world/sandbox"
)

type object = map[string]any

// command is a process that can be sent input, and connected to.
type command struct {
	pid    int
	stdin  *io.PipeWriter
	events *stream
	done   chan struct{}
}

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

// stream writes Connect frames to the requests that follow a process. Like
// envd's, it keeps nothing for one that comes later.
type stream struct {
	mu        sync.Mutex
	followers []http.ResponseWriter
}

func frame(w http.ResponseWriter, flags byte, message object) {
	data, _ := json.Marshal(message)
	_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{flags}, uint32(len(data))), data...))
	_ = http.NewResponseController(w).Flush()
}

func (s *stream) send(flags byte, message object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.followers {
		frame(w, flags, message)
	}
}

// follow sends the command's events to w, until wait has returned.
func (c *command) follow(w http.ResponseWriter, r *http.Request) (wait func()) {
	s := c.events
	s.mu.Lock()
	defer s.mu.Unlock()
	s.followers = append(s.followers, w)
	frame(w, 0, object{"event": object{"start": object{"pid": c.pid}}})
	frame(w, 0, object{"event": object{"keepalive": object{}}})
	return func() {
		select {
		case <-c.done:
		case <-r.Context().Done():
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.followers = slices.DeleteFunc(s.followers, func(other http.ResponseWriter) bool { return other == w })
	}
}

// opening reads the request that opens a stream, and reports whether it is one.
func opening(w http.ResponseWriter, r *http.Request, req any) bool {
	body, _ := io.ReadAll(r.Body)
	if len(body) < 5 || int(binary.BigEndian.Uint32(body[1:])) != len(body)-5 || json.Unmarshal(body[5:], req) != nil ||
		r.Header.Get("Content-Type") != "application/connect+json" {
		fail(w, http.StatusUnsupportedMediaType, "not one Connect frame of JSON")
		return false
	}
	w.Header().Set("Content-Type", "application/connect+json")
	return true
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
	if !opening(w, r, &req) {
		return
	}
	events := &stream{}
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
	c := &command{pid: 100 + len(m.procs), stdin: stdin, events: events, done: make(chan struct{})}
	m.procs[c.pid] = c
	d.mu.Unlock()
	wait := c.follow(w, r)
	go func() {
		defer close(c.done)
		defer input.Close()
		run(m.box, cmd, r.Header.Get("Connect-Timeout-Ms"), events)
	}()
	wait()
}

// command returns the command with that pid, or nil if it has ended.
func (d *Double) command(m *machine, pid int) *command {
	d.mu.Lock()
	defer d.mu.Unlock()
	c := m.procs[pid]
	if c != nil {
		select {
		case <-c.done:
			return nil
		default:
		}
	}
	return c
}

func (d *Double) connect(w http.ResponseWriter, r *http.Request, m *machine) {
	var req struct{ Process struct{ PID int } }
	if !opening(w, r, &req) {
		return
	}
	if c := d.command(m, req.Process.PID); c != nil {
		c.follow(w, r)()
	} else {
		frame(w, 2, object{"error": object{"code": "not_found", "message": "no such process"}})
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
	c := d.command(m, req.Process.PID)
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
