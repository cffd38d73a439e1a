package yamlfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

type order struct {
	Name  string   `yaml:"name" is:"required"`
	Size  string   `yaml:"size" oneof:"small large"`
	Count int      `yaml:"count" max:"9"`
	Gift  bool     `yaml:"gift"`
	Tags  []string `yaml:"tags" is:"commas"`
	Lines []struct {
		Note string `yaml:"note" is:"verbatim"`
	} `yaml:"lines"`
}

func read(t *testing.T, text string) (order, *File) {
	path := filepath.Join(t.TempDir(), "o.yaml")
	assert.NilError(t, os.WriteFile(path, []byte(text), 0o644))
	var o order
	file, err := Read(path, &o)
	assert.NilError(t, err)
	file.Path = "o.yaml"
	return o, file
}

func TestValuesAndTheirLines(t *testing.T) {
	o, file := read(t, "\ufeffname: ' 007 '\r\ncount: 3\r\ngift: true\r\ntags: a, b\r\nlines:\r\n  - note: ' x '\r\n")
	assert.Assert(t, cmp.Len(file.Problems(), 0))
	assert.Assert(t, o.Name == "007" && o.Count == 3 && o.Gift && o.Lines[0].Note == " x ", "%+v", o)
	assert.DeepEqual(t, o.Tags, []string{"a", "b"})
	assert.Assert(t, file.Has("lines[0].note") && !file.Has("size"))
	assert.Equal(t, file.At("lines[0].absent"), "o.yaml:6: ")
}

func TestProblemsNameTheirLineAndCause(t *testing.T) {
	for text, want := range map[string][]string{
		"":                              {":1:", "empty"},
		"size: small":                   {"name", "missing"},
		"name: a\ncuont: 2":             {":2:", "cuont", "count"},
		"name: a\nsize: huge":           {":2:", "huge", "small"},
		"name: a\n\ncount: 10":          {":3:", "9"},
		"name: a\ncount: many":          {":2:", "count"},
		"name: a\nname: b":              {":2:", "name"},
		"name: [a]":                     {":1:", "name"},
		strings.Repeat("#", MaxBytes+1): {"1 MiB"},
	} {
		_, file := read(t, text)
		for _, part := range want {
			assert.Check(t, cmp.Contains(strings.Join(file.Problems(), "\n"), part), "%.40q", text)
		}
	}
}

func TestTextThatAHashCutsIsRefused(t *testing.T) {
	for text, lost := range map[string]string{
		"name: Order #1001 confirmed":                                "#1001 confirmed",
		"\ufeffname: é #fff\r\n":                                     "#fff",
		"name: &n Order   #7":                                        "#7",
		"name: Open\n  order #7 now":                                 "#7 now",
		"name: Open order\n  #7 now\ngift: no":                       "#7 now",
		"name: a\ntags: a, #b":                                       "#b",
		"name: a\ntags:\n  - x\n  - bug #12":                         "#12",
		"name: a\nlines:\n  - note: #general":                        "#general",
		"\xff\xfen\x00a\x00m\x00e\x00:\x00 \x00a\x00 \x00#\x001\x00": "#1",
		// These are comments, or are not cut.
		"name: a # like this\n#size: small":                   "",
		"name: 'Order #1' #one\ncount: 3 #pieces":             "",
		"name: C# and a#b    #aligned\nsize: small #or large": "",
		"name: |\n  Order #1\nlines: #none yet\n":             "",
		"name: a\n  #size: small\ntags:\n  - x\n  #- y":       "",
	} {
		_, file := read(t, text)
		problems := strings.Join(file.Problems(), "\n")
		assert.Check(t, (problems == "") == (lost == "") && (lost == "" || strings.Contains(problems, `loses "`+lost+`"`)), "%q: %s", text, problems)
	}
}
