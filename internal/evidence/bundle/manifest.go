package bundle

import (
	"slices"
	"strings"
)

// Manifest lists the sealed files. Its digests show damage, not authorship:
// whoever can edit a file can renew them.
type Manifest struct {
	Schema string       `json:"schema"`
	RunID  string       `json:"runId"`
	Files  []SealedFile `json:"files"`
}

// SealedFile is a file as it was when the run ended.
type SealedFile struct {
	Path   string `json:"path"`
	Size   int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// EncodeManifest returns the one valid spelling of a manifest, so that a change
// to the manifest itself shows too.
func EncodeManifest(runID string, files []SealedFile) []byte {
	sorted := slices.SortedFunc(slices.Values(files), func(a, b SealedFile) int { return strings.Compare(a.Path, b.Path) })
	return Indented(Manifest{ManifestSchema, runID, sorted})
}

// Sealed reports whether the manifest must list a file of that name. What is
// derived, or written after the run, is scanned but not sealed.
func Sealed(name string) bool {
	if dir, _, nested := strings.Cut(name, "/"); nested {
		return dir != "observer" && dir != "feedback" && dir != "analysis" && !strings.HasPrefix(dir, "analysis-")
	}
	for _, index := range []string{StatusFile, ReclaimFile} {
		if name == index || strings.HasPrefix(name, index+".") && strings.HasSuffix(name, tempSuffix) {
			return false
		}
	}
	return name != ManifestFile
}
