package worker

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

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
	reply.Survey.Digest, reply.Survey.Content = w.source.digest, protocol.ContentDigest(w.source.text)
	reply.Survey.DataBytes = new(dataBytes(w.source.file.Module))
	positions := map[ir.Global]int{}
	for i, g := range w.source.file.Funcs {
		positions[g] = i
	}
	for i := range w.source.file.Funcs {
		if err := w.source.reader.Read(i, &f); err != nil {
			return reply, err
		}
		result := protocol.Result{Hash: w.hash(&f), Counts: count(&f)}
		output.Results = append(output.Results, result)
		reply.Inputs = append(reply.Inputs, protocol.Input{
			Name: []byte(symbol(&f)), Hash: result.Hash, Instructions: result.Instructions, Callees: callees(&f, positions),
		})
		reply.Survey.Instructions = append(reply.Survey.Instructions, int(result.Instructions))
	}
	reply.Outputs = []protocol.Output{output}
	return reply, nil
}

// callees returns the positions of the definitions that f calls directly.
func callees(f *ir.Func, positions map[ir.Global]int) (all []int) {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if position, defined := positions[f.DirectCallee(v)]; defined {
				all = append(all, position)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// compare checks functions of what a command wrote against their namesakes in what it read.
func (w *worker) compare(request protocol.Request) (reply protocol.Reply, err error) {
	w.source = source{} // make room for whole modules
	original, _, err := parse(request.Original)
	if err != nil {
		return reply, err
	}
	output, funcs, err := parse(request.Module)
	if err != nil {
		return reply, err
	}
	asked, earlier := request.Comparison, ir.NewModule()
	if asked.Earlier.Path != "" {
		if earlier, _, err = parse(asked.Earlier); err != nil {
			return reply, err
		}
	}
	if asked.Interface {
		for _, loss := range interp.Losses(original, output, asked.Exports) {
			reply.Losses = append(reply.Losses, protocol.Loss{Symbol: []byte(ir.DisplayName(loss.Symbol)), Reason: loss.Reason})
		}
	}
	checker := interp.Checker{FollowCalls: true}
	for i, index := range request.Functions {
		if index < 0 || index >= len(funcs) {
			return reply, fmt.Errorf("%s has no function number %d", request.Module.Path, index)
		}
		after := funcs[index]
		before := namesake(original, after)
		if before == nil {
			return reply, fmt.Errorf("%s does not define @%s", request.Original.Path, after.Name())
		}
		change := interp.Change{Output: namesake(earlier, after), Effort: asked.Effort}
		if i < len(asked.Listings) {
			change.Listing = asked.Listings[i]
		}
		w.status.Enter(protocol.PhaseCheck, protocol.Pair{Function: index})
		check := checkOf(interp.CheckChange(&checker, before, after, change))
		check.Hash = w.hash(after)
		reply.Checks = append(reply.Checks, check)
	}
	return reply, nil
}

func namesake(m *ir.Module, f *ir.Func) *ir.Func {
	return m.GlobalInfo(m.LookupGlobal(f.Module.GlobalInfo(f.Global).Name)).Body
}

// parse reads a whole module, and returns its functions in the order of their definitions.
func parse(m protocol.Module) (*ir.Module, []*ir.Func, error) {
	text, err := workloads.ReadFile(m.Path)
	if err != nil {
		return nil, nil, err
	}
	name := cmp.Or(m.Name, m.Path)
	if m.Digest != 0 && m.Digest != protocol.Hash(xxhash.Sum64(text)) {
		return nil, nil, fmt.Errorf("%s changed during the run", name)
	}
	file, err := llvm.Open(name, text)
	if err != nil {
		return nil, nil, err
	}
	if err := file.ReadBodies(1); err != nil {
		return nil, nil, err
	}
	funcs := make([]*ir.Func, len(file.Funcs))
	for i, g := range file.Funcs {
		funcs[i] = file.Module.GlobalInfo(g).Body
	}
	return file.Module, funcs, nil
}
