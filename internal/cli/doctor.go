package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// trialLimit bounds the trial of a browser or a sandbox.
const trialLimit = 3 * time.Minute

// diagnosis is one of doctor's checks. Only a required one can fail the command.
type diagnosis struct {
	Name     string `json:"name"`
	OK       bool   `json:"ok"`
	Required bool   `json:"required"`
	Message  string `json:"message"`
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check what this machine can run",
		Long: `Check what this machine can run. It starts the browser and a bubblewrap sandbox
once, loads the project's labs, and says which keys are set without showing them.

It fails without a working browser, a place for evidence, or valid labs. Keys
and sandboxes are optional. No service is contacted.`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
}

func (a *app) doctor(ctx context.Context) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	checks := diagnose(ctx, p, func(doing string) {
		if !a.json {
			fmt.Fprintf(a.stderr, "Trying %s...\n", doing)
		}
	})
	ok := !slices.ContainsFunc(checks, func(d diagnosis) bool { return d.Required && !d.OK })
	return a.conclude(ok, map[string]any{"ok": ok, "version": version(), "checks": checks}, func(w io.Writer) {
		var rows [][]string
		for _, d := range checks {
			state := passOrFail(d.OK)
			if !d.OK && !d.Required {
				state = "-"
			}
			rows = append(rows, []string{state, d.Name, d.Message})
		}
		table(w, rows...)
	})
}

func diagnose(ctx context.Context, p project.Project, trying func(string)) []diagnosis {
	ctx, cancel := context.WithTimeout(ctx, trialLimit)
	defer cancel()
	var checks []diagnosis
	add := func(name string, required bool, message string, err error) {
		if err != nil {
			message = problemOf(err).Message
		}
		checks = append(checks, diagnosis{name, err == nil, required, message})
	}
	add("evidence", true, "kept in "+p.Store, tryStore(p))
	count, err := checkLabs(p)
	add("labs", true, words.Count(count, "valid YAML lab"), err)
	standing, err := budget.OpenProject(p.Store).Standing()
	add("budget", true, standing.String(), err)
	trying("the browser")
	path, err := engine.TryBrowser(ctx)
	add("browser", true, path, err)
	trying("a bubblewrap sandbox")
	add("bubblewrap", false, "runs a sandbox", engine.TrySandbox(ctx, labs.Bubblewrap{}))

	for _, program := range [][2]string{{"docker", "Docker sandboxes"}, {"git", "clones, and the commit in evidence"}} {
		path, err := exec.LookPath(program[0])
		if err != nil {
			err = errors.New("not on PATH; needed for " + program[1])
		}
		add(program[0], false, path, err)
	}
	for _, key := range [][2]string{{"OPENAI_API_KEY", "live runs of OpenAI's models"}, {"ANTHROPIC_API_KEY", "live runs of Claude"}, {"E2B_API_KEY", "E2B sandboxes"}} {
		var err error
		if os.Getenv(key[0]) == "" {
			err = errors.New("not set; needed only for " + key[1])
		}
		add(key[0], false, "set", err)
	}
	for _, file := range labFiles(p) {
		if lab, err := loadLab(p, file.path); err == nil {
			if host, err := modelServer(lab); host != "" || err != nil {
				add("lab "+file.name, false, "has what it needs to ask its model at "+host, err)
			}
		}
	}
	return checks
}

// modelServer returns the host of a lab's paid model, or "" if it has none. The
// error names a key or a header's variable that is missing.
func modelServer(lab labs.Lab) (host string, err error) {
	options, err := engine.AnalysisOptions(lab)
	if err != nil || options.Service == nil {
		return "", err
	}
	_, err = options.Service.Server()
	return options.Service.Host(), err
}

func tryStore(p project.Project) error {
	if err := p.Create(); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(p.Store, "doctor-")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

func checkLabs(p project.Project) (count int, err error) {
	listings := labListings(p)
	var invalid []string
	for _, listing := range listings {
		if listing.Error != nil {
			invalid = append(invalid, listing.Name)
		}
	}
	if len(invalid) > 0 {
		return 0, fmt.Errorf("not valid: %s; humanish lab list says why", strings.Join(invalid, ", "))
	}
	return len(listings), nil
}
