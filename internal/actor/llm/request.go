package llm

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

const (
	pixelManual = "Use the computer tool to look at the screen and act on it. Now and then, say in a sentence what you notice or expect."
	toolManual  = "Act only by calling tools. Name a control by its ref: the e12 of [e12] in the latest screen. " +
		`In "say", make one short remark on the action. Earlier screens are not shown again, so mention any code or figure that this one gives you.`
	batches = "Put several actions in one reply when you need not see the screen between them, as in filling a form and sending it. " +
		"They are performed in order, and one that fails skips the rest."
	// One of these follows each screen, with the mission. Left with a bare list of
	// controls, a small model clicks them all in order.
	nextStep, nextSteps = "Which one control or key takes you closer? Make one call.", "What do you do next?"

	// hiddenTokens allows for what the service adds to a request, such as the
	// computer tool's own description.
	hiddenTokens = 2048
)

// draft is a request that is ready to be sent.
type draft struct {
	request model.Request
	// history is as it will be once the request has been answered, less the reply.
	history   history
	stateless bool
	outline   string
	picture   picture
	// bound is the most input tokens that the request can use.
	bound int64
	fresh []model.Message
}

func (d draft) worst() labs.Usage { return labs.Usage{Input: d.bound, Output: d.request.MaxOutput} }

func (p *Provider) draft(h history, req labs.Request, noStore bool) draft {
	h, answers := h.settle(req.Results)
	for _, result := range req.Results {
		if result.Failure == "" {
			h.pointer = h.pointer.after(result.Action)
		}
	}
	d := draft{history: h, stateless: !p.config.Pixels || p.config.Stateless || noStore, outline: req.Observation.Outline}
	screen := model.ScreenOf(req.Observation.Screenshot)
	d.picture = picture{screen, p.config.ImageLimit.Shown(screen)}
	if d.outgrown(answers, req) {
		d.history.conversation = conversation{}
		p.open(&d, req, answers)
	} else {
		p.carryOn(&d, req, answers)
	}

	r := p.request(p.instructions(req))
	r.MaxOutput = p.outputLimit(req.Turn)
	p.offerTools(&r, d.picture.shown)
	r.Messages, r.Store, r.Continues, r.Thoughts = d.fresh, !d.stateless, true, true
	if d.stateless {
		d.history.messages = slices.Concat(d.history.messages, d.fresh)
		r.Messages = d.history.messages
	} else {
		r.Previous = d.history.previous
	}

	shown := d.history.size
	if !p.config.Pixels {
		// Only the latest screen is shown, so it stays out of the history.
		ask := nextSteps
		if p.config.Free {
			ask = nextStep
		}
		screen := p.look(&shown, req.Observation, lines(req.Hint, prompt.GoalsOf(req.Instructions), ask))
		screen.Passing = true
		r.Messages, r.MustCall = append(slices.Clip(r.Messages), screen), true
	}
	d.request, d.bound = r, shown.tokens+overhead(r)+p.config.ToolTokens
	return d
}

func (p *Provider) instructions(req labs.Request) string {
	brief, manual := req.Instructions, pixelManual
	if !p.config.Pixels {
		brief, manual = prompt.ForTools(brief), toolManual
	}
	if !p.config.Free {
		manual += " " + batches
	}
	return brief + "\n\n" + manual + " " + tools.Untrusted
}

// overhead bounds the tokens of everything in a request but its messages.
func overhead(r model.Request) int64 {
	r.Messages = nil
	data, _ := json.Marshal(r)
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
	for i, a := range answers {
		if a.computer && (!a.batched || i == lastComputer(answers)) {
			c.addImage(req.Observation.Screenshot)
		}
	}
	return len(answers) == 0 || d.stateless && c.messages == nil || !d.stateless && c.previous == "" ||
		c.images > images*slack || c.imageBytes > maxImageBytes*slack ||
		c.textBytes > maxTextBytes*slack || c.exchanges >= maxExchanges*slack
}

