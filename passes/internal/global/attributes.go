package global

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/linking"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	inferredMemory pass.Rewrite = iota
	inferredNoUnwind
	inferredWillReturn
	inferredNoCapture
	inferredAccess
)

// FunctionAttrs writes down what a function's body shows, for its callers' passes to use. Callees come first, so
// theirs are known. In a cycle of calls, one that is not done yet is taken to do all that its attributes allow.
var FunctionAttrs = pass.Info{
	Name:    "function-attrs",
	Summary: "Infer which memory a function touches, whether it unwinds and returns, and what it does with its pointers",
	Rewrites: []string{
		inferredMemory: "memory", inferredNoUnwind: "nounwind", inferredWillReturn: "willreturn",
		inferredNoCapture: "nocapture", inferredAccess: "parameter-access",
	},
	Scope: pass.CalleeScope,
	New:   func() pass.Pass { return new(inference) },
}

const (
	argMemory   = ir.ReadsArgs | ir.WritesArgs
	otherMemory = ir.ReadsOther | ir.WritesOther
)

type inference struct {
	*pass.Context
	aliases *analysis.Aliases

	accesses       ir.Memory
	recursive      ir.Memory // the places that it passes to itself
	unwinds, hangs bool

	seen     []uint32 // by value: the last search to meet it
	search   uint32
	pointers scratch.Stack[ir.Value]
}

func (p *inference) Run(c *pass.Context) {
	f, m := c.Func, c.Module
	info := m.GlobalInfo(f.Global)
	// A runtime operation does more once it is lowered than it does to the program's own memory.
	if !linking.IsFinal(f) || hasOp(f, ir.Op.IsRuntime) {
		return
	}
	p.Context, p.aliases = c, c.Aliases()
	sig := p.describeFunction(cmp.Or(c.BottomUp.Sig, info.Sig))
	for i := range f.NumParams() {
		sig = p.describeParam(sig, i)
	}
	if sig != info.Sig {
		c.BottomUp.Sig = sig
	}
}

func hasOp(f *ir.Func, wanted func(ir.Op) bool) bool {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if wanted(f.Op(v)) {
				return true
			}
		}
	}
	return false
}

func (p *inference) describeFunction(id ir.Sig) ir.Sig {
	m := p.Module
	p.scanBody()
	sig := *m.Signature(id)
	stated := m.AttrSet(sig.Func)
	if accesses := p.accesses & stated.Memory; accesses != stated.Memory {
		if attrs := m.WithMemory(sig.Func, accesses); m.AttrSet(attrs).Memory != stated.Memory {
			sig.Func = attrs
			p.Count(inferredMemory)
		}
	}
	if !p.unwinds && !stated.Has(ir.NoUnwind) {
		sig.Func = m.WithAttrs(sig.Func, ir.Attr{Name: "nounwind"})
		p.Count(inferredNoUnwind)
	}
	mustEnd := stated.Has(ir.MustProgress) && p.accesses&ir.AnyWrite == 0
	if (!p.hangs || mustEnd) && stated.Facts&(ir.WillReturn|ir.NoReturn) == 0 {
		sig.Func = m.WithAttrs(sig.Func, ir.Attr{Name: "willreturn"})
		p.Count(inferredWillReturn)
	}
	return m.InternSig(sig)
}

func (p *inference) scanBody() {
	f, dom := p.Func, p.Dominators()
	p.accesses, p.recursive, p.unwinds, p.hangs = ir.NoMemory, ir.NoMemory, false, false
	for _, b := range dom.ReversePostorder() {
		for v := range f.Insts(b) {
			if !f.Op(v).IsPure() && !f.IsMarker(v) {
				p.scan(v)
			}
		}
		for _, e := range f.Succs(b) {
			p.hangs = p.hangs || dom.Position(e.Block) <= dom.Position(b)
		}
	}
	p.accesses |= p.recursive & directions(p.accesses&argMemory)
	for i := range f.NumParams() {
		if attrs := f.ParamAttrs(f.Param(i)); attrs.Lists("writable") || attrs.Has(ir.InAllocaArg) {
			p.accesses |= ir.WritesArgs // LLVM's verifier asks for that
		}
	}
}

// directions returns all reads if there is one among the accesses, and all writes likewise.
func directions(accesses ir.Memory) (all ir.Memory) {
	for _, direction := range [...]ir.Memory{ir.AnyRead, ir.AnyWrite} {
		if accesses&direction != 0 {
			all |= direction
		}
	}
	return all
}

func (p *inference) scan(v ir.Value) {
	f := p.Func
	switch op := f.Op(v); {
	case f.IsOrdered(v):
		p.accesses, p.hangs = ir.AnyMemory, p.hangs || !f.AlwaysContinues(v)
	case op == ir.OpLoad, op == ir.OpStore:
		p.accesses |= p.placeOf(f.Pointer(v)) & directions(f.Memory(v))
	case op.IsCall():
		p.scanCall(v)
	case op == ir.OpLandingPad:
		// Otherwise the search for a handler may go on through this frame.
		p.unwinds = p.unwinds || !slices.Contains(f.Args(v), f.Zero(ir.Ptr))
	default:
		p.accesses |= f.Memory(v)
		p.unwinds = p.unwinds || f.MayUnwind(v) || op.IsPad()
	}
}

