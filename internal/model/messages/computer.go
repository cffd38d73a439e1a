package messages

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/image/draw"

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

// The service refuses a larger image than these allow.
const (
	maxSide        = 2576
	tile, maxTiles = 28, 4784
	// A request with more than manyImages has a lower limit.
	manyImages, maxSideOfMany = 20, 2000
)

func longestSide(req model.Request) int {
	images := 0
	for _, m := range req.Messages {
		for _, part := range m.Parts {
			images += min(len(part.PNG), 1)
		}
	}
	if images > manyImages {
		return maxSideOfMany
	}
	return maxSide
}

// shown returns the size at which the model sees a screen.
func shown(s model.Screen, side int) model.Screen {
	long := max(s.Width, s.Height, 1)
	for n := min(long, side); ; n-- {
		w, h := max(s.Width*n/long, 1), max(s.Height*n/long, 1)
		if (w+tile-1)/tile*((h+tile-1)/tile) <= maxTiles {
			return model.Screen{Width: w, Height: h}
		}
	}
}

// fit shrinks a PNG that the service would refuse.
func fit(data []byte, side int) []byte {
	c, err := png.DecodeConfig(bytes.NewReader(data))
	size := shown(model.Screen{Width: c.Width, Height: c.Height}, side)
	if err != nil || size.Width == c.Width && size.Height == c.Height {
		return data
	}
	large, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return data
	}
	small := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
	draw.ApproxBiLinear.Scale(small, small.Rect, large, large.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, small) // a buffer cannot fail
	return out.Bytes()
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

// stepsOf returns what a call of a member stands for, in pixels of the screen.
func stepsOf(member string, raw json.RawMessage, screen model.Screen) []model.Step {
	invalid := func(format string, args ...any) []model.Step {
		return []model.Step{{Invalid: fmt.Sprintf(format, args...)}}
	}
	var in input
	if json.Unmarshal(raw, &in) != nil {
		return invalid("the arguments of %.40s are malformed", member)
	}
	size := shown(screen, maxSide)
	point := func(xy []float64) (labs.Point, bool) {
		if len(xy) != 2 || math.Abs(xy[0])+math.Abs(xy[1]) > 1e6 {
			return labs.Point{}, false
		}
		return labs.Point{
			X: int(math.Round(xy[0] * float64(screen.Width) / float64(size.Width))),
			Y: int(math.Round(xy[1] * float64(screen.Height) / float64(size.Height))),
		}, true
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
		if in.Coordinate == nil {
			a.X, a.Y, placed = screen.Width/2, screen.Height/2, true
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
	if !placed {
		return invalid("%s needs a coordinate", member)
	}
	return []model.Step{{Action: a}}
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
