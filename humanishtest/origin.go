package humanishtest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// These are fixed before any test can change the working directory.
var (
	packageDir, _ = os.Getwd()
	processID     = rand.Text()
)

// originOf names the test that runs a lab, so that the gate judges two tests
// with one lab id apart, and only the last attempt of each.
func originOf(t T, lab labs.Lab) bundle.Origin {
	if live, ok := t.(liveT); ok {
		t = live.T
	}
	var name string
	attempt := processID
	if inSpec(t) {
		spec := ginkgo.CurrentSpecReport()
		name = spec.FullText()
		if d := declarationOf(spec); d != nil && d.lab.ID == lab.ID {
			name = strings.Join(d.path, " ") // whichever of its specs comes first
		}
		config, _ := ginkgo.GinkgoConfiguration() // the processes of a parallel suite share their host
		attempt = fmt.Sprint(cmp.Or(config.ParallelHost, processID), config.RandomSeed, max(spec.NumAttempts, 1))
	} else if named, ok := t.(interface{ Name() string }); ok {
		name = named.Name()
	}
	if proj, err := project.Find(""); err == nil {
		if dir, err := filepath.Rel(proj.Root, packageDir); err == nil && dir != "." && filepath.IsLocal(dir) {
			name = filepath.ToSlash(dir) + ": " + name
		}
	}
	return bundle.Origin{Spec: name, Attempt: bundle.Digest16(attempt)}
}

// refuse tells the gate of a lab that is invalid, and returns why.
func refuse(t T, lab labs.Lab, why error) error {
	return engine.Refuse(lab, engine.Options{Origin: originOf(t, lab)}, why)
}
