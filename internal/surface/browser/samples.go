package browser

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"

	"github.com/humanishtest/humanish/internal/surface"
)

// sampleFile makes the file of that name among surface.SampleFiles, and returns its path or "".
func (s *Session) sampleFile(name string) string {
	if !slices.Contains(surface.SampleFiles, name) || s.downloads == "" {
		return ""
	}
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 128, 128)))
	content := map[string]string{
		".png": picture.String(), ".txt": "A sample file.\n", ".csv": "name,amount\nSample,3\n", ".json": "[]\n",
		".pdf": "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
			"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n",
	}[filepath.Ext(name)]
	path := filepath.Join(s.downloads, name)
	if os.WriteFile(path, []byte(content), 0o600) != nil {
		return ""
	}
	return path
}
