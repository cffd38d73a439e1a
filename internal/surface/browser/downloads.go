package browser

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// maxDownloading bounds the disk that a session's downloads take at one time.
const maxDownloading = 256 << 20

// download is one that is under way.
type download struct {
	name string
	// size is what the server announced, or else what has come so far.
	size, received float64
	tooLarge       bool
}

// allowDownloads has files saved under ids, never under names that a page chose.
// A remote browser's disk is not ours to write on.
func (s *Session) allowDownloads(ctx context.Context) (err error) {
	params := browser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: s.context, EventsEnabled: new(true)}
	if s.browser.Dir != "" {
		if s.downloads, err = os.MkdirTemp(s.browser.Dir, "downloads-"); err != nil {
			return err
		}
		params.Behavior, params.DownloadPath = "allowAndName", s.downloads
	}
	return chrome.Do(ctx, s.browser.Session, browser.SetDownloadBehavior, params)
}

func (s *Session) onDownload(e browser.EventDownloadWillBegin) {
	_, ours := s.worlds[e.FrameID]
	for _, t := range s.tabs {
		if t.id != e.FrameID {
			continue
		}
		ours = true
		if !t.shown { // it was opened only for this
			s.spawn(func() {
				chrome.Send(s.browser.Session, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(t.id)})
			})
		}
	}
	if ours {
		s.saving[e.GUID] = &download{name: e.SuggestedFilename}
		s.expect(activity{saving, e.GUID}, quietCeiling)
	}
}

func (s *Session) onDownloadProgress(e browser.EventDownloadProgress) {
	d, ours := s.saving[e.GUID]
	if !ours {
		return
	}
	if e.State == browser.DownloadProgressStateInProgress {
		d.size, d.received = max(e.TotalBytes, e.ReceivedBytes), e.ReceivedBytes
		s.limitDownloads(e.GUID, d)
		return
	}
	delete(s.saving, e.GUID)
	s.spawn(func() {
		notice, event := s.downloaded(*d, e)
		s.update(func() {
			s.notify("%s", notice)
			s.report(labs.EventDownload, "%s", event)
			delete(s.pending, activity{saving, e.GUID})
		})
	})
}

// limitDownloads cancels d if it leaves the session's downloads no room. The caller holds mu.
func (s *Session) limitDownloads(id string, d *download) {
	var total float64
	for _, other := range s.saving {
		if !other.tooLarge {
			total += other.size
		}
	}
	if total > maxDownloading && !d.tooLarge {
		d.tooLarge = true
		s.spawn(func() {
			chrome.Send(s.browser.Session, browser.CancelDownload, browser.CancelDownloadParams{GUID: id, BrowserContextID: s.context})
		})
	}
}

// Flush implements surface.Flusher. It reports the downloads that have not ended.
func (s *Session) Flush() {
	s.learnCookies()
	s.update(func() {
		for id, d := range s.saving {
			s.report(labs.EventDownload, "%q had not finished when the session ended, after %.0f bytes", d.name, d.received)
			delete(s.saving, id)
		}
	})
}

// downloaded words a download's end for the participant and for the evidence.
// The file itself is not kept.
func (s *Session) downloaded(d download, e browser.EventDownloadProgress) (notice, event string) {
	name := d.name
	if s.downloads == "" {
		return fmt.Sprintf("The file %q was offered for download.", name), fmt.Sprintf("%q was offered; a remote browser saves nothing", name)
	}
	if d.tooLarge && e.State != browser.DownloadProgressStateCompleted {
		return fmt.Sprintf("The file %q began to download. It is too large to be saved here, which is no fault of the product.", name),
			fmt.Sprintf("%q was cancelled by the harness, which saves at most %d MiB at a time", name, maxDownloading>>20)
	}
	failed := fmt.Sprintf("The download of %q failed.", name)
	if e.State != browser.DownloadProgressStateCompleted {
		return failed, fmt.Sprintf("%q failed before it was complete", name)
	}
	path := filepath.Join(s.downloads, e.GUID)
	defer os.Remove(path)
	size, digest, err := digestOf(path)
	if err != nil {
		return failed, fmt.Sprintf("%q failed: %v", name, err)
	}
	return fmt.Sprintf("The file %q was downloaded (%d bytes).", name, size), fmt.Sprintf("%q, %d bytes, SHA-256 %x", name, size, digest)
}

func digestOf(path string) (size int64, digest []byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, nil, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err = io.Copy(hash, file)
	return size, hash.Sum(nil), err
}
