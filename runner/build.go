package runner

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/config"
)

// ErrBuild is matched by the error of a build that failed, or could not be started.
var ErrBuild = errors.New("the build failed")

// Build runs the config's `build`, if it has one, at root, the absolute root of
// a checkout. It has no timeout. All that it prints goes to output.
func Build(ctx context.Context, cfg *config.Config, root string, output io.Writer) error {
	if len(cfg.Build) == 0 {
		return nil
	}
	words := config.Expand(cfg.Build, config.Repo, root)
	err := process.Command{Words: words, Dir: root, Stdout: output, Stderr: output}.RunTethered(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return cfg.Blame("build", fmt.Errorf("%w: %s: %w", ErrBuild, config.Quote(words), err))
	}
	return nil
}
