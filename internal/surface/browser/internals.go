package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

// innerAria is what a custom element has told the browser of itself through its
// ElementInternals, which no script can read.
type innerAria struct {
	Role   string   `json:"role"`
	Label  string   `json:"label"`
	Value  string   `json:"value"`
	States []string `json:"states"`
}

// disclose tells the agent what the accessibility tree has of custom elements.
// It asks about one of each tag first, and then about the rest of those that had a role.
func (f *frame) disclose(ctx context.Context, custom []handle) error {
	for round := 0; round < 2 && len(custom) > 0; round++ {
		answers := map[handle]innerAria{}
		for _, h := range custom {
			aria, err := f.innerAria(ctx, h)
			if err != nil && !isStale(err) {
				return err
			}
			answers[h] = aria
		}
		var err error
		if custom, err = ask[[]handle](ctx, f, "disclose", answers); err != nil {
			return err
		}
	}
	return nil
}

func (f *frame) innerAria(ctx context.Context, h handle) (innerAria, error) {
	aria := innerAria{States: []string{}}
	object, err := f.evaluate(ctx, fmt.Sprintf("humanish('element', %d)", h), false)
	if err != nil {
		return aria, err
	}
	tree, err := chrome.Call(ctx, f.session, accessibility.GetPartialAXTree,
		accessibility.GetPartialAXTreeParams{ObjectID: object.ObjectID, FetchRelatives: new(false)})
	if err != nil || len(tree.Nodes) == 0 || tree.Nodes[0].Ignored {
		return aria, err
	}
	node := tree.Nodes[0]
	switch role := axText(node.Role); {
	case role == "generic" || role == "none" || role != strings.ToLower(role): // the browser's own roles have capitals
		return aria, nil
	case role == "image":
		aria.Role = "img"
	default:
		aria.Role = role
	}
	aria.Value = axText(node.Value)
	if node.Name != nil && slices.ContainsFunc(node.Name.Sources, func(s *accessibility.ValueSource) bool {
		return s.Attribute == "aria-label" && axText(s.Value) != "" && !s.Superseded
	}) {
		aria.Label = axText(node.Name)
	}
	for _, p := range node.Properties {
		switch name, value := string(p.Name), axText(p.Value); {
		case name == "expanded" && value == "false":
			aria.States = append(aria.States, "collapsed")
		case value == "true" && slices.Contains([]string{"checked", "disabled", "expanded", "pressed", "required", "selected"}, name):
			aria.States = append(aria.States, name)
		}
	}
	return aria, nil
}

func axText(v *accessibility.Value) string {
	if v == nil {
		return ""
	}
	var text string
	if json.Unmarshal(v.Value, &text) != nil {
		return string(v.Value)
	}
	return text
}
