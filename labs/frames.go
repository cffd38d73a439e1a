package labs

// FramePolicy says which of a session's frames its bundle keeps.
type FramePolicy string

// The frame policies. Under each, a signal has frames of its own. The zero value
// means FramesAll, except for an [Explorer], which then keeps the first frame of
// each view and its last.
const (
	// FramesAll keeps a frame of every turn.
	FramesAll FramePolicy = "all"
	// FramesLastAndFailed keeps a session's last frame, one after each failed
	// step, and those of a dwell. For a script, a replay or an explorer the browser
	// takes no others, which makes it faster. Any other actor still sees every frame.
	FramesLastAndFailed FramePolicy = "last-and-failed"
)

func (c *checker) frames() {
	l := c.lab
	c.refuseIf(l.KeepFrames != "" && l.KeepFrames != FramesAll && l.KeepFrames != FramesLastAndFailed,
		"KeepFrames", "is %q; it must be %q or %q", l.KeepFrames, FramesAll, FramesLastAndFailed)
}
