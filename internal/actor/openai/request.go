package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"image/png"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/model/openaiapi"
	"github.com/humanishtest/humanish/labs"
)

const (
	pixelManual = "Use the computer tool to look at the screen and act on it. Now and then, say in a sentence what you notice or expect."
	toolManual  = "Act only by calling tools. Name a control by its ref: the e12 of [e12] in the latest screen. " +
		`In "say", think aloud in one short sentence, and note what you must remember: earlier screens are not shown again. ` +
		"To stop, call finish; its message is your last message."
	// nextStep follows each screen, with the mission. Left with a bare list of
	// controls, a small model clicks them all in order.
	nextStep = "Which one control or key takes you closer? Make one call."

	// hiddenTokens allows for what the service adds to a request, such as the
	// computer tool's own description.
	hiddenTokens = 2048
)

// draft is a request that is ready to be sent.
type draft struct {
	params responses.ResponseNewParams
	// history is as it will be once the request has been answered, less the reply.
	history   history
	stateless bool
	outline   string
	// bound is the most input tokens that the request can use.
	bound int64
	fresh []responses.ResponseInputItemUnionParam
}

func (p *Provider) draft(h history, req labs.Request, refused refusals) draft {
	h, answers := h.settle(req.Results)
	d := draft{history: h, stateless: !p.pixels() || p.config.Stateless || refused.threads, outline: req.Observation.Outline}
	if d.outgrown(answers, req) {
		d.history.conversation = conversation{}
		p.open(&d, req, answers)
	} else {
		p.carryOn(&d, req, answers)
	}

	manual := toolManual
	if p.pixels() {
		manual = pixelManual
	}
	d.params = p.settings(req.Instructions+"\n\n"+manual+" "+tools.Untrusted, refused)
	d.params.Tools = p.toolParams(req.Observation)
	input := d.fresh
	if d.stateless {
		d.history.items = slices.Concat(d.history.items, d.fresh)
		input = d.history.items
		d.params.Store = param.NewOpt(false)
		if !refused.encrypted {
			d.params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
		}
	} else if d.history.previous != "" {
		d.params.PreviousResponseID = param.NewOpt(d.history.previous)
	}

	shown := d.history.size
	if !p.pixels() {
		// Only the latest screen is shown, so it stays out of the history.
		ask := lines(req.Hint, prompt.MissionOf(req.Instructions), nextStep)
		input = append(slices.Clip(input), p.look(&shown, req.Observation, ask))
		d.params.ToolChoice.OfToolChoiceMode = param.NewOpt(responses.ToolChoiceOptionsRequired)
	}
	d.params.Input.OfInputItemList = input
	d.bound = shown.tokens + overhead(d.params)
	return d
}

func overhead(params responses.ResponseNewParams) int64 {
	params.Input = responses.ResponseNewParamsInputUnion{}
	data, _ := json.Marshal(params)
	return int64(len(data)) + hiddenTokens
}

// outgrown reports whether the request must open a new conversation.
func (d *draft) outgrown(answers []answer, req labs.Request) bool {
	c, images, slack := d.history.conversation, maxThreadImages, 1
	if d.stateless {
		images = maxStatelessImages
	}
	if len(req.Acknowledged) > 0 {
		slack = 2 // an acknowledgement belongs in the conversation that asked for it
	}
	for _, a := range answers {
		if a.computer {
			c.addImage(req.Observation.Screenshot)
		}
	}
	return len(answers) == 0 || d.stateless && c.items == nil || !d.stateless && c.previous == "" ||
		c.images > images*slack || c.imageBytes > maxImageBytes*slack ||
		c.textBytes > maxTextBytes*slack || c.exchanges >= maxExchanges*slack
}

// open begins a conversation, with the journal if the session is under way.
func (p *Provider) open(d *draft, req labs.Request, answers []answer) {
	text := "Begin."
	if len(d.history.journal) > 0 {
		text = recap(d.history) + "\nCarry on."
	}
	if !p.pixels() {
		d.say(text)
		return
	}
	text = lines(text, asides(req, answers))
	d.history.addText(text)
	d.history.addImage(req.Observation.Screenshot)
	d.fresh = append(d.fresh, openaiapi.User(openaiapi.Text(text), openaiapi.Image(req.Observation.Screenshot, p.detail())))
}

func recap(h history) string {
	return "What you have done so far:\n" + tools.Fence(h.journal...)
}

// carryOn answers the last reply's calls.
func (p *Provider) carryOn(d *draft, req labs.Request, answers []answer) {
	seen := slices.ContainsFunc(answers, func(a answer) bool { return a.computer })
	for _, a := range answers {
		switch {
		case a.id == "":
		case a.computer:
			d.history.addImage(req.Observation.Screenshot)
			d.fresh = append(d.fresh, p.screenshotOutput(a.call, req))
		default:
			output := cmp.Or(a.remark, "Done.")
			if a.trouble != "" {
				output = tools.Fence(a.trouble) // it can quote the page
			}
			if p.pixels() && !seen {
				output += " Take a screenshot to see the page."
			}
			d.history.addText(output)
			d.fresh = append(d.fresh, responses.ResponseInputItemUnionParam{
				OfFunctionCallOutput: &responses.ResponseInputItemFunctionCallOutputParam{
					CallID: param.NewOpt(a.id),
					Output: responses.ResponseInputItemFunctionCallOutputOutputUnionParam{OfString: param.NewOpt(output)},
				},
			})
		}
	}
	if !p.pixels() {
		req = labs.Request{} // the hint and the notices come with the screen
	}
	if text := asides(req, answers); text != "" {
		d.say(text)
	} else if len(d.fresh) == 0 {
		d.say("Carry on.")
	}
}

