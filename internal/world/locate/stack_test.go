package locate_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/world/applog"
	"github.com/humanishtest/humanish/internal/world/locate"
)

type statusWriter struct{ http.ResponseWriter }

func (w statusWriter) WriteHeader(status int) { w.ResponseWriter.WriteHeader(status) }

func recovering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if recover() != nil {
				apologise(w, "sorry")
			}
		}()
		next.ServeHTTP(statusWriter{w}, r)
	})
}

func apologise(w http.ResponseWriter, text string) {
	http.Error(w, text, http.StatusInternalServerError) // helper
}

func first(words []string) string {
	return words[0] // first
}

func refusing(w http.ResponseWriter, r *http.Request) {
	_, _ = io.ReadAll(r.Body) // reading
	apologise(w, "no")        // refusing
}

func panicking(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, first(nil)) // panicking
}

func TestTheCodeThatServedARequest(t *testing.T) {
	root, err := os.Getwd()
	assert.NilError(t, err)
	source, err := os.ReadFile("stack_test.go")
	assert.NilError(t, err)
	for _, c := range []struct {
		app  http.Handler
		want string
	}{
		{http.HandlerFunc(panicking), "first panicking panicking"},
		{recovering(http.HandlerFunc(panicking)), "first panicking panicking"},
		{recovering(http.HandlerFunc(refusing)), "refusing helper"},
		{http.TimeoutHandler(http.HandlerFunc(refusing), time.Minute, ""), "reading"},
		{http.NotFoundHandler(), ""},
	} {
		var log applog.Log
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader("a=1"))
		log.Serve(c.app, httptest.NewRecorder(), request)
		record, _ := log.Find(http.MethodPost, request.URL, time.Now())
		served := locate.New(root).Served(record)
		var marks []string
		for _, place := range slices.Concat(served.Panic, served.Handler, served.Helpers) {
			_, mark, _ := strings.Cut(strings.Split(string(source), "\n")[place.Line-1], "// ")
			marks = append(marks, mark)
		}
		assert.Check(t, strings.Join(marks, " ") == c.want, "got %v, want %s", served, c.want)
	}
}
