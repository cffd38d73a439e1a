package bundle

import (
	"fmt"
	"path"

	"github.com/humanishtest/humanish/internal/evidence/bundle/frame"
)

// maxBlurring bounds the captures that a run holds in memory. A participant
// waits only when that many are ahead of its own.
const maxBlurring = 8

// Frame stores a PNG under a name such as "turn-01", blurred in the background
// if the lab asks for that. A capture that the session has stored before is
// only referred to. The caller must not change png afterwards.
func (s *Session) Frame(name string, png []byte) {
	s.store(name, png, func(file func() FrameRef) {
		s.open(func(t *Trace) { s.add(t, Item{Kind: KindScreenshot, Title: name, Frame: new(file())}) })
	})
}

// store writes a capture if record asks for its file, which it must do under the lock.
func (s *Session) store(name string, png []byte, record func(file func() FrameRef)) {
	w, blur := s.w, s.w.plan.Lab.RedactScreenshots
	info, err := frame.Inspect(png)
	if err != nil && !blur {
		s.Notice(Warn, name+" was not stored", "The screenshot "+err.Error()+".")
		return
	}
	ref := FrameRef{Redaction: Unblurred, Width: info.Width, Height: info.Height}
	if blur {
		ref.Redaction = Blurred
	}
	digest, fresh := Digest(png), false
	record(func() FrameRef {
		if ref.Path, fresh = s.frameFile(name, digest); fresh {
			w.pending.Add(1)
		}
		return ref
	})
	switch {
	case fresh && blur:
		w.blurring <- struct{}{}
		go func() {
			defer w.pending.Done()
			w.disk.create(ref.Path, frame.Blur(png))
			<-w.blurring
		}()
	case fresh:
		w.disk.create(ref.Path, info.Bare)
		w.pending.Done()
	}
}

// frameFile returns the file for a capture, and whether it has yet to be written.
func (s *Session) frameFile(name, digest string) (file string, fresh bool) {
	if file, ok := s.frames[digest]; ok {
		return file, false
	}
	if s.frames == nil {
		s.frames, s.frameFiles = map[string]string{}, map[string]bool{}
	}
	if s.frameFiles[name] {
		name = fmt.Sprintf("%s-%d", name, len(s.frames))
	}
	file = path.Join(s.w.frameDir(s.index), name+".png")
	s.frames[digest], s.frameFiles[name] = file, true
	return file, true
}

func (w *Writer) frameDir(i int) string {
	if len(w.sessions) == 1 {
		return "screenshots"
	}
	return "screenshots/" + w.plan.Seats[i].ID
}
