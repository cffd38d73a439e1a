package redact

import (
	"bytes"
	"encoding/json"
)

// JSON applies Text to each string of a JSON document, or of several, and
// leaves the syntax around them as it is.
func (r *Redactor) JSON(data []byte) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	for {
		start := bytes.IndexByte(data, '"')
		if start < 0 {
			return append(out.Bytes(), r.secretsOutsideStrings(data)...)
		}
		end := start + 1
		for ; end < len(data) && data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(data))
		var text string
		if json.Unmarshal(data[start:end], &text) != nil {
			text = string(data[start:end])
		}
		out.WriteString(r.secretsOutsideStrings(data[:start]))
		_ = enc.Encode(r.Text(text)) // a buffer takes any string
		out.Truncate(out.Len() - 1)
		data = data[end:]
	}
}

// secretsOutsideStrings covers a line of a log that turns out not to be JSON.
func (r *Redactor) secretsOutsideStrings(between []byte) string {
	text := string(between)
	for word := range bytes.FieldsFuncSeq(between, func(c rune) bool { return bytes.ContainsRune([]byte("{}[]:, \t\r\n"), c) }) {
		if !json.Valid(word) {
			return r.Text(text)
		}
	}
	return text
}
