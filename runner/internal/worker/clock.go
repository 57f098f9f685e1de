package worker

import (
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// timed runs a phase that reads [threadTime]. The goroutine stays on its thread,
// and the collector is off: turning it off waits for any cycle under way.
func timed(phase func()) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	phase()
}

// threadTime returns the nanoseconds for which this thread has had a processor.
func threadTime() int64 {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		panic("reading the thread's CPU clock: " + err.Error())
	}
	return now.Nano()
}
