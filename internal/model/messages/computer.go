package messages

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

const toolset = "computer"

// computerToolset withholds the members for which a surface has no action.
func computerToolset() object {
	configs := object{}
	for _, member := range []string{"zoom", "cursor_position", "hold_key", "left_mouse_down", "left_mouse_up", "triple_click"} {
		configs[member] = object{"enabled": false}
	}
	return object{"type": "computer_toolset_20260801", "configs": configs}
}

// CheckComputerUse refuses a model that is known not to take the toolset.
func CheckComputerUse(name string) error {
	if version, ok := model.Claude(name); ok && version < 4.8 {
		return fmt.Errorf("the model %q does not take Anthropic's computer toolset; choose Opus 4.8 or a later model, or the mode %s", name, labs.AnthropicTools)
	}
	return nil
}

const (
	pixelsPerNotch = 100
	maxRepeats     = 100
	maxWaitSeconds = 30
)

// input holds the arguments of every member.
type input struct {
	Coordinate []float64
	Start      []float64 `json:"start_coordinate"`
	Text       string
	Direction  string  `json:"scroll_direction"`
	Amount     float64 `json:"scroll_amount"`
	Repeat     int
	Duration   float64
}

// stepsOf returns what a call of a member stands for.
func stepsOf(member string, raw json.RawMessage) []model.Step {
	invalid := func(format string, args ...any) []model.Step {
		return []model.Step{{Invalid: fmt.Sprintf(format, args...)}}
	}
	var in input
	if json.Unmarshal(raw, &in) != nil {
		return invalid("the arguments of %.40s are malformed", member)
	}
	point := func(xy []float64) (labs.Point, bool) {
		if len(xy) != 2 || math.Abs(xy[0])+math.Abs(xy[1]) > 1e6 {
			return labs.Point{}, false
		}
		return labs.Point{X: int(math.Round(xy[0])), Y: int(math.Round(xy[1]))}, true
	}
	at, placed := point(in.Coordinate)
	a := labs.Action{Kind: labs.ActionClick, X: at.X, Y: at.Y, Keys: chord(in.Text)}
	switch member {
	case "left_click":
	case "right_click", "middle_click":
		a.Button = strings.TrimSuffix(member, "_click")
	case "double_click":
		a.Kind = labs.ActionDoubleClick
	case "mouse_move":
		a.Kind = labs.ActionMove
	case "left_click_drag":
		from, ok := point(in.Start)
		a, placed = labs.Action{Kind: labs.ActionDrag, Path: []labs.Point{from, at}, Keys: a.Keys}, placed && ok
	case "scroll":
		way, ok := map[string]labs.Point{"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}}[in.Direction]
		if !ok {
			return invalid("scroll needs a scroll_direction")
		}
		far := int(min(max(in.Amount, 1), maxRepeats) * pixelsPerNotch)
		a.Kind, a.DX, a.DY = labs.ActionScroll, way.X*far, way.Y*far
	case "type":
		a, placed = labs.Type(in.Text), true
	case "key":
		var steps []model.Step
		for keys := range strings.FieldsSeq(in.Text) {
			steps = append(steps, model.Step{Action: labs.Press(chord(keys)...)})
		}
		if len(steps) == 0 || in.Repeat > maxRepeats/len(steps) {
			return invalid("key needs a text, and presses at most %d keys", maxRepeats)
		}
		return slices.Repeat(steps, max(in.Repeat, 1))
	case "wait":
		a, placed = labs.Action{Kind: labs.ActionWait, Wait: time.Duration(min(max(in.Duration, 0), maxWaitSeconds) * float64(time.Second))}, true
	case "screenshot":
		a, placed = labs.Action{Kind: labs.ActionScreenshot}, true
	default:
		return invalid("the action kind %.40q is not supported", member)
	}
	atPointer := in.Coordinate == nil && slices.Contains([]labs.ActionKind{labs.ActionClick, labs.ActionDoubleClick, labs.ActionScroll}, a.Kind)
	if !placed && !atPointer {
		return invalid("%s needs a coordinate", member)
	}
	return []model.Step{{Action: a, AtPointer: atPointer}}
}

// chord splits keys that are named as xdotool names them, such as ctrl+Page_Down.
func chord(text string) (keys []string) {
	named := map[string]string{"plus": "+", "minus": "-", "equal": "=", "comma": ",", "period": ".", "slash": "/", "prior": "PageUp", "next": "PageDown"}
	text, plus := strings.CutSuffix(strings.TrimSpace(text), "+")
	for key := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '+' }) {
		if other, ok := named[strings.ToLower(key)]; ok {
			key = other
		} else if len(key) > 1 {
			key = strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(key, "KP_"), "_L"), "_R"), "_", "")
		}
		keys = append(keys, key)
	}
	if plus {
		keys = append(keys, "+")
	}
	return keys
}
