//go:build unix && !linux

package guest

func killSession(int) {}
