// Package progress tells a person who is waiting that long work is going on.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// every is the time between two reports of the same work.
const every = 30 * time.Second

// After writes what is being done once that has taken longer than quiet, and
// again every half minute. Nothing is written after done has returned.
func After(w io.Writer, quiet time.Duration, doing string) (done func()) {
	return Of(w, quiet, func() string { return doing })
}

// Of is After for work that can say how far it has got.
func Of(w io.Writer, quiet time.Duration, doing func() string) (done func()) {
	began, stop := time.Now(), make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for wait := quiet; ; wait = every {
			select {
			case <-stop:
				return
			case <-time.After(wait):
				fmt.Fprintf(w, "humanish: still %s (%s)\n", doing(), time.Since(began).Round(time.Second))
			}
		}
	})
	return func() {
		close(stop)
		reporter.Wait()
	}
}
