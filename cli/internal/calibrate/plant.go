package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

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

// slowed runs a command, and then burns a share of the CPU time used so far. It returns an exit code.
func slowed(percent string, words []string) int {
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
