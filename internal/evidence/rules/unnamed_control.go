package rules

import "github.com/humanishtest/humanish/labs"

// unnamedControl finds a control that has no name in the browser's accessibility tree.
func unnamedControl(j *Judge, s *Step) {
	if acted := s.acted(); acted != nil && acted.Action.Do == labs.ActionFill { // suggestions come and go with the load on the machine
		return
	}
	for _, c := range s.After.Controls {
		if cause := c.Called(); c.Nameless && !s.After.Foreign && !j.met(labs.SignalUnnamedControl, cause) {
			f := j.report(labs.SignalUnnamedControl, cause, s, s.After, "%s has no accessible name, so a screen reader cannot say what it is for", c.Called())
			j.about(f, s.After, &c).Key = c.Called()
		}
	}
}
