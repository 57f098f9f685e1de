package worker

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// exec runs a program under the timeout of a pipeline.
func (w *worker) exec(e protocol.Exec) (protocol.Exit, error) {
	if len(e.Words) == 0 {
		return protocol.Exit{}, errors.New("exec needs a program")
	}
	streams := [...]*os.File{os.Stdin, os.Stderr, os.Stderr}
	for fd, path := range [...]string{e.Stdin, e.Stdout, e.Stderr} {
		if path == "" {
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
		streams[fd] = file
	}
	cmd := exec.Command(e.Words[0], e.Words[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), e.Env...), streams[0], streams[1], streams[2]
	cmd.SysProcAttr = host.DieWithParent()
	w.executing.Store(true)
	w.status.Enter(protocol.PhasePasses, protocol.Pair{})
	if err := cmd.Run(); cmd.ProcessState == nil {
		return protocol.Exit{}, err
	}
	return exitOf(cmd.ProcessState), nil
}

func exitOf(state *os.ProcessState) protocol.Exit {
	exit := protocol.Exit{CPUNS: int64(state.UserTime() + state.SystemTime())}
	if !state.Success() {
		exit.Failure = state.String()
	}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		if exit.PeakBytes = usage.Maxrss; runtime.GOOS != "darwin" {
			exit.PeakBytes *= 1024
		}
	}
	return exit
}

// killCommand ends all that exec or a pass started, when the runner is no longer there to do so.
func (w *worker) killCommand() {
	host.KillDescendants(os.Getpid())
	if self := os.Getpid(); w.executing.Load() && syscall.Getpgrp() == self {
		_ = syscall.Kill(-self, syscall.SIGKILL) // which ends this process too
	}
}
