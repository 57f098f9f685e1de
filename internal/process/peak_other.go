//go:build !linux

package process

// shedMemory does nothing: only Linux counts a parent's peak into its child's.
func shedMemory() {}
