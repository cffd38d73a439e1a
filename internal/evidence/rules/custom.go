package rules

import "github.com/humanishtest/humanish/labs"

// Custom takes a breach of one of the lab's invariants, met at the latest step.
// Its View and Key identify it.
func (j *Judge) Custom(breach labs.Signal) *Finding {
	s := j.Last()
	f := j.report(labs.SignalCustom, breach.View+" "+breach.Key, s, s.After, "%s", breach.Text)
	f.View, f.Key, f.Expected, f.Got = breach.View, j.withoutTyped(breach.Key), breach.Expected, j.private(breach.Got)
	if s.Sent != nil {
		f.From = s.Sent.From()
	}
	f.Requests = writesOf(s)
	return f
}
