package labs

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// modelActor is what the actors that ask a model's server have in common.
type modelActor struct {
	// toolsMode and pixelMode name its modes, and pixels says which it is in.
	toolsMode, pixelMode string
	pixels, frames, free bool
	baseURL              string
	headers              map[string]string
	maxOutputTokens      int
}

func modelOf(actor Actor) (m modelActor, ok bool) {
	switch a := actor.(type) {
	case OpenAI:
		return modelActor{string(OpenAITools), string(OpenAIComputerUse), a.Mode != OpenAITools, a.Frames, a.Free, a.BaseURL, a.Headers, a.MaxOutputTokens}, true
	case Anthropic:
		return modelActor{string(AnthropicTools), string(AnthropicComputerUse), a.Mode == AnthropicComputerUse, a.Frames, a.Free, a.BaseURL, a.Headers, a.MaxOutputTokens}, true
	case Chat:
		return modelActor{chatTools, string(OpenAIComputerUse), false, a.Frames, a.Free, a.BaseURL, a.Headers, a.MaxOutputTokens}, true
	}
	return m, false
}

func reasoningEfforts() []string {
	return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
}

func (c *checker) openAI(at string, a OpenAI) {
	c.oneOf(at+".Mode", string(a.Mode), string(OpenAIComputerUse), string(OpenAITools))
	c.oneOf(at+".ReasoningEffort", a.ReasoningEffort, reasoningEfforts()...)
	c.model(at, a, "OpenAI's")
	c.warnIf(len(a.Acknowledge) > 0 && a.Mode == OpenAITools, at+".Acknowledge", "has no effect, because only computer use raises safety checks")
	c.warnIf(a.ReasoningEffort == "minimal" && !a.Free, at+".ReasoningEffort", "is minimal, which current models lack; one that refuses it is asked for low")
	c.warnIf(strings.HasPrefix(a.Model, "computer-use-preview") && a.BaseURL == "", at+".Model", "was shut down by OpenAI on 2026-07-23; remove it to use the default")
	c.warnIf(a.MaxOutputTokens > 0 && a.MaxOutputTokens < 16, at+".MaxOutputTokens", "is raised to 16, the least that the Responses API takes")
}

func (c *checker) anthropic(at string, a Anthropic) {
	c.oneOf(at+".Mode", string(a.Mode), string(AnthropicTools), string(AnthropicComputerUse))
	c.oneOf(at+".ReasoningEffort", a.ReasoningEffort, reasoningEfforts()[2:]...)
	c.model(at, a, "Anthropic's")
}

func (c *checker) chat(at string, a Chat) {
	c.required(at+".Model", a.Model, "name the model as its server does")
	c.oneOf(at+".ReasoningEffort", a.ReasoningEffort, reasoningEfforts()...)
	c.model(at, a, "OpenAI's")
	if a.KeyEnv != "" {
		c.envName(at+".KeyEnv", a.KeyEnv)
		c.refuseIf(a.KeyEnv != "OPENAI_API_KEY" && a.BaseURL == "", at+".BaseURL", "is missing; say which server the key in {Actor.KeyEnv} is for")
		c.refuseIf(slices.ContainsFunc(c.lab.Secrets, func(s Secret) bool { return s.Name == a.KeyEnv && s.Value == "" }), at+".KeyEnv",
			"is also one of {Secrets}, which would let a participant type the key into the subject; remove it there")
	}
}

var vendorHost = regexp.MustCompile(`(?i)(^|\.)(openai\.com|anthropic\.com|openai\.azure\.com)\.?$`)

func (c *checker) model(at string, actor Actor, whose string) {
	m, _ := modelOf(actor)
	c.notNegative(at+".MaxOutputTokens", int64(m.maxOutputTokens))
	if m.baseURL != "" {
		if u := c.address(at+".BaseURL", m.baseURL, "http", "https"); u != nil && m.free {
			host := vendorHost.FindString(u.Hostname())
			c.refuseIf(host != "", at+".Free", "cannot be said of %s own service; remove it",
				cmp.Or(map[string]string{"openai.com": "OpenAI's", "anthropic.com": "Anthropic's"}[strings.Trim(strings.ToLower(host), ".")], "Azure's"))
		}
	}
	c.refuseIf(m.free && m.baseURL == "", at+".Free", "cannot be said of "+whose+" own service; set {Actor.BaseURL} to a server of yours, or remove it")
	c.warnIf(m.frames && m.pixels, at+".Frames", "has no effect, because a computer-use model always sees the screenshot")

	names := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(m.headers)) {
		if !headerName.MatchString(name) { // it may be a whole line, with its secret
			c.refuse(at+".Headers", "has a name that no header can have; write a name such as api-key, without a colon, and give the value apart")
			continue
		}
		c.unique(at+".Headers", name, names)
		c.refuseIf(slices.Contains([]string{"host", "content-length", "content-type"}, strings.ToLower(name)), at+".Headers", "cannot set %s; remove it", name)
		c.refuseIf(blank(m.headers[name]) || strings.ContainsAny(strings.TrimSpace(m.headers[name]), "\r\n\x00"), at+".Headers", "must give %s a value of one line", name)
	}
}
