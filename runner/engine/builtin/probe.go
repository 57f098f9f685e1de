package builtin

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// Probe makes it an [engine.Prober].
func (e *Engine) Probe(ctx context.Context, m protocol.Module, functions []int) (engine.Fault, error) {
	for _, function := range functions {
		reply, err := e.workers.Slot(0).Call(ctx, protocol.Request{Op: protocol.OpProbe, Module: m, Pairs: []protocol.Pair{{Function: function}}})
		death, died := errors.AsType[*client.Death](err)
		switch {
		case died && death.Phase == protocol.PhaseCheck: // no fault of a pass
		case died && death.Phase != protocol.PhaseOther:
			return engine.Fault{Failure: *death.Failure(), Function: function, Runs: death.Runs}, nil
		case err != nil:
			return engine.Fault{}, err
		case reply.Failure != nil:
			printed := slices.ContainsFunc(reply.Checks, func(c protocol.Check) bool { return c.Verdict == string(store.Differs) })
			unprinted := reply.Failure.Status == protocol.Miscompile && !printed
			return engine.Fault{Failure: *reply.Failure, Function: function, Runs: reply.Runs, Unprinted: unprinted}, nil
		}
	}
	return engine.Fault{}, nil
}

// Advance makes it an [engine.Advancer].
func (e *Engine) Advance(ctx context.Context, m protocol.Module, function, runs int, path string) error {
	request := protocol.Request{Op: protocol.OpAdvance, Module: m, Pairs: []protocol.Pair{{Function: function}}, Runs: runs, Path: path}
	_, err := e.workers.Slot(0).Call(ctx, request)
	return err
}
