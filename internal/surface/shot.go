package surface

import "image"

// Shot is a frame that was taken to show one thing.
type Shot struct {
	PNG []byte
	// Box is where that is, in the frame's pixels. It is empty if that is not known.
	Box image.Rectangle
}
