package export

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/bundle/frame"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/labs"
)

// DefaultMaxBytes is what mail and chat services commonly take.
const DefaultMaxBytes = 25 << 20

const onlyFrames = "Only the frames are blurred. Nothing checks the text for personal data, such as that of a dialog: read it before you share the copy."

// HTML writes the Observer of the run in dir as one file, with its frames inlined.
func HTML(dir string, o Options) (*Result, error) {
	if o.Out != "" && os.IsPathSeparator(o.Out[len(o.Out)-1]) {
		o.Out = filepath.Join(o.Out, filepath.Base(dir)+".html")
	}
	src, err := open(dir, &o)
	if err != nil {
		return nil, err
	}
	safety, blur := src.ShareSafety, o.RedactScreenshots && src.hasRawFrames()
	if blur {
		if safety.Reasons = slices.DeleteFunc(slices.Clone(safety.Reasons), isRaw); len(safety.Reasons) == 0 {
			safety.Status = labs.ShareReady
		}
		relabel(src.Bundle.Run)
	}
	result := newResult("html", src.Bundle.RunID, o.Out, safety)
	orBlur := ""
	if src.hasRawFrames() && !blur {
		orBlur = "blur its frames with --redact-screenshots, or "
	}
	if result.Watermarked = safety.Status != labs.ShareReady; result.Watermarked && !o.LocalOnly {
		return nil, notShareReady(safety, orBlur+"keep the file to yourself with --local-only")
	}
	for _, reason := range safety.Reasons {
		result.Warnings = append(result.Warnings, reason.Message)
	}

	limit := cmp.Or(o.MaxBytes, DefaultMaxBytes)
	tooLarge := refuse("TOO_LARGE", "the page would be larger than %d bytes; %sraise --max-bytes", limit, orBlur)
	page, err := observer.Render(src.Bundle, observer.Options{
		Grade: safety.Status, Reasons: result.Warnings, LocalOnly: result.Watermarked, Blurred: blur,
		Frame: func(name string) (string, error) {
			address, err := src.inline(name, blur)
			if result.Bytes += int64(len(address)); result.Bytes > limit {
				return "", tooLarge
			}
			return address, err
		},
	})
	if err != nil {
		return nil, err
	}
	if page.Withheld != "" {
		result.Warnings = append(result.Warnings, page.Withheld)
	}
	if blur {
		result.Warnings = append(result.Warnings, onlyFrames)
	}
	if result.Watermarked && o.Replace {
		// Whoever made the earlier file may go on sending it to others.
		if earlier, err := os.ReadFile(o.Out); err == nil && !observer.IsLocalOnly(earlier) {
			result.Warnings = append(result.Warnings, o.Out+" is share_ready, so it was kept, and this copy has another name.")
			result.Path = strings.TrimSuffix(o.Out, ".html") + ".local-only.html"
		}
	}
	html := page.HTML()
	if result.Bytes, result.Images = int64(len(html)), len(page.Frames); result.Bytes > limit {
		return nil, tooLarge
	}
	if err := os.MkdirAll(filepath.Dir(o.Out), 0o755); err != nil {
		return nil, err
	}
	return result, bundle.Replace(result.Path, html)
}

// inline returns a frame as a data: URL.
func (s source) inline(name string, blur bool) (string, error) {
	data, err := s.read(name)
	if err != nil {
		return "", err
	}
	if blur {
		data = frame.Blur(data)
	}
	info, err := frame.Inspect(data)
	if err != nil {
		return "", fmt.Errorf("%s %w", name, err)
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(info.Bare), nil
}

// relabel makes the record in memory say what the page will show. It leaves the
// items as they are, since an analysis is checked against them.
func relabel(r *bundle.Run) {
	for _, s := range r.Streams {
		if s.Actor != nil && s.Actor.Redaction.Screenshots == bundle.ScreenshotsRaw {
			s.Actor.Redaction.Screenshots = bundle.Blurred
		}
	}
}
