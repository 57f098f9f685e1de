package builtin

import (
	"context"
	"fmt"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Emit makes it an [engine.Emitter].
func (e *Engine) Emit(ctx context.Context, job engine.Job, pipeline string, m *engine.Module, stem string) (string, error) {
	request := protocol.Request{Op: protocol.OpEmit, Module: m.File, Path: stem + ".ll"}
	position := slices.Index(e.Pipelines(), pipeline)
	for function := range m.Survey.Instructions {
		request.Pairs = append(request.Pairs, protocol.Pair{Function: function, Pipeline: position})
	}
	_, err := e.workers.Slot(job.Number).Call(ctx, request)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", engine.ErrFailed, err)
	}
	return request.Path, err
}
