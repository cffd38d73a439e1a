//go:build vendorsdk

package vendorsdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/option"
	"github.com/google/go-cmp/cmp"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
	"gotest.tools/v3/assert"

	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
)

// relay returns the address of a server that puts the SDKs between our clients
// and the mock. An SDK decodes each request, sends it on with its own client,
// and decodes the mock's reply, which is then encoded from the SDK's types. The
// test fails for whatever an SDK drops or does not know.
func relay(t *testing.T, server *mock.Server) string {
	claude := anthropic.NewClient(anthropicoption.WithBaseURL(strings.TrimSuffix(server.URL, "/v1")),
		anthropicoption.WithAPIKey(mock.Key), anthropicoption.WithMaxRetries(0))
	gpt := openai.NewClient(openaioption.WithBaseURL(server.URL), openaioption.WithAPIKey(mock.Key), openaioption.WithMaxRetries(0))

	mux := http.NewServeMux()
	mux.HandleFunc("POST "+string(mock.Messages), func(w http.ResponseWriter, r *http.Request) {
		params, err := decoded[anthropic.MessageNewParams](r.Body)
		assert.Check(t, err)
		reply, err := claude.Messages.New(r.Context(), params)
		if failure, ok := errors.AsType[*anthropic.Error](err); ok {
			assert.Check(t, failure.Type() != "", "the SDK finds no type in %s", failure.RawJSON())
			http.Error(w, failure.RawJSON(), failure.StatusCode)
		} else if assert.Check(t, err) {
			blocks := []any{}
			for _, block := range reply.Content {
				blocks = append(blocks, block.AsAny())
				if use, ok := block.AsAny().(anthropic.ToolUseBlock); ok && use.ToolsetName != "" {
					var member anthropic.ComputerToolUseBlockUnion
					assert.Check(t, member.UnmarshalJSON([]byte(block.RawJSON())))
					assert.Check(t, known(member.AsAny()))
				}
			}
			answer(t, w, struct {
				*anthropic.Message
				Content []any `json:"content"`
			}{reply, blocks})
		}
	})
	mux.HandleFunc("POST "+string(mock.Chat), func(w http.ResponseWriter, r *http.Request) {
		params, err := decoded[openai.ChatCompletionNewParams](r.Body)
		assert.Check(t, err)
		reply, err := gpt.Chat.Completions.New(r.Context(), params, openaioption.WithHeader("X-Session-Id", r.Header.Get("X-Session-Id")))
		if failure, ok := errors.AsType[*openai.Error](err); ok {
			assert.Check(t, failure.Message != "", "the SDK finds no message in %s", failure.RawJSON())
			http.Error(w, `{"error":`+failure.RawJSON()+"}", failure.StatusCode)
		} else if assert.Check(t, err) {
			answer(t, w, reply)
		}
	})
	between := httptest.NewServer(mux)
	t.Cleanup(between.Close)
	return between.URL + "/v1"
}

// decoded returns a request as an SDK's parameters, and an error unless the SDK
// encodes those as the same JSON.
func decoded[Params any](body io.Reader) (params Params, err error) {
	var ours, theirs any
	data, err := io.ReadAll(body)
	if err = errors.Join(err, json.Unmarshal(data, &ours), json.Unmarshal(data, &params)); err != nil {
		return params, err
	}
	if data, err = json.Marshal(params); errors.Join(err, json.Unmarshal(data, &theirs)) != nil {
		return params, fmt.Errorf("the SDK cannot encode the request: %w", err)
	}
	// A null says no more than a field that is left out.
	withoutNulls := cmp.FilterPath(func(p cmp.Path) bool {
		if _, entry := p.Last().(cmp.MapIndex); !entry {
			return false
		}
		x, y := p.Last().Values()
		return (!x.IsValid() || x.IsNil()) && (!y.IsValid() || y.IsNil())
	}, cmp.Ignore())
	if diff := cmp.Diff(ours, theirs, withoutNulls); diff != "" {
		return params, fmt.Errorf("the SDK changes the request (-ours +theirs):\n%s", diff)
	}
	return params, known(params)
}

func answer(t *testing.T, w http.ResponseWriter, reply any) {
	assert.Check(t, known(reply))
	w.Header().Set("Content-Type", "application/json")
	assert.Check(t, json.NewEncoder(w).Encode(reply))
}

// field is what both SDKs note of each field that they decode.
type field interface {
	Valid() bool
	Raw() string
}

// known returns an error for each part of what an SDK has decoded that it does
// not have, or has with another type or constant. The SDKs let all of those pass.
func known(value any) error {
	if value == nil {
		return errors.New("the SDK has no such kind of block")
	}
	return errors.Join(unknownIn(reflect.ValueOf(value), fmt.Sprintf("%T", value))...)
}

func unknownIn(v reflect.Value, path string) (found []error) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return unknownIn(v.Elem(), path)
	case reflect.Slice:
		for i := range v.Len() {
			found = append(found, unknownIn(v.Index(i), path)...)
		}
	case reflect.String:
		if constant := v.MethodByName("Default"); constant.IsValid() && !v.IsZero() && !constant.Call(nil)[0].Equal(v) {
			return []error{fmt.Errorf("%s cannot be %q", path, v)}
		}
	case reflect.Struct:
		if p, ok := v.Interface().(interface{ Overrides() (any, bool) }); ok {
			if raw, kept := p.Overrides(); kept {
				return []error{fmt.Errorf("%s has no form like %s", path, raw)}
			}
		}
		if f, ok := v.Interface().(field); ok && !f.Valid() && f.Raw() != "" && f.Raw() != "null" {
			return []error{fmt.Errorf("%s cannot be %s", path, f.Raw())}
		}
		for f, value := range v.Fields() {
			if f.Name == "ExtraFields" && strings.HasSuffix(path, ".JSON") && value.Len() > 0 {
				found = append(found, fmt.Errorf("%s has no fields %v", path, value.MapKeys()))
			} else if f.IsExported() {
				found = append(found, unknownIn(value, path+"."+f.Name)...)
			}
		}
	}
	return found
}

// The relay shows something only if these checks can fail.
func TestTheSDKsNoticeWhatIsNotTheirs(t *testing.T) {
	const hi = `"model":"m","max_tokens":9,"messages":[{"role":"user","content":[{"type":"text","text":"Hi"%s}]}]%s`
	for _, c := range []struct{ inner, outer, want string }{
		{"", "", ""}, {`,"cache":{}`, "", "cache"}, {"", `,"effort":"low"`, "effort"}, {"", `,"tools":[{"type":"pointer_2026","configs":{"zoom":{"enabled":false}}}]`, "pointer_2026"},
	} {
		body := "{" + fmt.Sprintf(hi, c.inner, c.outer) + "}"
		_, messages := decoded[anthropic.MessageNewParams](strings.NewReader(body))
		_, chat := decoded[openai.ChatCompletionNewParams](strings.NewReader(body))
		for _, err := range []error{messages, chat} {
			assert.Check(t, (err == nil) == (c.want == "") && strings.Contains(fmt.Sprint(err), c.want), "%s: %v", body, err)
		}
	}
	for usage, want := range map[string]string{`{"cached":1}`: "has no fields [cached]", `{"input_tokens":{},"prompt_tokens":{}}`: "cannot be {}"} {
		for _, reply := range []any{new(anthropic.Message), new(openai.ChatCompletion)} {
			assert.NilError(t, json.Unmarshal([]byte(`{"usage":`+usage+"}"), reply))
			assert.ErrorContains(t, known(reply), want)
		}
	}
}
