package bundle

import (
	"encoding/json"
	"fmt"
)

// An entry of a list costs memory by its type, however little text it takes, so
// a document may have freeEntries, one more for each entryBytes, and MaxEntries.
const (
	MaxEntries  = 1_000_000
	freeEntries = 50_000
	entryBytes  = 32
)

// Decode is json.Unmarshal that refuses nesting deeper than MaxNesting, and more
// entries than evidence of that size has.
func Decode(data []byte, v any) error {
	var open []byte
	quoted, entries, most := false, 0, min(freeEntries+len(data)/entryBytes, MaxEntries)
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			if open = append(open, c); len(open) > MaxNesting {
				return fmt.Errorf("its nesting is deeper than the limit of %d", MaxNesting)
			}
		case len(open) == 0:
		case c == '}' || c == ']':
			open = open[:len(open)-1]
		case c == ',' && open[len(open)-1] == '[':
			if entries++; entries > most {
				return fmt.Errorf("its lists have more entries than the limit of %d for its size", most)
			}
		}
	}
	return json.Unmarshal(data, v)
}
