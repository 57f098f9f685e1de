package interp

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// intrinsic carries out a call whose arguments are in m.args.
func (m *machine) intrinsic(p *program, in *inst, site *callSite, z []cell) {
	f, args := p.f, m.args
	switch id := f.Intrinsic(in.value); id {
	case ir.Assume:
		m.steps--
		m.assume(p, in)
	case ir.ScopeDecl:
		m.steps--
	case ir.VAEnd, ir.Prefetch, ir.StackRestore:
	case ir.StackSave:
		z[0] = m.undefCell(m.pointerBits(), 0)
	case ir.Memcpy, ir.Memmove, ir.Memset:
		m.blockIntrinsic(p, in, site, id)
	case ir.Expect, ir.ThreadLocalAddress:
		copy(z, args)
	case ir.IsConstant:
		foldable := !slices.ContainsFunc(args, func(c cell) bool { return c.from != 0 || c.object != 0 })
		m.tookLiberty = m.tookLiberty || foldable
		z[0] = boolCell(foldable && m.trace.input.folded && m.recording, 0)
	case ir.ObjectSize:
		z[0] = cell{bits: (args[1].bits - 1) & ones(in.to)} // "unknown", as the least or the most
	case ir.TypeIDFor:
		z[0] = typeID(args[0])
	case ir.PtrMask:
		for i := range z {
			z[i] = m.binary(ir.OpAnd, 0, m.pointerBits(), m.addressBits(args[i]), args[len(z)+i])
			z[i].object = args[i].object
		}
	case ir.Trap:
		m.leave(eventTrap)
	default:
		m.arithmeticIntrinsic(p, in, id, z)
	}
}

func (m *machine) assume(p *program, in *inst) {
	if c := m.args[0]; !c.defined() || c.bits == 0 {
		m.stop(ending{kind: endUndefined, reason: "an assumption is false", repair: lastComparison})
	}
	if m.aiming {
		m.suggestCondition(p, in.goal, toProbe, p.f.Arg(in.value, 0), false)
	}
	operands := p.f.Args(in.value)[1:]
	for _, bundle := range p.f.CallSignature(in.value).Bundles {
		own := operands[:bundle.Len]
		operands = operands[bundle.Len:]
		var given [3]cell
		for i, v := range own[:min(len(own), len(given))] {
			copy(given[i:i+1], p.reg(v))
		}
		assumed := promise{Promises: ir.Promises{Facts: ir.NoUndef, Memory: ir.AnyMemory}}
		switch bundle.Tag {
		case "ignore", "cold":
			continue
		case "noundef":
		case "nonnull":
			assumed.Facts |= ir.NonNull
		case "align":
			given[0].bits -= given[2].bits
			if assumed.Align = given[1].bits; bits.OnesCount64(assumed.Align) != 1 {
				m.giveUp("an alignment is assumed that is no power of two")
			}
		case "dereferenceable":
			assumed.Dereferenceable = given[1].bits
		case "dereferenceable_or_null":
			assumed.orNull = given[1].bits
		default:
			m.giveUp("an assumption about " + strconv.Quote(bundle.Tag) + " is not supported")
		}
		if s := p.unit.shape(p.f.Type(own[0])); len(s.leaves) == 1 {
			m.enforce(&assumed, s, given[:1])
		}
	}
}

func (m *machine) blockIntrinsic(p *program, in *inst, site *callSite, id ir.Intrinsic) {
	to, from, size, params := m.args[0], m.args[1], m.args[2], cut(p.args, site.args)
	for _, high := range m.args[3 : len(m.args)-1] {
		size.bits |= -min(m.definite(high), 1) // a length of more than 64 bits is too large in any case
	}
	if m.args[len(m.args)-1].bits != 0 {
		m.announce(event{kind: eventVolatile, detail: uint64(ir.OpCall)}, m.publicAddress(to), size)
	}
	if id == ir.Memset {
		m.setMemory(to, m.blur(from, 8), size, max(1, params[0].promise.Align), in.note)
	} else {
		m.copyMemory(to, from, size, max(1, params[0].promise.Align), max(1, params[1].promise.Align), id == ir.Memmove, in.note)
	}
}

// checkedOp returns the operation behind an intrinsic that saturates or reports overflow.
func checkedOp(id ir.Intrinsic) (op ir.Op, isSigned bool) {
	switch id {
	case ir.SAddOverflow, ir.SAddSat:
		return ir.OpAdd, true
	case ir.UAddOverflow, ir.UAddSat:
		return ir.OpAdd, false
	case ir.SSubOverflow, ir.SSubSat:
		return ir.OpSub, true
	case ir.USubOverflow, ir.USubSat:
		return ir.OpSub, false
	}
	return ir.OpMul, id == ir.SMulOverflow
}

