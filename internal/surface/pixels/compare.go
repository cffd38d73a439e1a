package pixels

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
)

// faintestEdge is the least step from one pixel to the next, out of 255, that is the edge of a letter and not a shimmer.
const faintestEdge = 5

// box is the part of a word that is in the window.
type box struct {
	Area
	// Plain is set if the word can be painted with the marker.
	Plain bool
	word  int
}

// look notes which of words show in the window as it stands. It returns those that are in it.
func (c *check) look(ctx context.Context, words []int) (inWindow []int, err error) {
	boxes, err := c.boxes(ctx, words)
	if err != nil || len(boxes) == 0 {
		return nil, err
	}
	for _, b := range boxes {
		inWindow = append(inWindow, b.word)
	}
	area := around(boxes)
	take := func(paint string) (p picture) {
		if err == nil {
			p, err = c.capture(ctx, area, inWindow, paint)
		}
		return p
	}
	// One picture settles the usual case: a line through a word shows, so nothing lies over it, and something is drawn there.
	struck := take("strike")
	boxes = slices.DeleteFunc(boxes, func(b box) bool {
		c.shown[b.word] = err == nil && b.Plain && struck.hasLettersAroundLine(b.middle())
		return c.shown[b.word]
	})
	if len(boxes) == 0 {
		return inWindow, nil
	}
	drawn, marked, blank, again := take(""), take("marker"), take("blank"), take("")
	if err != nil {
		return nil, err
	}
	for _, b := range boxes {
		// Where the picture changes by itself, the difference may be that of something that moves over the word.
		r := drawn.rect(b.Area)
		uncovered := !b.Plain || !drawn.hasEdges(&again, r) || marked.markerShare(r) > 0.3
		c.shown[b.word] = uncovered && drawn.hasEdges(&blank, r) && again.hasEdges(&blank, r)
	}
	return inWindow, nil
}

// middle is the part of a word's box into which no neighbour reaches.
func (b box) middle() Area {
	fifth := (b.Bottom - b.Top) / 5
	return Area{b.Left + 2, b.Top + fifth, b.Right - 2, b.Bottom - fifth}
}

func (c *check) boxes(ctx context.Context, words []int) (boxes []box, err error) {
	if len(words) == 0 {
		return nil, nil
	}
	var all []*box
	err = c.doc.Call(ctx, &all, "wordBoxes", words)
	for i, b := range all {
		if b != nil {
			b.word = words[i]
			boxes = append(boxes, *b)
		}
	}
	return boxes, err
}

func around(boxes []box) Area {
	all := boxes[0].Area
	for _, b := range boxes {
		all = Area{min(all.Left, b.Left), min(all.Top, b.Top), max(all.Right, b.Right), max(all.Bottom, b.Bottom)}
	}
	return Area{math.Floor(all.Left), math.Floor(all.Top), math.Ceil(all.Right), math.Ceil(all.Bottom)}
}

// picture is what the screen showed of an area.
type picture struct {
	*image.RGBA
	area Area
}

func (c *check) capture(ctx context.Context, area Area, words []int, paint string) (picture, error) {
	if err := c.doc.Call(ctx, nil, "paintWords", words, paint); err != nil {
		return picture{}, err
	}
	shot, err := c.doc.Capture(ctx, area)
	if err != nil {
		return picture{}, err
	}
	p := picture{image.NewRGBA(image.Rectangle{Max: shot.Bounds().Size()}), area}
	draw.Draw(p.RGBA, p.Rect, shot, shot.Bounds().Min, draw.Src)
	return p, nil
}

// rect returns the pixels of p that show an area.
func (p picture) rect(a Area) image.Rectangle {
	across, down := float64(p.Rect.Dx())/(p.area.Right-p.area.Left), float64(p.Rect.Dy())/(p.area.Bottom-p.area.Top)
	return image.Rect(int((a.Left-p.area.Left)*across), int((a.Top-p.area.Top)*down),
		int(math.Ceil((a.Right-p.area.Left)*across)), int(math.Ceil((a.Bottom-p.area.Top)*down))).Intersect(p.Rect)
}

func distance(a, b color.RGBA) int {
	r, g, bl := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return max(r, -r, g, -g, bl, -bl)
}

// hasLettersAroundLine reports whether a line of the marker crosses an area, which has edges clear of that line.
func (p picture) hasLettersAroundLine(a Area) bool {
	r := p.rect(a)
	rows := func(from, to int) image.Rectangle { return image.Rect(r.Min.X, from, r.Max.X, to).Intersect(r) }
	var line, letters bool
	for y := r.Min.Y; y < r.Max.Y && a.Left < a.Right; y++ {
		line = line || p.markerShare(rows(y, y+1)) > 0.95
		letters = letters || p.markerShare(rows(y-1, y+2)) == 0 && p.hasEdges(nil, rows(y, y+1))
	}
	return line && letters
}

// hasEdges reports whether p, or its difference from another picture, has sharp edges within r.
func (p picture) hasEdges(other *picture, r image.Rectangle) bool {
	step := func(x, y int) int {
		if other == nil {
			return distance(p.RGBAAt(x, y), p.RGBAAt(x-1, y))
		}
		return distance(p.RGBAAt(x, y), other.RGBAAt(x, y)) - distance(p.RGBAAt(x-1, y), other.RGBAAt(x-1, y))
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X + 1; x < r.Max.X; x++ {
			if n := step(x, y); max(n, -n) >= faintestEdge {
				return true
			}
		}
	}
	return false
}

// markerShare is how much of r has the marker's magenta, at least as a tint.
func (p picture) markerShare(r image.Rectangle) float64 {
	const tint = 100
	tinted := 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if c := p.RGBAAt(x, y); int(min(c.R, c.B))-int(c.G) >= tint {
				tinted++
			}
		}
	}
	return float64(tinted) / float64(max(1, r.Dx()*r.Dy()))
}
