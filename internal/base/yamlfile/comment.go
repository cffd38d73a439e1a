package yamlfile

import (
	"encoding/binary"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf16"

	"go.yaml.in/yaml/v3"
)

// A comment has a space after its #. Without one, it is more likely the rest of a value.
var (
	cutOnItsLine = regexp.MustCompile(`^(?:[ \t]?(#+[^\s#].*)|[ \t]+(#\d.*))`)
	cutBelow     = regexp.MustCompile(`^[ \t]*\n( +)(#+[^\s#:][^:\n]*)(?:\n|$)`)
	lineBreaks   = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
)

// source is a file's text, in which a node's place can be found.
type source struct {
	text   string
	starts []int // of each line
}

func sourceOf(data []byte) source {
	text := string(data)
	for mark, order := range map[string]binary.ByteOrder{"\xff\xfe": binary.LittleEndian, "\xfe\xff": binary.BigEndian} {
		if strings.HasPrefix(text, mark) {
			units := make([]uint16, len(data)/2)
			_, _ = binary.Decode(data, order, units) // there is enough data
			text = string(utf16.Decode(units))
		}
	}
	s := source{text: lineBreaks.Replace(strings.TrimPrefix(text, "\ufeff"))}
	at := 0
	for line := range strings.Lines(s.text) {
		s.starts, at = append(s.starts, at), at+len(line)
	}
	return s
}

// cutFrom returns what YAML took for a comment and n probably goes on with, or "".
func (s source) cutFrom(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode || n.Style&^yaml.TaggedStyle != 0 || n.Line < 1 || n.Line > len(s.starts) {
		return ""
	}
	line := s.text[s.starts[n.Line-1]:]
	if first, _, _ := strings.Cut(line, "\n"); len(first) > 1<<14 {
		return "" // a generated file, of which each value would cost a walk along the line
	}
	rest, column := "", 1
	for at := range line {
		if column == n.Column {
			rest = line[at:]
			break
		}
		column++
	}
	if n.Anchor != "" {
		_, rest, _ = strings.Cut(rest, "&"+n.Anchor)
	}
	for word := range strings.FieldsSeq(n.Value) {
		_, rest, _ = strings.Cut(rest, word)
	}
	if m := cutOnItsLine.FindStringSubmatch(rest); m != nil {
		return m[1] + m[2]
	}
	// A line that is indented as a part of the value would be.
	if m := cutBelow.FindStringSubmatch(rest); m != nil && n.Value != "" {
		if margin := len(line) - len(strings.TrimLeft(line, " -")); len(m[1]) > margin || len(m[1]) == margin && n.Column == margin+1 {
			return m[2]
		}
	}
	return ""
}

// refuseCut refuses free text that an unquoted # has cut short.
func (f *File) refuseCut(n *yaml.Node, t reflect.Type, key string, tag reflect.StructTag) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	free := t.Kind() == reflect.String && tag.Get("oneof") == "" || t.Kind() == reflect.Interface || is(tag, "commas")
	if !free {
		return false
	}
	cut := f.source.cutFrom(resolve(n))
	if cut != "" {
		f.refuse(resolve(n).Line, "%s loses %.60q, which YAML takes for a comment; put the whole value in quotes or, if it is a comment, a space after the #", key, strings.TrimSpace(cut))
	}
	return cut != ""
}
