package signals

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Script gives a signal's steps as text to paste into a lab, and names the
// language. That is YAML if asked for and possible, and Go otherwise.
func Script(s labs.Signal, yaml bool) (text, language string) {
	if text, ok := yamlSteps(s.Steps); yaml && ok {
		return text, "YAML"
	}
	if len(s.Reproduce) == 0 {
		return "", ""
	}
	return "labs.Script(\n\t" + strings.Join(s.Reproduce, ",\n\t") + ",\n)", "Go"
}

var yamlActions = map[labs.ActionKind]string{
	labs.ActionNavigate: "goto", labs.ActionClick: "click", labs.ActionDoubleClick: "doubleClick", labs.ActionMove: "hover",
	labs.ActionFill: "fill", labs.ActionSelect: "select", labs.ActionCheck: "check", labs.ActionUncheck: "uncheck",
	labs.ActionUpload: "upload", labs.ActionType: "type", labs.ActionKeypress: "press", labs.ActionBack: "back", labs.ActionForward: "forward",
	labs.ActionAcceptDialog: "acceptDialog", labs.ActionDismissDialog: "dismissDialog", labs.ActionWait: "wait", labs.ActionWaitFor: "waitFor",
}

func yamlSteps(steps []labs.SignalStep) (text string, ok bool) {
	text = "steps:"
	for _, step := range steps {
		if yamlActions[step.Do] == "" {
			return "", false
		}
		text += "\n  - { " + strings.Join(yamlKeys(step), ", ") + " }"
	}
	return text, len(steps) > 0
}

// yamlKeys quotes as Go does, whose escapes are all YAML's too.
func yamlKeys(step labs.SignalStep) []string {
	keys := []string{"action: " + yamlActions[step.Do]}
	add := func(applies bool, format string, args ...any) {
		if applies {
			keys = append(keys, fmt.Sprintf(format, args...))
		}
	}
	for _, key := range [][2]string{
		{"role", step.Role}, {"name", step.Name}, {"field", step.Label}, {"text", step.Text},
		{"selector", step.CSS}, {"within", step.Within}, {"column", step.Column}, {"section", step.Section},
	} {
		add(key[1] != "", "%s: %q", key[0], key[1])
	}
	add(step.Exact, "exact: true")
	add(step.Nth > 0, "nth: %d, of: %d", step.Nth, step.Of)
	add(step.Do == labs.ActionNavigate, "path: %q", step.Value)
	add(step.Do == labs.ActionFill || step.Do != labs.ActionNavigate && step.Value != "", "value: %q", step.Value)
	add(len(step.Keys) > 0, "keys: %s", yamlList(step.Keys))
	add(len(step.Files) > 0, "files: %s", yamlList(step.Files))
	add(step.Do == labs.ActionWait, "timeoutMs: 1000")
	return keys
}

func yamlList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
