package host_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/internal/world/subject/host"
	"github.com/humanishtest/humanish/labs"
)

func TestAStuckCloseNamesItsRequest(t *testing.T) {
	begun, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	w := &subject.World{World: &labs.World{Vars: map[string]string{}}}
	assert.NilError(t, host.App(func(context.Context, *labs.World) (http.Handler, error) {
		return http.HandlerFunc(func(http.ResponseWriter, *http.Request) { close(begun); <-release }), nil
	}).Open(t.Context(), w))
	go func() {
		if answer, err := http.Get(w.URL + "/report?key=1"); err == nil {
			answer.Body.Close()
		}
	}()
	<-begun
	ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, errors.New("late"))
	defer cancel()
	assert.ErrorContains(t, w.Close(ctx), "the app is still serving GET /report (for ")
}
