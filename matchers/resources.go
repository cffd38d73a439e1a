package matchers

import (
	"errors"
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/report/explain"
)

// LeaveNoSandbox holds when the end of every sandbox that a run made was
// confirmed, by its id. One that Serve.Keep retained counts as left. For a run
// that made no sandbox it is an error, since it would hold by accident.
func LeaveNoSandbox() types.GomegaMatcher {
	return &matcher{name: "LeaveNoSandbox", claim: "leave no sandbox", judge: func(e evidence) (finding, error) {
		made := len(e.run.Resources)
		if made == 0 {
			return finding{}, errors.New("the run made no sandbox")
		}
		var left []string
		for _, r := range e.run.Resources {
			switch {
			case r.Kept:
				left = append(left, explain.Line(r.Provider+" "+r.ID+" was kept"))
			case !r.Released:
				left = append(left, explain.Line(r.Provider+" "+r.ID+" is not known to be gone"))
			}
		}
		if len(left) == 0 {
			return finding{holds: true, but: fmt.Sprintf("it released %d of %[1]d", made)}, nil
		}
		advice := "To end what is left: " + project.Command() + " reclaim --run " + explain.Line(e.run.RunID)
		return finding{but: fmt.Sprintf("it left %d of %d", len(left), made), details: append([]string{advice}, left...)}, nil
	}}
}
