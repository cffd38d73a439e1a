package engine

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// Check refuses a lab that could not run on any machine, and returns its
// warnings. It needs no key and starts nothing.
func Check(lab labs.Lab, proj project.Project) (warnings []string, err error) {
	if err := lab.Validate(); err != nil {
		return nil, err
	}
	actors, err := describeActors(lab)
	if err == nil {
		warnings, err = budget.OpenProject(proj.Store).Check(lab, payersOf(actors)...)
	}
	if err = errors.Join(err, checkLiterals(lab), checkPlane(lab)); err != nil {
		return nil, fmt.Errorf("lab %s: %w", lab.ID, err)
	}
	return slices.Concat(lab.Warnings(), warnings, analysisWarnings(lab, actors)), nil
}

// checkLiterals refuses a secret that was written into the lab as a plain value.
func checkLiterals(lab labs.Lab) error {
	env := serveOf(lab.Subject).Env
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if found := redact.Scan([]byte(env[name])); len(found) > 0 && (*redact.Redactor)(nil).Secrets(env[name]) != env[name] {
			return fmt.Errorf("the value of %s looks like %s; name it in PassEnv (subject.env) instead", name, found[0].Kind)
		}
	}
	return nil
}

func checkPlane(lab labs.Lab) error {
	if topologyOf(lab) == bundle.ConcurrentProvisioned && len(serveOf(lab.Subject).Seeds) == 0 {
		return errors.New("a concurrent shared world in a hosted sandbox needs a seed, to show that its state is synthetic")
	}
	return nil
}

// admit does everything that can refuse a run, before anything starts or costs.
func (r *run) admit() (err error) {
	if r.project, err = project.Find(r.opts.Dir); err != nil {
		return err
	}
	if r.warnings, err = Check(r.lab, r.project); err != nil {
		return err
	}
	if r.actors, err = describeActors(r.lab); err != nil {
		return err
	}
	if r.baseline, r.baselineFile, err = readBaseline(r.lab, r.project); err != nil {
		return fmt.Errorf("lab %s cannot start: %w", r.lab.ID, err)
	}
	r.budget = budget.OpenProject(r.project.Store)
	if r.mode == labs.ModeReplay {
		r.makeFree()
	}
	unset := r.learnSecrets() // a dry run needs none of them, but must show none either
	if r.sessions, err = r.planSessions(); err == nil && r.mode != labs.ModeDryRun {
		err = r.admitToRun(unset)
	}
	if err != nil {
		return fmt.Errorf("lab %s cannot start: %w", r.lab.ID, err)
	}
	return nil
}

// makeFree disables analysis and E2B for a replay.
func (r *run) makeFree() {
	r.lab.Analysis, r.lab.Repeat = labs.Analysis{Off: true}, 0
	if _, hosted := r.lab.Sandbox.(labs.E2B); hosted {
		r.lab.Sandbox = labs.Bubblewrap{}
		r.warnings = append(r.warnings, "a replay spends nothing, so it ran in bubblewrap instead of E2B")
	}
}

func (r *run) admitToRun(unsetSecrets error) error {
	if r.mode == labs.ModeLive && r.lab.Paid() {
		if !r.opts.Armed {
			return errors.New("it can cost money, and only ginkgo -label-filter=live or humanish run --live allows that")
		}
		if _, err := r.budget.Admit(r.lab, payersOf(r.actors)...); err != nil {
			return err
		}
	}
	return errors.Join(unsetSecrets, r.admitInvariants(), r.admitRecording(), r.checkActors(), r.checkAnalysis(), r.checkSurface(), r.checkSandbox())
}

// learnSecrets makes every value that must not be shown known to the redactor.
// Its error names those that are not set.
func (r *run) learnSecrets() (unset error) {
	keys := vars.ServiceKeys()
	if r.lab.Mail != nil {
		keys = append(keys, r.lab.Mail.ExternalTokenEnv)
	}
	for _, key := range keys {
		// Local servers take any word for a key, and a word must not vanish from pages.
		if value := strings.TrimSpace(os.Getenv(key)); len(value) >= 8 {
			r.redactor.Add("", value)
		}
	}
	r.secrets = map[string]string{}
	for _, secret := range r.lab.Secrets {
		if secret.Value == "" {
			secret.Value = os.Getenv(secret.Name)
		}
		if secret.Value == "" {
			unset = errors.Join(unset, fmt.Errorf("the secret %s has no value; set the variable of that name", secret.Name))
		}
		r.secrets[secret.Name] = secret.Value
		r.redactor.Add(secret.Name, secret.Value)
	}

	for _, cookie := range r.lab.Browser.Cookies {
		if cookie != nil && !strings.Contains(cookie.Value, "{{") { // an invalid lab comes here too
			r.redactor.Add("", cookie.Value)
		}
	}

	r.learnFromProse()

	passed := passEnvOf(r.lab.Subject)
	for _, name := range passed {
		r.redactor.Add("", os.Getenv(name))
	}
	_, err := subject.Passed(passed)
	return errors.Join(unset, err)
}

// learnFromProse learns the credentials that the lab's own texts give away.
func (r *run) learnFromProse() {
	if address, ok := r.lab.Subject.(labs.URL); ok {
		r.redactor.Address(string(address))
	}
	r.redactor.Prose(r.lab.Mission)
	for _, task := range r.lab.Tasks {
		r.redactor.Prose(task.Goal)
	}
	for _, p := range r.lab.Participants {
		r.redactor.Prose(p.Instruction)
		r.redactor.Address(p.Target + " " + p.Entry)
	}
}
