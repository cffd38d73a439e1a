package budget

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A process locks a file for each of its holds, and the system lifts the lock
// when the process dies. That tells a hold that is worth waiting for from one
// that will never be settled.

func (p *Project) marker(hold string) string {
	return filepath.Join(p.dir, "under-way-"+filepath.Base(hold))
}

// mark says that the request of a hold is under way, until unmark is called. If
// the file cannot be locked, other processes only fail to wait for the request.
func (p *Project) mark(hold string) (unmark func()) {
	lock := flock.New(p.marker(hold))
	_, _ = lock.TryLock()
	return func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}
}

// mayClear reports whether need would be admitted if the requests that are
// under way cost nothing. The ledger must be locked.
func (p *Project) mayClear(need int64) bool {
	rest := p.page
	rest.holds = map[string]int64{}
	for hold, usd := range p.page.holds {
		if !p.underWay(hold) {
			rest.holds[hold] = usd
		}
	}
	return p.standing(&rest).admits(need)
}

func (p *Project) underWay(hold string) bool {
	lock := flock.New(p.marker(hold), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryLock()
	_ = lock.Close()
	if free {
		_ = os.Remove(lock.Path())
	}
	return err == nil && !free
}
