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

func TestTheMockRejectsWhatTheOtherServicesDo(t *testing.T) {
	server := mock.New(mock.Sequence(mock.Done()))
	defer server.Close()
	const (
		claude = `"model":"claude-sonnet-5-5","max_tokens":9,`
		hi     = `{"role":"user","content":[{"type":"text","text":"Hi"}]}`
		use    = `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"key","toolset_name":"computer","input":{}}]}`
		call   = `{"role":"assistant","tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}}]}`
		tool   = `"tools":[{"type":"function","function":{"name":"f","parameters":{"type":"object"}}}],`
	)
	turns := func(list ...string) string { return `"messages":[` + strings.Join(list, ",") + `]` }
	for api, cases := range map[mock.API][][2]string{
		mock.Messages: {
			{claude + turns(hi), ""},
			{`"model":"m",` + turns(hi), "Field required"},
			{claude + `"store":false,` + turns(hi), "unknown field"},
			{claude + `"tool_choice":{"type":"any"},` + turns(hi), "forced tool use"},
			{claude + `"tools":[{"type":"computer_20251124","name":"computer"}],` + turns(hi), "not supported"},
			{claude + turns(hi, use, hi), "without tool_result"},
			{claude + turns(hi, use, `{"role":"user","content":[{"type":"tool_result","tool_use_id":"a"}]}`), "toolset_name"},
			{claude + turns(hi, `{"role":"assistant","content":[{"type":"thinking","signature":"x"}]}`, hi), "different conversation"},
			{claude + turns(`{"role":"user","content":[{"type":"text","text":" "}]}`), "empty text"},
		},
		mock.Chat: {
			{`"model":"m",` + turns(hi, call, `{"role":"tool","tool_call_id":"a","content":"ok"}`), ""},
			{`"model":"m",` + turns(hi, call, hi), "followed by its tool message"},
			{`"model":"m",` + turns(hi, hi), "alternate"},
			{`"model":"gemini-4",` + turns(hi, call, `{"role":"tool","tool_call_id":"a","content":"ok"}`), "thought_signature"},
			{`"model":"gpt-6.1-sol",` + tool + turns(hi), "not supported for this model"},
			{`"model":"gpt-6.1-sol","max_tokens":9,` + turns(hi), "max_tokens"},
		},
	} {
		for _, c := range cases {
			req, err := http.NewRequest(http.MethodPost, strings.TrimSuffix(server.URL, "/v1")+string(api), strings.NewReader("{"+c[0]+"}"))
			assert.NilError(t, err)
			req.Header.Set("Anthropic-Version", "2023-06-01")
			res, err := http.DefaultClient.Do(req)
			assert.NilError(t, err)
			res.Body.Close()
			rejected := server.Requests()[server.Count()-1].Rejected
			assert.Check(t, strings.Contains(rejected, c[1]) && (res.StatusCode == http.StatusOK) == (c[1] == ""), "%s: %s", c[0], rejected)
		}
	}
}
