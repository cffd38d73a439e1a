package sandbox

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// PollInterval is the pause between looks at something that gives no notice.
const PollInterval = 50 * time.Millisecond

var localID = regexp.MustCompile(`^humanish-box-[a-z2-7]{16}$`)

// NewID returns an id for a resource that we name ourselves.
func NewID() string { return "humanish-box-" + strings.ToLower(rand.Text()[:16]) }

// CheckID refuses what NewID cannot have returned, so that an id read from a
// file is never taken for a path, a flag or a prefix.
func CheckID(id string) error {
	if !localID.MatchString(id) {
		return fmt.Errorf("%q is not a sandbox's id: %w", id, ErrForeign)
	}
	return nil
}

// Announce tells Created, if it is set, of id.
func (s Spec) Announce(id string) error {
	if s.Created == nil {
		return nil
	}
	return s.Created(id)
}

// CacheDir returns a directory for what is costly to make and safe to delete.
func CacheDir(name string) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("sandboxes need a cache directory: %w", err)
	}
	dir := filepath.Join(base, "humanish", name)
	return dir, os.MkdirAll(dir, 0o700)
}

// Quote returns args as a shell line that means exactly those words.
func Quote(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; !plainWord.MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:@-]+$`)
