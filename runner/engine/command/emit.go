package command

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// Emit makes it an [engine.Emitter].
func (e *Engine) Emit(ctx context.Context, _ engine.Job, _ string, m *engine.Module, stem string) (string, error) {
	kept := stem + ".o"
	if !e.format.Foreign {
		kept = stem + filepath.Ext(e.format.File)
	}
	outcome, err := e.compile(ctx, m, func(path string) error { return e.format.Keep(ctx, e.config, e.pipeline, e.host, path, kept) })
	if err == nil && outcome.status != store.OK {
		err = fmt.Errorf("%w: %s", engine.ErrFailed, outcome.Message())
	}
	return kept, err
}
