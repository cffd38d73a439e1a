package surface

import "context"

// Camera is an executor that can take a frame although its observations have none.
type Camera interface {
	// Frame returns what Observation.Screenshot would hold.
	Frame(context.Context) ([]byte, error)
}
