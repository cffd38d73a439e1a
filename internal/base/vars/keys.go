package vars

// ServiceKeys names the variables that hold the keys with which the harness
// spends. Their values are redacted, and never reach a subject or a participant.
func ServiceKeys() []string { return []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "E2B_API_KEY"} }
