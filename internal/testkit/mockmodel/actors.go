package mockmodel

import (
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Deployment is a name of its owner's choosing, under which the server has a current GPT.
const Deployment = "shop-tests"

// APIs lists what the server speaks.
func APIs() []API { return []API{Responses, Messages, Chat} }

// Name is short enough for a subtest.
func (api API) Name() string {
	return map[API]string{Responses: "responses", Messages: "messages", Chat: "chat"}[api]
}

// Actor returns an actor that calls tools through the API, with that limit on
// its replies. Its model is one whose server has quirks.
func (api API) Actor(maxOutput int) labs.Actor {
	switch api {
	case Messages:
		return labs.Anthropic{Model: "claude-sonnet-5-5", MaxOutputTokens: maxOutput}
	case Chat:
		return labs.Chat{Model: "gemini-3.8-flash", MaxOutputTokens: maxOutput}
	}
	return labs.OpenAI{Model: "gpt-5.6-sol", Mode: labs.OpenAITools, MaxOutputTokens: maxOutput}
}

// Rates gives the model of every Actor the price of gpt-5.6-sol.
func Rates() map[string]labs.Rates {
	r := labs.Rates{Input: labs.USD(5), Cached: labs.USD(0.5), CacheWrite: labs.USD(6.25), Output: labs.USD(30), AsOf: time.Date(2026, 8, 18, 0, 0, 0, 0, time.UTC)}
	return map[string]labs.Rates{"claude-sonnet-5-5": r, "gemini-3.8-flash": r}
}
