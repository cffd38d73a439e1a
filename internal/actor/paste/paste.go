// Package paste writes what a page offers as steps to paste into a lab.
package paste

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// Syntax is the language of a lab.
type Syntax struct {
	comment string
	// Step writes one step of those that a page can offer.
	Step func(labs.Action) string
}

// The syntaxes.
var (
	Go   = Syntax{"//", goStep}
	YAML = Syntax{"#", yamlStep}
)

const mostOptions = 8

// Page writes a line for each offer. Every text of the page goes through redact, and is quoted.
func (s Syntax) Page(page surface.Inspection, redact func(string) string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %q at %q", s.comment, redact(page.Title), redact(page.URL))
	if page.Status >= http.StatusBadRequest {
		fmt.Fprintf(&out, ", which answered %d %s", page.Status, http.StatusText(page.Status))
	}
	out.WriteString("\n")
	for _, offer := range page.Offers {
		a, t := &offer.Step, &offer.Step.Target
		for _, text := range []*string{&a.Text, &t.Name, &t.Label, &t.Text, &t.CSS, &t.Within, &t.Column, &t.Section} {
			*text = redact(*text)
		}
		notes := append([]string{}, offer.States...)
		for i, option := range offer.Options {
			if i == mostOptions {
				notes = append(notes, fmt.Sprintf("or %d more", len(offer.Options)-i))
				break
			}
			notes = append(notes, "or "+strconv.Quote(redact(option)))
		}
		out.WriteString(s.Step(*a))
		if len(notes) > 0 {
			fmt.Fprintf(&out, " %s %s", s.comment, strings.Join(notes, ", "))
		}
		out.WriteString("\n")
	}
	if page.More > 0 {
		fmt.Fprintf(&out, "%s and %d more controls\n", s.comment, page.More)
	} else if len(page.Offers) == 0 {
		fmt.Fprintf(&out, "%s the page shows no control and no heading\n", s.comment)
	}
	return out.String()
}

// forms gives each kind's constructor and YAML action, and says whether it takes a value.
var forms = map[labs.ActionKind]struct {
	goName, yamlName string
	value            bool
}{
	labs.ActionClick: {"Click", "click", false}, labs.ActionWaitFor: {"WaitFor", "waitFor", false},
	labs.ActionCheck: {"Check", "check", false}, labs.ActionUncheck: {"Uncheck", "uncheck", false},
	labs.ActionFill: {"Fill", "fill", true}, labs.ActionSelect: {"Select", "select", true},
	labs.ActionUpload:       {"Upload", "upload", true},
	labs.ActionAcceptDialog: {"AcceptDialog", "acceptDialog", true}, labs.ActionDismissDialog: {"DismissDialog", "dismissDialog", false},
}

func goStep(a labs.Action) string {
	var args []string
	if !a.Target.IsZero() {
		args = append(args, Target(a.Target))
	}
	if forms[a.Kind].value {
		args = append(args, strconv.Quote(a.Text))
	}
	return fmt.Sprintf("labs.%s(%s),", forms[a.Kind].goName, strings.Join(args, ", "))
}

// Target returns t as Go source.
func Target(t labs.Target) string {
	bare, in := t.In(""), ""
	if t.Within != "" {
		in = fmt.Sprintf(".In(%q)", t.Within)
	}
	switch bare {
	case labs.Button(t.Name):
		return fmt.Sprintf("labs.Button(%q)%s", t.Name, in)
	case labs.Link(t.Name):
		return fmt.Sprintf("labs.Link(%q)%s", t.Name, in)
	case labs.Role(t.Role, t.Name):
		return fmt.Sprintf("labs.Role(%q, %q)%s", t.Role, t.Name, in)
	case labs.Field(t.Label):
		return fmt.Sprintf("labs.Field(%q)%s", t.Label, in)
	case labs.Text(t.Text):
		return fmt.Sprintf("labs.Text(%q)%s", t.Text, in)
	case labs.CSS(t.CSS):
		return fmt.Sprintf("labs.CSS(%q)%s", t.CSS, in)
	}
	return "labs.Target{" + strings.Join(fields(t, "Role Name Label Text CSS Within Column Section Exact Nth Of"), ", ") + "}"
}

func yamlStep(a labs.Action) string {
	keys := append([]string{"action: " + forms[a.Kind].yamlName}, fields(a.Target, "role name field text selector within column section exact nth of")...)
	if a.Kind == labs.ActionUpload {
		keys = append(keys, `files: [""]`)
	} else if forms[a.Kind].value {
		keys = append(keys, "value: "+strconv.Quote(a.Text))
	}
	return "- {" + strings.Join(keys, ", ") + "}"
}

// fields writes those of a target that are set, under names. Go and YAML read the values alike.
func fields(t labs.Target, names string) []string {
	values := []any{t.Role, t.Name, t.Label, t.Text, t.CSS, t.Within, t.Column, t.Section, t.Exact, t.Nth, t.Of}
	var set []string
	for i, name := range strings.Fields(names) {
		if v := values[i]; v != "" && v != false && v != 0 {
			set = append(set, fmt.Sprintf("%s: %#v", name, v))
		}
	}
	return set
}
