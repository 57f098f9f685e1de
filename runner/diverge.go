package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// DivergeFrom returns LLVM's name, such as InstCombinePass, for the first pass after which two sessions
// differ on a function. It returns "" if they do not, or unless both sides run opt.
func (o *Session) DivergeFrom(ctx context.Context, base *Session, series store.Series, module, function string) (pass string, err error) {
	before, after := base.s.command(series.Pipeline), o.s.command(series.Pipeline)
	for _, m := range o.s.modules() {
		if m.workload == series.Workload && m.name == module && before.isOpt() && after.isOpt() {
			return diverge(ctx, before, after, m.file.Path, function)
		}
	}
	return "", nil
}

// diverge finds the first LLVM pass after which two commands differ on a function
// of the IR file at path. Each must be opt, and is run once, with
// -print-changed. Like [Run], it starts the running program as a worker.
func diverge(ctx context.Context, base, head tool, path, function string) (pass string, err error) {
	if strings.ContainsAny(function, ",\n") {
		return "", errors.New("opt cannot select a function whose name has a comma or a line break")
	}
	var inBase, inHead []optlog.Change
	var baseErr, headErr error
	var both sync.WaitGroup
	both.Go(func() { inBase, baseErr = base.changes(ctx, path, function) })
	both.Go(func() { inHead, headErr = head.changes(ctx, path, function) })
	if both.Wait(); baseErr != nil {
		return "", fmt.Errorf("the base: %w", baseErr)
	} else if headErr != nil {
		return "", fmt.Errorf("the head: %w", headErr)
	}
	return optlog.Diverge(inBase, inHead), nil
}

func (c tool) changes(ctx context.Context, path, function string) ([]optlog.Change, error) {
	if !c.isOpt() {
		return nil, errors.New("only LLVM's opt can show its passes")
	}
	scratch, err := command.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	e := protocol.Exec{Words: []string{"-print-changed", "-filter-print-funcs=" + function}, Stderr: scratch.Path("changes.txt")}
	ended, err := c.invoke(ctx, scratch, protocol.Module{Path: path}, e)
	if err != nil {
		return nil, err
	}
	if ended.Failure != "" {
		return nil, fmt.Errorf("opt -print-changed: %s", ended.Message())
	}
	log, err := os.Open(e.Stderr)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // nothing was written
	return optlog.Changes(log, function)
}
