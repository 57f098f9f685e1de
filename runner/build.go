package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/optbench/optbench/runner/config"
)

// ErrBuild is matched by the error of a build that failed, or could not be started.
var ErrBuild = errors.New("the build failed")

// Build runs the config's `build`, if it has one, at root, the absolute root of
// a checkout. It has no timeout. output, if set, hears all that the build prints.
func Build(ctx context.Context, cfg *config.Config, root string, output func(text string)) error {
	if len(cfg.Build) == 0 {
		return nil
	}
	words := config.Expand(cfg.Build, config.Repo, root)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.WaitDelay = root, 2*time.Second
	if output != nil {
		cmd.Stdout = &hearer{output}
		cmd.Stderr = cmd.Stdout
	}
	err := runTethered(cmd)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return cfg.Blame("build", fmt.Errorf("%w: %s: %w", ErrBuild, config.Quote(words), err))
	}
	return nil
}

// tether waits for its input to end, which it does when this process dies, and then ends its group.
const tether = `trap '' TERM HUP; read line; kill -s TERM 0; sleep 1; kill -s KILL 0`

// runTethered runs a command in a process group that outlives neither it nor this process.
func runTethered(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	guard := exec.Command("/bin/sh", "-c", tether)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err == nil && guard.Start() == nil { // without a shell, it can still be cancelled
		cmd.SysProcAttr.Pgid = guard.Process.Pid
		defer func() { _, _ = guard.Process.Kill(), guard.Wait() }() // it was only there to be killed
	}
	signal := func(s syscall.Signal) error { return syscall.Kill(-cmp.Or(cmd.SysProcAttr.Pgid, cmd.Process.Pid), s) }
	// A build tool that is asked to stop deletes the file that it had half written.
	cmd.Cancel = func() error { return signal(syscall.SIGTERM) }
	err := cmd.Run()
	if cmd.Process != nil {
		_ = signal(syscall.SIGKILL) // most often nothing is left
	}
	return err
}

type hearer struct{ hear func(text string) }

func (h *hearer) Write(data []byte) (int, error) {
	h.hear(string(data))
	return len(data), nil
}
