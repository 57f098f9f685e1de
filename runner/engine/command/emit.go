package command

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// Emit makes it an [engine.Emitter].
func (e *Engine) Emit(ctx context.Context, job engine.Job, _ string, m *engine.Module, stem string) (string, error) {
	kept := stem + ".o"
	if !e.format.Foreign {
		kept = stem + filepath.Ext(e.format.File)
	}
	outcome, err := e.compile(ctx, job, m, func(path string) error { return e.format.Keep(ctx, e.Config, e.Written, e.Host, path, kept) })
	if err == nil && outcome.Status != store.OK {
		err = fmt.Errorf("%w: %s", engine.ErrFailed, outcome.Message)
	}
	return kept, err
}
