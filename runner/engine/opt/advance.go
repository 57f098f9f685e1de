package opt

import (
	"context"
	"errors"
	"os"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/workloads"
)

// Advance makes it an [engine.Advancer]. Runs are counted over all of the module, which is written whole.
func (e *Engine) Advance(ctx context.Context, m protocol.Module, _, runs int, path string) error {
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()
	ended, err := e.WithOptions(stopAfter(runs)).Invoke(ctx, folder, &engine.Module{File: m}, protocol.Exec{})
	if err != nil {
		return err
	}
	if ended.Failure != "" {
		return errors.New(ended.Failure)
	}
	text, err := workloads.ReadFile(e.OutputPath(folder))
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
