package model

import "github.com/humanishtest/humanish/labs"

// Reported returns the usage that a server gave for a request, or nil if it
// counts no input. Every request has some, so zero is how a gateway says that
// it does not know, and taking it at its word would defeat every cap.
func Reported(u *labs.Usage) *labs.Usage {
	if u == nil || u.Input == 0 {
		return nil
	}
	return u
}
