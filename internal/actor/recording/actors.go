package recording

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Describe says what an actor is, for a recording's header. A model's name is
// only what was asked for, so a server other than OpenAI's is pointed out. Its
// address is not given: that may be private, and its port may change.
func Describe(actor labs.Actor) string {
	switch a := actor.(type) {
	case labs.Steps:
		return "labs.Script (fixed steps, no model)"
	case labs.Rule:
		return "labs.Rule (a Go function, no model)"
	case labs.Custom:
		return "labs.Custom (" + cmp.Or(a.Model, "no model named") + ")"
	case labs.OpenAI:
		mode, model := cmp.Or(a.Mode, labs.OpenAIComputerUse), cmp.Or(a.Model, "the default model")
		if base := cmp.Or(a.BaseURL, os.Getenv("OPENAI_BASE_URL")); base != "" && !hosted(base) {
			return fmt.Sprintf("%s (a server that is not OpenAI's, asked for %s)", mode, model)
		}
		return fmt.Sprintf("%s (%s)", mode, model)
	case labs.LocalAgent:
		return "labs.LocalAgent (" + strings.TrimSpace(cmp.Or(a.Program, "codex")+" "+a.Model) + ")"
	}
	return fmt.Sprintf("%T", actor)
}

func hosted(base string) bool {
	u, err := url.Parse(base)
	return err == nil && strings.HasSuffix("."+u.Hostname(), ".api.openai.com")
}

// withActors returns list with those of actors added that it lacks.
func withActors(list []string, actors ...string) []string {
	list = slices.Clone(list)
	for _, actor := range actors {
		if !slices.Contains(list, actor) {
			list = append(list, actor)
		}
	}
	return list
}
