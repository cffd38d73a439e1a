package engine

import (
	"errors"
	"fmt"
	"os"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/labs"
)

// Choice is how a lab is to be run.
type Choice struct {
	Mode labs.Mode
	// Held says why Mode is a dry run that nobody asked for, or is nil.
	Held error
}

// The reasons that hold a lab to a dry run, beside one that wraps recording.ErrMissing.
var (
	ErrDeclaredDry = errors.New("the lab is declared a dry run")
	ErrPaid        = errors.New("the lab can cost money")
)

// Choose is the one choice of mode. Given no mode, it chooses the most that
// costs nothing. Choosing labs.ModeLive arms nothing; see Options.Armed.
func Choose(lab labs.Lab, asked labs.Mode) Choice {
	switch {
	case asked == labs.ModeDryRun:
		return Choice{Mode: asked}
	case lab.DryRun:
		return Choice{labs.ModeDryRun, ErrDeclaredDry}
	case asked != "":
		return Choice{Mode: asked}
	case !lab.Paid() && !lab.Replay:
		return Choice{Mode: labs.ModeLive}
	case lab.Recording == "":
		return Choice{labs.ModeDryRun, ErrPaid}
	}
	// In CI the replay goes ahead and fails: a recording that was not committed is a mistake.
	if err := CheckRecording(lab); errors.Is(err, recording.ErrMissing) && os.Getenv("CI") == "" {
		return Choice{labs.ModeDryRun, fmt.Errorf("lab %s cannot be replayed: %w", lab.ID, err)}
	}
	return Choice{Mode: labs.ModeReplay}
}
