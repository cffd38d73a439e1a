//go:build !unix

package guest

import "errors"

type program struct{}

func (*Server) exec(*Stream, Request) (*Reply, error) { return nil, errors.ErrUnsupported }
func (*program) kill()                                {}
func (*program) resize(int, int) error                { return errors.ErrUnsupported }
