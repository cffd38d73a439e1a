package main

import (
	"encoding/json"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestOnlyNewAndChangedPricesAreAppended(t *testing.T) {
	const common = `"mode":"chat","supports_function_calling":true,"input_cost_per_token":1e-6,"output_cost_per_token":4e-6`
	var table map[string]entry
	assert.NilError(t, json.Unmarshal([]byte(`{
		"same":          {"litellm_provider":"openai",`+common+`},
		"same-20260101": {"litellm_provider":"openai",`+common+`},
		"cheaper":       {"litellm_provider":"openai","cache_read_input_token_cost":1e-7,`+common+`},
		"retired":       {"litellm_provider":"openai","deprecation_date":"2026-01-01",`+common+`},
		"elsewhere":     {"litellm_provider":"other",`+common+`},
		"gemini/usual":  {"litellm_provider":"gemini","input_cost_per_token_above_200k_tokens":2e-6,"output_cost_per_token_above_200k_tokens":6e-6,`+common+`},
		"steep":         {"litellm_provider":"anthropic","input_cost_per_token_above_100k_tokens":5e-6,"output_cost_per_token_above_100k_tokens":2e-5,`+common+`}
	}`), &table))
	rows := [][]string{strings.Split("same,1,1,1,4,,,,,,2026-05-01,old", ","), strings.Split("cheaper,1,1,1,4,,,,,,2026-05-01,old", ",")}
	added, err := changes(rows, table, "2026-06-01", "new")
	assert.NilError(t, err)
	var lines []string
	for _, row := range added {
		lines = append(lines, strings.Join(row, ","))
	}
	assert.DeepEqual(t, lines, []string{
		"cheaper,1,0.1,1,4,,,,,,2026-06-01,new", "usual,1,1,1,4,200000,,,,,2026-06-01,new", "steep,1,1,1,4,100000,5,5,5,20,2026-06-01,new",
	})
	_, err = changes(rows, table, "2026-05-01", "new")
	assert.ErrorContains(t, err, "a date names one price")
}
