package worker

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"
	"syscall"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
)

// exec runs a program under the timeout of a pipeline.
func (w *worker) exec(e protocol.Exec) (protocol.Exit, error) {
	if len(e.Words) == 0 {
		return protocol.Exit{}, errors.New("exec needs a program")
	}
	files := map[string]*os.File{}
	streams := [...]string{cmp.Or(e.Stdin, os.DevNull), cmp.Or(e.Stdout, e.Log), cmp.Or(e.Stderr, e.Log)}
	for fd, path := range streams {
		if files[path] != nil {
			continue
		}
		open := os.Create
		if fd == syscall.Stdin {
			open = os.Open
		}
		file, err := open(path)
		if err != nil {
			return protocol.Exit{}, err
		}
		defer func() { _ = file.Close() }() // only the program writes to it
		files[path] = file
	}
	command := process.Command{Words: e.Words, Dir: e.Dir, Env: append(os.Environ(), e.Env...), Stdin: files[streams[0]], Stdout: files[streams[1]], Stderr: files[streams[2]]}
	w.collectNowOrNever()
	w.status.Enter(protocol.PhasePasses, protocol.Pair{})
	var exit process.Exit
	var err error
	executed := countChildren(e.Count, func() {
		exit, err = command.Measure(process.FileLimit{Paths: e.Limited, Bytes: workloads.MaxModuleBytes})
	})
	return protocol.Exit{
		Failure: exit.Failure, Overflow: exit.Overflow, Alone: process.Childless(),
		CPUNS: int64(exit.CPU), PeakBytes: exit.PeakBytes, Executed: executed,
	}, err
}

// collectNowOrNever counts a program. A collection that ran as one is started would touch many pages, which count into its peak memory.
func (w *worker) collectNowOrNever() {
	const every = 32
	debug.SetGCPercent(-1)
	if w.executed.Add(1)%every == 0 {
		debug.FreeOSMemory()
	}
}

// killCommand ends all that exec or a pass started, when the runner is no longer there to do so.
func (w *worker) killCommand() {
	process.KillDescendants(os.Getpid())
	if self := os.Getpid(); w.executed.Load() > 0 && syscall.Getpgrp() == self {
		_ = syscall.Kill(-self, syscall.SIGKILL) // which ends this process too
	}
}
