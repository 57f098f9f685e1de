package runner

import (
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
	cmd.Dir, cmd.WaitDelay, cmd.SysProcAttr = root, 2*time.Second, &syscall.SysProcAttr{Setpgid: true}
	if output != nil {
		cmd.Stdout = &hearer{output}
		cmd.Stderr = cmd.Stdout
	}
	// A build tool that is asked to stop deletes the file that it had half written.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err := cmd.Run()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // most often nothing is left
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return cfg.Blame("build", fmt.Errorf("%w: %s: %w", ErrBuild, config.Quote(words), err))
	}
	return nil
}

type hearer struct{ hear func(text string) }

func (h *hearer) Write(data []byte) (int, error) {
	h.hear(string(data))
	return len(data), nil
}
