package labs

// Coverage says how far an [Explorer] got.
type Coverage struct {
	// Pages has the address of one page of each view that it saw.
	Pages []string `json:"pages"`
	// Controls counts the distinct controls that it found, and Tried those that it used.
	Controls int `json:"controls"`
	Tried    int `json:"tried"`
	// Untried lists the others, each with the reason. A long list ends with a line that counts the rest.
	Untried []string `json:"untried,omitempty"`
	// Met has, for each Signal.View that it saw, the Signal.Key of all that it used there.
	Met map[string][]string `json:"met,omitempty"`
	// Forms has each form that it found.
	Forms []FormCoverage `json:"forms,omitempty"`
	// Complete is false if it stopped while there was more to try. Limit then names
	// what stopped it, such as "500 actions", and Left counts what it had queued.
	Complete bool   `json:"complete"`
	Limit    string `json:"limit,omitempty"`
	Left     int    `json:"left,omitempty"`
	// Failure says why the app was not explored, if it did not start or shut the explorer out.
	Failure string `json:"failure,omitempty"`
}

// FormCoverage says how an [Explorer] fared with one form.
type FormCoverage struct {
	View string `json:"view"`
	Name string `json:"name"`
	// Accepted is set if the app took it at least once. If not, Said is what it last answered.
	Accepted bool   `json:"accepted"`
	Said     string `json:"said,omitempty"`
}
