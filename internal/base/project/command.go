package project

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
)

const commandPath = "github.com/humanishtest/humanish/humanishtest/cmd/humanish"

// Command returns what starts the humanish command here, for a message to print.
func Command() string {
	if _, err := exec.LookPath("humanish"); err == nil {
		return "humanish"
	}
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "humanish" && !filepath.IsAbs(os.Args[0]) {
		return Quote(os.Args[0])
	}
	if _, module := currentModule(); bytes.Contains(module, []byte(commandPath)) {
		return "go tool humanish"
	}
	return "humanish"
}

var modulePath = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

// TestCommand returns the go test command for the package in the working
// directory, with this binary's build tags. It works anywhere in the module.
func TestCommand() string {
	command := "go test"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				command += " " + Quote("-tags="+setting.Value)
			}
		}
	}
	dir, module := currentModule()
	if name := modulePath.FindSubmatch(module); name != nil {
		return command + " " + path.Join(string(name[1]), filepath.ToSlash(dir))
	}
	return command + " ."
}

// currentModule returns the working directory within its module, and that module's go.mod.
func currentModule() (dir string, module []byte) {
	here, _ := os.Getwd()
	root := moduleRoot(here)
	dir, _ = filepath.Rel(root, here)
	module, _ = os.ReadFile(filepath.Join(root, "go.mod"))
	return dir, module
}

var (
	plainWord = regexp.MustCompile(`^[\w@+=:,./-]+$`)
	// splitFlag matches what PowerShell takes apart, at a dot or a comma.
	splitFlag = regexp.MustCompile(`^-\w.*[.,]`)
)

// Quote makes text one word for the shell.
func Quote(text string) string {
	switch {
	case plainWord.MatchString(text) && !splitFlag.MatchString(text):
		return text
	case runtime.GOOS == "windows" || !strings.ContainsAny(text, "\"$`\\!"):
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
