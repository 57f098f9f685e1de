package worker

import (
	"cmp"
	"fmt"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
)

// list verifies, names, hashes and counts every function of a module, as it is.
func (w *worker) list(m protocol.Module) (reply protocol.Reply, err error) {
	if err := w.source.open(m); err != nil {
		return reply, err
	}
	var output protocol.Output
	var f ir.Func
	reply.Survey.Digest = w.source.digest
	for i := range w.source.file.Funcs {
		if err := w.source.reader.Read(i, &f); err != nil {
			return reply, err
		}
		result := protocol.Result{Hash: w.hash(&f), Counts: count(&f)}
		output.Results = append(output.Results, result)
		reply.Inputs = append(reply.Inputs, protocol.Input{Name: []byte(symbol(&f)), Hash: result.Hash, Instructions: result.Instructions})
		reply.Survey.Instructions = append(reply.Survey.Instructions, int(result.Instructions))
	}
	reply.Outputs = []protocol.Output{output}
	return reply, nil
}

// compare checks functions of what a command wrote against their namesakes in what it read.
func (w *worker) compare(request protocol.Request) ([]protocol.Check, error) {
	w.source = source{} // make room for two whole modules
	defer func() { w.checker = checker{} }()
	original, _, err := parse(request.Original)
	if err != nil {
		return nil, err
	}
	_, funcs, err := parse(request.Module)
	if err != nil {
		return nil, err
	}
	checks := make([]protocol.Check, len(request.Functions))
	for i, index := range request.Functions {
		if index < 0 || index >= len(funcs) {
			return nil, fmt.Errorf("%s has no function number %d", request.Module.Path, index)
		}
		after := funcs[index]
		before := original.GlobalInfo(original.LookupGlobal(after.Module.GlobalInfo(after.Global).Name)).Body
		if before == nil {
			return nil, fmt.Errorf("%s does not define @%s", request.Original.Path, after.Name())
		}
		w.status.Enter(protocol.PhaseCheck, protocol.Pair{Function: index})
		checks[i] = w.checkForeign(before, after)
		checks[i].Hash = w.hash(after)
	}
	return checks, nil
}

// checkForeign follows calls only where it must, since such a verdict is lost whenever anything in the module changes.
func (w *worker) checkForeign(before, after *ir.Func) protocol.Check {
	w.checker.FollowCalls = false
	check := w.checker.check(before, after)
	if check.Verdict == interp.Inconclusive.String() {
		w.checker.FollowCalls = true
		check = w.checker.check(before, after)
		check.Wide = true
	}
	if unnamed := after.Module.LookupGlobal(after.Name()) != after.Global; unnamed && check.Verdict == interp.Differs.String() {
		return protocol.Check{
			Verdict: interp.Inconclusive.String(), Reason: "the function has no name, and its number may now be another's", Blocks: check.Blocks,
		}
	}
	return check
}

// parse reads a whole module, and returns its functions in the order of their definitions.
func parse(m protocol.Module) (*ir.Module, []*ir.Func, error) {
	text, err := workloads.ReadFile(m.Path)
	if err != nil {
		return nil, nil, err
	}
	file, err := llvm.Open(cmp.Or(m.Name, m.Path), text)
	if err != nil {
		return nil, nil, err
	}
	reader, funcs := file.NewReader(), make([]*ir.Func, len(file.Funcs))
	var scratch ir.Func
	for i, g := range file.Funcs {
		if err := reader.Read(i, &scratch); err != nil {
			return nil, nil, err
		}
		funcs[i] = scratch.Clone()
		file.Module.GlobalInfo(g).Body = funcs[i]
	}
	return file.Module, funcs, nil
}
