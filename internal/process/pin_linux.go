package process

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// Pin confines the calling goroutine for the rest of its life, and every process
// that it starts, to one processor: the nth of those allowed, counting round.
// It reports whether it could.
func Pin(n int) bool {
	runtime.LockOSThread() // and never unlocked, so that the thread ends with the goroutine
	var allowed, one unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return false
	}
	for cpu, skip := 0, n%allowed.Count(); one.Count() == 0; cpu++ {
		if allowed.IsSet(cpu) {
			if skip == 0 {
				one.Set(cpu)
			}
			skip--
		}
	}
	return unix.SchedSetaffinity(0, &one) == nil
}
