package ownership

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// lacksDeinit reports whether nothing happens when the object that v makes is freed.
func lacksDeinit(f *ir.Func, v ir.Value) bool {
	if op := f.Op(v); op == ir.OpClosureMake || op == ir.OpTuple || op == ir.OpConcat || f.Op(f.Arg(v, 0)) == ir.OpZero {
		return true
	}
	class := f.ObjectOf(f.Arg(v, 0))
	deinit, known := f.Module.PointerAt(class, ir.DeinitOffset)
	return known && deinit.Global == 0 || f.Module.AsBuiltin(class).IsClass()
}

// An object that is only counted and filled in need not be made, unless it has a deinit.
func (p *counter) countedObject(object ir.Value) ir.Value {
	f := p.f
	if !lacksDeinit(f, object) {
		return 0
	}
	p.values = append(p.values[:0], object)
	for i := 0; i < len(p.values); i++ {
		for use := range f.Uses(p.values[i]) {
			user, index := f.User(use), f.UseIndex(use)
			op := f.Op(user)
			derives := index == 0 && (op == ir.OpGEP || forwards(f, user))
			fills := index == 1 && op == ir.OpStore && !f.IsOrdered(user)
			if !p.Afford(1) || !derives && !fills && op != ir.OpRetain && op != ir.OpRelease {
				return 0
			}
			p.values = append(p.values, user)
		}
	}
	slices.Reverse(p.values)
	p.eraseAll(p.values)
	return object
}

// isOwnedCall reports whether v does nothing but compute an object and retain it, or unwind.
func isOwnedCall(f *ir.Func, v ir.Value) bool {
	if op := f.Op(v); op != ir.OpCall && op != ir.OpInvoke || f.Type(v) != ir.Ptr || f.Has(v, ir.MustTail) {
		return false
	}
	m := f.Module
	callee := m.GlobalInfo(f.GlobalOf(f.Callee(v)))
	_, owned := m.AttrSet(m.Signature(callee.Sig).Func).Find(`"rt.owned"`)
	return owned && callee.IsDeclaration() && f.CallPromises(v).Has(ir.WillReturn)
}

// A call that only retains its result cancels against releases, as a retain does, if those are all its uses.
func (p *counter) countedCall(call ir.Value) ir.Value {
	f := p.f
	if !isOwnedCall(f, call) || p.leaves(call) || !p.findReleases(f.Next(call), call, unobserved) {
		return 0
	}
	for user := range f.Users(call) {
		if !slices.Contains(p.releases, user) {
			return 0
		}
	}
	p.eraseAll(p.releases)
	return p.Erase(call)
}

// dropInvoke removes an effect-free invoke that ends b, if its result is only
// released, its exception is ignored, and both ways then go on alike.
func dropInvoke(f *ir.Func, b ir.Block) bool {
	call := f.Last(b)
	if f.Op(call) != ir.OpInvoke || !isOwnedCall(f, call) || !f.HasOneUse(call) {
		return false
	}
	normal, handler := f.Succ(b, 0), f.Succ(b, 1)
	release, pad := f.First(normal), f.First(handler)
	if release != f.FirstUser(call) || f.Op(release) != ir.OpRelease || f.Op(f.Next(release)) != ir.OpBr ||
		f.Op(pad) != ir.OpLandingPad || f.IsUsed(pad) || f.Op(f.Next(pad)) != ir.OpBr ||
		!slices.ContainsFunc(f.Args(pad), func(clause ir.Value) bool { return f.Op(clause) == ir.OpZero && f.Type(clause).IsPtr() }) {
		return false
	}
	returned, caught := f.Succs(normal)[0], f.Succs(handler)[0]
	if returned.Block != caught.Block {
		return false
	}
	for phi := range f.Phis(returned.Block) {
		if f.Arg(phi, int(returned.Index)) != f.Arg(phi, int(caught.Index)) {
			return false
		}
	}
	f.Erase(release)
	f.KeepOnlySucc(b, 0)
	return true
}

// A buffer is unique from its allocation until it is retained, released or let out.
func (p *counter) freshUnique(test ir.Value) ir.Value {
	f, buffer := p.f, p.counted(test)
	if op := f.Op(buffer); op != ir.OpNew && op != ir.OpInstance {
		return 0
	}
	private := p.everyPathUp(test, func(v ir.Value) outcome {
		for ; v != 0; v = f.Prev(v) {
			switch {
			case v == buffer:
				return found
			case !p.step() || p.shares(v, buffer):
				return blocked
			}
		}
		return passed
	})
	if !private {
		return 0
	}
	return f.Bool(true)
}

// shares reports whether v does more with a buffer than to access it.
func (p *counter) shares(v, buffer ir.Value) bool {
	f := p.f
	switch op := f.Op(v); {
	case op == ir.OpLoad, op == ir.OpUnique, op == ir.OpICmp, op == ir.OpTypeOf, op == ir.OpIsA, op.IsCheck(), baseOf(f, v) == buffer:
		return false
	case op == ir.OpStore:
		return baseOf(f, f.Arg(v, 0)) == buffer
	}
	return !p.Afford(f.NumArgs(v)) || slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return baseOf(f, arg) == buffer })
}
