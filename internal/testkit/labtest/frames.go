package labtest

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
)

// Frame returns a PNG that looks to a compressor like a page of text: about
// 100 KB at 1440x950. Each seed gives another.
func Frame(width, height int, seed uint64) []byte {
	const glyphWidth, glyphHeight, lineHeight = 8, 12, 30
	random := rand.New(rand.NewPCG(1, 1))
	font := image.NewGray(image.Rect(0, 0, 40*glyphWidth, glyphHeight))
	for i := range font.Pix {
		font.Pix[i] = []uint8{255, 255, 255, 140, 30}[random.IntN(5)]
	}

	random = rand.New(rand.NewPCG(2, seed))
	page := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(page, page.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	for y := lineHeight; y < height-lineHeight; y += lineHeight {
		for x := range width * 6 / 10 / glyphWidth {
			cell := image.Rect(0, 0, glyphWidth, glyphHeight).Add(image.Pt(40+x*glyphWidth, y))
			draw.Draw(page, cell, font, image.Pt(random.IntN(40)*glyphWidth, 0), draw.Src)
		}
	}
	var out bytes.Buffer
	_ = png.Encode(&out, page) // a buffer cannot fail
	return out.Bytes()
}
