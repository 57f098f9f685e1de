package interp

import (
	"math"
	"math/big"

	"github.com/optbench/optbench/ir"
)

// The classes of is.fpclass and nofpclass.
const (
	classSignalling uint16 = 1 << iota
	classQuiet
	classMinusInf
	classMinusNormal
	classMinusSubnormal
	classMinusZero
	classPlusZero
	classPlusSubnormal
	classPlusNormal
	classPlusInf

	classNaN  = classSignalling | classQuiet
	classInf  = classMinusInf | classPlusInf
	classZero = classMinusZero | classPlusZero

	classSubnormal = classMinusSubnormal | classPlusSubnormal
)

var floatClassNames = map[string]uint16{
	"snan": classSignalling, "qnan": classQuiet, "nan": classNaN,
	"ninf": classMinusInf, "pinf": classPlusInf, "inf": classInf,
	"nnorm": classMinusNormal, "pnorm": classPlusNormal, "norm": classMinusNormal | classPlusNormal,
	"nsub": classMinusSubnormal, "psub": classPlusSubnormal, "sub": classMinusSubnormal | classPlusSubnormal,
	"nzero": classMinusZero, "pzero": classPlusZero, "zero": classZero, "all": 1<<10 - 1,
}

// A format is the encoding of a floating-point type.
type format struct {
	exponent, fraction uint8 // in bits
	explicit           uint8 // 1 if the integer bit is stored too
}

func formatOf(t ir.Type) format {
	switch t {
	case ir.Half:
		return format{5, 10, 0}
	case ir.BFloat:
		return format{8, 7, 0}
	case ir.Float:
		return format{8, 23, 0}
	case ir.Double:
		return format{11, 52, 0}
	case ir.X86FP80:
		return format{15, 63, 1}
	}
	return format{15, 112, 0}
}

func (f format) bias() int { return 1<<(f.exponent-1) - 1 }

// exponentShift is the position of the exponent in the last cell.
func (f format) exponentShift() uint8 { return (f.fraction + f.explicit) % 64 }

func (f format) signMask() uint64 { return 1 << (f.exponentShift() + f.exponent) }

// nanOpenBits are the sign and the payload, which arithmetic leaves unspecified.
func (f format) nanOpenBits() uint64 { return f.signMask() | ones(f.exponentShift()) }

// isOpenNaN reports whether c is a NaN that arithmetic has made, of up to 64 bits.
func isOpenNaN(t ir.Type, c cell) bool {
	if !t.IsFloat() || t.Bits() > 64 || c.poison {
		return false
	}
	f := formatOf(t)
	return c.open|f.signMask() == f.nanOpenBits() && c.bits|f.nanOpenBits() == ones(uint8(t.Bits())) && c.bits&ones(f.fraction) != 0
}

func floatClass(t ir.Type, x []cell) uint16 {
	f, last := formatOf(t), x[len(x)-1].bits
	exponent := last >> f.exponentShift() & ones(f.exponent)
	fraction := last & ones(f.exponentShift())
	if len(x) > 1 {
		fraction |= x[0].bits << f.explicit
	}
	var distance uint8 // of the class from the zero of the same sign
	switch {
	case exponent == ones(f.exponent) && fraction != 0:
		if x[(f.fraction-1)/64].bits>>((f.fraction-1)%64)&1 != 0 {
			return classQuiet
		}
		return classSignalling
	case exponent == ones(f.exponent):
		distance = 3
	case exponent != 0:
		distance = 2
	case fraction != 0:
		distance = 1
	}
	if last&f.signMask() != 0 {
		return classMinusZero >> distance
	}
	return classPlusZero << distance
}

func isNative(t ir.Type) bool { return t == ir.Float || t == ir.Double }

func toNative(t ir.Type, c cell) float64 {
	if t == ir.Float {
		return float64(math.Float32frombits(uint32(c.bits)))
	}
	return math.Float64frombits(c.bits)
}

func fromNative(t ir.Type, x float64) cell {
	if t == ir.Float {
		return cell{bits: uint64(math.Float32bits(float32(x)))}
	}
	return cell{bits: math.Float64bits(x)}
}

// decode returns the value of a float of any format, or nil for a NaN.
func (m *arithmetic) decode(t ir.Type, x []cell) *big.Float {
	f, class := formatOf(t), floatClass(t, x)
	if class&classNaN != 0 {
		return nil
	}
	z := new(big.Float).SetInf(false)
	if class&classInf == 0 {
		exponent := int(x[len(x)-1].bits >> f.exponentShift() & ones(f.exponent))
		significand := wrapTo(m.widen(x, t.Bits()).n, int(f.fraction))
		significand.SetBit(significand, int(f.fraction), uint(min(exponent, 1)))
		z.SetMantExp(z.SetPrec(0).SetInt(significand), max(exponent, 1)-f.bias()-int(f.fraction))
	}
	if class < classPlusZero {
		z.Neg(z)
	}
	return z
}

// encode rounds x to the nearest float of a format, with ties to even. A nil x is a NaN.
func encode(t ir.Type, x *big.Float, into []cell) {
	f := formatOf(t)
	top, fraction := int(ones(f.exponent)), int(f.fraction)
	exponent, significand := top, powerOfTwo(fraction)
	switch {
	case x == nil:
		significand.SetBit(significand, fraction-1, 1)
	case x.Sign() == 0:
		exponent, significand = 0, new(big.Int)
	case !x.IsInf():
		biased := max(x.MantExp(nil)-1+f.bias(), 1)
		rounded := roundToEven(new(big.Float).SetMantExp(new(big.Float).Abs(x), fraction+f.bias()-biased))
		if rounded.BitLen() > fraction+1 {
			biased, rounded = biased+1, rounded.Rsh(rounded, 1)
		}
		if biased < top {
			exponent, significand = biased*int(rounded.Bit(fraction)), rounded
		}
	}
	if x != nil && x.Signbit() {
		exponent |= top + 1
	}
	stored := int(f.fraction + f.explicit)
	n := new(big.Int).Lsh(big.NewInt(int64(exponent)), uint(stored))
	wide{n: n.Or(n, wrapTo(significand, stored)), width: t.Bits()}.narrow(into)
}

// roundToEven rounds a number that is not negative.
func roundToEven(x *big.Float) *big.Int {
	n, _ := x.Int(nil)
	rest := new(big.Float).Sub(x, new(big.Float).SetInt(n)).Cmp(big.NewFloat(0.5))
	if rest > 0 || rest == 0 && n.Bit(0) == 1 {
		n.Add(n, big.NewInt(1))
	}
	return n
}
