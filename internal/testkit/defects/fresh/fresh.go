// Package fresh is for reported defects that give a figure on a first try. It is
// run only on request, and says nothing more once rules have been tuned on it.
package fresh

import "github.com/humanishtest/humanish/internal/testkit/defects"

// Apps returns the apps, of which there are none at present.
func Apps() []defects.App { return nil }
