package chrome

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// oldest is the first major version in which settling can rely on Page.frameStartedNavigating.
const oldest = 134

// startLimit is how long a browser may take to answer before the next is tried.
const startLimit = time.Minute

// Start starts or joins a browser. ctx bounds only the start. If Find chose the
// program, one that does not start, or is too old, is followed by the next one found.
func Start(ctx context.Context, config Config) (*Browser, error) {
	programs := []string{config.Program}
	if found := installed(config.Visible); config.Remote == "" && os.Getenv("HUMANISH_BROWSER") == "" && slices.Index(found, config.Program) == 0 {
		programs = found
	}
	var failures []error
	for i, program := range programs {
		attempt, cancel := ctx, func() {}
		if i < len(programs)-1 {
			attempt, cancel = context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("it did not answer within %s", startLimit))
		}
		config.Program = program
		b, err := start(attempt, config)
		cancel()
		if err == nil {
			b.Program, b.PassedOver = program, failures
			return b, nil
		}
		if len(programs) == 1 || ctx.Err() != nil || errors.Is(err, errNoScreen) {
			return nil, err
		}
		failures = append(failures, fmt.Errorf("%s: %w", program, err))
	}
	return nil, fmt.Errorf("none of the %d browsers found can be used:\n%w", len(programs), errors.Join(failures...))
}

// checkVersion refuses a product such as "Chrome/120.0.6099.71". One that it cannot read passes.
func checkVersion(product string) error {
	_, version, _ := strings.Cut(product, "/")
	major, _, _ := strings.Cut(version, ".")
	if n, err := strconv.Atoi(major); err == nil && n < oldest {
		return fmt.Errorf("the browser, %s, is too old: labs need version %d or later; update it, or set HUMANISH_BROWSER to a newer one", product, oldest)
	}
	return nil
}

// tempRoot is where a browser's directory is made, or "" for the usual place. A
// snap has a /tmp of its own, which we could neither read nor clean.
func tempRoot(program string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil || !isSnap(program) {
		return "", nil //nolint:nilerr // without a home there is only the usual place
	}
	root := filepath.Join(home, "snap", "chromium", "common")
	return root, os.MkdirAll(root, 0o700)
}

// isSnap knows the snap's own link, and Ubuntu's chromium-browser, a script that starts it.
func isSnap(program string) bool {
	real, err := filepath.EvalSymlinks(program)
	if err != nil || runtime.GOOS != "linux" {
		return false
	}
	f, err := os.Open(real)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 16<<10))
	return filepath.Base(real) == "snap" || bytes.HasPrefix(head, []byte("#!")) && bytes.Contains(head, []byte("/snap/bin/chromium"))
}

// tooLongForSocket reports whether the socket that a full browser makes in its
// temporary directory would pass the 107 bytes that Linux allows such a path.
func tooLongForSocket(dir string) bool {
	return runtime.GOOS == "linux" && len(dir+"/.org.chromium.Chromium.XXXXXX/SingletonSocket") > 100
}
