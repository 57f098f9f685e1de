package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// enterValgrind starts this program again under valgrind, if the runner asks for that.
// The runner cannot do so itself, since a worker may stand behind a script or `go run`.
func enterValgrind() error {
	text, asked := os.LookupEnv(protocol.ValgrindVariable)
	if !asked {
		return nil
	}
	var words []string
	if err := json.Unmarshal([]byte(text), &words); err != nil || len(words) == 0 {
		return fmt.Errorf("%s holds no list of words", protocol.ValgrindVariable)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	valgrind, err := process.Find("", words[0])
	if err != nil {
		return err
	}
	_ = os.Unsetenv(protocol.ValgrindVariable)
	return syscall.Exec(valgrind, slices.Concat(words, []string{self}, os.Args[1:]), os.Environ())
}

// A threadCounter counts the instructions of the passes, within one timed phase.
type threadCounter struct {
	hardware *counter.Hardware // nil under callgrind
	on       bool
	began    int64
	executed int64
	failed   bool
}

// newThreadCounter returns nil if nothing is to be counted.
func newThreadCounter(kind string) *threadCounter {
	switch kind {
	case protocol.Callgrind:
		return new(threadCounter)
	case protocol.Hardware:
		hardware, err := counter.ForThread()
		return &threadCounter{hardware: hardware, failed: err != nil}
	}
	return nil
}

// set turns counting on or off.
func (c *threadCounter) set(on bool) {
	if c == nil || c.failed || c.on == on {
		return
	}
	c.on = on
	if c.hardware == nil {
		counter.Toggle()
		return
	}
	now, err := c.hardware.Read()
	c.failed = err != nil
	if !on {
		c.executed += now - c.began
	}
	c.began = now
}

// take adds the hardware's count since the last call to a sum, which is nil once the counter has failed.
// Callgrind writes its own count under the label.
func (c *threadCounter) take(label string, sum *int64) *int64 {
	switch {
	case c == nil || c.failed:
	case c.hardware == nil:
		counter.Dump(label)
	default:
		executed := c.executed
		if c.executed = 0; sum != nil {
			executed += *sum
		}
		return &executed
	}
	return nil
}

func (c *threadCounter) close() {
	if c != nil && c.hardware != nil {
		c.hardware.Close()
	}
}

// countChildren returns the instructions of the programs that run starts, if they are wanted and the hardware gives them.
func countChildren(wanted bool, run func()) *int64 {
	if !wanted {
		run()
		return nil
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	hardware, err := counter.ForChildren()
	if run(); err != nil {
		return nil
	}
	defer hardware.Close()
	executed, err := hardware.Read()
	if err != nil {
		return nil
	}
	return &executed
}
