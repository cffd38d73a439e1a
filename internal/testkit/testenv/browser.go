package testenv

import "github.com/humanishtest/humanish/internal/surface/browser/chrome"

// Browser returns the path of the browser that labs will use, and otherwise
// does as Lack does.
func Browser(t T) string {
	t.Helper()
	Slow(t, "a browser")
	path, err := chrome.Find(false)
	if err != nil {
		Lack(t, "a browser ("+err.Error()+")")
	}
	return path
}
