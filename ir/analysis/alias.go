package analysis

import "github.com/optbench/optbench/ir"

// Aliases tells which accesses may touch the same bytes. It reasons from
// constant distances, distinct objects, escapes, noalias, type-based tags,
// alias scopes and the attributes of calls.
//
// An answer holds for one execution of the values involved: a caller that
// follows a loop's back edge must not carry along an address made in the loop.
// Answers stay right while instructions are added, replaced, erased and hoisted to the
// end of a loop's preheader, but not once one moves otherwise or an edge changes.
type Aliases struct {
	f       *ir.Func
	cache   *Cache
	escapes escapes
	types   typeTags
}

// Reset prepares for questions about f, in constant time.
func (a *Aliases) Reset(f *ir.Func, cache *Cache) {
	a.f, a.cache, a.escapes.numbered = f, cache, false
	a.types.reset(f.Module)
}

// An objectKind says who else may hold a pointer to an object.
type objectKind uint8

const (
	anyObject       objectKind = iota
	callersObject              // a parameter, which was there before every local object
	globalObject               // distinct from every other global
	exclusiveObject            // a noalias parameter: the caller's, but reached only through it
	localObject                // an alloca, a byval copy or a fresh allocation
)

func (a *Aliases) kindOf(object ir.Value) objectKind {
	f := a.f
	switch op := f.Op(object); {
	case op == ir.OpAlloca, op.IsAllocation():
		return localObject
	case op == ir.OpParam:
		switch attrs := f.ParamAttrs(object); {
		case attrs.Has(ir.ByVal):
			return localObject
		case attrs.Has(ir.NoAlias):
			return exclusiveObject
		}
		return callersObject
	case op == ir.OpGlobal && f.Module.GlobalInfo(f.GlobalOf(object)).Kind <= ir.GlobalFunc:
		return globalObject
	case op.IsCall() && f.ResultPromises(object).Has(ir.NoAlias):
		return localObject
	}
	return anyObject
}

// MayAlias reports whether two locations may share a byte.
func (a *Aliases) MayAlias(x, y *Location) bool {
	if x.Base == y.Base && x.Size >= 0 && y.Size >= 0 {
		d, known := x.Distance(y.Address)
		if known {
			return d < x.Size && -d < y.Size
		}
		// Fields of a[i] and a[j]. Only a power of two stays a stride when addresses wrap.
		stride := (x.Scale | y.Scale) & -(x.Scale | y.Scale)
		if d &= stride - 1; stride > 0 && d >= x.Size && stride-d >= y.Size {
			return false
		}
	}
	if a.isInRecord(x) && a.isInRecord(y) && (y.Offset-x.Offset >= x.Size || x.Offset-y.Offset >= y.Size) {
		return false
	}
	return a.tagsMayAlias(x.tags, y.tags) && a.mayBeOneObject(x.Object, y.Object)
}

// isInRecord reports whether a location is at a known place in a record. Two records are the same or apart.
func (a *Aliases) isInRecord(l *Location) bool {
	return a.f.Op(l.Base) == ir.OpGuardShape && l.Index == 0 && l.Size >= 0
}

func (a *Aliases) tagsMayAlias(x, y tags) bool {
	m := a.f.Module
	return a.types.mayAlias(x.tbaa, y.tbaa) && !excludes(m, x.noalias, y.scopes) && !excludes(m, y.noalias, x.scopes)
}

func (a *Aliases) mayBeOneObject(x, y ir.Value) bool {
	if x == y {
		return true
	}
	kindX, kindY := a.kindOf(x), a.kindOf(y)
	if kindX < kindY {
		x, y, kindX, kindY = y, x, kindY, kindX
	}
	switch {
	case kindX < exclusiveObject:
		return kindY != globalObject
	case kindY != anyObject, a.f.IsConst(y):
		return false
	}
	return a.escapedBy(x, y)
}

// isShared reports whether an instruction can read, or write, an object without being handed its address.
func (a *Aliases) isShared(object, v ir.Value, how ir.Memory) bool {
	if a.kindOf(object) < exclusiveObject {
		return true
	}
	if how == ir.AnyWrite {
		return a.escapes.reached(a.escapeOf(object).writable, v)
	}
	return a.escapedBy(object, v)
}

// IsLocal reports whether an object is an alloca, a byval copy or a fresh allocation.
func (a *Aliases) IsLocal(object ir.Value) bool { return a.kindOf(object) == localObject }

// IsPrivate reports whether an object is local, and its address never escapes.
func (a *Aliases) IsPrivate(object ir.Value) bool {
	return a.IsLocal(object) && a.escapeOf(object).readable == never
}