func (p *inference) scanCall(call ir.Value) {
	f := p.Func
	promises := f.CallPromises(call)
	isSelf := f.DirectCallee(call) == f.Global && len(f.CallSignature(call).Bundles) == 0
	p.hangs = p.hangs || isSelf || !promises.Has(ir.WillReturn)
	if !isSelf {
		p.unwinds = p.unwinds || (f.Op(call) != ir.OpInvoke && !promises.Has(ir.NoUnwind))
		// Other memory may be reached through a copy of an argument.
		p.accesses |= promises.Memory&^argMemory | directions(promises.Memory&otherMemory)&argMemory
		if f.Op(f.Callee(call)) == ir.OpConst && !f.IsRemovable(call) {
			p.accesses = ir.AnyMemory // assembly with effects of its own
		}
	}
	for i, arg := range f.CallArgs(call) {
		if !f.Module.Scalar(f.Type(arg)).IsPtr() {
			continue
		}
		switch passed := f.ArgPromises(call, i); {
		case passed.Has(ir.ByVal):
			p.accesses |= p.placeOf(arg) & ir.AnyRead
		case isSelf:
			p.recursive |= p.placeOf(arg)
		default:
			p.accesses |= p.placeOf(arg) & directions(promises.Memory&argMemory) & passed.Memory
		}
	}
}

// placeOf returns the accesses that a caller could see through a pointer.
func (p *inference) placeOf(pointer ir.Value) ir.Memory {
	f := p.Func
	if !f.Type(pointer).IsPtr() {
		return argMemory | otherMemory
	}
	switch object := p.aliases.At(pointer, analysis.UnknownSize).Object; f.Op(object) {
	case ir.OpAlloca:
		return ir.NoMemory
	case ir.OpParam:
		return argMemory
	case ir.OpGlobal:
		if f.Module.GlobalInfo(f.GlobalOf(object)).HasKnownContents() {
			return ir.NoMemory
		}
		return otherMemory
	}
	return argMemory | otherMemory
}

func (p *inference) describeParam(sig ir.Sig, i int) ir.Sig {
	f, m, param := p.Func, p.Module, p.Func.Param(i)
	attrs := m.Signature(sig).Param(i)
	stated := m.AttrSet(attrs)
	if !f.Type(param).IsPtr() || !isPlain(f, param) || stated.Has(ir.Returned) {
		return sig
	}
	capture, accesses := p.followPointer(param)
	if capture == analysis.CapturesNothing && !stated.Has(ir.NoCapture) {
		attrs = m.WithoutAttrs(attrs, func(a ir.Attr) bool { return a.Name == "captures" })
		attrs = m.WithAttrs(attrs, ir.Attr{Name: "nocapture"}) // which every version of LLVM reads
		p.Count(inferredNoCapture)
	}
	mustWrite := stated.Lists("writable") || stated.Lists("initializes")
	if accesses &= stated.Memory; capture <= analysis.CapturesAddress && accesses != stated.Memory && !mustWrite {
		attrs = m.WithAccess(attrs, accesses)
		p.Count(inferredAccess)
	}
	return m.WithParamAttrs(sig, i, attrs)
}

// followPointer returns what is done with a pointer, and with all that is derived from it.
func (p *inference) followPointer(param ir.Value) (capture analysis.Capture, accesses ir.Memory) {
	f := p.Func
	p.seen = scratch.Extend(p.seen, f.NumValues())
	p.search++
	for p.pointers = append(p.pointers[:0], param); len(p.pointers) > 0 && capture != analysis.CapturesAll; {
		for use := range f.Uses(p.pointers.Pop()) {
			user, i := f.User(use), f.UseIndex(use)
			switch op := f.Op(user); {
			case op == ir.OpGEP, op == ir.OpPhi, op == ir.OpSelect:
				if p.seen[user] != p.search {
					p.seen[user] = p.search
					p.pointers.Push(user)
				}
			case f.DirectCallee(user) == f.Global && i == f.ParamIndex(param): // it adds nothing new
			default:
				capture = max(capture, analysis.CaptureBy(f, use))
				accesses |= accessBy(f, user, i)
			}
		}
	}
	return capture, accesses
}

// accessBy returns what an instruction may do through its operand i.
func accessBy(f *ir.Func, v ir.Value, i int) ir.Memory {
	id := f.Intrinsic(v)
	switch {
	case ir.Memcpy <= id && id <= ir.Memset:
		return [...]ir.Memory{ir.AnyWrite, ir.AnyRead}[min(i, 1)]
	case !f.Op(v).IsCall():
		return directions(f.Memory(v))
	case f.ArgPromises(v, i).Has(ir.ByVal):
		return ir.AnyRead
	}
	return directions(f.Memory(v)&argMemory) & f.ArgPromises(v, i).Memory
}
