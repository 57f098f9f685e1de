package runner

import (
	"context"

	"github.com/optbench/optbench/store"
)

// An engine runs one kind of pipeline. The session does the rest: it finds and
// checks the modules, schedules the units, and stores what they return.
type engine interface {
	// pipelines describes those of the config that the engine runs.
	pipelines() []store.Pipeline
	// units cuts the work on a module into pieces that can run at the same time.
	// Where it can, it keeps each to grain instructions.
	units(m *module, grain int) []unit
}

// A unit is a piece of work for one slot.
type unit struct {
	number  int // its place among all those of the run
	weight  int // its cost: for built-in passes, the instructions that they optimise
	results int // its functions times its pipelines

	// run returns an error only if the whole run has to stop.
	run func(ctx context.Context, sl *slot) ([]store.Batch, error)
}

// newEngines returns engines that run each pipeline of the config exactly once.
func (s *session) newEngines(ctx context.Context) ([]engine, error) {
	builtin, err := newPassEngine(ctx, s)
	if err != nil {
		return nil, err
	}
	commands, err := newCommandEngine(ctx, s)
	if err != nil {
		return nil, err
	}
	if len(s.config.Codegen.LLC) > 0 {
		return []engine{llcEngine{builtin}, commands}, s.findTool(ctx, "codegen.llc", s.config.Codegen.LLC)
	}
	return []engine{builtin, commands}, nil
}
