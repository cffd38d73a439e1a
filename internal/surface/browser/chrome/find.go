package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Find returns the browser to start: HUMANISH_BROWSER, or else the headless
// shell, or else a full browser. Only a full browser can be visible.
func Find(visible bool) (string, error) {
	if name := os.Getenv("HUMANISH_BROWSER"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("HUMANISH_BROWSER does not name a program: %w", err)
		}
		return filepath.Abs(path)
	}
	if found := installed(visible); len(found) > 0 {
		return found[0], nil
	}
	return "", errors.New("no browser was found: " + installAdvice(visible) + ", or set HUMANISH_BROWSER to the path of Chromium, Chrome or Edge")
}

// installed returns the browsers of this machine, the preferred first and each once.
func installed(visible bool) []string {
	names := fullBrowsers()
	if !visible {
		names = slices.Concat([]string{"chromium-headless-shell", "chrome-headless-shell", "headless_shell", "headless-shell"}, names)
	}
	var found []string
	seen := map[string]bool{}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if real, _ := filepath.EvalSymlinks(path); err == nil && !seen[real] {
			found, seen[real] = append(found, path), true
		}
	}
	return found
}

// isUbuntu is true also of the systems built on it. They have no Chromium package but a snap.
func isUbuntu() bool {
	release, _ := os.ReadFile("/etc/os-release")
	return strings.Contains(string(release), "ubuntu")
}

func fullBrowsers() []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			for _, root := range []string{"/", os.Getenv("HOME")} {
				names = append(names, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, app := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
				if root := os.Getenv(variable); root != "" {
					names = append(names, filepath.Join(root, app))
				}
			}
		}
	}
	return names
}

func installAdvice(visible bool) string {
	switch {
	case runtime.GOOS == "darwin":
		return `run "brew install --cask google-chrome"`
	case runtime.GOOS == "windows":
		return `run "winget install Google.Chrome"`
	case isUbuntu():
		return `install Google Chrome's .deb, or run "sudo snap install chromium"`
	case visible:
		return `run "sudo apt-get install chromium"`
	}
	return `run "sudo apt-get install chromium-headless-shell"`
}
