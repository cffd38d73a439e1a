package surface

import (
	"context"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// Explorable is an executor that gives facts.
type Explorable interface {
	// TargetOf names a control of the latest view, in a form that finds it in another
	// run. title is that of its row, if it has one. The target is zero if the control is gone.
	TargetOf(ctx context.Context, c facts.Control, title string) (labs.Target, error)
}

// Restorer is an executor that can be put back as it was opened.
type Restorer interface {
	// Restore brings back its cookies, its storage and its first page, and calls
	// setUp. None of that is the participant's doing, so it gives no facts.
	Restore(ctx context.Context, setUp func() error) error
}

// SampleFiles are small files that a browser makes when an upload names one.
var SampleFiles = []string{"sample.png", "sample.txt", "sample.csv", "sample.json", "sample.pdf"}
