package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A Divergence is where two runs of opt part ways on one function.
type Divergence struct {
	// Pass has LLVM's name for it, such as InstCombinePass. It is empty if the
	// function went the same way on both sides.
	Pass string

	// Each side's next change from the last state that they share. A side that
	// made none has both fields empty. For a loop pass the IR is only the loop.
	BasePass, BaseIR string
	HeadPass, HeadIR string
}

// diverge finds the first LLVM pass after which two commands differ on a function
// of the IR file at path. Each must be opt, and is run once, with
// -print-changed. Like [Run], it starts the running program as a worker.
func diverge(ctx context.Context, base, head tool, path, function string) (Divergence, error) {
	if strings.ContainsAny(function, ",\n") {
		return Divergence{}, errors.New("opt cannot select a function whose name has a comma or a line break")
	}
	inBase, err := base.changes(ctx, path, function)
	if err != nil {
		return Divergence{}, fmt.Errorf("the base: %w", err)
	}
	inHead, err := head.changes(ctx, path, function)
	if err != nil {
		return Divergence{}, fmt.Errorf("the head: %w", err)
	}
	pass, b, h := optlog.Diverge(inBase, inHead)
	return Divergence{Pass: pass, BasePass: b.Pass, BaseIR: b.IR, HeadPass: h.Pass, HeadIR: h.IR}, nil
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
