package redact

import (
	"path"
	"slices"
	"strings"
)

var (
	pathBytes        = classBut("\"'`<>\\()[]{},;:|?#")
	windowsPathBytes = classBut("\"'`<>()[]{},;:|?")
)

// unixPath matches an absolute path of which isLocal accepts what follows the anchor.
func unixPath(isLocal func(rest string) bool) func(string, int, int) (int, int, bool) {
	return func(s string, at, after int) (int, int, bool) {
		isFileURL := strings.HasSuffix(s[:at], "file://")
		if !isFileURL && !startsPath(s, at) {
			return 0, 0, false
		}
		end := pathBytes.skip(s, after)
		rest := strings.TrimRight(s[after:end], ".!*")
		if rest == "" || !isFileURL && !isLocal(rest) {
			return 0, end, false
		}
		return at, after + len(rest), true
	}
}

// startsPath reports whether a slash at i begins a path, rather than
// continuing a URL or another path.
func startsPath(s string, i int) bool {
	return i == 0 || strings.IndexByte("/._-~%#]}", s[i-1]) < 0 && startsWord(s, i)
}

func anyPath(string) bool { return true }

// macHome tells /Users/alice from the route /Users/Edit/5.
func macHome(rest string) bool {
	return 'a' <= rest[0] && rest[0] <= 'z' || linuxHome(rest)
}

// linuxHome tells /home/runner/x and /home/alice/go/x from the route
// /home/feed/x, by a stock account or by names that only files have.
func linuxHome(rest string) bool {
	account, below, _ := strings.Cut(rest, "/")
	return slices.Contains(stockAccounts, account) || namesFiles(below)
}

func namesFiles(rest string) bool {
	for segment := range strings.SplitSeq(rest, "/") {
		if strings.HasPrefix(segment, ".") || slices.Contains(stockDirectories, segment) {
			return true
		}
	}
	extension := path.Ext(rest)
	return len(extension) > 1 && strings.IndexByte(letters, extension[1]) >= 0 && !slices.Contains(pageExtensions, extension)
}

var (
	stockAccounts = strings.Fields("user runner ubuntu debian ec2-user node vscode codespace circleci jenkins " +
		"travis gitlab-runner buildkite vagrant linuxbrew")
	stockDirectories = strings.Fields("go src bin tmp work workspace code dev git repo repos project projects " +
		"node_modules Desktop Documents Downloads Library Projects")
	pageExtensions = strings.Fields(".html .htm .php .asp .aspx .jsp")
)

func windowsHome(s string, at, after int) (int, int, bool) {
	colon := backslashes.skipBack(s, at, 8) - 1
	if colon < 1 || s[colon] != ':' || strings.IndexByte(letters, s[colon-1]) < 0 || !startsWord(s, colon-1) {
		return 0, 0, false
	}
	// Each level of quoting doubles both separators alike.
	name := backslashes.skip(s, after)
	if name-after != at-colon-1 || name == len(s) || !alphanumeric.has(s[name]) {
		return 0, 0, false
	}
	return colon - 1, windowsPathBytes.skip(s, name), true
}

// dirSpans finds the paths at or below dirs.
func dirSpans(s string, dirs []string) (spans []span) {
	for _, dir := range dirs {
		done := 0
		for _, sp := range appendMatches(nil, s, dir, MaskLocalPath) {
			if sp.start >= done && startsPath(s, sp.start) && (sp.end == len(s) || !base64URL.has(s[sp.end])) {
				sp.end = windowsPathBytes.skip(s, sp.end)
				spans, done = append(spans, sp), sp.end
			}
		}
	}
	return spans
}
