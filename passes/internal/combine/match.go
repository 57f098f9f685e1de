package combine

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
)

// An inst is any value taken apart for matching: "v = op x, y".
type inst struct {
	v, x, y ir.Value // x and y are the first two operands, or 0
	typ     ir.Type
	flags   ir.Flags
	op      ir.Op
	hasK    bool   // y is an integer constant,
	k       uint64 // with these bits
}

// inst takes v apart. The result lasts until the next instruction is visited.
func (c *combiner) inst(v ir.Value) *inst {
	if c.numInsts == len(c.insts) {
		c.insts, c.numInsts = make([]inst, 2*len(c.insts)+1), 0 // those in use stay in the old slice
	}
	f, in := c.f, &c.insts[c.numInsts]
	c.numInsts++
	// Reading all before writing any lets the compiler look v up once.
	typ, flags, op, args := f.Type(v), f.Flags(v), f.Op(v), f.Args(v)
	in.v, in.x, in.y, in.typ, in.flags, in.op, in.hasK, in.k = v, 0, 0, typ, flags, op, false, 0
	if len(args) > 0 {
		in.x = args[0]
	}
	if len(args) > 1 {
		if in.y = args[1]; f.Op(in.y) == ir.OpInt {
			in.hasK, in.k = true, f.Bits(in.y)
		}
	}
	return in
}

// sole takes v apart if it has one use, so that it goes when its user does.
// Otherwise it returns an inst that matches nothing.
func (c *combiner) sole(v ir.Value) *inst {
	if !c.f.HasOneUse(v) {
		return &c.nothing
	}
	return c.inst(v)
}

// withK reports whether the instruction is "op x, constant".
func (in *inst) withK(op ir.Op) bool { return in.op == op && in.hasK }

func (in *inst) has(flags ir.Flags) bool { return in.flags&flags == flags }
func (in *inst) width() int              { return in.typ.Bits() }
func (in *inst) ones() uint64            { return ones(in.width()) }
func (in *inst) signBit() uint64         { return 1 << (in.width() - 1) }
func (in *inst) isExtension() bool       { return in.op == ir.OpZExt || in.op == ir.OpSExt }
func (in *inst) isNot() bool             { return in.withK(ir.OpXor) && in.k == in.ones() }

// shiftsBy reports whether the instruction is this shift by a constant below the width.
func (in *inst) shiftsBy(op ir.Op) bool { return in.withK(op) && in.k < uint64(in.width()) }

// other returns the operand besides v, or 0 if v is neither.
func (in *inst) other(v ir.Value) ir.Value {
	switch v {
	case in.x:
		return in.y
	case in.y:
		return in.x
	}
	return 0
}

// orders returns the operands both ways round, for a rule about a commutative operation.
func (in *inst) orders() [2][2]ir.Value { return [2][2]ir.Value{{in.x, in.y}, {in.y, in.x}} }

func (c *combiner) isNumber(v ir.Value) bool      { return c.f.Op(v) == ir.OpInt }
func (c *combiner) hasBits(v ir.Value) bool       { return analysis.HasBits(c.f.Type(v)) }
func (c *combiner) widthOf(v ir.Value) int        { return c.f.Type(v).Bits() }
func (c *combiner) bits(v ir.Value) analysis.Bits { return c.known.Of(v) }

func ones(width int) uint64    { return ^uint64(0) >> (64 - width) }
func isPowerOf2(n uint64) bool { return n != 0 && n&(n-1) == 0 }
func log2(n uint64) uint64     { return uint64(bits.TrailingZeros64(n)) }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// The builders insert before the instruction being visited, and fold constants.

func (c *combiner) number(t ir.Type, n uint64) ir.Value { return c.f.Int(t, int64(n)) }

func (c *combiner) binary(op ir.Op, flags ir.Flags, x, y ir.Value) ir.Value {
	if c.isNumber(x) && c.isNumber(y) {
		return fold.Binary(c.f, op, flags, x, y)
	}
	v := c.f.Before(c.at).Binary(op, x, y)
	c.f.SetFlags(v, flags)
	return v
}

func (c *combiner) binaryK(op ir.Op, flags ir.Flags, x ir.Value, k uint64) ir.Value {
	return c.binary(op, flags, x, c.number(c.f.Type(x), k))
}

func (c *combiner) negate(x ir.Value) ir.Value {
	return c.binary(ir.OpSub, 0, c.f.Zero(c.f.Type(x)), x)
}

func (c *combiner) not(x ir.Value) ir.Value {
	return c.binary(ir.OpXor, 0, x, c.f.Int(c.f.Type(x), -1))
}

// notIf returns x, inverted if asked.
func (c *combiner) notIf(invert bool, x ir.Value) ir.Value {
	if invert {
		return c.not(x)
	}
	return x
}

func (c *combiner) compare(p ir.Pred, x, y ir.Value) ir.Value { return c.f.Before(c.at).Cmp(p, x, y) }

func (c *combiner) compareK(p ir.Pred, x ir.Value, k uint64) ir.Value {
	return c.compare(p, x, c.number(c.f.Type(x), k))
}

func (c *combiner) choose(condition, x, y ir.Value) ir.Value {
	return c.f.Before(c.at).Select(condition, x, y)
}

func (c *combiner) cast(op ir.Op, x ir.Value, t ir.Type) ir.Value {
	if c.f.Type(x) == t {
		return x
	}
	return c.f.Before(c.at).Cast(op, x, t)
}

// resize truncates x to t, or widens it with the given extension.
func (c *combiner) resize(extension ir.Op, x ir.Value, t ir.Type) ir.Value {
	return c.f.Before(c.at).Resize(x, t, extension == ir.OpSExt)
}

func (c *combiner) intrinsic(id ir.Intrinsic, args ...ir.Value) ir.Value {
	t := c.f.Type(args[0])
	return c.f.Before(c.at).Intrinsic(id, t, []ir.Type{t}, args...)
}

// maxDepth is how far up its operands a rule may follow an expression.
const maxDepth = 5

// isNeverPoison reports whether v is sure to be neither poison nor undef.
func (c *combiner) isNeverPoison(v ir.Value, depth int) bool {
	f := c.f
	switch in := c.inst(v); {
	case in.op == ir.OpInt, in.op == ir.OpFloat, in.op == ir.OpZero, in.op == ir.OpGlobal, in.op == ir.OpFreeze, in.op == ir.OpAlloca:
		return true
	case in.op == ir.OpParam:
		return f.ParamAttrs(v).Has(ir.NoUndef)
	case in.op == ir.OpLoad:
		return f.Attachment(v, "noundef") != 0
	case in.op.IsCall():
		return f.ResultPromises(v).Has(ir.NoUndef)
	case depth == maxDepth || in.flags&ir.PoisonFlags != 0:
		return false
	case in.op == ir.OpShl, in.op == ir.OpLShr, in.op == ir.OpAShr:
		return in.shiftsBy(in.op) && c.isNeverPoison(in.x, depth+1)
	case in.op.IsIntBinary(), in.op == ir.OpICmp:
		return c.isNeverPoison(in.x, depth+1) && c.isNeverPoison(in.y, depth+1)
	case in.op == ir.OpTrunc, in.isExtension():
		return c.isNeverPoison(in.x, depth+1)
	}
	return false
}
