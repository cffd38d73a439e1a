package sandbox

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"time"
)

// killGrace bounds the wait for a killed program's last output.
const killGrace = 5 * time.Second

// ExitError reports that a program ran and ended with a status other than 0.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// Shell returns the arguments that run a shell line.
func Shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// Run runs cmd to its end. A status other than 0 is an *ExitError. If ctx ends
// first, the program's process group is killed and ctx's error returned.
func Run(ctx context.Context, box Box, cmd Cmd) error {
	process, err := box.Start(ctx, cmd)
	if err != nil {
		return err
	}
	status, err := process.Wait(ctx)
	if err != nil {
		process.Kill()
		select {
		case <-process.Done():
		case <-time.After(killGrace):
		}
		return err
	}
	if status != 0 {
		return &ExitError{Status: status}
	}
	return nil
}

// WriteFile puts one file into a box. A relative name is taken from Box.Dir.
func WriteFile(ctx context.Context, box Box, name string, data []byte, mode fs.FileMode) error {
	archive, err := FileArchive(path.Base(name), data, mode)
	if err != nil {
		return err
	}
	return box.Put(ctx, path.Dir(name), archive)
}

// FileArchive returns a tar archive of one file.
func FileArchive(name string, data []byte, mode fs.FileMode) (*bytes.Buffer, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := w.WriteHeader(&tar.Header{Name: name, Mode: int64(mode.Perm()), Size: int64(len(data))}); err != nil {
		return nil, err
	}
	if _, err := w.Write(data); err != nil {
		return nil, err
	}
	return &archive, w.Close()
}
