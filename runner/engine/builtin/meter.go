package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Meters makes it an [engine.Metered].
func (e *Engine) Meters(key metric.Key) bool {
	return key == metric.CompileTime || (key == metric.CodegenTime && e.config.Codegen.Name() != "none")
}

// A meter reads the CPU time of a worker's thread, in the passes or in the code generator.
type meter struct {
	workers   *client.Pool
	key       metric.Key
	pipelines int
}

// NewMeter is part of [engine.Metered].
func (e *Engine) NewMeter(key metric.Key, pipelines []string) engine.Meter {
	workers := e.workersFor(pipelines, func(o *client.Options) {
		if key == metric.CodegenTime {
			o.Setup.Codegen = e.config.Codegen.Name()
		}
		o.Timeout *= engine.SharingPatience
	})
	return meter{workers, key, len(pipelines)}
}

// workersFor returns new workers that only run some of the pipelines: they count nothing, make no code, and are not heard.
func (e *Engine) workersFor(pipelines []string, change func(*client.Options)) *client.Pool {
	return e.workers.With(func(o *client.Options) {
		all := o.Setup.Pipelines
		o.Setup.Pipelines, o.Setup.Codegen, o.Setup.Counter, o.Output = nil, "none", "", nil
		for _, name := range pipelines {
			o.Setup.Pipelines = append(o.Setup.Pipelines, all[slices.Index(e.Pipelines(), name)])
		}
		change(o)
	})
}

func (m meter) Close() { m.workers.Stop() }

func (m meter) Read(ctx context.Context, work engine.Work) ([]int64, error) {
	request := protocol.Request{Op: protocol.OpTime, Module: work.Module.File, Functions: functionsOf(work), Skip: work.Skip}
	if m.key == metric.CodegenTime {
		request.Op = protocol.OpMeasure
	}
	reply, err := m.workers.Slot(0).Call(ctx, request)
	if _, died := errors.AsType[*client.Death](err); died {
		return nil, fmt.Errorf("%w: %w", engine.ErrFailed, err)
	} else if err != nil {
		return nil, err
	} else if len(reply.Outputs) != m.pipelines {
		return nil, client.ErrBadReply
	}

	times := make([]int64, m.pipelines)
	for i, out := range reply.Outputs {
		for _, r := range out.Results {
			switch {
			case r.Failure != nil:
				return nil, fmt.Errorf("%w: %s", engine.ErrFailed, r.Failure.Message)
			case m.key == metric.CompileTime:
				times[i] += r.CompileNS
			case r.Code != nil:
				times[i] += r.Code.NS
			}
		}
	}
	return times, nil
}
