package cli

import "github.com/spf13/cobra"

// verbGroup is one section of the help text.
type verbGroup struct {
	title string
	verbs []*cobra.Command
}

func (a *app) verbs() []verbGroup {
	return []verbGroup{
		{"Run labs", []*cobra.Command{
			a.runCommand(),
			a.stopCommand(),
			a.labCommand(),
			a.inspectCommand(),
		}},
		{"Judge evidence", []*cobra.Command{
			a.verifyCommand(),
			a.gateCommand(),
			a.acceptCommand(),
		}},
		{"Read and share evidence", []*cobra.Command{
			a.analyzeCommand(),
			a.runsCommand(),
			a.reviewCommand(),
			a.statsCommand(),
			a.compareCommand(),
			a.exportCommand(),
			a.feedbackCommand(),
		}},
		{"Watch", []*cobra.Command{
			a.serveCommand(),
			a.watchCommand(),
			a.tuiCommand(),
			a.catchCommand(),
		}},
		{"Keep house", []*cobra.Command{
			a.initCommand(),
			a.doctorCommand(),
			a.cleanupCommand(),
			a.reclaimCommand(),
			a.pruneCommand(),
		}},
	}
}
