//go:build !linux

package counter

import "errors"

// A Hardware counter exists only on Linux.
type Hardware struct{}

var errLinuxOnly = errors.New("the hardware counter needs Linux")

// ForThread returns an error.
func ForThread() (*Hardware, error) { return nil, errLinuxOnly }

// ForChildren returns an error.
func ForChildren() (*Hardware, error) { return nil, errLinuxOnly }

// Read returns an error.
func (*Hardware) Read() (int64, error) { return 0, errLinuxOnly }

// Close does nothing.
func (*Hardware) Close() {}
