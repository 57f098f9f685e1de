package memory

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/bytewise"
	"github.com/optbench/optbench/passes/pass"
)

// contents is what a location is known to hold: part of a value, or one byte repeated.
type contents struct {
	value    ir.Value // 0 if nothing is known
	offset   int64    // of the location within the value
	repeated bool
	rewrite  pass.Rewrite
}

// yields reports whether a load of a t can be computed from the contents.
func (c contents) yields(f *ir.Func, t ir.Type) bool {
	m, from, offset := f.Module, f.Type(c.value), c.offset
	switch {
	case c.value == 0:
		return false
	case c.repeated:
		return f.IsInt(c.value, 0) && t.Kind() != ir.KindTarget || f.IsConst(c.value) && bytewise.Plain(m, t)
	}
	for from != t && from.IsAggregate() && offset < int64(m.SizeOf(from)) {
		i := m.ElemAt(from, uint64(offset))
		from, offset = m.ElemType(from, i), offset-int64(m.OffsetOf(from, i))
	}
	if from == t || offset+bytewise.Size(m, t) > bytewise.Size(m, from) {
		return from == t && offset == 0
	}
	switch {
	case bytewise.IsLane(m, from, t, offset):
		return true
	case from.IsVector(), c.rewrite == forwardedLoad && m.StoreSize(from) != m.StoreSize(t):
		return false // poison in the other bytes would spread
	case t.IsPtr() && !f.IsInt(c.value, 0):
		return false // an integer points to no object
	}
	return bytewise.Plain(m, from) && bytewise.Plain(m, t) && m.BitSize(from)%8 == 0
}

// valueFrom computes what a load gives, from contents that yield its type.
func (p *memoryOpt) valueFrom(c contents, b ir.Builder, load ir.Value) ir.Value {
	f, m, t := p.Func, p.Func.Module, p.Func.Type(load)
	if c.repeated {
		return bytewise.Splat(b, c.value, t)
	}
	if c.rewrite == forwardedLoad && f.Op(c.value) == ir.OpLoad {
		f.Intersect(c.value, load)
	}
	for f.Type(c.value) != t && f.Type(c.value).IsAggregate() {
		i := m.ElemAt(f.Type(c.value), uint64(c.offset))
		c.value, c.offset = elementOf(b, c.value, i), c.offset-int64(m.OffsetOf(f.Type(c.value), i))
	}
	return bytewise.Extract(b, c.value, c.offset, t)
}

// writtenBy returns what an instruction leaves in a location that is read as a t.
func (p *memoryOpt) writtenBy(v ir.Value, l *analysis.Location, t ir.Type) contents {
	f := p.Func
	switch {
	case p.leavesUndefined(v, l):
		return contents{value: f.Undef(t), rewrite: freshContents}
	case v == l.Object && f.Op(v) == ir.OpNew:
		return contents{value: f.Int(ir.I8, 0), repeated: true, rewrite: freshContents}
	case v == l.Base && f.Op(v) == ir.OpBox && l.Index == 0 && l.Offset >= 0:
		return contents{value: f.Arg(v, 1), offset: l.Offset, rewrite: freshContents}
	case f.IsOrdered(v) || f.Op(v) != ir.OpStore && !isBlockOp(f, v):
		return contents{}
	}
	written := p.aliases.Accessed(v)
	if !written.Covers(l) {
		return contents{}
	}
	offset := l.Offset - written.Offset
	switch {
	case f.Op(v) == ir.OpStore:
		return contents{value: f.Arg(v, 0), offset: offset, rewrite: forwardedStore}
	case f.Intrinsic(v) == ir.Memset:
		return contents{value: f.Arg(v, argSource), repeated: true, rewrite: forwardedFill}
	}
	if g, start := constantSource(f, v); g != 0 {
		return contents{value: fold.Load(f, t, g, start+offset), rewrite: forwardedConstant}
	}
	return contents{}
}

// leavesUndefined reports whether v makes the slot of a location, or starts its life.
func (p *memoryOpt) leavesUndefined(v ir.Value, l *analysis.Location) bool {
	f := p.Func
	if f.Op(l.Object) != ir.OpAlloca || f.Intrinsic(v) != ir.LifetimeStart {
		return v == l.Object && f.Op(v) == ir.OpAlloca
	}
	size, known := slotSize(f, l.Object)
	return f.LifetimeSlot(v) == l.Object && known && marksAll(f, v, size)
}

// constantSource returns the constant data that a copy reads, if it does.
func constantSource(f *ir.Func, call ir.Value) (g ir.Global, offset int64) {
	source := stripOffsets(f, f.Arg(call, argSource))
	if g, offset, ok := fold.Address(f, source.value); ok && f.Module.GlobalInfo(g).HasKnownContents() {
		return g, offset + source.offset
	}
	return 0, 0
}

// maxLookBack is how many writes a store or a copy looks across for the last one to its location.
const maxLookBack = 32

// lastWrite returns the last instruction to change a location and the version
// that it made, unless a join comes first.
func (p *memoryOpt) lastWrite(l *analysis.Location, now analysis.Version) (ir.Value, analysis.Version) {
	for range maxLookBack {
		inst, previous := p.memory.Def(now)
		if inst == 0 {
			break
		}
		if p.memory.Clobbers(now, l) {
			return inst, now
		}
		now = previous
	}
	return 0, 0
}

// fillsWithSame reports whether x is zero, and stored where a fill or an allocation left zeroes.
func (p *memoryOpt) fillsWithSame(l *analysis.Location, x ir.Value, now analysis.Version) bool {
	f := p.Func
	if f.Op(x) != ir.OpZero && !f.IsInt(x, 0) {
		return false
	}
	write, _ := p.lastWrite(l, now)
	c := p.writtenBy(write, l, f.Type(x))
	return c.repeated && f.IsInt(c.value, 0)
}
