package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

func cpuTime(clock int32) time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(clock, &now); err != nil {
		panic(err)
	}
	return time.Duration(now.Nano())
}

// spin burns CPU time until a clock shows end, and returns by how much it overshot.
func spin(clock int32, end time.Duration) time.Duration {
	for {
		if now := cpuTime(clock); now >= end {
			return now - end
		}
	}
}

// mostOwed bounds what one spin takes off the next. To overshoot by more is a pause of the machine, and no part of the slowdown.
const mostOwed = 20 * time.Microsecond

// A lap is what the passes stopwatch and dawdle share.
type lap struct{ start, overshot time.Duration }

// The passes that go around a pipeline. Both sides have them, so they differ by the dawdling alone.
var (
	stopwatch = pass.Info{Name: "stopwatch", Summary: "Note the time", New: func() pass.Pass {
		return pass.Func(func(c *pass.Context) { pass.Shared[lap](c).start = cpuTime(unix.CLOCK_THREAD_CPUTIME_ID) })
	}}
	dawdle = pass.Info{
		Name: "dawdle", Summary: "Burn a share of the time since stopwatch",
		Options: []pass.Option{{Name: "percent", Summary: "The share", Max: 1000}},
		New: func() pass.Pass {
			return pass.Func(func(c *pass.Context) {
				l, now := pass.Shared[lap](c), cpuTime(unix.CLOCK_THREAD_CPUTIME_ID)
				if c.Option(0) == 0 {
					return // a spin reads the clock at least once, which would slow the base too
				}
				overshot := spin(unix.CLOCK_THREAD_CPUTIME_ID, now+(now-l.start)*time.Duration(c.Option(0))/100-l.overshot)
				l.overshot = min(overshot, mostOwed)
			})
		},
	}
)

// toiler takes a fixed number of steps, which a counter sees and a clock that is watched does not decide.
var toiler = pass.Info{
	Name: "toil", Summary: "Take some steps",
	Options: []pass.Option{{Name: "steps", Summary: "How many", Max: 1 << 30}, {Name: "one", Summary: "Only in the first function", Max: 1}},
	New: func() pass.Pass {
		return pass.Func(func(c *pass.Context) {
			if c.Option(1) == 0 || isFirst(c.Func) {
				*pass.Shared[int](c) += toil(c.Option(0))
			}
		})
	},
}

func isFirst(f *ir.Func) bool {
	for g, info := range f.Module.Globals() {
		if info.Kind == ir.GlobalFunc && !info.IsDeclaration() {
			return g == f.Global
		}
	}
	return false
}

//go:noinline
func toil(steps int) (sum int) {
	for step := range steps {
		sum = sum*31 + step
	}
	return sum
}

// isSecond reports whether this is an even invocation, by the length of a file to which each adds a byte.
func isSecond() bool {
	file, err := os.OpenFile(filepath.Join(os.Getenv("TOOLS"), "invocations"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666)
	if err != nil {
		panic(err)
	}
	_, writeErr := file.Write([]byte{0})
	length, seekErr := file.Seek(0, io.SeekCurrent)
	if err := errors.Join(writeErr, seekErr, file.Close()); err != nil {
		panic(err)
	}
	return length%2 == 0
}

// slowed runs a command, and then burns a share of the CPU time used so far, always or every second time. It returns an exit code.
func slowed(percent string, everySecond bool, words []string) int {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	share, err := strconv.Atoi(percent)
	if err == nil {
		err = cmd.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	if everySecond && share > 0 && !isSecond() {
		return 0
	}
	own := cpuTime(unix.CLOCK_PROCESS_CPUTIME_ID)
	spin(unix.CLOCK_PROCESS_CPUTIME_ID, own+(own+cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())*time.Duration(share)/100)
	return 0
}

// load sweeps through more memory than a cache holds, in bursts. An even load would be easy on the gate.
func load() {
	memory := make([]byte, 64<<20)
	for {
		for end := time.Now().Add(rand.N(400 * time.Millisecond)); time.Now().Before(end); {
			for range 10_000 {
				memory[rand.N(len(memory))]++
			}
		}
		time.Sleep(rand.N(200 * time.Millisecond))
	}
}
