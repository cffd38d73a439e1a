package link

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/humanishtest/humanish/internal/base/proc"
)

// Launch starts a program whose standard input and output are a guest's, and
// connects to it. The caller must Disconnect and then stop the program.
func (l *Link) Launch(ctx context.Context, cmd *exec.Cmd, sharesNetwork bool) (*proc.Process, error) {
	stdin, toGuest, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromGuest, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, pipes{stdin, toGuest}.Close())
	}
	conn := pipes{fromGuest, toGuest}
	cmd.Stdin, cmd.Stdout = stdin, stdout
	process, err := proc.Start(cmd)
	_ = pipes{stdin, stdout}.Close()
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	if err := l.Connect(ctx, conn, sharesNetwork); err != nil {
		l.Disconnect()
		stopErr := process.Stop(context.WithoutCancel(ctx))
		if said := strings.TrimSpace(process.Tail()); said != "" && ctx.Err() == nil {
			err = errors.New(said)
		}
		return nil, errors.Join(fmt.Errorf("the sandbox did not start: %w", err), stopErr)
	}
	return process, nil
}

type pipes struct{ r, w *os.File }

func (p pipes) Read(b []byte) (int, error)  { return p.r.Read(b) }
func (p pipes) Write(b []byte) (int, error) { return p.w.Write(b) }
func (p pipes) Close() error                { return errors.Join(p.r.Close(), p.w.Close()) }
