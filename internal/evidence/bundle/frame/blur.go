package frame

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

const (
	// BlurWidth is the width of a blurred frame.
	BlurWidth = 96
	// MaxBlurredWidth is the widest that a frame can be and count as blurred.
	MaxBlurredWidth = 128
	blurRadius      = 4
)

// Blur returns a PNG shrunk to 96 pixels wide and then box-blurred, in which
// layout can be made out and text cannot. What is not a PNG becomes grey.
func Blur(data []byte) []byte {
	small := image.NewRGBA(image.Rect(0, 0, BlurWidth, BlurWidth*2/3))
	draw.Draw(small, small.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	if info, err := Inspect(data); err == nil {
		if full, err := png.Decode(bytes.NewReader(info.Bare)); err == nil {
			small = shrink(pixelsOf(full))
		}
	}
	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	_ = encoder.Encode(&out, smear(smear(small))) // a buffer takes any picture that has pixels
	return out.Bytes()
}

// pixelsOf returns four bytes for each pixel. Alpha is ignored later.
func pixelsOf(img image.Image) *image.RGBA {
	switch img := img.(type) {
	case *image.RGBA:
		return img
	case *image.NRGBA:
		return (*image.RGBA)(img)
	}
	rgba := image.NewRGBA(img.Bounds())
	draw.Draw(rgba, rgba.Rect, img, img.Bounds().Min, draw.Src)
	return rgba
}

// shrink averages blocks of pixels.
func shrink(src *image.RGBA) *image.RGBA {
	w, h := src.Rect.Dx(), src.Rect.Dy()
	dw := min(w, BlurWidth)
	dh := max(1, (h*dw+w/2)/w)
	dst := image.NewRGBA(image.Rect(0, 0, dw, dh))
	for y := range dh {
		for x := range dw {
			dst.SetRGBA(x, y, average(src, image.Rect(x*w/dw, y*h/dh, (x+1)*w/dw, (y+1)*h/dh)))
		}
	}
	return dst
}

// smear blurs rows and transposes the result, so that twice is a box blur.
func smear(src *image.RGBA) *image.RGBA {
	dst := image.NewRGBA(image.Rect(0, 0, src.Rect.Dy(), src.Rect.Dx()))
	for y := range src.Rect.Dy() {
		for x := range src.Rect.Dx() {
			dst.SetRGBA(y, x, average(src, image.Rect(x-blurRadius, y, x+blurRadius+1, y+1).Intersect(src.Rect)))
		}
	}
	return dst
}

func average(src *image.RGBA, block image.Rectangle) color.RGBA {
	var r, g, b int
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for row := src.Pix[src.PixOffset(block.Min.X, y):][:4*block.Dx()]; len(row) >= 4; row = row[4:] {
			r, g, b = r+int(row[0]), g+int(row[1]), b+int(row[2])
		}
	}
	n := block.Dx() * block.Dy()
	return color.RGBA{uint8(r / n), uint8(g / n), uint8(b / n), 255}
}
