package bundle

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
)

// gitTimeout bounds the wait for git in a huge or locked work tree.
const gitTimeout = 5 * time.Second

// Git is the project's state in counts alone.
type Git struct {
	Schema     string    `json:"schema"`
	Status     string    `json:"status"`
	CapturedAt time.Time `json:"capturedAt"`
	Head       struct {
		ShortSHA *string `json:"shortSha"`
		RefState string  `json:"refState"`
	} `json:"head"`
	Changes struct {
		Staged    int `json:"staged"`
		Unstaged  int `json:"unstaged"`
		Untracked int `json:"untracked"`
		Total     int `json:"total"`
	} `json:"changes"`
	// Note has a fixed wording for each status; humanish accepts no other.
	Note string `json:"note"`
}

func unknownGit(at time.Time) Git {
	g := Git{Schema: "humanish.git-state.v1", Status: "unavailable", CapturedAt: at, Note: "Git status could not be captured."}
	g.Head.RefState = "unknown"
	return g
}

func captureGit(dir string, at time.Time) Git {
	g := unknownGit(at)
	if !inWorkTree(dir) {
		g.Status, g.Note = "missing", "No git work tree was detected."
		return g
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", "--no-optional-locks", "-c", "core.fsmonitor=false",
		"status", "--porcelain=v2", "--branch", "--no-ahead-behind")
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, proc.Env(nil), time.Second
	out, err := cmd.Output()
	if err != nil {
		return g
	}
	g.Head.RefState = "attached"
	for line := range strings.Lines(string(out)) {
		g.count(strings.Fields(line))
	}
	g.Status, g.Note = "clean", "Git work tree was clean; branch names, remotes, paths, and file names were not captured."
	if g.Changes.Total > 0 {
		g.Status, g.Note = "dirty", "Git work tree had changes; only counts were captured, not branch names, remotes, paths, or file names."
	}
	return g
}

// count takes in one line of git's status.
func (g *Git) count(fields []string) {
	switch {
	case len(fields) > 0 && fields[0] == "?":
		g.Changes.Untracked++
		g.Changes.Total++
	case len(fields) < 3:
	case fields[0] != "#":
		g.Changes.Total++
		if !strings.HasPrefix(fields[1], ".") {
			g.Changes.Staged++
		}
		if !strings.HasSuffix(fields[1], ".") {
			g.Changes.Unstaged++
		}
	case fields[2] == "(initial)":
		g.Head.RefState = "unborn"
	case fields[2] == "(detached)":
		g.Head.RefState = "detached"
	case fields[1] == "branch.oid":
		g.Head.ShortSHA = new(fields[2][:min(12, len(fields[2]))])
	}
}

func inWorkTree(dir string) bool {
	for ; dir != ""; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return false
}
