//go:build unix

package docker

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
)

func TestPodmansWordForAMissingImageLeadsToAPull(t *testing.T) {
	dir := t.TempDir()
	const script = `#!/bin/sh
if [ "$1" = pull ]; then : >"$0.pulled"; exit; fi
if [ -e "$0.pulled" ]; then echo plan9/amd64; exit; fi
echo "Error: app:1: image not known" >&2; exit 125`
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "docker"), []byte(script), 0o700))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	assert.ErrorContains(t, (&backend{image: "app:1"}).prepare(t.Context()), "is for plan9/amd64")
}
