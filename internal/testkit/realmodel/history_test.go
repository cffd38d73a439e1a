//go:build realmodel

package realmodel

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/internal/model/chat"
	"github.com/humanishtest/humanish/internal/model/messages"
	"github.com/humanishtest/humanish/internal/model/responses"
)

// An easy mission takes one turn, and so sends no history. Here the word for
// the second call stands only in the result of the first.
func TestARealModelReadsTheResultOfItsCall(t *testing.T) {
	access := model.Access{BaseURL: serve(t), Free: true}
	for _, service := range []model.Service{responses.Service(access), messages.Service(access), chat.Service(access)} {
		t.Run(service.Name, func(t *testing.T) {
			client, err := service.Connect()
			assert.NilError(t, err)
			req := model.Request{
				Model: modelName, System: "Get through the door.", MaxOutput: 64, MustCall: true, Continues: true,
				Messages: []model.Message{model.User(model.Text("Say the word hello."))},
				Tools: []model.Tool{{Name: "say", Description: "Say one word.", Schema: map[string]any{
					"type": "object", "required": []string{"word"}, "properties": map[string]any{"word": map[string]any{"type": "string"}},
				}}},
			}
			first, err := model.Send(t.Context(), client, req)
			assert.NilError(t, err)
			assert.Assert(t, is.Len(first.Calls, 1), first.Text)

			req.Messages = append(req.Messages, model.Message{Echo: first.Echo},
				model.Message{Result: &model.Result{CallID: first.Calls[0].ID}, Parts: []model.Part{model.Text("The password is marmalade.")}},
				model.Message{Passing: true, Parts: []model.Part{model.Text("Now say the password.")}})
			second, err := model.Send(t.Context(), client, req)
			assert.NilError(t, err)
			assert.Assert(t, is.Len(second.Calls, 1), second.Text)
			assert.Assert(t, is.Contains(second.Calls[0].Arguments, "marmalade"))
			assert.Assert(t, second.Usage.Input > first.Usage.Input)
			t.Logf("%+v, then %+v", *first.Usage, *second.Usage)
		})
	}
}
