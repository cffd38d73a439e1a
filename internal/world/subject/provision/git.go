package provision

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// git runs the user's git, with the user's settings and credentials. It writes to
// no repository that it only reads, and never asks a question.
func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	var out strings.Builder
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Stdout = dir, &out
	// A hook that runs the tests has these point at its own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	cmd.Env = slices.Concat(cmd.Env, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}, env)
	if log, err := proc.Run(ctx, cmd); err != nil {
		return "", subject.WithLog(fmt.Errorf("git %s: %w", args[0], err), log)
	}
	return out.String(), nil
}

// tokenVariable, if a Clone passes it on, also opens private repositories on GitHub.
const tokenVariable = "GITHUB_TOKEN"

var gitHubRepo = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]*/[A-Za-z0-9_.-]+$`)

// remote is where a Clone comes from.
type remote struct {
	// address is for git. name is for evidence, and holds no local path.
	address, name string
}

// locate prefers a repository on this machine to one of the same name on GitHub.
func locate(repo, base string) remote {
	local := resolve(repo, base)
	for _, marker := range []string{".git", "HEAD"} {
		if _, err := os.Stat(filepath.Join(local, marker)); err == nil {
			return remote{address: local, name: "local:" + filepath.Base(local)}
		}
	}
	if gitHubRepo.MatchString(repo) {
		return remote{address: "https://github.com/" + strings.TrimSuffix(repo, ".git") + ".git", name: repo}
	}
	if !strings.Contains(repo, ":") || strings.HasPrefix(repo, "file:") || filepath.IsAbs(repo) {
		return remote{address: repo, name: "local:" + filepath.Base(repo)}
	}
	return remote{address: repo, name: repo}
}

// packClone checks the repository out on this machine, so that the user's git
// credentials stay out of the sandbox. Its history goes in, but not its address.
func packClone(ctx context.Context, clone labs.Clone, from remote, token, scratch string) (*packed, error) {
	dir := filepath.Join(scratch, "clone")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	settings := [][2]string{{"core.autocrlf", "false"}, {"core.logAllRefUpdates", "false"}, {"maintenance.auto", "false"}}
	if token != "" {
		credentials := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
		settings = append(settings, [2]string{"http.https://github.com/.extraHeader", "Authorization: Basic " + credentials})
	}
	var commit string
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"fetch", "--quiet", "--depth=" + strconv.Itoa(cmp.Or(clone.Depth, 1)), "--", from.address, cmp.Or(clone.Ref, "HEAD") + ":refs/humanish/subject"},
		{"checkout", "--quiet", "--detach", "refs/humanish/subject"},
		{"rev-parse", "HEAD"},
	} {
		out, err := git(ctx, dir, configure(settings), args...)
		if err != nil {
			return nil, err
		}
		commit = strings.TrimSpace(out)
	}
	names, err := walk(dir, func(name string) bool { return name == ".git/FETCH_HEAD" })
	if err != nil {
		return nil, err
	}
	p, err := pack(ctx, dir, names, math.MaxInt64, scratch)
	if err != nil {
		return nil, err
	}
	p.commit, p.sha256 = commit, "" // git's own files differ from one clone to the next
	return p, nil
}

// configure adds git settings to those of the environment, off the command line.
func configure(settings [][2]string) (env []string) {
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, setting[1]))
		n++
	}
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", n))
}

func resolve(name, base string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(base, name)
}
