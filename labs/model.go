package labs

// OpenAI is a model behind the Responses API. It reads OPENAI_API_KEY and
// OPENAI_BASE_URL.
type OpenAI struct {
	// Model defaults to gpt-6.1-sol, at medium effort.
	Model string
	// Mode defaults to OpenAIComputerUse.
	Mode OpenAIMode
	// Frames also shows the screenshot to a model in OpenAITools mode.
	Frames bool
	// BaseURL points at another server, such as Azure, llama.cpp or Ollama. Its
	// query is sent with every request.
	BaseURL string
	// Free declares that the server at BaseURL costs nothing. OPENAI_API_KEY is
	// then neither needed nor sent.
	Free bool
	// ReasoningEffort is none, minimal, low, medium, high, xhigh or max. Not
	// every model has each.
	ReasoningEffort string
	// MaxOutputTokens limits each reply, and one that is cut short ends the
	// session. By default a paid model has 4,096, or 16,384 from high effort up,
	// and is asked once more with four times that if its reply is cut short.
	MaxOutputTokens int
	// Stateless asks the service to store nothing, and resends the history.
	// OpenAITools mode is always stateless.
	Stateless bool
	// Acknowledge lists the codes of the safety checks that may be
	// acknowledged. Any other check ends the session with BlockedApproval.
	Acknowledge []string
	// Headers are sent with every request. In a value, {{NAME}} is the entry of
	// Lab.Secrets, or else the environment variable, of that name, and is kept out
	// of the evidence. An Authorization, api-key or x-api-key header takes the
	// place of the usual key, which is then neither needed nor sent.
	Headers map[string]string
}

// OpenAIMode is how a model perceives and acts.
type OpenAIMode string

// The modes of an OpenAI actor.
const (
	// OpenAIComputerUse looks at screenshots and acts at coordinates.
	OpenAIComputerUse OpenAIMode = "openai-computer-use"
	// OpenAITools reads an outline, or a terminal's screen, and calls function tools.
	OpenAITools OpenAIMode = "openai-tools"
)

// Anthropic is a model behind the Messages API. It reads ANTHROPIC_API_KEY and
// ANTHROPIC_BASE_URL. A field without a comment is as in [OpenAI].
type Anthropic struct {
	// Model defaults to claude-sonnet-5-5, at medium effort.
	Model string
	// Mode defaults to AnthropicTools.
	Mode   AnthropicMode
	Frames bool
	// BaseURL points at another server, such as a gateway or llama.cpp. Requests
	// go to /v1/messages below it.
	BaseURL string
	Headers map[string]string
	Free    bool
	// ReasoningEffort is low, medium, high, xhigh or max.
	ReasoningEffort string
	MaxOutputTokens int
}

// AnthropicMode is how a model perceives and acts.
type AnthropicMode string

// The modes of an Anthropic actor.
const (
	// AnthropicTools reads an outline, or a terminal's screen, and calls tools.
	AnthropicTools AnthropicMode = "anthropic-tools"
	// AnthropicComputerUse looks at screenshots and acts at coordinates.
	AnthropicComputerUse AnthropicMode = "anthropic-computer-use"
)

// Chat is a model behind any server with the Chat Completions API, such as
// Gemini, a gateway, vLLM or Ollama. It reads an outline, or a terminal's
// screen, and calls function tools. A field without a comment is as in [OpenAI].
type Chat struct {
	// Model is required.
	Model  string
	Frames bool
	// BaseURL defaults to OPENAI_BASE_URL. Requests go to /chat/completions below it.
	BaseURL string
	// KeyEnv names the variable that holds the key; by default OPENAI_API_KEY.
	KeyEnv  string
	Headers map[string]string
	// Free declares that the server at BaseURL costs nothing. It is sent a key
	// only if KeyEnv is set.
	Free            bool
	ReasoningEffort string
	MaxOutputTokens int
}

const chatTools = "chat-tools"

func (o OpenAI) paid() bool    { return !o.Free }
func (a Anthropic) paid() bool { return !a.Free }
func (c Chat) paid() bool      { return !c.Free }
