package llvm

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A format is a binary float narrower than a double.
type format struct{ exponent, fraction uint }

var narrowFormats = map[ir.Type]format{ir.Half: {5, 10}, ir.BFloat: {8, 7}, ir.Float: {8, 23}}

// hexLetters follow 0x in a literal that gives the bits of a type other than double.
var hexLetters = map[ir.Type]byte{ir.Half: 'H', ir.BFloat: 'R', ir.X86FP80: 'K', ir.FP128: 'L', ir.PPCFP128: 'M'}

const (
	doubleFraction = 52
	doubleBias     = 1023
	doubleMaxExp   = 0x7FF
)

// narrow converts the bits of a double, if that loses nothing. It works on
// bits because the processor would quiet a signalling NaN.
func (f format) narrow(double uint64) (narrowed uint64, exact bool) {
	sign, exp, fraction := double>>63, int(double>>doubleFraction&doubleMaxExp), double&(1<<doubleFraction-1)
	maxExp, dropped := 1<<f.exponent-1, doubleFraction-int(f.fraction)
	switch exp {
	case doubleMaxExp:
		exp = maxExp
	case 0:
		dropped = doubleFraction // only zero is exact
	default:
		if exp += maxExp/2 - doubleBias; exp >= maxExp {
			return 0, false
		} else if exp <= 0 {
			fraction, dropped, exp = fraction|1<<doubleFraction, dropped+1-exp, 0
		}
	}
	exact = fraction == 0 || bits.TrailingZeros64(fraction) >= dropped
	return (sign<<f.exponent|uint64(exp))<<f.fraction | fraction>>dropped, exact
}

// widenFloat gives the bits of a float as those of a double, keeping a NaN's payload.
func widenFloat(single uint32) uint64 {
	x := math.Float32frombits(single)
	if !math.IsNaN(float64(x)) {
		return math.Float64bits(float64(x))
	}
	return uint64(single>>31)<<63 | doubleMaxExp<<doubleFraction | uint64(single&(1<<23-1))<<(doubleFraction-23)
}

func (p *parser) parseFloat(t ir.Type) ir.Const {
	p.requireType(t.IsFloat(), t)
	defer p.next()
	digits, hex := strings.CutPrefix(p.text, "0x")
	if hex && digits != "" && strings.IndexByte("HRKLM", digits[0]) >= 0 {
		p.requireType(digits[0] == hexLetters[t] && len(digits)-1 <= t.Bits()/4, t)
		return p.m.BigConst(t, p.bigNumber(lowWordFirst(t, digits[1:]), 16))
	}
	p.requireType(t.Bits() <= 64, t)
	var double uint64
	var err error
	if hex {
		double, err = strconv.ParseUint(digits, 16, 64)
	} else {
		var x float64
		x, err = strconv.ParseFloat(p.text, 64)
		double = math.Float64bits(x)
	}
	if err != nil || !hex && !strings.Contains(p.text, ".") {
		p.fail("'%.40s' is not a number", p.text)
	}
	if t != ir.Double {
		var exact bool
		if double, exact = narrowFormats[t].narrow(double); !exact {
			p.fail("%.40s is not exactly a %s", p.text, p.typeName(t))
		}
	}
	return p.m.BigConst(t, new(big.Int).SetUint64(double))
}

// lowWordFirst swaps the halves of a 128-bit literal, in which LLVM puts the low 64 bits first.
func lowWordFirst(t ir.Type, digits string) string {
	if t.Bits() != 128 || len(digits) <= 16 {
		return digits
	}
	return digits[16:] + digits[:16]
}

// appendFloat writes a float of at most 64 bits exactly, in decimal where six digits do that.
func appendFloat(dst []byte, t ir.Type, encoding uint64) []byte {
	switch t {
	case ir.Float:
		encoding = widenFloat(uint32(encoding))
	case ir.Half, ir.BFloat:
		return fmt.Appendf(dst, "0x%c%04X", hexLetters[t], encoding)
	}
	if x := math.Float64frombits(encoding); !math.IsNaN(x) && !math.IsInf(x, 0) {
		decimal := strconv.AppendFloat(dst, x, 'e', 6, 64)
		if back, err := strconv.ParseFloat(string(decimal[len(dst):]), 64); err == nil && back == x {
			return decimal
		}
	}
	return fmt.Appendf(dst, "0x%016X", encoding)
}

func appendWideFloat(dst []byte, t ir.Type, encoding *big.Int) []byte {
	return fmt.Appendf(dst, "0x%c%s", hexLetters[t], lowWordFirst(t, fmt.Sprintf("%0*X", t.Bits()/4, encoding)))
}
