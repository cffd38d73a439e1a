//go:build unix

package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// lostInShell matches the variables that a shell, or macOS, does not pass on.
var lostInShell = regexp.MustCompile(`^(?:DYLD_|\d|\w[^=]*[^\w=][^=]*=)`)

// announce makes cmd tell the watchdog its id before it becomes its program. It
// holds the watchdog's pipe from the moment that it exists, so however soon we
// are killed, the watchdog hears of it before it begins to clean up.
func (w *watchdog) announce(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	program := cmd.Path
	if !filepath.IsAbs(program) {
		dir, _ := filepath.Abs(cmd.Dir)
		program = filepath.Join(dir, program)
	}
	if _, err := exec.LookPath(program); err != nil { // the shell would only give a status
		return err
	}
	env := cmd.Environ()
	if len(cmd.Args) > 0 && findsFirst(env, cmd.Args[0], program) {
		program = cmd.Args[0] // programs call themselves by it in their messages
	}
	cmd.ExtraFiles = append(slices.Clip(cmd.ExtraFiles), w.pipe)
	script := fmt.Sprintf(`echo $$ >&%[1]d && exec "$@" %[1]d>&-`, 2+len(cmd.ExtraFiles))
	if !slices.ContainsFunc(env, func(pair string) bool { return strings.HasPrefix(pair, "PWD=") }) {
		script = "unset PWD; " + script
	}
	var restore []string
	if lost := slices.DeleteFunc(env, func(pair string) bool { return !lostInShell.MatchString(pair) }); len(lost) > 0 {
		restore = append([]string{"/usr/bin/env"}, lost...)
	}
	cmd.Path, cmd.Args = "/bin/sh", slices.Concat([]string{"sh", "-c", script, "sh"}, restore, []string{program}, cmd.Args[min(1, len(cmd.Args)):])
	return nil
}

// findsFirst reports whether a shell with that environment takes name for program.
func findsFirst(env []string, name, program string) bool {
	if strings.HasPrefix(name, "-") {
		return false
	}
	if strings.Contains(name, "/") {
		return name == program
	}
	for _, pair := range env {
		path, ok := strings.CutPrefix(pair, "PATH=")
		if !ok {
			continue
		}
		for _, dir := range filepath.SplitList(path) {
			if file, err := exec.LookPath(filepath.Join(dir, name)); err == nil || !filepath.IsAbs(dir) {
				return file == program
			}
		}
	}
	return false
}
