package labfile

// Rule is an entry of any.
type Rule struct {
	ID string `yaml:"id" doc:"rule-01, rule-02 and so on by default."`
	Clauses
	Not Clauses `yaml:"not" is:"filled" doc:"Holds when none of these does."`
}

// Clauses are conditions that are checked together.
type Clauses struct {
	URLIncludes        string      `yaml:"urlIncludes" is:"filled" doc:"Holds when the address contains this."`
	URLPathEquals      string      `yaml:"urlPathEquals" is:"filled" doc:"Holds when the address has exactly this path."`
	TextIncludes       string      `yaml:"textIncludes" is:"filled" doc:"Holds when the page or the terminal shows this."`
	AppStatePathEquals StateEquals `yaml:"appStatePathEquals" is:"filled" doc:"Holds when the app's own state has a value."`
	ExitedWith         int         `yaml:"exitedWith" min:"0" doc:"Holds when a terminal's program has ended with this status."`
	MessageIncludes    string      `yaml:"messageIncludes" is:"filled" doc:"Holds when a captured message contains this."`
	PageClauses
}

// PageClauses are the conditions that a rule and an expect share.
type PageClauses struct {
	URLMatches  string   `yaml:"urlMatches" is:"filled" doc:"Holds when the address has a match of this regular expression."`
	TextMatches string   `yaml:"textMatches" is:"filled" doc:"Holds when the text shown has a match of this regular expression."`
	Visible     Target   `yaml:"visible" is:"filled" doc:"Holds when the page shows this target."`
	Gone        Target   `yaml:"gone" is:"filled" doc:"Holds when the page does not show this target."`
	HasValue    HasValue `yaml:"hasValue" is:"filled" doc:"Holds when a field shows a value."`
	HasState    HasState `yaml:"hasState" is:"filled" doc:"Holds when a control is in a state."`
	HasCount    HasCount `yaml:"hasCount" is:"filled" doc:"Holds when the page shows a target so many times."`
}

// HasValue is the block under hasValue.
type HasValue struct {
	Target
	Equals string `yaml:"equals" is:"required verbatim" doc:"The field's whole text, or the label of its selected option."`
}

// HasState is the block under hasState.
type HasState struct {
	Target
	Is string `yaml:"is" is:"required" oneof:"enabled disabled checked unchecked expanded collapsed selected pressed current focused required read-only invalid" doc:"The state."`
}

// HasCount is the block under hasCount.
type HasCount struct {
	Target
	Equals int `yaml:"equals" is:"required" min:"0" doc:"How many."`
}
