package worker

import (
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
	const largest = 1 << 40 // so that no sum overflows
	for _, g := range m.Globals() {
		emitted := g.Kind == ir.GlobalVar && !g.IsDeclaration() && g.Linkage != ir.AvailableExternally
		if emitted && !strings.HasPrefix(g.Name, "llvm.") && g.Section != "llvm.metadata" && m.HasFixedSize(g.ValueType) {
			sum += int64(min(m.SizeOf(g.ValueType), largest))
		}
	}
	return sum
}
