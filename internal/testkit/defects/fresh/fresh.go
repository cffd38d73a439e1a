// Package fresh has twelve more reported defects, for a figure on a first try. It is
// run only on request, and says nothing more once rules have been tuned on it.
package fresh

import "github.com/humanishtest/humanish/internal/testkit/defects"

// Apps returns the three apps.
func Apps() []defects.App { return nil }
