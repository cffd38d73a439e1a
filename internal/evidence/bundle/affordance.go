package bundle

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

func affordanceOf(a labs.Action) string {
	switch a.Kind {
	case labs.ActionWait, labs.ActionScreenshot, labs.ActionWaitFor, labs.ActionWaitUntil, labs.ActionInspect, labs.ActionPause:
		return AffordanceObservation
	case labs.ActionBack, labs.ActionForward:
		return AffordanceURL
	case labs.ActionNavigate:
		return addressClass(a.Text, AffordanceURL)
	case labs.ActionType:
		return addressClass(a.Text, AffordanceKeyboard)
	case labs.ActionFill:
		return AffordanceKeyboard
	case labs.ActionKeypress:
		if opensDevTools(a.Keys) {
			return AffordanceDevTools
		}
		return AffordanceKeyboard
	}
	return AffordancePointer
}

// addressClass classes text that may be meant for the address bar.
func addressClass(text, otherwise string) string {
	scheme, _, found := strings.Cut(strings.TrimSpace(text), ":")
	if !found {
		return otherwise
	}
	switch strings.ToLower(scheme) {
	case "javascript":
		return AffordanceScript
	case "devtools", "view-source":
		return AffordanceDevTools
	case "chrome", "about", "file":
		return AffordanceInternal
	case "http", "https":
		return AffordanceURL
	}
	return otherwise
}

func opensDevTools(keys []string) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(names, strings.ToLower(key)) })
	}
	return has("f12") || has("i", "j") && has("ctrl", "control", "cmd", "meta", "controlormeta") && has("shift", "alt", "option")
}

// AffordancesOf counts the classes of the actions among items. It is nil if there are none.
func AffordancesOf(items []Item) *AffordanceUse {
	use := &AffordanceUse{Schema: "humanish.affordance-use.v1", Counts: map[string]int{}}
	for i := range items {
		if class := items[i].Affordance; class != "" {
			use.Counts[class]++
			use.Total++
		}
	}
	if use.Total == 0 {
		return nil
	}
	use.ShortcutTotal = use.Counts[AffordanceScript] + use.Counts[AffordanceDevTools] + use.Counts[AffordanceInternal]
	return use
}
