package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Refuse leaves the record that fails the gate, for a lab that was to run and is
// not even passed to Run. The lab is the zero value if it could not be loaded.
// It returns why, redacted.
func Refuse(lab labs.Lab, opts Options, why error) error {
	r := newRun(lab, opts)
	if opts.Mode == "" && r.mode != labs.ModeDryRun {
		r.mode = ""
	}
	return r.refuse(why)
}

func (r *run) refuse(why error) error {
	const longest = 4 << 10
	if r.secrets == nil {
		_ = r.learnSecrets() // it only matters that none is shown
	}
	p, err := project.Find(r.opts.Dir)
	if err != nil {
		return r.redactor.Error(why)
	}
	origin := r.opts.Origin
	origin.Spec = r.redactor.Text(origin.Spec)
	reason := strings.ReplaceAll(why.Error(), " --dir "+p.Root, "") // a masked path could not be pasted
	refusal := bundle.Refusal{Lab: r.lab.ID, Mode: r.mode, Origin: origin, Reason: r.redactor.Clip(reason, longest)}
	if err := bundle.WriteRefusal(p, refusal); err != nil {
		why = errors.Join(why, fmt.Errorf("the gate will not know of this: %w", err))
	}
	return r.redactor.Error(why)
}
