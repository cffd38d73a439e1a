//go:build realapps

package realapps

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/humanishtest/humanish/labs"
)

func tiddlyWiki(t *testing.T) app {
	program, prepared := filepath.Join(npm(t, "tiddlywiki@5.4.1"), "tiddlywiki.js"), t.TempDir()
	run(t, nil, "node", program, filepath.Join(prepared, "wiki"), "--init", "server")
	return app{
		subject: labs.Command{Args: []string{"node", program, "{{DIR}}/wiki", "--listen", "host=127.0.0.1", "port={{PORT}}"}, Prepare: copyOf(prepared)},
		avoid:   []string{"more plugins", "plugin library"},
	}
}

func todoMVC(build string) func(*testing.T) app {
	return func(t *testing.T) app {
		files := http.FileServer(http.Dir(filepath.Join(npm(t, "todomvc@0.1.1"), "examples", build)))
		return app{subject: labs.Handler(func() http.Handler { return files })}
	}
}
