package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/bytewise"
)

// maxSpeculated bounds the inputs of a choice of pointers, and the distance from a phi to its loads.
const maxSpeculated = 16

// speculateLoads frees a slot that escapes only into selects and phis that are
// only loaded from. Each becomes a choice among loads, where all are safe.
func (s *splitter) speculateLoads() bool {
	f := s.f
	if f.Attrs().Has(ir.Sanitized) {
		return false // it would report a load that the program never makes
	}
	s.parts = s.parts[:0]
	for _, use := range s.uses.escapes {
		if !canSpeculate(f, f.User(use)) {
			return false
		}
		s.parts = append(s.parts, f.User(use))
	}
	for _, choice := range s.parts {
		for load := f.FirstUser(choice); load != 0; load = f.FirstUser(choice) {
			f.Replace(load, chooseAmongLoads(f, choice, load))
			s.counts[speculatedLoad]++
		}
		f.Erase(choice)
	}
	return true
}

func canSpeculate(f *ir.Func, choice ir.Value) bool {
	inputs := f.Args(choice)
	switch {
	case f.Op(choice) == ir.OpSelect:
		inputs = inputs[1:]
	case f.Op(choice) != ir.OpPhi || len(inputs) > maxSpeculated:
		return false
	case slices.ContainsFunc(f.Preds(f.BlockOf(choice)), func(e ir.Edge) bool { return !edit.IsPlainBranch(f, e.Block) }):
		return false
	}
	for load := range f.Users(choice) {
		if f.Op(load) != ir.OpLoad || f.IsOrdered(load) || !f.Module.HasFixedSize(f.Type(load)) ||
			f.Op(choice) == ir.OpPhi && !readsAtStart(f, load, f.BlockOf(choice)) {
			return false
		}
		size := bytewise.Size(f.Module, f.Type(load))
		if slices.ContainsFunc(inputs, func(p ir.Value) bool { return safeAddress(f, p, size).pointer == 0 }) {
			return false
		}
	}
	return true
}

// readsAtStart reports whether a load sees memory as it is on entry to b.
func readsAtStart(f *ir.Func, load ir.Value, b ir.Block) bool {
	v := f.Prev(load)
	for range maxSpeculated {
		if v == 0 || f.Op(v) == ir.OpPhi {
			return f.BlockOf(load) == b
		}
		if f.MayWrite(v) {
			break
		}
		v = f.Prev(v)
	}
	return false
}

// safeAddress returns p with its alignment if size bytes can always be read there, and else nothing.
func safeAddress(f *ir.Func, p ir.Value, size int64) address {
	if align := analysis.Readable(f, p, size); align != 0 {
		return address{p, align}
	}
	return address{}
}

func chooseAmongLoads(f *ir.Func, choice, load ir.Value) ir.Value {
	t := f.Type(load)
	loadInput := func(b ir.Builder, i int) ir.Value {
		return safeAddress(f, f.Arg(choice, i), bytewise.Size(f.Module, t)).load(b, t)
	}
	if f.Op(choice) == ir.OpSelect {
		b := f.Before(load)
		return b.Select(f.Arg(choice, 0), loadInput(b, 1), loadInput(b, 2))
	}
	phi := f.NewPhi(f.BlockOf(choice), t)
	for i, e := range f.Preds(f.BlockOf(choice)) {
		f.SetArg(phi, i, loadInput(f.Before(f.Last(e.Block)), i))
	}
	return phi
}