// IsConstant reports whether nothing writes a location while the function runs.
func (a *Aliases) IsConstant(l *Location) bool {
	switch f := a.f; f.Op(l.Object) {
	case ir.OpGlobal:
		return l.tags.invariant || f.Module.GlobalInfo(f.GlobalOf(l.Object)).HasKnownContents()
	case ir.OpParam:
		attrs := f.ParamAttrs(l.Object)
		return l.tags.invariant || attrs.Has(ir.NoAlias) && attrs.Memory&ir.AnyWrite == 0
	}
	return l.tags.invariant
}

// MayWrite reports whether the instruction v may change a location. The
// allocation of an object and its lifetime markers count as writes.
func (a *Aliases) MayWrite(v ir.Value, l *Location) bool {
	f := a.f
	switch {
	case v == l.Object:
		return true
	case f.IsOrdered(v):
	case f.Op(v) == ir.OpStore, isBlockOp(f, v):
		written := a.Accessed(v)
		return a.MayAlias(&written, l)
	case f.IsLifetime(v):
		return a.mayBeOneObject(a.objectOf(f.LifetimeSlot(v)), l.Object)
	case f.Op(v) == ir.OpTransition:
		shape := a.At(f.Arg(v, 0), int64(f.Module.SizeOf(ir.Ptr)))
		return a.MayAlias(&shape, l)
	case f.Op(v).IsTemp(): // over the object that it made last time
		return a.mayBeOneObject(v, l.Object)
	case f.Op(v) == ir.OpAppend:
		return a.mayBeOneObject(a.objectOf(f.Arg(v, 0)), l.Object)
	}
	return a.mayAccess(v, l, ir.AnyWrite)
}

// MayRead reports whether the instruction v may read a location.
func (a *Aliases) MayRead(v ir.Value, l *Location) bool {
	f := a.f
	switch {
	case f.IsOrdered(v):
	case f.Op(v) == ir.OpLoad:
		read := a.Accessed(v)
		return a.MayAlias(&read, l)
	case f.Intrinsic(v) == ir.Memcpy, f.Intrinsic(v) == ir.Memmove:
		read := a.Source(v)
		return a.MayAlias(&read, l)
	case f.IsLifetime(v):
		return false
	}
	return a.mayAccess(v, l, ir.AnyRead)
}

// MayExpose reports whether control may leave the function at v, for code that
// can see a location: by unwinding, a failed check, longjmp or exit.
func (a *Aliases) MayExpose(v ir.Value, l *Location) bool {
	if !a.f.Op(v).IsCall() || a.f.AlwaysContinues(v) {
		return false
	}
	// Where setjmp returns again, the function goes on with its own slots.
	return !a.IsLocal(l.Object) || a.escapedBy(l.Object, v) || a.escapes.returnsTwice
}

func isBlockOp(f *ir.Func, v ir.Value) bool {
	id := f.Intrinsic(v)
	return id == ir.Memcpy || id == ir.Memmove || id == ir.Memset
}

// mayAccess answers for calls, and for the instructions that count as every access.
func (a *Aliases) mayAccess(v ir.Value, l *Location, how ir.Memory) bool {
	f := a.f
	if !f.Op(v).IsCall() || f.IsOrdered(v) {
		return f.Memory(v)&how != 0 && a.isShared(l.Object, v, how)
	}
	switch f.Intrinsic(v) {
	case ir.ScopeDecl: // scopes promise nothing from one declaration to the next
		return l.tags.scopes != 0 || l.tags.noalias != 0
	case ir.StackRestore:
		return true
	}
	promises := f.CallPromises(v)
	allowed := promises.Memory & how
	switch {
	case promises.Has(ir.ReturnsTwice):
		return true
	case allowed&(ir.ReadsOther|ir.WritesOther) != 0 && a.isShared(l.Object, v, how):
		return l.tags.scopes == 0 && l.tags.noalias == 0 || a.tagsMayAlias(tagsOf(f, v), l.tags)
	case allowed&(ir.ReadsArgs|ir.WritesArgs) == 0 && how == ir.AnyWrite:
		return false
	}
	return a.accessesThroughArgs(v, l, how, allowed&(ir.ReadsArgs|ir.WritesArgs) != 0)
}

func (a *Aliases) accessesThroughArgs(call ir.Value, l *Location, how ir.Memory, allowed bool) bool {
	f := a.f
	for i, arg := range f.CallArgs(call) {
		if !f.Module.Scalar(f.Type(arg)).IsPtr() || !a.mayBeOneObject(a.objectOf(arg), l.Object) {
			continue
		}
		// The caller makes the copy for byval, whatever the callee promises.
		if p := f.ArgPromises(call, i); p.Has(ir.ByVal) && how == ir.AnyRead || !p.Has(ir.ByVal) && allowed && p.Memory&how != 0 {
			return true
		}
	}
	return false
}
