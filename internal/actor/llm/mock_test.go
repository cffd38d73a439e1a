package llm

import (
	"net/http"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

// The other tests mean something only if the mock refuses a broken conversation.
func TestTheMockRejectsWhatTheServiceDoes(t *testing.T) {
	server := mock.New(mock.Sequence(mock.Reply{Actions: []labs.Action{mock.ClickAt(1, 1)}, Checks: []labs.SafetyCheck{{ID: "sc_1"}}}))
	defer server.Close()
	post := func(fields string) string {
		res, err := http.Post(server.URL+"/responses", "application/json", strings.NewReader(`{"model":"m",`+fields+`}`))
		assert.NilError(t, err)
		res.Body.Close()
		rejected := server.Requests()[server.Count()-1].Rejected
		assert.Equal(t, res.StatusCode == http.StatusBadRequest, rejected != "")
		return rejected
	}
	const (
		hello  = `"input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"Hello"}]}]`
		thread = `"previous_response_id":"resp_3",`
		output = `"input":[{"type":"computer_call_output","call_id":"call_2","output":{"type":"computer_screenshot","image_url":"data:image/png;base64,iVBOR"}`
	)
	assert.Equal(t, post(hello), "")
	assert.Equal(t, post(`"store":false,`+hello), "")
	for _, c := range [][2]string{
		{thread + hello, "no tool output found for call call_2"},
		{thread + output + `}]`, "unacknowledged safety check: sc_1"},
		{output + `}]`, "no tool call found"},
		{`"previous_response_id":"resp_99",` + hello, "not found"},
		{`"previous_response_id":"resp_6",` + hello, "not found"}, // it was not stored
		{`"store":false,"input":[{"type":"reasoning","id":"rs_1","summary":[]}]`, "not persisted"},
		{`"text":{"format":{"type":"json_schema","name":"x","schema":{"type":"object"}}},` + hello, "additionalProperties"},
	} {
		assert.Assert(t, is.Contains(post(c[0]), c[1]))
	}
	assert.Equal(t, post(thread+output+`,"acknowledged_safety_checks":[{"id":"sc_1"}]}]`), "")
}
