package fold

import (
	"math/big"

	"github.com/optbench/optbench/ir"
)

// maxWideBits bounds the integers that are folded. Above 64 bits flags are
// ignored, which is safe: any value will do for poison.
const maxWideBits = 1024

// wide returns an integer constant of any width as a number, or nil.
func wide(f *ir.Func, v ir.Value, signed bool) *big.Int {
	t := f.Type(v)
	if !t.IsInt() || t.Bits() > maxWideBits || !f.IsConst(v) {
		return nil
	}
	info := f.Module.ConstInfo(f.ConstOf(v))
	if info.Kind != ir.ConstInt && info.Kind != ir.ConstWide {
		return nil
	}
	n := info.Big()
	if signed && n.Bit(t.Bits()-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(t.Bits())))
	}
	return n
}

func wideBinary(f *ir.Func, op ir.Op, x, y ir.Value) ir.Value {
	t, signed := f.Type(x), op == ir.OpSDiv || op == ir.OpSRem
	a, b := wide(f, x, signed || op == ir.OpAShr), wide(f, y, signed)
	if a == nil || b == nil {
		return 0
	}
	if ir.OpUDiv <= op && op <= ir.OpSRem && b.Sign() == 0 ||
		ir.OpShl <= op && op <= ir.OpAShr && b.Cmp(big.NewInt(int64(t.Bits()))) >= 0 {
		return f.Poison(t)
	}
	switch op {
	case ir.OpAdd:
		a.Add(a, b)
	case ir.OpSub:
		a.Sub(a, b)
	case ir.OpMul:
		a.Mul(a, b)
	case ir.OpUDiv, ir.OpSDiv:
		a.Quo(a, b)
	case ir.OpURem, ir.OpSRem:
		a.Rem(a, b)
	case ir.OpShl:
		a.Lsh(a, uint(b.Uint64()))
	case ir.OpLShr, ir.OpAShr:
		a.Rsh(a, uint(b.Uint64()))
	case ir.OpAnd:
		a.And(a, b)
	case ir.OpOr:
		a.Or(a, b)
	case ir.OpXor:
		a.Xor(a, b)
	}
	return f.Const(f.Module.BigConst(t, a))
}

func wideCompare(f *ir.Func, p ir.Pred, x, y ir.Value) ir.Value {
	a, b := wide(f, x, p.IsSigned()), wide(f, y, p.IsSigned())
	if a == nil || b == nil {
		return 0
	}
	return f.Bool(accepts(p, a.Cmp(b)))
}

func wideCast(f *ir.Func, op ir.Op, x ir.Value, to ir.Type) ir.Value {
	n := wide(f, x, op == ir.OpSExt)
	if n == nil || to.Bits() > maxWideBits {
		return 0
	}
	return f.Const(f.Module.BigConst(to, n))
}
