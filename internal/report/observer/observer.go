// Package observer renders a bundle, ours or humanish's, as one page that works
// from file:// and asks nothing of the network. The page is derived: nothing
// reads it back, and whatever serves or exports one renders it afresh.
package observer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Options say what the bundle cannot say of itself, and where the page goes.
type Options struct {
	// Grade is what verification made of the bundle, and Reasons are its words.
	Grade   labs.Grade
	Reasons []string

	// Frame gives the address of a frame, by its name in the bundle, and is
	// called once for each. An export returns a data: URL. The default is the
	// path from observer/index.html.
	Frame func(name string) (string, error)
	// LocalOnly adds the banner of an export that is not share_ready.
	LocalOnly bool
	// Blurred says that Frame blurs raw frames, so what a model read in them stays out too.
	Blurred bool

	// Served makes the page of an unfinished run ask for observer-data.json
	// until the run ends. Library is the address of the list of runs, and Watch
	// that of the runs which a watch has followed.
	Served         bool
	Library, Watch string
}

// Page is a rendered Observer.
type Page struct {
	Headline Headline
	// Data is observer-data.json.
	Data []byte
	// Frames names the files of the bundle that the page shows.
	Frames []string
	// Withheld, if set, says what Blurred kept out of the page.
	Withheld string
}

// HTML returns index.html, which holds Data.
func (p Page) HTML() []byte { return html(p.Data) }

// Render renders a bundle, whether or not its run has ended.
func Render(b *bundle.Bundle, o Options) (Page, error) {
	var frames frameSet
	data := describe(b, o, &frames)
	address := o.Frame
	if address == nil {
		address = relativeFrame
	}
	for _, name := range frames.names {
		src, err := address(name)
		if err != nil {
			return Page{}, err
		}
		data.Frames = append(data.Frames, src)
	}
	encoded, err := json.Marshal(data)
	page := Page{Headline: data.Headline, Data: encoded, Frames: frames.names}
	if data.Analysis != nil && data.Analysis.Summary == withheld {
		page.Withheld = withheld
	}
	return page, err
}

const localOnly = "Local only."

// IsLocalOnly reports whether a page was rendered with Options.LocalOnly.
func IsLocalOnly(html []byte) bool {
	return bytes.Contains(html, []byte(`"banners":[{"text":"`+localOnly+`"`))
}

// Write renders a bundle into its own observer directory.
func Write(b *bundle.Bundle, o Options) error {
	page, err := Render(b, o)
	if err != nil {
		return err
	}
	inBundle := func(name string) string { return filepath.Join(b.Dir, filepath.FromSlash(name)) }
	err = makeDir(inBundle(path.Dir(bundle.ObserverPage)))
	if err == nil {
		err = errors.Join(
			bundle.Replace(inBundle(bundle.ObserverData), page.Data),
			bundle.Replace(inBundle(bundle.ObserverPage), page.HTML()))
	}
	if err != nil {
		return fmt.Errorf("cannot write the Observer: %w", err)
	}
	return nil
}

// makeDir accepts a directory that exists, but not a link to one.
func makeDir(dir string) error {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		return nil
	}
	return os.Mkdir(dir, 0o755)
}

func relativeFrame(name string) (string, error) {
	return (&url.URL{Path: "../" + name}).EscapedPath(), nil
}

// frameSet numbers the frames that a page shows, from 1.
type frameSet struct {
	names   []string
	numbers map[string]int
}

// number returns 0 for a name that is no PNG inside the bundle.
func (f *frameSet) number(name string) int {
	if n, ok := f.numbers[name]; ok {
		return n
	}
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || path.Ext(name) != ".png" {
		return 0
	}
	if f.numbers == nil {
		f.numbers = map[string]int{}
	}
	f.names = append(f.names, name)
	f.numbers[name] = len(f.names)
	return len(f.names)
}