func (m *machine) arithmeticIntrinsic(p *program, in *inst, id ir.Intrinsic, z []cell) {
	f, u := p.f, p.unit
	params, result := f.CallArgs(in.value), f.Type(in.value)
	t, lanes := u.Scalar(f.Type(params[0])), u.lanes(f.Type(params[0]))
	for i := range lanes {
		var operands [3][]cell
		args := m.args
		for j, v := range params {
			n := u.cells(f.Type(v))
			operands[j], args = u.lane(f.Type(v), args[:n], i), args[n:]
		}
		x, y, third := operands[0], operands[1], operands[2]
		out := u.lane(result, z, i)
		switch {
		case ir.SAddOverflow <= id && id <= ir.UMulOverflow:
			z[lanes*len(x)+i] = m.checkedArithmetic(id, t, z[i*len(x):][:len(x)], x, y)
		case id == ir.SCmp || id == ir.UCmp:
			a, b := m.widen(x, t.Bits()), m.widen(y, t.Bits())
			sign := wide{width: u.Scalar(result).Bits()}.with(bigOf(a.as(id == ir.SCmp).Cmp(b.as(id == ir.SCmp))), a)
			sign.with(sign.n, b).narrow(out)
		case id == ir.IsFPClass:
			out[0] = classTest(t, x, uint16(y[0].bits))
		case id == ir.FPToSISat || id == ir.FPToUISat:
			m.floatToInt(id == ir.FPToSISat, true, t, u.Scalar(result), out, x)
		case t.IsFloat():
			m.floatIntrinsic(id, in.flags, t, out, x, y, third)
		case len(x) > 1:
			m.wideIntrinsic(id, m.widen(x, t.Bits()), m.widen(y, t.Bits()), m.widen(third, t.Bits())).narrow(out)
		default:
			var cells [3]cell
			for j := range params {
				cells[j] = m.blur(operands[j][0], uint8(t.Bits()))
			}
			out[0] = integerIntrinsic(id, uint8(t.Bits()), cells[0], cells[1], cells[2])
		}
	}
}

func classTest(t ir.Type, x []cell, classes uint16) cell {
	facts := floatFacts{}.and(t, x)
	c := boolCell(facts.classes&classes != 0, facts.from)
	if c.poison = facts.poison; facts.open || x[0].open != 0 && classes&classNaN != 0 && classes&classNaN != classNaN {
		c.open = 1
	}
	return c
}

// checkedArithmetic returns the overflow bit.
func (m *arithmetic) checkedArithmetic(id ir.Intrinsic, t ir.Type, z, x, y []cell) cell {
	op, isSigned := checkedOp(id)
	var overflow bool
	if len(z) > 1 {
		a, b := m.widen(x, t.Bits()), m.widen(y, t.Bits())
		m.wideBinary(op, 0, a, b).narrow(z)
		overflow = overflows(op, a, b, isSigned)
	} else {
		width := uint8(t.Bits())
		z[0] = m.binary(op, 0, width, m.blur(x[0], width), m.blur(y[0], width))
		_, wraps, signedOverflow := wrapping(op, width, x[0].bits, y[0].bits)
		overflow = isSigned && signedOverflow || !isSigned && wraps
	}
	c := boolCell(overflow, z[0].from)
	c.open, c.poison = min(z[0].open, 1), z[0].poison
	return c
}

func integerIntrinsic(id ir.Intrinsic, width uint8, x, y, amount cell) cell {
	c := cell{from: max(x.from, y.from, amount.from), poison: x.poison || y.poison || amount.poison}
	c.bits = integerIntrinsicBits(id, width, x.bits, y.bits, amount.bits)
	switch {
	case x.open|y.open|amount.open == 0:
	case id == ir.Bswap || id == ir.BitReverse || (id == ir.Fshl || id == ir.Fshr) && amount.open == 0:
		c.open = integerIntrinsicBits(id, width, x.open, y.open, amount.bits)
	default:
		c.open = ones(width)
	}
	if y.bits != 0 && (id == ir.Abs && (x.bits^signBit(width))&^x.open == 0 || (id == ir.Ctlz || id == ir.Cttz) && x.bits&^x.open == 0) {
		c.poison = true
	}
	return c
}

