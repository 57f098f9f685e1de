package process

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// A Child is a running process in a group of its own, with pipes to its input and from its output.
type Child struct {
	In  io.Writer
	Out io.Reader

	cmd *exec.Cmd
}

// Start starts the command, which must have no Stdin and no Stdout. The child must be killed.
func (c Command) Start() (*Child, error) {
	c.Detached = true
	cmd := c.prepare(context.Background())
	cmd.WaitDelay = time.Second
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Child{in, out, cmd}, nil
}

// Kill ends the child and all that it started, and waits for it. A second call does nothing.
func (c *Child) Kill() {
	if c.cmd.ProcessState != nil {
		return
	}
	KillDescendants(c.cmd.Process.Pid)
	_ = syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL) // it may have ended already
	_ = c.cmd.Wait()                                      // Ending says how
}

// Ending says how a child that was killed had ended, as in "exit status 2".
func (c *Child) Ending() string { return c.cmd.ProcessState.String() }
