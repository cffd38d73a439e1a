package labfile

// Persona is a persona file.
type Persona struct {
	Schema      string   `yaml:"schema" oneof:"humanish.persona.v1" doc:"The format."`
	ID          string   `yaml:"id" doc:"The same as the file's name."`
	Name        string   `yaml:"name" doc:"What the persona is called."`
	Summary     string   `yaml:"summary" doc:"Who it is, in a sentence or two."`
	Traits      Traits   `yaml:"traits" doc:"What becomes directives in the prompt."`
	Constraints []string `yaml:"constraints" doc:"Rules that it keeps to."`
}

// Traits is the block under traits.
type Traits struct {
	Patience           string `yaml:"patience" oneof:"low medium high" doc:"Medium by default."`
	Confidence         string `yaml:"technical_confidence" oneof:"low medium high" doc:"Medium by default."`
	AccessibilityNeeds string `yaml:"accessibility_needs" doc:"A directive, such as keyboard_first. To enforce a need, set limits in the lab."`
}

// Scenario is a scenario file.
type Scenario struct {
	Schema  string      `yaml:"schema" oneof:"humanish.scenario.v1" doc:"The format."`
	ID      string      `yaml:"id" doc:"The scenario's name."`
	Title   string      `yaml:"title" doc:"A heading for people."`
	Goal    string      `yaml:"goal" doc:"The mission of a lab that has none."`
	Persona string      `yaml:"persona" doc:"The persona of a lab that names none."`
	Mode    string      `yaml:"mode" doc:"Not used; the lab's scenario.mode decides."`
	Steps   []Narration `yaml:"steps" doc:"A description for people, which is not performed."`
	Browser Script      `yaml:"browser" doc:"The steps that are performed. A scripted lab needs them."`
}

// Narration is an entry of steps.
type Narration struct {
	Name        string `yaml:"name" doc:"What is done."`
	Expectation string `yaml:"expectation" doc:"What should come of it."`
}

// Script is the block under browser.
type Script struct {
	StartPath string `yaml:"startPath" doc:"The path at which participants start."`
	Steps     []Step `yaml:"steps" is:"required" doc:"The steps, in order."`
}

// Step is an entry of steps or setUp.
type Step struct {
	ID     string `yaml:"id" doc:"Names the step, if it has no label."`
	Label  string `yaml:"label" doc:"Describes the step in evidence and messages."`
	Action string `yaml:"action" is:"required" oneof:"goto click doubleClick hover drag fill select check uncheck upload type press back forward acceptDialog dismissDialog wait waitFor waitUntil waitForSelector waitForText assertText inspect pause" doc:"What to do."`
	Target
	Path    string   `yaml:"path" doc:"For goto: a path of the subject."`
	Value   string   `yaml:"value" is:"verbatim" doc:"The text to type or wait for, the option to select, or the answer to a prompt."`
	Keys    []string `yaml:"keys" is:"commas" doc:"For press: keys that are pressed together."`
	Files   []string `yaml:"files" is:"commas" doc:"For upload: base names from browser.files."`
	To      Target   `yaml:"to" doc:"For drag: where to drop."`
	Timeout Millis   `yaml:"timeoutMs" doc:"How long to wait for the control and for what is expected; ten seconds by default. For wait, its length."`
	Expect  Expect   `yaml:"expect" doc:"What must hold afterwards."`
}

// Target names a control.
type Target struct {
	Role     string `yaml:"role" doc:"The control's accessible role, such as button."`
	Name     string `yaml:"name" is:"filled" doc:"The control's whole accessible name."`
	Field    string `yaml:"field" doc:"The label, or else the placeholder, of a form field."`
	Text     string `yaml:"text" is:"filled" doc:"The visible text of an element."`
	Selector string `yaml:"selector" doc:"A CSS selector."`
	Within   string `yaml:"within" is:"filled" doc:"Text of the row, card or section that holds the control."`
	Column   string `yaml:"column" is:"filled" doc:"With within: the header, or the number from 1, of the column in which that text must stand."`
	Section  string `yaml:"section" is:"filled" doc:"The heading or name of a section, dialog or frame around it."`
	Nth      int    `yaml:"nth" min:"1" doc:"Which of several controls that nothing else tells apart, counted from 1."`
	Of       int    `yaml:"of" min:"1" doc:"With nth: how many of them there must be."`
	Exact    bool   `yaml:"exact" doc:"Makes within name the control's own row in full, and a role without a name mean a control that has none."`
}

// Expect is the block under expect.
type Expect struct {
	Text            string `yaml:"text" is:"filled" doc:"The page or the terminal shows this."`
	SelectorVisible string `yaml:"selectorVisible" is:"filled" doc:"An element that matches this selector is visible."`
	URLIncludes     string `yaml:"urlIncludes" is:"filled" doc:"The address contains this."`
	StateChanged    bool   `yaml:"stateChanged" doc:"The subject looks different than before the step."`
	PageClauses
	Not Clauses `yaml:"not" is:"filled" doc:"None of these holds."`
}
