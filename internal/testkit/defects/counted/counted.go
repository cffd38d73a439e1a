// Package counted is the third of the corpus that is only counted. Whoever works
// on the explorer or its rules must not read it, or its figure stops saying how
// they do on apps that they have not seen.
package counted

import (
	"embed"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

//go:embed *.html
var files embed.FS

type (
	kinds = []labs.SignalKind
	steps = []labs.Action
)

// Apps returns the apps with reported defects, and then the sound ones.
func Apps() []defects.App { return append([]defects.App{appA, appB, appC}, sound...) }
