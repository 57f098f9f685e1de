package worker

import (
	"iter"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// counted returns the metrics that [count] takes.
func counted() []metric.Key {
	return metric.Keys(func(m metric.Metric) bool { return m.Source == metric.Output && m.Scope == metric.Function })
}

// count takes the static metrics that docs/metrics.md defines. One with no field of its own goes into counts.More.
func count(f *ir.Func) protocol.Counts {
	counts := protocol.Counts{Instructions: int64(f.NumInsts())}
	for b := range f.Blocks() {
		counts.Blocks++
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op == ir.OpLoad:
				counts.Loads++
			case op == ir.OpStore:
				counts.Stores++
			case op.IsRuntime():
				countOperation(f, v, &counts)
			case op.IsCall() && !f.IsMarker(v):
				countCall(f, v, &counts)
			}
		}
	}
	return counts
}

func countOperation(f *ir.Func, v ir.Value, counts *protocol.Counts) {
	switch op := f.Op(v); {
	case op.IsCheck():
		counts.Guards++
	case op.IsGuard():
		counts.Guards++
		for frame := range f.Frames(v) {
			for _, register := range f.Args(v)[frame.First:][:frame.Count] {
				if !f.IsConst(register) {
					counts.FrameState++
				}
			}
		}
	case op.IsAllocation() && !op.IsTemp() && op != ir.OpAppend, f.Operator(v).Allocates() && f.Type(v) == ir.Ptr:
		counts.HeapAllocations++
	case op == ir.OpRetain:
		counts.Retains++
	case op == ir.OpRelease:
		counts.Releases++
	}
}

// countCall counts a delegate as the closure that it is, so that recognising one is no loss.
func countCall(f *ir.Func, call ir.Value, counts *protocol.Counts) {
	counts.Calls++
	callee := f.Callee(call)
	symbol, _, _ := strings.Cut(f.Module.GlobalInfo(f.GlobalOf(callee)).Name, ".")
	switch {
	case !f.IsConst(callee), symbol == ir.InvokeSymbol, symbol == ir.CallBoundSymbol, symbol == ir.CallStaticSymbol:
		counts.IndirectCalls++
	case symbol == ir.MakeDelegateSymbol, symbol == ir.MakeStaticDelegateSymbol, symbol == ir.MakeVirtualDelegateSymbol:
		counts.HeapAllocations++
	}
}

// dataBytes adds up the variables and constants that a module puts in its object. LLVM's own lists are none.
func dataBytes(m *ir.Module) (sum int64) {
	for _, g := range m.Globals() {
		sum += bytesOf(m, g)
	}
	return sum
}

func bytesOf(m *ir.Module, g *ir.GlobalInfo) int64 {
	const largest = 1 << 40 // so that no sum overflows
	emitted := g.Kind == ir.GlobalVar && !g.IsDeclaration() && g.Linkage != ir.AvailableExternally
	if !emitted || strings.HasPrefix(g.Name, "llvm.") || g.Section == "llvm.metadata" || !m.HasFixedSize(g.ValueType) {
		return 0
	}
	return int64(min(m.SizeOf(g.ValueType), largest))
}

// madeBytes adds up the constants that passes have made for a function, such as lookup tables.
func madeBytes(f *ir.Func) (sum int64) {
	m := f.Module
	var made []ir.Global
	note := func(globals iter.Seq[ir.Global]) {
		for g := range globals {
			if info := m.GlobalInfo(g); info.OnDemand && info.Init != 0 && !slices.Contains(made, g) {
				made = append(made, g)
			}
		}
	}
	for v := range ir.Value(f.NumValues()) {
		if op := f.Op(v); (op == ir.OpGlobal || op == ir.OpConst) && f.IsUsed(v) {
			note(f.GlobalsIn(v))
		}
	}
	for next := 0; next < len(made); next++ {
		info := m.GlobalInfo(made[next])
		sum += bytesOf(m, info)
		note(m.GlobalsIn(info.Init))
	}
	return sum
}
