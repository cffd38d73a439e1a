package engine

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/internal/world/subject/host"
	"github.com/humanishtest/humanish/internal/world/subject/provision"
	"github.com/humanishtest/humanish/labs"
)

// newSource returns what makes the lab's worlds. It starts nothing, since a dry
// run calls it too.
func (r *run) newSource() subject.Source {
	switch s := r.lab.Subject.(type) {
	case labs.App:
		return host.App(s)
	case labs.Handler:
		return host.App(func(context.Context, *labs.World) (http.Handler, error) { return s(), nil })
	case labs.Command:
		return host.Command(s)
	case labs.URL:
		return host.URL(s)
	case labs.Tree:
		return provision.Tree(s, r.provisioning())
	case labs.Clone:
		return provision.Clone(s, r.provisioning())
	case labs.Terminal:
		return provision.Terminal(s, r.provisioning())
	case labs.Product:
		return provision.Product(s, r.provisioning())
	}
	return nil // labs.Synthetic, which is never opened
}

// recordSubject records the subject's provenance, or that it is not pinned.
func (r *run) recordSubject() {
	record := bundle.Subject{Source: bundle.SourceAppURL, EnvNames: slices.Sorted(slices.Values(passEnvOf(r.lab.Subject)))}
	if source, ok := r.source.(interface{ Provenance() bundle.Subject }); ok {
		record = source.Provenance()
	}
	if record.Description = describeSubject(r.lab); record.Commit == "" && record.ArchiveSHA256 == "" {
		record.Description += ", not pinned to a commit or an archive"
	}
	r.bundle.Subject(record)
}

func describeSubject(lab labs.Lab) string {
	in := " in " + sandboxName(lab.Sandbox)
	switch s := lab.Subject.(type) {
	case labs.App, labs.Handler:
		return "a handler in this process"
	case labs.Command:
		return "the program " + filepath.Base(s.Args[0]) + " on this machine"
	case labs.URL:
		return "the running app at " + string(s)
	case labs.Tree:
		return "the working tree" + in
	case labs.Clone:
		if name := provision.RepoName(s, ""); name != "" {
			return "a clone of " + name + in
		}
		return "a clone" + in
	case labs.Terminal:
		return strings.TrimSpace("the terminal program "+s.Name) + in
	case labs.Product:
		return "the product " + s.Name + in
	case labs.Synthetic:
		if len(s.Repos) > 0 {
			return fmt.Sprintf("%d repositories, planned only", len(s.Repos))
		}
	}
	return "this project, planned only"
}

func sandboxName(s labs.Sandbox) string {
	switch s := s.(type) {
	case labs.Docker:
		return "a container of " + s.Image
	case labs.E2B:
		return "an E2B sandbox"
	case labs.Host:
		return "a directory of this machine, with no sandbox"
	}
	return "a bubblewrap sandbox"
}

func serveOf(s labs.Subject) labs.Serve {
	switch s := s.(type) {
	case labs.Tree:
		return s.Serve
	case labs.Clone:
		return s.Serve
	case labs.Terminal:
		return labs.Serve{Install: s.Install, Env: s.Env, Network: s.Network}
	}
	return labs.Serve{}
}

func passEnvOf(s labs.Subject) []string {
	if command, ok := s.(labs.Command); ok {
		return command.PassEnv
	}
	return serveOf(s).PassEnv
}
