package browser

// Presses counts the keys that were pressed to reach and work controls.
func (s *Session) Presses() int { return int(s.presses.Load()) }
