package model

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/image/draw"

	"github.com/humanishtest/humanish/internal/budget"
)

var claudeName = regexp.MustCompile(`^claude-(?:[a-z]+-(\d+(?:-\d\b)?))?`)

// Claude returns the version of the Claude that a name stands for, in any server's
// spelling. One that has no number is taken to be the newest.
func Claude(name string) (version float64, ok bool) {
	m := claudeName.FindStringSubmatch(budget.Family(name))
	if m == nil {
		return 0, false
	}
	version, err := strconv.ParseFloat(strings.Replace(m[1], "-", ".", 1), 64)
	if err != nil {
		return math.Inf(1), true
	}
	return version, true
}

// ImageLimit is the largest image that a model sees whole: its longer Side in pixels,
// and its area in Tiles. A service shrinks a larger one in silence, or refuses it.
// The zero value is no limit.
type ImageLimit struct{ Side, Tiles int }

// ClaudesImageLimit returns the limit of the Claude with that name, or of a current one.
func ClaudesImageLimit(name string) ImageLimit {
	if version, ok := Claude(name); ok && version < 4.7 {
		return ImageLimit{Side: 1568, Tiles: 1568}
	}
	return ImageLimit{Side: 2576, Tiles: 4784}
}

// ScreenOf returns the size of a PNG, which is zero if it is none.
func ScreenOf(frame []byte) Screen {
	c, _ := png.DecodeConfig(bytes.NewReader(frame))
	return Screen{Width: c.Width, Height: c.Height}
}

// Shown returns the size to which Fit shrinks a screen.
func (l ImageLimit) Shown(s Screen) Screen {
	const tile = 28
	long := max(s.Width, s.Height)
	for n := min(long, l.Side); n > 0; n-- {
		w, h := max(s.Width*n/long, 1), max(s.Height*n/long, 1)
		if (w+tile-1)/tile*((h+tile-1)/tile) <= l.Tiles {
			return Screen{Width: w, Height: h}
		}
	}
	return s
}

// Fit shrinks a PNG that is past the limit.
func (l ImageLimit) Fit(frame []byte) []byte {
	screen := ScreenOf(frame)
	size := l.Shown(screen)
	if size == screen {
		return frame
	}
	large, err := png.Decode(bytes.NewReader(frame))
	if err != nil {
		return frame
	}
	small := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
	draw.ApproxBiLinear.Scale(small, small.Rect, large, large.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, small) // a buffer cannot fail
	return out.Bytes()
}
