// Package fresh has twelve more reported defects, for a figure on a first try. It is
// run only on request, and says nothing more once rules have been tuned on it.
package fresh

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

// Apps returns the three apps.
func Apps() []defects.App { return []defects.App{crewbook, sondagem, vanlog} }
