package serve

import (
	"fmt"
	"os/exec"
	"runtime"
)

// OpenBrowser shows a page in the user's own browser, which outlives this process.
func OpenBrowser(url string) error {
	cmd := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", url)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot open a browser: %w", err)
	}
	go func() { _ = cmd.Wait() }() // the address has been printed too
	return nil
}
