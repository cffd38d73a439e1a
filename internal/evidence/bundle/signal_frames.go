package bundle

import (
	"fmt"
	"image"
	"slices"
)

// SignalFrame is a frame that was taken only to show a signal. It is no item of
// the trace, since the participant never saw it.
type SignalFrame struct {
	// Signal is an index of Signals.Found.
	Signal int `json:"signal"`
	// Before is set for the frame from before the action.
	Before bool     `json:"before,omitempty"`
	Frame  FrameRef `json:"screenshotRef"`
	// Box is where the frame shows what the signal is about, if that is known.
	Box Box `json:"box,omitzero"`
}

// Box is a part of a frame, in pixels of the capture.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Shot is a surface.Shot.
type Shot struct {
	PNG []byte
	Box image.Rectangle
}

// SignalFrames stores the frames of the signal with that index. Either
// may be missing. It may be called after End.
func (s *Session) SignalFrames(index int, before, after Shot) {
	s.signalFrame(SignalFrame{Signal: index, Before: true}, "before", before)
	s.signalFrame(SignalFrame{Signal: index}, "after", after)
}

func (s *Session) signalFrame(f SignalFrame, side string, shot Shot) {
	if len(shot.PNG) == 0 {
		return
	}
	f.Box = Box{shot.Box.Min.X, shot.Box.Min.Y, shot.Box.Dx(), shot.Box.Dy()}
	s.store(fmt.Sprintf("signal-%02d-%s", f.Signal+1, side), shot.PNG, func(file func() FrameRef) {
		s.changeSignals(func(all *Signals) {
			f.Frame = file()
			if all.Frames = append(all.Frames, f); f.Before {
				all.Found[f.Signal].Before = f.Frame.Path
			} else {
				all.Found[f.Signal].After = f.Frame.Path
			}
			s.stream().Actor.label(&f.Frame)
		})
	})
}

// Frames returns each reference to a frame: those of the items, then the signals'.
func (t *Trace) Frames() (refs []*FrameRef) {
	for i := range t.Items {
		refs = append(refs, t.Items[i].Frame)
	}
	for i := 0; t.Signals != nil && i < len(t.Signals.Frames); i++ {
		refs = append(refs, &t.Signals.Frames[i].Frame)
	}
	return slices.DeleteFunc(refs, func(ref *FrameRef) bool { return ref == nil })
}
