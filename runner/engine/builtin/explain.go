package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/disassemble"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Explain makes it an [engine.Explainer].
func (e *Engine) Explain(ctx context.Context, pipeline string, m *engine.Module, function int) (x engine.Explanation, err error) {
	worker := e.workers.Slot(0)
	pair := protocol.Pair{Function: function, Pipeline: slices.Index(e.Pipelines(), pipeline)}
	request := protocol.Request{Op: protocol.OpExplain, Module: m.File, Pairs: []protocol.Pair{pair}}
	reply, err := worker.Call(ctx, request)
	if death, died := errors.AsType[*client.Death](err); died && death.Phase != protocol.PhaseOther {
		// A new worker goes as far as the last one lived.
		survived := death.Runs
		if death.Phase == protocol.PhasePasses || death.Phase == protocol.PhaseInspect {
			survived--
		}
		request.Runs = cmp.Or(survived, -1)
		reply, err = worker.Call(ctx, request)
		reply.Failure = death.Failure()
	}
	if err != nil {
		return x, err
	}
	found := reply.Explanation
	if len(found.Stages) == 0 {
		return x, client.ErrBadReply
	}

	for _, stage := range found.Stages {
		x.Stages = append(x.Stages, engine.Stage(stage))
	}
	if f := reply.Failure; f != nil {
		x.Failure = fmt.Sprintf("%s in %s: %s", f.Status, cmp.Or(f.Pass, "an unknown pass"), f.Message)
	} else {
		disassemble.Into(&x, found)
	}
	return x, nil
}
