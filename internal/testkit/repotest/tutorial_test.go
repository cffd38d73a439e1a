//go:build tutorial

package repotest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/icmd"

	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

var anyBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```")

// reader follows the tutorial in a module of its own.
type reader struct {
	t      *testing.T
	dir    string
	env    []string
	result *icmd.Result // of the last command
}

// A go block is a file, named in its first line, and a diff block an edit. A
// text block holds lines that the command before it prints, with … for any text.
func TestTheTutorialWorksWordForWord(t *testing.T) {
	testenv.Browser(t)
	model := mockmodel.New(func(r mockmodel.Request) mockmodel.Reply {
		switch {
		case r.Closing():
			return mockmodel.Report("I sent a ticket.")
		case r.Turn == 1:
			return mockmodel.Use("click", "ref", r.Ref(`link "New ticket"`))
		case r.Turn == 2:
			return mockmodel.Use("fill", "ref", r.Ref(`textbox "Subject"`), "text", "Printer on fire")
		case r.Turn == 3:
			return mockmodel.Use("click", "ref", r.Ref(`checkbox "Urgent"`))
		}
		return mockmodel.Use("click", "ref", r.Ref(`button "Send"`))
	})
	defer model.Close()
	r := &reader{t: t, dir: t.TempDir(), env: append(append(os.Environ(), model.Env()...),
		"CLONE="+testenv.Root(), "GOWORK=off", "HUMANISH_DIR=", "HUMANISH_BUDGET_USD=", "CI=", "GITHUB_STEP_SUMMARY=", "GINKGO_NO_COLOR=true",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.test", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.test")}
	unpaid, paid, found := strings.Cut(read(t, "docs/tutorial.md"), "You can stop here")
	assert.Assert(t, found)
	r.follow(unpaid)
	r.run("git commit -qam more && CI=true go test ./... && go tool humanish gate")
	r.follow(paid)
}

func (r *reader) follow(page string) {
	for _, block := range anyBlock.FindAllStringSubmatch(page, -1) {
		switch kind, text := block[1], block[2]; kind {
		case "go":
			r.write(strings.Fields(text)[1], text)
		case "diff":
			r.edit(text)
		case "text":
			r.sees(text)
		case "sh":
			r.run(text)
		default:
			r.t.Fatalf("a reader would not know what to do with a %s block", kind)
		}
	}
	r.succeeded()
}

func (r *reader) write(name, text string) {
	assert.NilError(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
}

// edit applies a diff whose first line is "--- NAME".
func (r *reader) edit(diff string) {
	head, body, _ := strings.Cut(diff, "\n")
	name := strings.TrimPrefix(head, "--- ")
	var before, after string
	for line := range strings.Lines(body) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	old, err := os.ReadFile(filepath.Join(r.dir, name))
	assert.Assert(r.t, err == nil && strings.Count(string(old), before) == 1, diff)
	r.write(name, strings.Replace(string(old), before, after, 1))
}

// run stays in the directory in which the commands end, as a shell does.
func (r *reader) run(commands string) {
	r.succeeded()
	pwd := filepath.Join(r.t.TempDir(), "pwd")
	r.result = icmd.RunCmd(icmd.Cmd{Command: []string{"sh", "-ec", `exec 2>&1; trap 'printf %s "$PWD" >"$0"' EXIT; ` + commands, pwd}, Dir: r.dir, Env: r.env})
	r.t.Logf("$ %s%s", commands, r.result.Combined())
	dir, err := os.ReadFile(pwd)
	assert.NilError(r.t, err)
	r.dir = string(dir)
}

// succeeded checks the last command, unless the page has shown what came of it.
func (r *reader) succeeded() {
	if r.result != nil {
		r.result.Assert(r.t, icmd.Success)
	}
}

func (r *reader) sees(lines string) {
	rest := r.result.Combined()
	for line := range strings.Lines(lines) {
		pattern := regexp.QuoteMeta(strings.Join(strings.Fields(line), " "))
		at := regexp.MustCompile(strings.NewReplacer("…", ".*", " ", `\s+`).Replace(pattern)).FindStringIndex(rest)
		if !assert.Check(r.t, at != nil, "the tutorial shows a line that was not printed: %s", line) {
			break
		}
		rest = rest[at[1]:]
	}
	assert.Equal(r.t, r.result.ExitCode != 0, strings.Contains(lines, "FAIL"), "the exit status is %d", r.result.ExitCode)
	r.result = nil
}
