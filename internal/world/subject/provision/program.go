package provision

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// maxUpload bounds the file that a command-line subject copies in.
const maxUpload = 256 << 20

// Program is the subject.Source of a command-line subject. A world is a box in
// which it has been installed; a surface then starts it.
type Program struct {
	source *Source
	upload string
}

// Terminal returns the source of a program that participants use on a terminal.
func Terminal(t labs.Terminal, options Options) Program {
	return Program{&Source{Options: options, serve: labs.Serve{Install: t.Install, Env: t.Env, Network: t.Network}}, t.Upload}
}

// Product returns the source of a product that an agent tries.
func Product(p labs.Product, options Options) Program {
	return Program{&Source{Options: options, serve: labs.Serve{Install: p.Install}}, p.Upload}
}

// Open implements subject.Source.
func (p Program) Open(ctx context.Context, w *subject.World) error {
	s := p.source
	if err := refuseKeys(s.serve.Env); err != nil {
		return err
	}
	archive, err := p.archive()
	if err != nil {
		return fmt.Errorf("upload: %w", err)
	}
	box, err := s.Backend.Create(ctx, sandbox.Spec{Owner: w.ID, Network: s.serve.Network || s.serve.Install != ""})
	if err != nil {
		return err
	}
	w.Cleanup(box.Release)
	w.Box, w.Dial, w.Vars["DIR"] = box, box.Dial, box.Dir()
	if archive != nil {
		if err := s.phase(w.ID, "upload", func() error { return box.Put(ctx, ".", archive) }); err != nil {
			return err
		}
	}
	sh := s.shell(box, w.ID, w.Vars, w.Env)
	w.Exec = sh.exec
	if err := sh.step(ctx, "install", s.serve.Install, defaultBuildTimeout); err != nil {
		return err
	}
	if !s.serve.Network {
		if err := box.Offline(ctx); err != nil {
			return fmt.Errorf("take the network away after install: %w", err)
		}
	}
	return exposeServices(ctx, w)
}

// Env returns the variables of the program in a world that has been opened.
func (p Program) Env(w *subject.World) []string {
	return p.source.shell(w.Box, w.ID, w.Vars, w.Env).env
}

// archive packs the file to upload, if there is one.
func (p Program) archive() (io.Reader, error) {
	if p.upload == "" {
		return nil, nil
	}
	project, err := os.OpenRoot(p.source.Project)
	if err != nil {
		return nil, err
	}
	defer project.Close()
	info, err := project.Stat(p.upload)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("the project, %s, has no file %s", p.source.Project, p.upload)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file; pack a directory into an archive, and unpack it in Install", p.upload)
	case info.Size() > maxUpload:
		return nil, fmt.Errorf("%s is larger than %d MiB", p.upload, maxUpload>>20)
	}
	data, err := project.ReadFile(p.upload)
	if err != nil {
		return nil, err
	}
	return sandbox.FileArchive(info.Name(), data, info.Mode())
}
