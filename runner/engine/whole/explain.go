package whole

import (
	"context"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/disassemble"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Names returns those of the definitions of a module of IR.
func (p *Pipeline) Names(ctx context.Context, job engine.Job, m protocol.Module) (names []string, err error) {
	reply, err := p.Inspector.Workers.Slot(job.Number).Call(ctx, protocol.Request{Op: protocol.OpNames, Module: m})
	for _, in := range reply.Inputs {
		names = append(names, string(in.Name))
	}
	return names, err
}

// AddCode has an inspector, whose one pipeline changes nothing, make the code that is counted of a function of an output.
func (p *Pipeline) AddCode(ctx context.Context, x *engine.Explanation, output protocol.Module, name string) error {
	names, err := p.Names(ctx, engine.Job{}, output)
	function := slices.Index(names, name)
	if err != nil || function < 0 {
		x.NoCode = "the function was deleted"
		return err
	}
	request := protocol.Request{Op: protocol.OpExplain, Module: output, Pairs: []protocol.Pair{{Function: function}}}
	reply, err := p.Inspector.Workers.Slot(0).Call(ctx, request)
	disassemble.Into(x, reply.Explanation)
	if reply.Failure != nil {
		x.NoCode = reply.Failure.Message
	}
	return err
}
