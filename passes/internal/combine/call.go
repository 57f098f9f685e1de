package combine

import (
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
)

var callRules = []rule{
	{"expect", on(ir.OpCall), ints, (*combiner).expect},
	{"intrinsic-identity", on(ir.OpCall), ints, (*combiner).intrinsicIdentity},
	{"no-overflow", on(ir.OpCall), anyType, (*combiner).noOverflow},
	{"needless-marker", on(ir.OpCall), anyType, (*combiner).needlessMarker},
	{"string-length", on(ir.OpCall), anyType, (*combiner).stringLength},
}

// expect(x, K) → x
func (c *combiner) expect(in *inst) ir.Value { return pick(c.f.Intrinsic(in.v) == ir.Expect, in.x, 0) }

// min(x, x) → x, bswap(bswap x) → x, abs(x) → x if not negative, and their like
func (c *combiner) intrinsicIdentity(in *inst) ir.Value {
	f := c.f
	switch id := f.Intrinsic(in.v); id {
	case ir.Bswap, ir.BitReverse:
		if f.Intrinsic(in.x) == id {
			return f.Arg(in.x, 0)
		}
	case ir.Abs:
		return pick(c.bits(in.x).NonNegative(), in.x, 0)
	case ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat:
		return pick(f.IsInt(in.y, 0), in.x, 0)
	case ir.Fshl, ir.Fshr:
		return pick(f.IsInt(f.Arg(in.v, 2), 0), pick(id == ir.Fshl, in.x, in.y), 0)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		if !in.hasK {
			return pick(in.x == in.y, in.x, 0)
		}
		p := [...]ir.Pred{ir.SLE, ir.SGE, ir.ULE, ir.UGE}[id-ir.SMin]
		if first, known := c.bits(in.x).Range().Decides(analysis.Satisfying(p, in.k, in.width())); known {
			return pick(first, in.x, in.y)
		}
	}
	return 0
}

// An operation with an overflow flag that the known bits rule out is the plain one.
func (c *combiner) noOverflow(in *inst) ir.Value {
	f := c.f
	op, flag := fold.CheckedOp(f.Intrinsic(in.v))
	if op == 0 || !in.typ.IsAggregate() || !c.hasBits(in.x) {
		return 0
	}
	x, y := c.bits(in.x), c.bits(in.y)
	switch {
	case in.hasK && in.k == pick[uint64](op == ir.OpMul, 1, 0) && c.widthOf(in.x) > 1:
	case flag == ir.NSW && (!x.NonNegative() || !y.NonNegative()),
		fold.Overflow(op, pick(op == ir.OpSub, x.One, x.Max()), y.Max(), c.widthOf(in.x))&flag != 0:
		return 0
	}
	result := c.binary(op, flag, in.x, in.y)
	return f.Before(in.v).InsertValue(f.Zero(in.typ), result, 0)
}

// assume(true) says nothing, and nor does a lifetime that ends where it starts,
// except to a sanitizer, which then reports any later access.
func (c *combiner) needlessMarker(in *inst) ir.Value {
	f, previous := c.f, c.f.Prev(in.v)
	switch id := f.Intrinsic(in.v); {
	case id == ir.Assume && f.IsInt(in.x, 1) && f.NumArgs(in.v) == 2:
	case id == ir.LifetimeEnd && f.Intrinsic(previous) == ir.LifetimeStart && f.LifetimeSlot(previous) == f.LifetimeSlot(in.v):
		if f.Attrs().Has(ir.Sanitized) {
			return 0
		}
		c.erase(previous)
	default:
		return 0
	}
	c.erase(in.v)
	return in.v
}

// maxStringLength is the longest literal that is measured.
const maxStringLength = 4096

// strlen("text") → 4
func (c *combiner) stringLength(in *inst) ir.Value {
	f, m := c.f, c.f.Module
	if f.NumArgs(in.v) != 2 || !in.typ.IsInt() || !f.IsConst(in.x) || !c.callsLibrary(in.v, "strlen") {
		return 0
	}
	g, offset, _ := fold.Address(f, in.x)
	if !m.GlobalInfo(g).HasKnownContents() {
		return 0
	}
	text := m.ConstInfo(m.GlobalInfo(g).Init)
	if text.Kind != ir.ConstBytes || uint64(offset) > uint64(len(text.Data)) {
		return 0
	}
	rest := text.Data[offset:]
	if n := strings.IndexByte(rest[:min(len(rest), maxStringLength)], 0); n >= 0 {
		return f.Int(in.typ, int64(n))
	}
	return 0
}

// callsLibrary reports whether a call is of the C library's function of that name.
func (c *combiner) callsLibrary(call ir.Value, name string) bool {
	f := c.f
	callee := f.Module.GlobalInfo(f.GlobalOf(f.Callee(call)))
	if callee.Name != name || !callee.IsDeclaration() || f.CallPromises(call).Has(ir.NoBuiltin) || f.Has(call, ir.MustTail) {
		return false
	}
	_, none := f.Attrs().Find(`"no-builtins"`)
	_, notThis := f.Attrs().Find(`"no-builtin-` + name + `"`)
	return !none && !notThis
}
