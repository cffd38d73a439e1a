package desktop

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/humanishtest/humanish/labs"
)

// screenFile is the file in which Xvfb keeps its screen, in the XWD format.
const screenFile = `"$DESKTOP/Xvfb_screen0"`

// awaitStill waits, for about two seconds at most, until the screen stops changing.
const awaitStill = `
	now=; for try in 1 2 3 4 5 6 7 8 9 10; do
		before=$now; now=$(cksum <` + screenFile + `); [ "$now" = "$before" ] && break; sleep 0.2
	done`

// Observe implements labs.Executor.
func (s *Session) Observe(ctx context.Context) (labs.Observation, error) {
	o, frame, err := s.look(ctx, awaitStill)
	if err != nil {
		return o, err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, frame)
	o.Screenshot = encoded.Bytes()
	return o, err
}

// Peek implements surface.Peeker. It reads the screen too, for the signature.
func (s *Session) Peek(ctx context.Context) (labs.Observation, error) {
	o, _, err := s.look(ctx, "")
	return o, err
}

// look reads the desktop once the script first has ended.
func (s *Session) look(ctx context.Context, first string) (o labs.Observation, frame *image.RGBA, err error) {
	if err := errors.Join(s.screen.ended(), s.window.ended()); err != nil {
		return o, nil, err
	}
	packed, err := s.run(ctx, nil, first+"\ngzip -1 <"+screenFile+" 2>/dev/null")
	if err == nil {
		frame, err = decodeScreen(packed, s.Geometry.Screen)
	}
	if err != nil {
		return o, nil, fmt.Errorf("capture the screen: %w", err)
	}
	o, err = s.ask(ctx)
	o.StateSignature = signature(o, frame)
	return o, frame, err
}

// ask returns what the window's program tells of itself. A terminal offers no text.
func (s *Session) ask(ctx context.Context) (labs.Observation, error) {
	if s.page != nil {
		state := front(ctx, s.page)
		o := labs.Observation{URL: state.URL, Title: state.Title, ScrollY: state.ScrollY}
		if state.Visible {
			o.Text, o.Written = document{s.page, state.tab}.text(ctx)
		}
		s.learnCookies(ctx)
		return o, ctx.Err()
	}
	out, err := s.run(ctx, nil, `cat "$DESKTOP/status" 2>/dev/null; true`)
	if status, parseErr := strconv.Atoi(string(bytes.TrimSpace(out))); parseErr == nil {
		return labs.Observation{ExitStatus: &status}, nil
	}
	return labs.Observation{}, err
}

// xwdHeader begins an XWD file. A window's name, Colors entries of a colour map
// and the pixels follow.
type xwdHeader struct {
	Size, _, _, _, Width, Height, _, ByteOrder, _, _, _ uint32
	BitsPerPixel, BytesPerLine, _, _, _, _, _, _        uint32
	Colors                                              uint32
}

func decodeScreen(packed []byte, screen Rect) (*image.RGBA, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var h xwdHeader
	if err := binary.Read(r, binary.BigEndian, &h); err != nil {
		return nil, err
	}
	if int(h.Width) != screen.Width || int(h.Height) != screen.Height || h.BitsPerPixel != 32 || h.BytesPerLine != 4*h.Width || h.ByteOrder != 0 {
		return nil, fmt.Errorf("it is %dx%d at %d bits, not as it was measured", h.Width, h.Height, h.BitsPerPixel)
	}
	const colorSize = 12
	if _, err := io.CopyN(io.Discard, r, int64(h.Size)-int64(binary.Size(h))+colorSize*int64(h.Colors)); err != nil {
		return nil, err
	}
	frame := image.NewRGBA(image.Rect(0, 0, screen.Width, screen.Height))
	if _, err := io.ReadFull(r, frame.Pix); err != nil {
		return nil, err
	}
	for p := frame.Pix; len(p) > 0; p = p[4:] {
		p[0], p[2], p[3] = p[2], p[0], 0xff
	}
	return frame, nil
}

// signature changes with the address, the words and the coarse picture. A
// blinking caret or a ticking clock does not change it.
func signature(o labs.Observation, frame *image.RGBA) string {
	const cell, shades = 48, 16
	hash := sha256.New()
	fmt.Fprintln(hash, o.URL, o.ExitStatus != nil, strings.Join(strings.FieldsFunc(o.Text, unicode.IsDigit), ""))
	size := frame.Rect.Size()
	across := size.X/cell + 1
	sums := make([]uint32, across*(size.Y/cell+1))
	for y := range size.Y {
		for x := range size.X {
			sums[y/cell*across+x/cell] += uint32(frame.Pix[y*frame.Stride+4*x+1])
		}
	}
	for _, sum := range sums {
		hash.Write([]byte{byte((sum + cell*cell*256/shades/2) / (cell * cell * 256 / shades))})
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
