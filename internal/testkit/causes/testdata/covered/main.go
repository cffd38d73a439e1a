// Command covered is an app of two pages that ends as the recipe for coverage asks.
package main

import (
	"context"
	"io"
	"net/http"
	"os"
	"os/signal"
	"syscall"
)

func home(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, `<!doctype html><a href="/seen">Next</a>`)
}

func seen(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Seen") }

func unseen(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Unseen") }

func main() {
	http.HandleFunc("/", home)
	http.HandleFunc("/seen", seen)
	http.HandleFunc("/unseen", unseen)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	go http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil)
	<-ctx.Done()
}
