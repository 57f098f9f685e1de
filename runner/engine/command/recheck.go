package command

import (
	"context"

	"github.com/optbench/optbench/runner/engine"
)

// Recheck makes it an [engine.Rechecker].
func (e *Engine) Recheck(ctx context.Context, job engine.Job, base engine.Engine, m *engine.Module, changes []*engine.Change, effort int) error {
	recheck := func(earlier string) error {
		_, err := e.compile(ctx, m, func(path string) error {
			return e.inspector().Recheck(ctx, job, m, path, earlier, changes, effort)
		})
		return err
	}
	earlier, isCommand := base.(interface{ command() *Engine })
	if !isCommand {
		return recheck("")
	}
	_, err := earlier.command().compile(ctx, m, recheck)
	return err
}

// command is also a method of the engines that embed this one.
func (e *Engine) command() *Engine { return e }