// asides words what a screenshot cannot carry: failures, notices and the hint.
func asides(req labs.Request, answers []answer) string {
	var data []string
	for _, a := range answers {
		if a.trouble != "" && (a.computer || a.id == "") {
			data = append(data, a.trouble)
		}
	}
	if data = append(data, req.Observation.Notices...); len(data) == 0 {
		return req.Hint
	}
	return lines(tools.Fence(data...), req.Hint)
}

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n"))
}

func (d *draft) say(text string) {
	d.history.addText(text)
	d.fresh = append(d.fresh, openaiapi.User(openaiapi.Text(text)))
}

// look returns a message that shows an observation, followed by after.
func (p *Provider) look(s *size, o labs.Observation, after string) responses.ResponseInputItemUnionParam {
	text := lines(tools.Screen(o), after)
	if p.pixels() {
		text = after
	}
	s.addText(text)
	if len(o.Screenshot) == 0 || !p.pixels() && !p.config.Frames {
		return openaiapi.User(openaiapi.Text(text))
	}
	s.addImage(o.Screenshot)
	return openaiapi.User(openaiapi.Text(text), openaiapi.Image(o.Screenshot, p.detail()))
}

func (p *Provider) screenshotOutput(c call, req labs.Request) responses.ResponseInputItemUnionParam {
	output := &responses.ResponseInputItemComputerCallOutputParam{CallID: c.id}
	output.Output.ImageURL = param.NewOpt(openaiapi.DataURL(req.Observation.Screenshot))
	if !p.preview() {
		output.Output.SetExtraFields(map[string]any{"detail": p.detail()})
	}
	for _, check := range req.Acknowledged {
		if slices.ContainsFunc(c.checks, func(asked labs.SafetyCheck) bool { return asked.ID == check.ID }) {
			output.AcknowledgedSafetyChecks = append(output.AcknowledgedSafetyChecks,
				responses.ResponseInputItemComputerCallOutputAcknowledgedSafetyCheckParam{
					ID: check.ID, Code: param.NewOpt(check.Code), Message: param.NewOpt(check.Message),
				})
		}
	}
	return responses.ResponseInputItemUnionParam{OfComputerCallOutput: output}
}

// preview reports whether the model takes the older form of the computer tool.
func (p *Provider) preview() bool {
	return strings.HasPrefix(strings.ToLower(p.config.Model), "computer-use-preview")
}

// detail keeps the service from shrinking a frame whose pixels will be clicked.
func (p *Provider) detail() responses.ResponseInputImageDetail {
	if p.pixels() && !p.preview() {
		return responses.ResponseInputImageDetailOriginal
	}
	return responses.ResponseInputImageDetailAuto
}

// settings returns what every request of the session has in common.
func (p *Provider) settings(instructions string, refused refusals) responses.ResponseNewParams {
	params := responses.ResponseNewParams{
		Model: p.config.Model, Instructions: param.NewOpt(instructions), PromptCacheKey: param.NewOpt(p.session),
	}
	params.Reasoning.Effort = shared.ReasoningEffort(p.config.ReasoningEffort)
	if !refused.summary && p.config.ReasoningEffort != "none" {
		params.Reasoning.Summary = shared.ReasoningSummaryAuto
	}
	if p.preview() {
		params.Truncation = responses.ResponseNewParamsTruncationAuto
		if params.Reasoning.Summary != "" {
			params.Reasoning.Summary = shared.ReasoningSummaryConcise
		}
	}
	if p.config.MaxOutputTokens > 0 {
		params.MaxOutputTokens = param.NewOpt(int64(p.config.MaxOutputTokens))
	}
	if !p.config.Free && !refused.tier {
		// A project's own default may be a dearer tier than the rates describe.
		params.ServiceTier = responses.ResponseNewParamsServiceTierDefault
	}
	return params
}

func (p *Provider) toolParams(o labs.Observation) []responses.ToolUnionParam {
	var list []responses.ToolUnionParam
	if p.pixels() && p.preview() {
		c, _ := png.DecodeConfig(bytes.NewReader(o.Screenshot))
		list = append(list, responses.ToolParamOfComputerUsePreview(int64(c.Height), int64(c.Width), responses.ComputerUsePreviewToolEnvironmentBrowser))
	} else if p.pixels() {
		list = append(list, responses.ToolUnionParam{OfComputer: &responses.ComputerToolParam{}})
	}
	for _, t := range p.tools {
		list = append(list, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: t.Name, Description: param.NewOpt(t.Description), Parameters: t.Schema(), Strict: param.NewOpt(false),
		}})
	}
	return list
}
