//go:build !linux

package process

// Pin reports that this system cannot confine a process to one processor.
func Pin(int) bool { return false }