// open begins a conversation, with the journal if the session is under way.
func (p *Provider) open(d *draft, req labs.Request, answers []answer) {
	const begin = "Begin."
	text := begin
	if len(d.history.journal) > 0 {
		text = recap(d.history) + "\nCarry on."
	}
	if !p.config.Pixels {
		if text != begin {
			d.say(begin) // every conversation of the session shares the cache up to here
		}
		d.say(text)
		return
	}
	text = lines(text, asides(req, answers))
	d.history.addText(text)
	d.history.addImage(req.Observation.Screenshot)
	d.fresh = append(d.fresh, model.User(model.Text(text), p.image(req.Observation)))
}

func recap(h history) string {
	return "What you have done so far:\n" + tools.Fence(h.journal...)
}

func lastComputer(answers []answer) int {
	for i, a := range slices.Backward(answers) {
		if a.computer {
			return i
		}
	}
	return -1
}

// carryOn answers the last reply's calls.
func (p *Provider) carryOn(d *draft, req labs.Request, answers []answer) {
	last := lastComputer(answers)
	for i, a := range answers {
		switch {
		case a.id == "":
		case a.computer && (!a.batched || i == last && !a.failed()):
			d.history.addImage(req.Observation.Screenshot)
			d.fresh = append(d.fresh, p.screenshotResult(a.call, req))
		default:
			output := a.output()
			if p.config.Pixels && last < 0 {
				output += " Take a screenshot to see the page."
			}
			d.history.addText(output)
			result := &model.Result{CallID: a.id, Computer: a.computer, Failed: a.failed()}
			d.fresh = append(d.fresh, model.Message{Result: result, Parts: []model.Part{model.Text(output)}})
		}
	}
	if last >= 0 && answers[last].batched && answers[last].failed() { // an error can hold no image
		d.history.addImage(req.Observation.Screenshot)
		d.fresh = append(d.fresh, model.User(p.image(req.Observation)))
	}
	if !p.config.Pixels {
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
		if a.trouble != "" && (a.computer && !a.batched || a.id == "") {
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
	d.fresh = append(d.fresh, model.User(model.Text(text)))
}

// look returns a message that shows an observation, followed by after.
func (p *Provider) look(s *size, o labs.Observation, after string) model.Message {
	text := lines(tools.Screen(o), after)
	if p.config.Pixels {
		text = after
	}
	s.addText(text)
	if len(o.Screenshot) == 0 || !p.config.Pixels && !p.config.Frames {
		return model.User(model.Text(text))
	}
	s.addImage(o.Screenshot)
	return model.User(model.Text(text), p.image(o))
}

func (p *Provider) screenshotResult(c call, req labs.Request) model.Message {
	result := &model.Result{CallID: c.id, Computer: true}
	for _, check := range req.Acknowledged {
		if slices.ContainsFunc(c.checks, func(asked labs.SafetyCheck) bool { return asked.ID == check.ID }) {
			result.Acknowledged = append(result.Acknowledged, check)
		}
	}
	return model.Message{Result: result, Parts: []model.Part{p.image(req.Observation)}}
}

// image keeps the service from shrinking a frame whose pixels will be clicked.
func (p *Provider) image(o labs.Observation) model.Part {
	frame := p.config.ImageLimit.Fit(o.Screenshot)
	if p.config.Pixels {
		return model.Image(frame, model.DetailExact)
	}
	return model.Image(frame, model.DetailAuto)
}

// request returns what every request of the session has in common.
func (p *Provider) request(system string) model.Request {
	return model.Request{
		Model: p.config.Model, System: system, Session: p.session, Effort: p.config.Effort,
	}
}

func (p *Provider) offerTools(r *model.Request, screen model.Screen) {
	if p.config.Pixels {
		r.Computer = &screen
	}
	for _, t := range p.tools {
		r.Tools = append(r.Tools, model.Tool{Name: t.Name, Description: t.Description, Schema: t.Schema()})
	}
}
