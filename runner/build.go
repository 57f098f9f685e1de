package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/config"
)

// ErrBuild is matched by the error of a build that failed, or could not be started.
var ErrBuild = errors.New("the build failed")

// build runs the config's `build` and then builds the worker, each if there is one.
func (s *Session) build(ctx context.Context) error {
	wanted := len(s.config.Build) > 0
	if wanted && s.options.Built {
		s.watch.Doubt("optbench did not build it")
		wanted = false
	}
	if wanted {
		if err := s.watch.Build(ctx, func() error { return s.runBuild(ctx) }); err != nil {
			return err
		}
	}
	buildWorker := s.options.Checkout.BuildWorker
	if buildWorker == nil {
		return nil
	}
	var err error
	s.host.Worker, err = buildWorker(ctx)
	return err
}

// runBuild has no timeout. All that the build prints goes to the options' BuildOutput.
func (s *Session) runBuild(ctx context.Context) error {
	words, output := s.host.Expand(s.config.Build), s.options.BuildOutput
	err := process.Command{Words: words, Dir: s.host.Root, Env: s.host.Env, Stdout: output, Stderr: output}.RunTethered(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return s.config.Blame("build", fmt.Errorf("%w: %s: %w", ErrBuild, config.Quote(words), err))
	}
	return nil
}
