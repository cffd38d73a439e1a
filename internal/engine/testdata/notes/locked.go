package notes

import (
	"context"
	"io"
	"net/http"
	"sync"
)

// Locked returns an app whose Tidy holds a lock, and waits until the server closes. Its first page may need that lock too.
func Locked(firstPageToo bool) http.Handler {
	var mu sync.Mutex
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		if firstPageToo {
			mu.Lock()
			defer mu.Unlock()
		}
		_, _ = io.WriteString(w, `<!doctype html><title>Notes</title><form method=post action=/tidy><button>Tidy</button></form><button>Pin</button>`)
	})
	wait := func(server context.Context) {
		<-server.Done() // mark:waits
	}
	mux.HandleFunc("POST /tidy", func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		wait(r.Context().Value(http.ServerContextKey).(*http.Server).BaseContext(nil)) // mark:tidies
	})
	return mux
}
