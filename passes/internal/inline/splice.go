package inline

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// splice puts a copy of the callee in the place of a call.
func (p *inliner) splice(call ir.Value, callee *summary) {
	f, body := p.Func, callee.body
	p.cloner.Reset(f, body)
	copies := p.passArguments(call, body)
	entry := p.cloner.Clone(callee.blocks, f.BlockOf(call))
	p.adaptCopies(call, callee, f.Has(call, ir.Tail) && len(copies) == 0)
	unmarked := p.moveSlots(callee)
	p.markLifetimes(ir.LifetimeStart, unmarked, call)
	if callee.guardedCode != 0 {
		f.Before(call).Runtime(ir.OpInlineEnter, ir.Void, nil, p.cloner.Value(callee.guardedCode))
	}

	var after ir.Block
	if f.Op(call) == ir.OpInvoke {
		after = p.unwindTo(call, callee)
	} else {
		after = f.SplitBlock(f.Next(call))
		f.AtEnd(f.BlockOf(call)).Br(after)
	}
	f.RedirectEdge(f.BlockOf(call), 0, entry)
	next := f.First(after)
	p.markLifetimes(ir.LifetimeEnd, append(copies, unmarked...), next)
	if callee.guardedCode != 0 {
		f.Before(next).Runtime(ir.OpInlineLeave, ir.Void, nil)
	}
	p.returnTo(after, call, callee)

	if callee.hasPads {
		p.Module.GlobalInfo(f.Global).Personality = p.Module.GlobalInfo(body.Global).Personality
	}
	p.mergeAttrs(body)
}

// passArguments returns the slots that it has made for byval copies. The callee's noalias holds only
// for as long as the call does, which nothing marks once it is inlined, so that is forgotten.
func (p *inliner) passArguments(call ir.Value, body *ir.Func) (copies []ir.Value) {
	f, m := p.Func, p.Module
	for i := range body.NumParams() {
		arg, attrs := f.Arg(call, i), body.ParamAttrs(body.Param(i))
		if attrs.Has(ir.ByVal) {
			b, index := f.Before(call), m.IndexType(f.Type(arg))
			slot := f.Before(f.First(f.Entry())).Alloca(attrs.Pointee)
			f.SetType(slot, f.Type(arg))
			f.SetAlign(slot, max(attrs.Align, f.Align(slot)))
			size := f.Int(index, int64(m.SizeOf(attrs.Pointee)))
			b.Lifetime(ir.LifetimeStart, slot)
			b.Intrinsic(ir.Memcpy, ir.Void, []ir.Type{f.Type(arg), f.Type(arg), index}, slot, arg, size, f.Bool(false))
			arg, copies = slot, append(copies, slot)
		}
		p.cloner.Set(body.Param(i), arg)
	}
	return copies
}

// adaptCopies changes what an instruction says of the function that it is in.
// A tail call stays one only if the callee is given no slot of its caller.
func (p *inliner) adaptCopies(call ir.Value, callee *summary, keepsTailCalls bool) {
	f, m := p.Func, p.Module
	var last, inlined ir.MD // neighbours mostly have one location
	for _, original := range callee.blocks {
		if p.cloner.Block(original) == 0 {
			continue
		}
		for v := range f.Insts(p.cloner.Block(original)) {
			if f.Intrinsic(v) == ir.ScopeDecl {
				f.Erase(v)
				continue
			}
			if location := f.Location(v); location != last || inlined == 0 {
				last, inlined = location, m.InlinedLocation(location, f.Location(call))
			}
			f.SetLocation(v, inlined)
			if len(f.Attachments(v)) > 0 {
				f.KeepAttachments(v, outlastsFunction)
				if loop := f.Attachment(v, "llvm.loop"); loop != 0 {
					f.SetAttachment(v, "llvm.loop", m.InlinedLoop(loop))
				}
			}
			if f.Op(v).IsCall() {
				if !keepsTailCalls {
					f.SetFlags(v, f.Flags(v)&^ir.Tail)
				}
				if callee.hasStates && f.HasFrameState(v) {
					f.SetFrameState(v, slices.Concat(f.FrameState(call), f.FrameState(v)))
				}
			}
		}
	}
}

// outlastsFunction is false for metadata that two copies in one function would wrongly share, or that names the callee's source.
func outlastsFunction(a ir.Attachment) bool {
	switch a.Kind {
	case "alias.scope", "noalias", "llvm.access.group", "DIAssignID", "callsite", "memprof":
		return false
	}
	return true
}

// moveSlots puts the copied allocas in the entry block, and returns those that have no lifetime markers.
func (p *inliner) moveSlots(callee *summary) (unmarked []ir.Value) {
	f := p.Func
	for _, original := range slices.Backward(callee.slots) {
		slot := p.cloner.Value(original)
		if f.Prepend(f.Entry(), slot); !hasLifetime(f, slot) {
			unmarked = append(unmarked, slot)
		}
	}
	return unmarked
}

func hasLifetime(f *ir.Func, slot ir.Value) bool {
	for user := range f.Users(slot) {
		if f.IsLifetime(user) {
			return true
		}
	}
	return false
}

// markLifetimes lets slots share their memory with others, and shows that they keep nothing from one call to the next.
func (p *inliner) markLifetimes(id ir.Intrinsic, slots []ir.Value, before ir.Value) {
	for _, slot := range slots {
		p.Func.Before(before).Lifetime(id, slot)
	}
}

// returnTo leads the copied returns to a block that has no other way in, and puts their result in the place of the call.
func (p *inliner) returnTo(after ir.Block, call ir.Value, callee *summary) {
	f := p.Func
	var results []ir.Value
	for _, original := range callee.blocks {
		if b := p.cloner.Block(original); b != 0 && callee.body.Op(callee.body.Last(original)) == ir.OpRet {
			b = f.BlockOf(p.cloner.Value(callee.body.Last(original))) // an invoke may have split it
			results = append(results, f.Args(f.Last(b))...)
			f.ReplaceTerminator(b, ir.OpBr)
			f.AddEdge(b, after)
		}
	}
	switch len(results) {
	case 0:
	case 1:
		f.ReplaceUses(call, results[0])
	default:
		phi := f.NewInst(ir.OpPhi, f.Type(call), results...)
		f.Prepend(after, phi)
		f.ReplaceUses(call, phi)
	}
	if f.Op(call) == ir.OpInvoke {
		f.KeepOnlySucc(f.BlockOf(call), 0)
	} else {
		f.Erase(call)
	}
}
