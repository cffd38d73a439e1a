package locate

import (
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/humanishtest/humanish/labs"
)

// Frame is a position in a script that a page ran.
type Frame struct {
	// URL is the script's, or its page's if it is inline.
	URL    string
	Source string
	// MapURL is that of the source map, if a header named one.
	MapURL string
	// Line and Column count from 0, within Source.
	Line, Column int
}

var mapComment = regexp.MustCompile(`(?m)^//[#@] sourceMappingURL=(\S+)\s*$`)

// Frames returns the user's lines behind frames, in their order. It gets a source
// map through fetch, which returns nil for one that it cannot or may not get.
func (m *Module) Frames(frames []Frame, fetch func(*url.URL) []byte) (places []labs.SourceLine) {
	for _, f := range frames {
		if places = Likeliest(places, m.frame(f, fetch)); len(places) == 3 {
			break
		}
	}
	return places
}

func (m *Module) frame(f Frame, fetch func(*url.URL) []byte) []labs.SourceLine {
	consumer := m.mapOf(f, fetch)
	if consumer == nil {
		return copied(m.files(), f.Source, f.Line+1)
	}
	name, _, line, _, ok := consumer.Source(f.Line+1, f.Column)
	if !ok || isForeign(name) {
		return nil
	}
	content := consumer.SourceContent(name)
	if u, err := url.Parse(name); err == nil {
		name = u.Path
	}
	if content != "" {
		namesakes := slices.DeleteFunc(slices.Clone(m.files()), func(f *file) bool { return path.Base(f.path) != path.Base(name) })
		return copied(namesakes, content, line)
	}
	if original := m.named(name); original != nil && line <= len(original.lines) {
		return hit{original, line}.places()
	}
	return nil
}

// mapOf is nil for a script without a source map that can be read.
func (m *Module) mapOf(f Frame, fetch func(*url.URL) []byte) *sourcemap.Consumer {
	key := sha256.Sum256([]byte(f.Source))
	if known, ok := m.maps.Load(key); ok {
		return known.(*sourcemap.Consumer)
	}
	consumer, _ := sourcemap.Parse("", readMap(f, fetch))
	m.maps.Store(key, consumer)
	return consumer
}

func readMap(f Frame, fetch func(*url.URL) []byte) []byte {
	address := f.MapURL
	if at := strings.LastIndex(f.Source, "sourceMappingURL="); address == "" && at >= len("//# ") {
		if match := mapComment.FindStringSubmatch(f.Source[at-len("//# "):]); match != nil {
			address = match[1]
		}
	}
	if _, encoded, ok := strings.Cut(address, ";base64,"); ok && strings.HasPrefix(address, "data:") {
		data, _ := base64.StdEncoding.DecodeString(encoded)
		return data
	}
	script, err := url.Parse(f.URL)
	if err != nil || address == "" {
		return nil
	}
	whole, err := script.Parse(address)
	if err != nil {
		return nil
	}
	return fetch(whole)
}

// copied returns the line of files of which a line of text, from 1, is a copy.
// A template may have filled in that line, so its neighbours can stand for it.
func copied(files []*file, text string, line int) []labs.SourceLine {
	const leastAnchor, longestLine = 8, 500
	served := &file{lines: strings.Split(text, "\n")}
	if len(served.line(line)) > longestLine {
		return nil
	}
	for _, offset := range []int{0, -1, 1, -2, 2, -3, 3} {
		anchor := strings.TrimSpace(served.line(line + offset))
		if len(anchor) < leastAnchor {
			continue
		}
		top := leaders(linesWith(files, anchor), func(h hit) float64 { return likeness(hit{served, line + offset}, h) })
		if len(top) == 1 && top[0].line > offset {
			return hit{top[0].file, top[0].line - offset}.places()
		} else if len(top) > 0 {
			return nil
		}
	}
	return nil
}

func linesWith(files []*file, text string) (hits []hit) {
	for _, f := range files {
		if !strings.Contains(f.text, text) {
			continue
		}
		for i, line := range f.lines {
			if strings.Contains(line, text) {
				hits = append(hits, hit{f, i + 1})
			}
		}
	}
	return hits
}

// likeness counts the characters around a served line that are also around a line of
// the source. It is zero if they are so few that chance may have put them there.
func likeness(served, source hit) float64 {
	const reach, enough = 100, 80
	same, all := 0, 0
	for i := -reach; i <= reach; i++ {
		wanted := strings.TrimSpace(served.file.line(served.line + i))
		if all += len(wanted); strings.Contains(source.file.line(source.line+i), wanted) {
			same += len(wanted)
		}
	}
	if same < min(enough, all/3) {
		return 0
	}
	return float64(same)
}
