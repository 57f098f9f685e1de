package protocol

import (
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Phase is what a worker is doing.
type Phase uint32

// The phases.
const (
	PhaseOther   Phase = iota // waiting, reading or replying: no pass is to blame
	PhasePasses               // running a pipeline
	PhaseInspect              // verifying, counting or hashing what a pass left
	PhaseLower
	PhaseCodegen
	PhaseCheck // in the behaviour checker: no pass is to blame
)

// Status says where a worker is. It lies in a file that both processes map, so
// the worker updates it with a few stores and no system call, and the runner
// can still read it when the worker hangs or is dead.
type Status struct {
	Serial   atomic.Uint32 // rises whenever the timeout starts afresh
	Phase    atomic.Uint32
	Function atomic.Uint32
	Pipeline atomic.Uint32
	Step     atomic.Uint32 // one more than the index of the latest step; 0 before the first
	Runs     atomic.Uint32 // runs of passes begun on this function
}

// StatusBytes is the size of the file, with room for later fields.
const StatusBytes = 4096

// MapStatus maps an open file of [StatusBytes], which may then be closed.
func MapStatus(file *os.File) (status *Status, unmap func() error, err error) {
	page, err := unix.Mmap(int(file.Fd()), 0, StatusBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, nil, &os.PathError{Op: "mmap", Path: file.Name(), Err: err}
	}
	return (*Status)(unsafe.Pointer(&page[0])), func() error { return unix.Munmap(page) }, nil
}

// Enter records the start of a phase for a pair.
func (s *Status) Enter(phase Phase, pair Pair) {
	s.Function.Store(uint32(pair.Function))
	s.Pipeline.Store(uint32(pair.Pipeline))
	s.Step.Store(0)
	s.Runs.Store(0)
	s.Switch(phase)
}

// Switch records another phase for the same pair and step.
func (s *Status) Switch(phase Phase) {
	s.Phase.Store(uint32(phase))
	s.Serial.Add(1)
}
