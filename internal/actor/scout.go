package actor

// Scout is a provider that tells an app's views apart.
type Scout interface {
	// NewView reports whether the last turn was decided on a view that it had not seen before.
	NewView() bool
}
