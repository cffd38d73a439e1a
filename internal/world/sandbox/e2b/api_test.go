package e2b

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/world/sandbox"
)

// account grants one create in each interval.
type account struct {
	interval time.Duration

	mu   sync.Mutex
	next time.Time
}

func (a *account) RoundTrip(*http.Request) (*http.Response, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	w := httptest.NewRecorder()
	if time.Now().Before(a.next) {
		w.WriteHeader(http.StatusTooManyRequests)
	} else {
		a.next = time.Now().Add(a.interval)
		fmt.Fprint(w, `{"sandboxID":"i1"}`)
	}
	return w.Result(), nil
}

func (a *account) backend() *backend {
	b := &backend{apiURL: "account://api", transport: &http.Transport{}}
	b.transport.RegisterProtocol("account", a)
	return b
}

func TestTwentySandboxesStartOnAnAccountThatGetsOneASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := (&account{interval: time.Second}).backend()
		var all sync.WaitGroup
		for range 20 {
			all.Go(func() {
				_, err := b.allocate(t.Context(), sandbox.Spec{})
				assert.Check(t, err)
			})
		}
		all.Wait()
	})
}

func TestACreateThatIsAlwaysRefusedIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		_, err := (&account{next: began.Add(time.Hour)}).backend().allocate(t.Context(), sandbox.Spec{})
		assert.ErrorContains(t, err, "lower the lab's Concurrency")
		assert.Assert(t, time.Since(began) <= createPatience && time.Since(began) > createPatience-10*time.Second)
	})
}
