package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"
)

func TestOnlyLongWorkIsReported(t *testing.T) {
	for takes, want := range map[time.Duration]string{
		time.Second: "",
		time.Minute: "humanish: still building (5s)\nhumanish: still building (35s)\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			done := After(&out, 5*time.Second, "building")
			time.Sleep(takes)
			done()
			time.Sleep(time.Hour)
			assert.Equal(t, out.String(), want)
		})
	}
}
