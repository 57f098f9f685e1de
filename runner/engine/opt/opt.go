// Package opt is the engine of LLVM's opt: a command that can also be asked about its passes.
package opt

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/command"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/runner/progress"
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
	log *progress.Log

	untimed sync.Once
	blamed  atomic.Int64 // miscompiles so far
}

// Start is part of [engine.Engine].
func (e *Engine) Start(ctx context.Context, host *engine.Host) ([]store.Pipeline, error) {
	e.log = host.Log
	described, err := e.Engine.Start(ctx, host)
	for i := range described {
		described[i].Kind = "opt"
	}
	return described, err
}

// Units are the command's, which then also blame their miscompiles and time their passes.
func (e *Engine) Units(m *engine.Module, instructions int) []engine.Unit {
	units := e.Engine.Units(m, instructions)
	for i, plain := range units {
		units[i].Run = func(ctx context.Context, job engine.Job) ([]store.Batch, error) {
			batches, err := plain.Run(ctx, job)
			if err != nil || batches[0].Modules[0].Message != "" {
				return batches, err
			}
			if err := e.blameMiscompiles(ctx, job, m, batches[0].Results); err != nil {
				return nil, err
			}
			batches[0].Passes, err = e.timePasses(ctx, m)
			return batches, err
		}
	}
	return units
}

// timePasses runs opt again, since its timers slow it down.
func (e *Engine) timePasses(ctx context.Context, m *engine.Module) (totals []store.PassTotal, err error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	path := folder.Path("times.txt")
	ended, err := e.Invoke(ctx, folder, m, protocol.Exec{Words: []string{"-time-passes", "-info-output-file=" + path}})
	if err != nil {
		return nil, err
	}
	if ended.Failure != "" {
		if err := folder.CheckRoom(ended.Message()); err != nil {
			return nil, err
		}
		e.untimed.Do(func() {
			e.log.Warnf("pipeline %s has no times for the passes on %s: %s", e.Pipelines()[0], m.Name, ended.Message())
		})
		return nil, nil
	}
	report, _ := os.ReadFile(path) // there is none if no pass ran
	for _, t := range optlog.Times(string(report)) {
		totals = append(totals, store.PassTotal{Pass: t.Pass, NS: int64(t.Wall)})
	}
	return totals, nil
}
