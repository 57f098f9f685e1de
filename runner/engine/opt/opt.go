// Package opt is the engine of LLVM's opt: a command that can also be asked about its passes.
package opt

import (
	"context"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/command"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/store"
)

var name = regexp.MustCompile(`^opt(-[\d.]+)?$`)

// Kind knows opt by the name of its program.
var Kind = engine.Kind{
	Takes: func(p config.Pipeline) bool {
		return len(p.Command) > 0 && !output.Formats[p.Output].Foreign && name.MatchString(filepath.Base(p.Command[0]))
	},
	New: func(cfg *config.Config, positions []int) (engines []engine.Engine) {
		for _, position := range positions {
			engines = append(engines, &Engine{Engine: command.New(cfg, position)})
		}
		return engines
	},
}

// An Engine runs one opt command.
type Engine struct {
	*command.Engine

	untimed sync.Once
}

// Start is part of [engine.Engine].
func (e *Engine) Start(ctx context.Context, host *engine.Host) ([]store.Pipeline, error) {
	e.Follow = e.blameFailures
	described, err := e.Engine.Start(ctx, host)
	for i := range described {
		described[i].Kind = "opt"
	}
	return described, err
}
