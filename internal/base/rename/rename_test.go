package rename

import (
	"os"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

func TestOnlyABusyFileIsTriedAgain(t *testing.T) {
	answers := []error{&os.LinkError{Err: accessDenied}, &os.LinkError{Err: sharingViolation}, os.ErrNotExist, nil}
	next := func() (err error) {
		err, answers = answers[0], answers[1:]
		return err
	}
	assert.ErrorIs(t, whileBusy(time.Hour, next), os.ErrNotExist)
	assert.ErrorIs(t, whileBusy(time.Millisecond, func() error { return accessDenied }), accessDenied)
}
