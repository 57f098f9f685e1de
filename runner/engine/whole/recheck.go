package whole

import (
	"context"

	"github.com/optbench/optbench/runner/engine"
)

// Recheck makes an engine an [engine.Rechecker].
func (p *Pipeline) Recheck(ctx context.Context, job engine.Job, base engine.Engine, m *engine.Module, changes []*engine.Change, effort int) error {
	recheck := func(earlier string) error {
		_, err := p.Compile(ctx, job, m, func(path string) error {
			return p.Inspector.Recheck(ctx, job, m, path, earlier, changes, effort)
		})
		return err
	}
	earlier, isWhole := base.(interface{ pipeline() *Pipeline })
	if !isWhole {
		return recheck("")
	}
	_, err := earlier.pipeline().Compile(ctx, job, m, recheck)
	return err
}

// pipeline is also a method of the engines that embed this.
func (p *Pipeline) pipeline() *Pipeline { return p }
