package labfile

// Invariant is an entry of invariants.
type Invariant struct {
	Name    string   `yaml:"name" is:"required" doc:"What must be so. It identifies the invariant's signals in a baseline."`
	Always  Always   `yaml:"always" is:"filled" doc:"Conditions that must all hold at the start and after every action."`
	Script  string   `yaml:"script" is:"filled verbatim" doc:"The body of an async function that runs in the page on each distinct view, and returns a list of findings."`
	Include []string `yaml:"include" doc:"JavaScript files that run before the script."`
}

// Always is the block under always.
type Always struct {
	Clauses
	Not Clauses `yaml:"not" is:"filled" doc:"Holds when none of these does."`
}
