//go:build unix && !agents

package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/world/sandbox"
)

// programs returns a directory that holds codex and claude.
func programs(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"codex", "claude"} {
		script := fmt.Sprintf("#!/bin/sh\nGORACE=atexit_sleep_ms=0 exec %s stand-in %s \"$@\"\n", sandbox.Quote(self(t)), name)
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755))
	}
	return dir
}