func integerIntrinsicBits(id ir.Intrinsic, width uint8, x, y, amount uint64) uint64 {
	mask := ones(width)
	switch id {
	case ir.Abs:
		return magnitude(signed(x, width)) & mask
	case ir.SMin:
		return uint64(min(signed(x, width), signed(y, width))) & mask
	case ir.SMax:
		return uint64(max(signed(x, width), signed(y, width))) & mask
	case ir.UMin:
		return min(x, y)
	case ir.UMax:
		return max(x, y)
	case ir.Ctpop:
		return uint64(bits.OnesCount64(x))
	case ir.Ctlz:
		return uint64(int(width) - bits.Len64(x))
	case ir.Cttz:
		return uint64(min(int(width), bits.TrailingZeros64(x)))
	case ir.Bswap:
		return bits.ReverseBytes64(x) >> (64 - width)
	case ir.BitReverse:
		return bits.Reverse64(x) >> (64 - width)
	case ir.Fshl:
		by := amount % uint64(width)
		return (x<<by | y>>(uint64(width)-by)) & mask
	case ir.Fshr:
		by := amount % uint64(width)
		return (y>>by | x<<(uint64(width)-by)) & mask
	}
	op, isSigned := checkedOp(id)
	switch z, wraps, overflow := wrapping(op, width, x, y); {
	case isSigned && overflow:
		return signBit(width) - 1 + x>>(width-1)
	case isSigned || !wraps:
		return z
	case op == ir.OpAdd:
		return mask
	}
	return 0
}

// A reduction is how llvm.vector.reduce joins two lanes.
type reduction struct {
	op ir.Op
	id ir.Intrinsic
}

var reductions = map[string]reduction{
	"add": {op: ir.OpAdd}, "mul": {op: ir.OpMul}, "and": {op: ir.OpAnd}, "or": {op: ir.OpOr}, "xor": {op: ir.OpXor},
	"smin": {id: ir.SMin}, "smax": {id: ir.SMax}, "umin": {id: ir.UMin}, "umax": {id: ir.UMax},
}

// otherIntrinsic returns the model of an intrinsic that package ir does not list, or nil.
func otherIntrinsic(name string, u *unit, fn *ir.TypeInfo) model {
	if rest, ok := strings.CutPrefix(name, "llvm.x86."); ok {
		return x86Model(u, rest, fn)
	}
	if rest, ok := strings.CutPrefix(name, "llvm.masked."); ok {
		return maskedModel(u, rest, fn)
	}
	if _, rest, ok := strings.Cut(name, ".vector.reduce."); ok {
		operation, _, _ := strings.Cut(rest, ".")
		if fn.Elem.IsFloat() {
			return floatReduction(u, operation, fn)
		}
		r, known := reductions[operation]
		if width := u.narrowWidth(fn.Elem); known && width != 0 && len(fn.Fields) == 1 {
			return func(m *library, z, args []cell) { z[0] = r.apply(&m.arithmetic, width, args) }
		}
		return nil
	}
	switch parts := strings.Split(name, "."); parts[1] {
	case "invariant":
		return func(m *library, _, _ []cell) { m.giveUp("llvm.invariant is not supported") }
	case "donothing", "dbg", "fake":
		return func(*library, []cell, []cell) {}
	case "launder", "strip", "ssa", "expect":
		return func(_ *library, z, args []cell) { copy(z, args) }
	case "memcpy", "memset":
		if len(parts) > 2 && parts[2] == "inline" && hasForm(u, fn, "v"+map[string]string{"memcpy": "pp", "memset": "pi"}[parts[1]]+"ii") {
			return libraryFuncs[parts[1]].model
		}
	default:
		return mathModel(u, parts[1], fn)
	}
	return nil
}

func (r reduction) apply(m *arithmetic, width uint8, lanes []cell) cell {
	c := lanes[0]
	for _, next := range lanes[1:] {
		if r.op != 0 {
			c = m.binary(r.op, 0, width, c, next)
		} else {
			c = integerIntrinsic(r.id, width, m.blur(c, width), m.blur(next, width), cell{})
		}
	}
	return c
}

// floatReduction joins the lanes in order, after the first operand if there are two.
func floatReduction(u *unit, operation string, fn *ir.TypeInfo) model {
	op := map[string]ir.Op{"fadd": ir.OpFAdd, "fmul": ir.OpFMul}[operation]
	id := map[string]ir.Intrinsic{"fmin": ir.MinNum, "fmax": ir.MaxNum, "fminimum": ir.Minimum, "fmaximum": ir.Maximum}[operation]
	if (op == 0 && id == 0) || u.cells(fn.Elem) != 1 {
		return nil
	}
	return func(m *library, z, args []cell) {
		flags := m.at.flags & ir.FastMath
		z[0] = args[0]
		for i := 1; i < len(args); i++ {
			sum := []cell{z[0]}
			if op != 0 {
				m.floatBinary(op, flags, fn.Elem, z, sum, args[i:i+1])
			} else {
				m.floatIntrinsic(id, flags, fn.Elem, z, sum, args[i:i+1], nil)
			}
		}
	}
}
