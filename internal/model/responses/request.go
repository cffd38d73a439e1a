package responses

import (
	"regexp"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/packages/param"
	api "github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/humanishtest/humanish/internal/model"
)

// explicitCache matches the models that write their cache only at breakpoints.
var explicitCache = regexp.MustCompile(`(?i)gpt-(5\.[6-9]|[6-9]|[1-9]\d\b)|daybreak`)

func paramsOf(req model.Request, free, explicit bool, use func(string) bool) api.ResponseNewParams {
	params := api.ResponseNewParams{Model: req.Model, Instructions: param.NewOpt(req.System), Tools: toolsOf(req)}
	// Left alone, the service would cache the passing message too, and so never
	// find its entry again. It looks only where the request has a breakpoint.
	var breakpoints []int
	if n := len(req.Messages); n > 0 && req.Messages[n-1].Passing && !free && explicit && use("prompt_cache") {
		params.PromptCacheOptions.Mode, breakpoints = "explicit", append(req.Prefixes(), 0)
	}
	for i, m := range req.Messages {
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, itemsOf(m, preview(req), slices.Contains(breakpoints, i))...)
	}
	if req.Session != "" && use("prompt_cache_key") {
		params.PromptCacheKey = param.NewOpt(req.Session)
	}
	if req.Previous != "" {
		params.PreviousResponseID = param.NewOpt(req.Previous)
	}
	if !req.Store {
		params.Store = param.NewOpt(false)
		if req.Continues && use("include") {
			params.Include = []api.ResponseIncludable{api.ResponseIncludableReasoningEncryptedContent}
		}
	}
	if req.MustCall && use("tool_choice") {
		params.ToolChoice.OfToolChoiceMode = param.NewOpt(api.ToolChoiceOptionsRequired)
	}
	if f := req.Format; f != nil {
		params.Text.Format.OfJSONSchema = &api.ResponseFormatTextJSONSchemaConfigParam{Name: f.Name, Schema: f.Schema, Strict: param.NewOpt(true)}
	}
	params.Reasoning.Effort = shared.ReasoningEffort(req.Effort)
	if req.Effort == "minimal" && !use("minimal") {
		params.Reasoning.Effort = shared.ReasoningEffortLow
	}
	// A model that does not reason refuses the whole of "reasoning".
	if req.Thoughts && req.Effort != "none" && use("reasoning.summary") && (req.Effort != "" || use("reasoning")) {
		params.Reasoning.Summary = shared.ReasoningSummaryAuto
	}
	if preview(req) {
		params.Truncation = api.ResponseNewParamsTruncationAuto
		if params.Reasoning.Summary != "" {
			params.Reasoning.Summary = shared.ReasoningSummaryConcise
		}
	}
	if req.MaxOutput > 0 {
		params.MaxOutputTokens = param.NewOpt(req.MaxOutput)
	}
	if !free && use("service_tier") {
		// A project's own default may be a dearer tier than the rates describe.
		params.ServiceTier = api.ResponseNewParamsServiceTierDefault
	}
	return params
}

// preview reports whether the model takes the older form of the computer tool.
func preview(req model.Request) bool {
	return strings.HasPrefix(strings.ToLower(req.Model), "computer-use-preview")
}

func toolsOf(req model.Request) (list []api.ToolUnionParam) {
	if screen := req.Computer; screen != nil && preview(req) {
		list = append(list, api.ToolParamOfComputerUsePreview(int64(screen.Height), int64(screen.Width), api.ComputerUsePreviewToolEnvironmentBrowser))
	} else if screen != nil {
		list = append(list, api.ToolUnionParam{OfComputer: &api.ComputerToolParam{}})
	}
	for _, t := range req.Tools {
		list = append(list, api.ToolUnionParam{OfFunction: &api.FunctionToolParam{
			Name: t.Name, Description: param.NewOpt(t.Description), Parameters: t.Schema, Strict: param.NewOpt(false),
		}})
	}
	return list
}

type item = api.ResponseInputItemUnionParam

func itemsOf(m model.Message, preview, breakpoint bool) (items []item) {
	switch {
	case len(m.Parts) == 0:
		for _, raw := range m.Echo {
			items = append(items, param.Override[item](raw))
		}
		return items
	case m.Result != nil && m.Result.Computer:
		return []item{screenshotOutput(m, preview)}
	case m.Result != nil:
		output := &api.ResponseInputItemFunctionCallOutputParam{CallID: param.NewOpt(m.Result.CallID)}
		if breakpoint {
			output.Output.OfResponseFunctionCallOutputItemArray = api.ResponseFunctionCallOutputItemListParam{{OfInputText: &api.ResponseInputTextContentParam{
				Text: m.Parts[0].Text, PromptCacheBreakpoint: api.NewResponseInputTextContentPromptCacheBreakpointParam(),
			}}}
		} else {
			output.Output.OfString = param.NewOpt(m.Parts[0].Text)
		}
		return []item{{OfFunctionCallOutput: output}}
	}
	message := &api.ResponseInputItemMessageParam{Type: "message", Role: "user"}
	for _, part := range m.Parts {
		content := api.ResponseInputContentParamOfInputText(part.Text)
		if breakpoint {
			content.OfInputText.PromptCacheBreakpoint = api.NewResponseInputTextPromptCacheBreakpointParam()
		}
		if part.PNG != nil {
			content = api.ResponseInputContentUnionParam{OfInputImage: &api.ResponseInputImageParam{Detail: detailOf(part, preview), ImageURL: param.NewOpt(part.DataURL())}}
		}
		message.Content = append(message.Content, content)
	}
	return []item{{OfInputMessage: message}}
}

func screenshotOutput(m model.Message, preview bool) item {
	output := &api.ResponseInputItemComputerCallOutputParam{CallID: m.Result.CallID}
	output.Output.ImageURL = param.NewOpt(m.Parts[0].DataURL())
	if !preview {
		output.Output.SetExtraFields(map[string]any{"detail": detailOf(m.Parts[0], preview)})
	}
	for _, check := range m.Result.Acknowledged {
		output.AcknowledgedSafetyChecks = append(output.AcknowledgedSafetyChecks, api.ResponseInputItemComputerCallOutputAcknowledgedSafetyCheckParam{
			ID: check.ID, Code: param.NewOpt(check.Code), Message: param.NewOpt(check.Message),
		})
	}
	return item{OfComputerCallOutput: output}
}

func detailOf(image model.Part, preview bool) api.ResponseInputImageDetail {
	switch {
	case image.Detail == model.DetailHigh:
		return api.ResponseInputImageDetailHigh
	case image.Detail == model.DetailExact && !preview:
		return api.ResponseInputImageDetailOriginal
	}
	return api.ResponseInputImageDetailAuto
}
