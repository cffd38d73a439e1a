package main

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestOnlyNewChangedAndAnnouncedPricesAreAppended(t *testing.T) {
	usual, twice := [4]float64{1, 0, 0, 4}, [4]float64{2, 0, 0, 8}
	table := map[string][]period{
		"gpt-6-same":          {{Base: twice}, {From: "2026-02-01", Base: usual}},
		"gpt-6-same-20260101": {{Base: usual}},
		"gpt-6-cheaper":       {{Base: [4]float64{1, 0.1, 0, 4}}},
		"gpt-6-image":         {{Base: usual}},
		"gpt-3.5":             {{Base: usual}},
		"gemini-4-promoted":   {{Base: usual}, {From: "2026-09-01", Base: twice}},
		"gemini-4-usual":      {{Base: usual, Above: 200000, Long: [4]float64{2, 0, 0, 6}}},
		"claude-steep-5":      {{Base: usual, Above: 100000, Long: [4]float64{5, 0, 0, 20}}},
	}
	var rows [][]string
	for _, name := range []string{"gpt-6-same", "gpt-6-cheaper", "gemini-4-promoted"} {
		rows = append(rows, strings.Split(name+",1,1,1,4,,,,,,2026-05-01,old", ","))
	}
	added, err := changes(rows, table, "2026-06-01", "new")
	assert.NilError(t, err)
	var lines []string
	for _, row := range added {
		lines = append(lines, strings.Join(row, ","))
	}
	assert.DeepEqual(t, lines, []string{
		"claude-steep-5,1,1,1,4,100000,5,5,5,20,2026-06-01,new", "gemini-4-promoted,2,2,2,8,,,,,,2026-09-01,new",
		"gemini-4-usual,1,1,1,4,200000,,,,,2026-06-01,new", "gpt-6-cheaper,1,0.1,1,4,,,,,,2026-06-01,new",
	})
	again, err := changes(append(rows, added...), table, "2026-07-01", "new")
	assert.Assert(t, err == nil && again == nil, "%v %v", again, err)
	_, err = changes(rows, table, "2026-05-01", "new")
	assert.ErrorContains(t, err, "a date names one price")
}
