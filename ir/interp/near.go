package interp

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// Fast arithmetic and functions such as sin have no one right answer, but not every answer is right.
// While the numbers are moderate and nothing cancels, any order of evaluation gives nearly the same.

// tolerance is how far, as a share of the larger, two such results may be apart.
const tolerance = 1.0 / 64

// isModerate reports whether a product of a few such numbers neither overflows nor vanishes.
func isModerate(t ir.Type, c cell) bool { return isNative(t) && isModerateNumber(toNative(t, c)) }

func isModerateNumber(x float64) bool { return 0x1p-16 <= math.Abs(x) && math.Abs(x) <= 0x1p16 }

// isStable reports whether small errors in the operands make only a small one in the result.
func isStable(op ir.Op, x, y, result float64) bool {
	const mostCancelled = 8
	switch op {
	case ir.OpFAdd, ir.OpFSub:
		return mostCancelled*math.Abs(result) >= max(math.Abs(x), math.Abs(y))
	case ir.OpFRem:
		return false
	}
	return isModerateNumber(x) && isModerateNumber(y)
}

func nearMark(t ir.Type, facts floatFacts) mark {
	switch {
	case facts.wild:
		return 0
	case t == ir.Float:
		return markNearFloat
	}
	return markNearDouble
}

func areClose(x, y, share float64) bool { return math.Abs(x-y) <= share*max(math.Abs(x), math.Abs(y)) }

// isNear reports whether got may stand for a value that has such a mark.
func isNear(want, got cell) bool {
	t := ir.Double
	if want.mark == markNearFloat {
		t = ir.Float
	}
	x := toNative(t, got)
	return !math.IsInf(x, 0) && areClose(toNative(t, want), x, tolerance)
}
