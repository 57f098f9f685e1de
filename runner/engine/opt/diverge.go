package opt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
)

// Diverge makes it an [engine.Diverger]. The pass has LLVM's name, such as InstCombinePass.
// Each side is run once, with -print-changed.
func (e *Engine) Diverge(ctx context.Context, other engine.Engine, m *engine.Module, function string) (pass string, err error) {
	base, isOpt := other.(*Engine)
	if !isOpt {
		return "", nil
	}
	if strings.ContainsAny(function, ",\n") {
		return "", errors.New("opt cannot select a function whose name has a comma or a line break")
	}
	var inBase, inHead []optlog.Change
	var baseErr, headErr error
	var both sync.WaitGroup
	both.Go(func() { inBase, baseErr = base.changes(ctx, m, function) })
	both.Go(func() { inHead, headErr = e.changes(ctx, m, function) })
	both.Wait()
	if baseErr != nil {
		return "", fmt.Errorf("the base: %w", baseErr)
	} else if headErr != nil {
		return "", fmt.Errorf("the head: %w", headErr)
	}
	return optlog.Diverge(inBase, inHead), nil
}

func (e *Engine) changes(ctx context.Context, m *engine.Module, function string) ([]optlog.Change, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	extra := protocol.Exec{Words: []string{"-print-changed", "-filter-print-funcs=" + function}, Stderr: folder.Path("changes.txt")}
	ended, err := e.Invoke(ctx, folder, m, extra)
	if err != nil {
		return nil, err
	}
	if ended.Failure != "" {
		return nil, fmt.Errorf("opt -print-changed: %s", ended.Message())
	}
	log, err := os.Open(extra.Stderr)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // nothing was written
	return optlog.Changes(log, function)
}
