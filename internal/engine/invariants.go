package engine

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// admitInvariants makes each invariant's script one expression, with its included
// files in front. The result passes through JSON in the page, so that one which
// cannot be sent throws.
func (r *run) admitInvariants() error {
	for _, invariant := range r.lab.Invariants {
		var included strings.Builder
		for _, path := range invariant.Include {
			source, err := os.ReadFile(path)
			if err != nil {
				return fmt.Errorf("the invariant %q cannot include a file: %w", invariant.Name, err)
			}
			included.WriteString(string(source) + "\n;\n")
		}
		if invariant.Always.IsZero() {
			invariant.Script = "(async function () {\n" + included.String() +
				"return JSON.parse(JSON.stringify(await (async () => {\n" + invariant.Script + "\n})() ?? null))\n}).call(window)"
		}
		r.invariants = append(r.invariants, invariant)
	}
	return nil
}

// Place implements surface.Checked. Its state has the view's controls, and is new after each write.
func (b *measuredBrowser) Place() surface.Place {
	j := b.Judge()
	if len(j.Steps()) == 0 {
		return surface.Place{}
	}
	step := j.Last()
	v, state := step.After, map[string]bool{}
	for _, c := range v.Controls {
		state[j.KeyOf(v, c)] = true
	}
	if step.Wrote() {
		state[fmt.Sprint("after step ", step.Step)] = true
	}
	return surface.Place{
		View: j.ViewOf(v), State: strings.Join(slices.Sorted(maps.Keys(state)), "\n"),
		Shown: v.URL != "" && !v.Foreign && v.Status < http.StatusBadRequest && step.Opened == nil,
	}
}

// Breach implements surface.Checked.
func (b *measuredBrowser) Breach(ctx context.Context, breach labs.Signal) {
	if len(b.Judge().Steps()) > 0 {
		found := []*rules.Finding{b.Judge().Custom(breach)}
		b.follower.addCauses(ctx, found)
		b.follower.portray(ctx, b.Judge().Last().Record, found)
	}
}
