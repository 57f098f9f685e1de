package process

import (
	"context"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// An Exit is how a program ended, and what it and the children that it waited for cost.
type Exit struct {
	Failure   string // such as "exit status 1"; empty for success
	CPU       time.Duration
	PeakBytes int64
	Overflow  bool // it was stopped, because one of its files grew too large
}

// A FileLimit is the most that a program may write to each of some files.
type FileLimit struct {
	Paths []string
	Bytes int64
}

// Measure runs the command, which dies with this process. It returns an error only if that cannot be started.
//
// The limit is kept by watching the files. The kernel's own limit on their size
// would also hit the huge, empty files in which some JITs map their code.
func (c Command) Measure(limit FileLimit) (Exit, error) {
	cmd := c.prepare(context.Background())
	cmd.SysProcAttr = dieWithParent()
	shedMemory()
	if err := cmd.Start(); err != nil {
		return Exit{}, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState says how it went
		close(ended)
	}()

	const interval = 20 * time.Millisecond
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ended:
			exit := exitOf(cmd.ProcessState)
			exit.Overflow = limit.exceeded()
			return exit, nil
		case <-ticker.C:
			if limit.exceeded() {
				KillDescendants(cmd.Process.Pid)
				_ = cmd.Process.Kill() // it may have just ended
			}
		}
	}
}

func (l FileLimit) exceeded() bool {
	return slices.ContainsFunc(l.Paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > l.Bytes
	})
}

func exitOf(state *os.ProcessState) Exit {
	exit := Exit{CPU: state.UserTime() + state.SystemTime()}
	if !state.Success() {
		exit.Failure = state.String()
	}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		exit.PeakBytes = usage.Maxrss
		if runtime.GOOS != "darwin" {
			exit.PeakBytes *= 1024
		}
	}
	return exit
}
