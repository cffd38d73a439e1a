package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
)

// codexEvent is one line of the output of codex exec --json.
type codexEvent struct {
	Type    string
	Message string
	Error   struct{ Message string }
	Item    struct {
		ID, Type, Text, Message, Command string
		Output                           string `json:"aggregated_output"`
		ExitCode                         *int   `json:"exit_code"`
		Changes                          []struct{ Path, Kind string }
	}
	Usage struct {
		Input      *int64 `json:"input_tokens"`
		Output     *int64 `json:"output_tokens"`
		Cached     int64  `json:"cached_input_tokens"`
		CacheWrite int64  `json:"cache_write_input_tokens"`
	}
}

// entry is one line of the events file.
type entry struct {
	At       string `json:"at"`
	Kind     string `json:"kind"`
	Text     string `json:"text"`
	ExitCode *int   `json:"exitCode,omitempty"`
}

// maxTranscript bounds what is kept of an agent's output.
const maxTranscript = 8 << 20

// transcript keeps what codex reports of itself, redacted. It is safe for
// concurrent use.
type transcript struct {
	redact func(string) string

	mu       sync.Mutex
	entries  []entry
	size     int
	dropped  int
	commands []ledgers.Command
	// running holds the index of each command that has not ended, by its id.
	running map[string]int
	failure string
}

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// read takes a line of output: an event, or a diagnostic.
func (t *transcript) read(line []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var event codexEvent
	if json.Unmarshal(line, &event) != nil {
		t.add("log", string(line), nil)
		return
	}
	it, ended := event.Item, event.Type == "item.completed"
	switch {
	case it.Type == "command_execution":
		t.command(it.ID, it.Command, it.Output, it.ExitCode, ended)
	case event.Type == "turn.failed":
		t.failure = t.redact(event.Error.Message)
	case event.Type == "error", ended && it.Type == "error":
		t.add("error", cmp.Or(event.Message, it.Message), nil)
	case ended && it.Type == "file_change":
		for _, change := range it.Changes {
			t.add("file", change.Kind+" "+change.Path, nil)
		}
	case ended && it.Type == "agent_message":
		t.add("agent", it.Text, nil)
	case ended:
		t.add(it.Type, it.Text, nil)
	}
}

func (t *transcript) command(id, command, output string, exitCode *int, ended bool) {
	at, started := t.running[id]
	if !started {
		if !t.add("command", command, nil) {
			return
		}
		at = len(t.commands)
		t.running[id] = at
		t.commands = append(t.commands, ledgers.Command{At: now(), Command: t.redact(command)})
	}
	if ended {
		delete(t.running, id)
		t.commands[at].ExitCode = exitCode
		t.add("output", output, exitCode)
	}
}

func (t *transcript) add(kind, text string, exitCode *int) bool {
	const overhead = 64
	if t.size+len(text)+overhead > maxTranscript {
		t.dropped++
		return false
	}
	t.size += len(text) + overhead
	t.entries = append(t.entries, entry{now(), kind, strings.TrimRight(t.redact(printable(text)), "\n"), exitCode})
	return true
}

// reason returns what codex said of why it failed.
func (t *transcript) reason() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var logged []string
	for _, e := range t.entries {
		if e.Kind == "log" || e.Kind == "error" {
			logged = append(logged, e.Text)
		}
	}
	return cmp.Or(t.failure, strings.Join(logged[max(0, len(logged)-5):], "\n"), "it printed nothing")
}

// files returns the transcript for people, the same as JSON lines, and the commands.
func (t *transcript) files() (plain, events []byte, commands []ledgers.Command) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entries := t.entries
	if t.dropped > 0 {
		note := fmt.Sprintf("%d more entries were left out: the transcript holds at most %d MiB", t.dropped, maxTranscript>>20)
		entries = append(entries[:len(entries):len(entries)], entry{At: now(), Kind: "harness", Text: note})
	}
	var forPeople, forPrograms bytes.Buffer
	encoder := json.NewEncoder(&forPrograms)
	for _, e := range entries {
		_ = encoder.Encode(e)
		switch {
		case e.Kind == "command":
			fmt.Fprintf(&forPeople, "$ %s\n", e.Text)
		case e.Kind != "output":
			fmt.Fprintf(&forPeople, "[%s] %s\n", e.Kind, e.Text)
		case e.Text != "":
			fmt.Fprintln(&forPeople, e.Text)
		}
		if e.ExitCode != nil && *e.ExitCode != 0 {
			fmt.Fprintf(&forPeople, "[exit status %d]\n", *e.ExitCode)
		}
	}
	return forPeople.Bytes(), forPrograms.Bytes(), append([]ledgers.Command{}, t.commands...)
}

// lineWriter passes each whole line to a function, and drops one that is too
// long to keep: a part of it might hold a part of a secret.
type lineWriter struct {
	take     func([]byte)
	line     []byte
	overlong bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if w.overlong = w.overlong || len(w.line)+len(part) > maxTranscript; !w.overlong {
			w.line = append(w.line, part...)
		}
		if part[len(part)-1] == '\n' {
			if w.overlong {
				w.line = []byte("an overlong line was left out")
			}
			if line := bytes.TrimSpace(w.line); len(line) > 0 {
				w.take(line)
			}
			w.line, w.overlong = w.line[:0], false
		}
	}
	return len(p), nil
}

// printable removes escape sequences, which could split a secret, and would act
// on the terminal of whoever reads the transcript.
func printable(output string) string { return strings.ReplaceAll(ansi.Strip(output), "\r\n", "\n") }
