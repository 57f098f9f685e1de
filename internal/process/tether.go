package process

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"syscall"
	"time"
)

// tether waits for its input to end, which it does when this process dies, and then ends its group.
const tether = `trap '' TERM HUP; read line; kill -s TERM 0; sleep 1; kill -s KILL 0`

// RunTethered runs the command in a process group that outlives neither it nor this process.
func (c Command) RunTethered(ctx context.Context) error {
	c.Detached = true
	cmd := c.prepare(ctx)
	cmd.WaitDelay = 2 * time.Second

	// Without a shell there is no tether, but the command can still be cancelled.
	guard, err := Command{Words: []string{"/bin/sh", "-c", tether}}.Start()
	if err == nil {
		defer guard.Kill()
		cmd.SysProcAttr.Pgid = guard.cmd.Process.Pid
	}
	signalGroup := func(signal syscall.Signal) error {
		group := cmp.Or(cmd.SysProcAttr.Pgid, cmd.Process.Pid)
		return syscall.Kill(-group, signal)
	}
	// A build tool that is asked to stop deletes the file that it had half written.
	cmd.Cancel = func() error { return signalGroup(syscall.SIGTERM) }

	err = cmd.Run()
	if cmd.Process != nil {
		_ = signalGroup(syscall.SIGKILL) // most often nothing is left
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil // it succeeded, and something that it left behind held its output open
	}
	return err
}
