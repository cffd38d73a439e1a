package labs

import (
	"regexp"
	"strings"

	"github.com/humanishtest/humanish/internal/base/yamlfile"
)

// yamlOrigin is what a loaded lab remembers of its file, so that problems and
// warnings speak of the keys and lines that its author wrote.
type yamlOrigin struct {
	file *yamlfile.File
	// keys gives the key for a field of Lab, or for the start of a field's path.
	keys   map[string]string
	unused []string
	// needsExecutor is set for a local-app subject.
	needsExecutor bool
}

var wordStart = regexp.MustCompile(`(^|\.)[A-Z]+`)

// key returns the key that stands for a field, such as subject.serve.url for Subject.Serve.URL.
func (o *yamlOrigin) key(field string) string {
	prefix := field
	for prefix != "" && o.keys[prefix] == "" {
		prefix = prefix[:max(0, strings.LastIndexAny(prefix, ".["))]
	}
	rest := wordStart.ReplaceAllStringFunc(field[len(prefix):], strings.ToLower)
	if strings.HasSuffix(strings.ToLower(rest), "timeout") || strings.HasSuffix(rest, ".every") {
		rest += "Ms"
	}
	return o.keys[prefix] + rest
}
