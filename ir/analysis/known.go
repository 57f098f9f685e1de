package analysis

import "github.com/optbench/optbench/ir"

const (
	maxKnownDepth  = 6 // how far up its operands the search for a value's bits goes
	maxKnownInputs = 8 // the operands of the largest phi that is looked into
)

// KnownBits finds the bits of integers on demand, and remembers them. What it
// remembers stays true while edits keep the meaning of each value.
type KnownBits struct {
	f     *ir.Func
	bits  []Bits     // by value; Width is 0 if not yet known
	found []ir.Value // so that Reset costs no more than the questions did
}

// Reset forgets everything, and prepares for questions about f.
func (k *KnownBits) Reset(f *ir.Func) {
	for _, v := range k.found {
		k.bits[v] = Bits{}
	}
	k.f, k.found = f, k.found[:0]
}

// Forget makes the next question about v look at its operands again.
func (k *KnownBits) Forget(v ir.Value) {
	if int(v) < len(k.bits) {
		k.bits[v] = Bits{}
	}
}

// HasBits reports whether t is a type that [KnownBits.Of] takes: an integer of up to 64 bits.
func HasBits(t ir.Type) bool { return t.IsInt() && t.Bits() <= 64 }

// Of returns what is known of v.
func (k *KnownBits) Of(v ir.Value) Bits { return k.of(v, 0) }

func (k *KnownBits) of(v ir.Value, depth int) Bits {
	f := k.f
	width := f.Type(v).Bits()
	switch op := f.Op(v); {
	case op == ir.OpInt:
		return constantBits(f.Bits(v), width)
	case int(v) < len(k.bits) && k.bits[v].Width != 0:
		return k.bits[v]
	case !op.IsInst() || depth == maxKnownDepth:
		return unknownBits(width)
	case int(v) >= len(k.bits):
		k.bits = append(k.bits, make([]Bits, f.NumValues()-len(k.bits))...)
	}
	k.bits[v], k.found = unknownBits(width), append(k.found, v) // for a cycle to find
	known := k.compute(v, width, depth+1)
	k.bits[v] = known
	return known
}

func (k *KnownBits) compute(v ir.Value, width, depth int) Bits {
	f := k.f
	switch op, args := f.Op(v), f.Args(v); {
	case op.IsIntBinary():
		return binaryBits(op, f.Flags(v), k.of(args[0], depth), k.of(args[1], depth))
	case (op == ir.OpZExt || op == ir.OpSExt || op == ir.OpTrunc) && HasBits(f.Type(args[0])):
		return resizeBits(op, f.Flags(v), k.of(args[0], depth), width)
	case op == ir.OpSelect:
		return k.of(args[1], depth).either(k.of(args[2], depth))
	case op == ir.OpPhi && len(args) > 0 && len(args) <= maxKnownInputs:
		known := k.ofInput(v, args[0], depth)
		for _, arg := range args[1:] {
			if known.Zero|known.One != 0 || known.SignBits > 1 {
				known = known.either(k.ofInput(v, arg, depth))
			}
		}
		return known
	case op == ir.OpLoad:
		return k.ofRange(f.Attachment(v, "range"), width)
	case op == ir.OpCall:
		return k.ofIntrinsic(v, width, depth)
	}
	return unknownBits(width)
}

// ofInput knows that a counter which steps up without wrapping cannot turn negative by itself.
func (k *KnownBits) ofInput(phi, input ir.Value, depth int) Bits {
	f, width := k.f, k.f.Type(phi).Bits()
	if f.Op(input) == ir.OpAdd && f.Has(input, ir.NSW) && f.Arg(input, 0) == phi && k.of(f.Arg(input, 1), depth).NonNegative() {
		return makeBits(1<<(width-1), 0, width, 1)
	}
	return k.of(input, depth)
}

// ofRange reads !range metadata with one interval.
func (k *KnownBits) ofRange(md ir.MD, width int) Bits {
	m := k.f.Module
	if bounds := m.MDInfo(md).Operands; len(bounds) == 2 {
		first, end := m.ConstInfo(m.MDInfo(bounds[0]).Value), m.ConstInfo(m.MDInfo(bounds[1]).Value)
		if first.Kind == ir.ConstInt && end.Kind == ir.ConstInt && first.Bits < end.Bits {
			return atMost(end.Bits-1, width)
		}
	}
	return unknownBits(width)
}

func (k *KnownBits) ofIntrinsic(call ir.Value, width, depth int) Bits {
	f := k.f
	switch id := f.Intrinsic(call); id {
	case ir.Ctpop, ir.Ctlz, ir.Cttz:
		return atMost(uint64(width), width)
	case ir.SCmp, ir.UCmp:
		return makeBits(0, 0, width, width-1)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		x, y := k.of(f.Arg(call, 0), depth), k.of(f.Arg(call, 1), depth)
		known := x.either(y)
		if id == ir.UMin {
			known.Zero |= atMost(min(x.Max(), y.Max()), width).Zero
		} else if id == ir.SMax && (x.NonNegative() || y.NonNegative()) {
			known.Zero |= 1 << (width - 1)
		}
		return makeBits(known.Zero, known.One, width, int(known.SignBits))
	}
	return unknownBits(width)
}
