// Package counter counts the instructions that some work executes.
//
// The processor's own counter is exact and free, but most virtual machines hide
// it. Valgrind needs nothing of the machine, takes some 30 times as long, and also
// says which functions the instructions were in. The two do not count alike.
package counter

import "errors"

// An Event is what the kernel is asked to count, by its numbers in perf_event_open(2).
type Event struct {
	Name   string
	Type   uint32
	Config uint64
}

// Retired is the event that stands for instructions. A test on a machine that has no such counter sets a software event.
var Retired = Event{Name: "hardware", Type: 0, Config: 1}

// ErrShared says that the processor counted for only a part of the time, since others wanted its counters too.
var ErrShared = errors.New("the hardware counter was shared with other programs, and missed a part of the work")
