package inbox

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
)

// attachment is a file as the services take it.
type attachment struct {
	Filename string `json:"filename"`
	ID       string `json:"content_id,omitempty"`
	// Content is base64 if it is a string.
	Content any `json:"content,omitempty"`
	// These are Postmark's.
	Name      string `json:"name,omitempty"`
	ContentID string `json:"ContentID,omitempty"`
}

// file is an attachment as the page needs it.
type file struct {
	name, id string
	// picture is its data URL, if it is one.
	picture string
}

func filesOf(attachments []attachment) (files []file) {
	for _, a := range attachments {
		f := file{name: cmp.Or(a.Filename, a.Name, "unnamed"), id: contentID(cmp.Or(a.ID, a.ContentID))}
		encoded, _ := a.Content.(string)
		if data, err := base64.StdEncoding.DecodeString(encoded); err == nil && strings.HasPrefix(http.DetectContentType(data), "image/") {
			f.picture = "data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data)
		}
		files = append(files, f)
	}
	return files
}

// contentID is the same for a part's header and for the address that names it.
func contentID(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.TrimPrefix(strings.ToLower(strings.Trim(text, "<> ")), "cid:")
}

// gallery hands out the pictures that came with a message, for one page.
type gallery struct {
	files  []file
	byID   map[string]string
	placed map[string]bool
	// bytes is limited, since a message can name one large picture many times.
	bytes int
}

func newGallery(files []file) *gallery {
	g := &gallery{files: files, byID: map[string]string{}, placed: map[string]bool{}}
	for _, f := range files {
		if f.id != "" {
			g.byID[f.id] = f.picture
		}
	}
	return g
}

// source returns the data URL that an img's src stands for, or "" if it would have to be loaded.
func (g *gallery) source(src string) string {
	if strings.HasPrefix(src, "data:image/") {
		return src
	}
	id := contentID(src)
	if g.bytes += len(g.byID[id]); g.byID[id] == "" || g.bytes > 4*maxMessageBytes {
		return ""
	}
	g.placed[id] = true
	return g.byID[id]
}

// rest returns the files that source has not placed.
func (g *gallery) rest() (files []file) {
	for _, f := range g.files {
		if !g.placed[f.id] {
			files = append(files, f)
		}
	}
	return files
}
