package inline

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/linking"
)

// A summary is what is worked out once for each callee.
type summary struct {
	body   *ir.Func
	blocks []ir.Block // as they are written
	order  []ir.Block // those that are reached, in reverse postorder
	heats  []heat
	calls  []ir.Value
	slots  []ir.Value

	frameBytes    uint64
	hasPads       bool     // or a resume: it needs its personality
	hasStates     bool     // calls with a frame state
	guardedCode   ir.Value // the bytecode that its guards resume, if it has any
	unwindsInline bool     // by a runtime operation or an intrinsic, which cannot be invoked
	passesVectors bool
}

// maxFrameBytes is the most stack that a callee may bring along. Its caller may be recursive, and would keep that all the way down.
const maxFrameBytes = 4096

// summaryOf returns nil for a function that is inlined nowhere.
func (p *inliner) summaryOf(g ir.Global) *summary {
	s, known := p.summaries[g]
	if body := p.Callee(g); !known && body != nil {
		s = p.summarise(body)
		p.summaries[g] = s
	}
	return s
}

func (p *inliner) summarise(f *ir.Func) *summary {
	if f.NumInsts() > largestForced || !hasInlinableHead(f) {
		return nil
	}
	s := &summary{body: f, blocks: slices.Collect(f.Blocks())}
	for _, b := range s.blocks {
		for v := range f.Insts(b) {
			if f.AddressTaken(b) || !s.add(v) {
				return nil
			}
		}
	}
	s.order, s.heats = slices.Clone(p.analyses.Dominators(f).ReversePostorder()), findHeats(nil, f, &p.analyses)
	return s
}

func hasInlinableHead(f *ir.Func) bool {
	info, attrs := f.Module.GlobalInfo(f.Global), f.Attrs()
	for i := range f.NumParams() {
		if f.ParamAttrs(f.Param(i)).Facts&(ir.InAllocaArg|ir.SwiftErrorArg) != 0 {
			return false
		}
	}
	replaceable := info.IsInterposable() && !attrs.Lists("alwaysinline")
	ownsState := attrs.Lists(`"aarch64_new_za"`) || attrs.Lists(`"aarch64_new_zt0"`)
	return !replaceable && !ownsState && !linking.IsUnfinished(f) && !f.Module.TypeInfo(info.ValueType).Variadic && !attrs.Has(ir.ReturnsTwice)
}

// add reports false for an instruction that must stay in a function of its own.
func (s *summary) add(v ir.Value) bool {
	f, m := s.body, s.body.Module
	switch op := f.Op(v); {
	case op == ir.OpAlloca:
		count, fixed := int64(1), true
		if f.NumArgs(v) > 0 {
			count, fixed = f.IntValue(f.Arg(v, 0))
		}
		if !fixed || uint64(count) > 1<<32 || f.BlockOf(v) != f.Entry() || f.Flags(v) != 0 || !m.HasFixedSize(f.ElemType(v)) {
			return false
		}
		s.slots = append(s.slots, v)
		s.frameBytes += uint64(count) * min(m.SizeOf(f.ElemType(v)), 1<<24)
	case op == ir.OpLandingPad, op == ir.OpResume:
		s.hasPads = true
	case op.IsPad(), op == ir.OpIndirectBr, op == ir.OpCallBr, op == ir.OpUnchecked:
		return false
	case op.IsCall():
		return s.addCall(v)
	}
	return true
}

// frameIntrinsics ask about the frame of the function that they are in, or leave it in a way of their own.
var frameIntrinsics = []string{
	"llvm.frameaddress", "llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.sponentry", "llvm.localescape", "llvm.gcroot",
	"llvm.coro.", "llvm.eh.sjlj.", "llvm.eh.return", "llvm.eh.unwind.init", "llvm.eh.dwarf.cfa", "llvm.icall.branch.funnel",
	"llvm.experimental.deoptimize", "llvm.experimental.guard", "llvm.experimental.convergence.", "llvm.swift.async.context.addr",
}

func (s *summary) addCall(call ir.Value) bool {
	f := s.body
	target := f.GlobalOf(f.Callee(call))
	name := f.Module.GlobalInfo(target).Name
	isOwnIntrinsic := strings.HasPrefix(name, "llvm.")
	switch {
	case target == f.Global, f.Has(call, ir.MustTail), f.CallPromises(call).Facts&(ir.ReturnsTwice|ir.NoDuplicate) != 0:
		return false
	case isOwnIntrinsic:
		s.unwindsInline = s.unwindsInline || (f.Op(call) == ir.OpCall && f.MayUnwind(call))
		return !slices.ContainsFunc(frameIntrinsics, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	case f.Op(call).IsGuard():
		s.guardedCode = f.FrameState(call)[0]
	case f.Op(call).IsRuntime():
		s.unwindsInline = s.unwindsInline || f.MayUnwind(call)
	}
	s.calls = append(s.calls, call)
	s.hasStates = s.hasStates || f.HasFrameState(call)
	mayHoldVector := func(v ir.Value) bool { return f.Type(v).IsVector() || f.Type(v).IsAggregate() }
	s.passesVectors = s.passesVectors || mayHoldVector(call) || slices.ContainsFunc(f.Args(call), mayHoldVector)
	return true
}

func (p *inliner) canInline(call ir.Value, callee *summary) bool {
	f, m, body := p.Func, p.Module, callee.body
	site, own, other := f.CallSignature(call), m.GlobalInfo(f.Global), m.GlobalInfo(body.Global)
	otherBundles := len(site.Bundles) > 1 || (len(site.Bundles) == 1 && !f.HasFrameState(call))
	switch {
	case f.Op(call) == ir.OpCallBr, f.Has(call, ir.MustTail), otherBundles, site.CallConv != body.Signature().CallConv:
		return false
	case callee.frameBytes > maxFrameBytes && !p.has(call, callee, "alwaysinline"):
		return false
	case callee.hasPads && own.Personality != 0 && own.Personality != other.Personality, collectorOf(own) != collectorOf(other):
		return false
	case f.Op(call) == ir.OpInvoke && (callee.unwindsInline || f.Op(f.FirstNonPhi(f.Succ(f.BlockOf(call), 1))) != ir.OpLandingPad):
		return false
	case callee.hasStates && !f.HasFrameState(call): // nothing could resume this function after them
		return false
	case callee.guardedCode != 0 && (f.Op(call) == ir.OpInvoke || f.ResultType() != ir.Ptr):
		return false
	}
	return f.Signature().Func == body.Signature().Func || areCompatible(f, callee)
}

func collectorOf(info *ir.GlobalInfo) string {
	if i := slices.IndexFunc(info.Extras, func(clause string) bool { return strings.HasPrefix(clause, "gc ") }); i >= 0 {
		return info.Extras[i]
	}
	return ""
}
