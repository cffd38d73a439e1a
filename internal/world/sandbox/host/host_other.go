//go:build !unix

package host

import (
	"errors"
	"os"
)

func openTerminal() (control, device *os.File, err error) { return nil, nil, errors.ErrUnsupported }

func groupExists(int) bool { return false }
