package combine

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
)

var permuteRules = []rule{
	{"byte-swap", on(ir.OpOr), ints, (*combiner).byteSwap},
}

// maxPermuteSteps bounds the instructions visited in the search for where bytes come from.
const maxPermuteSteps = 64

// A permutation says, in each byte, which byte of the source the same byte of
// a value is: 1 for the lowest, and 0 for a byte that is zero. So shifting or
// masking it by whole bytes mirrors doing that to the value.
type permutation = uint64

const identityPermutation permutation = 0x0807060504030201

// Shifts, masks and ors that reverse the bytes of one value → bswap
func (c *combiner) byteSwap(in *inst) ir.Value {
	if in.hasK || in.width()%16 != 0 {
		return 0
	}
	search := permuteSearch{combiner: c}
	reversed := bits.ReverseBytes64(identityPermutation) >> (64 - in.width())
	if search.of(in.v) != reversed || search.failed {
		return 0
	}
	return c.intrinsic(ir.Bswap, search.source)
}

type permuteSearch struct {
	*combiner
	source ir.Value
	steps  int
	failed bool
}

func (s *permuteSearch) of(v ir.Value) permutation {
	in := s.inst(v)
	s.steps++
	switch s.failed = s.failed || s.steps > maxPermuteSteps; {
	case s.failed:
		return 0
	case in.op == ir.OpOr:
		x, y := s.of(in.x), s.of(in.y)
		s.failed = s.failed || nonZeroBytes(x)&nonZeroBytes(y) != 0
		return x | y
	case in.withK(ir.OpAnd) && in.k == nonZeroBytes(in.k):
		return s.of(in.x) & in.k
	case in.shiftsBy(ir.OpShl) && in.k%8 == 0:
		return s.of(in.x) << in.k & in.ones()
	case in.shiftsBy(ir.OpLShr) && in.k%8 == 0:
		return s.of(in.x) >> in.k
	case s.f.Intrinsic(v) == ir.Fshl && in.x == in.y && s.f.IsInt(s.f.Arg(v, 2), int64(in.width()/2)):
		x := s.of(in.x)
		return (x<<(in.width()/2) | x>>(in.width()/2)) & in.ones()
	}
	s.source, s.failed = v, s.source != 0 && s.source != v
	return identityPermutation & in.ones()
}

// nonZeroBytes returns 0xff in each byte that is not zero in n.
func nonZeroBytes(n uint64) uint64 {
	const low7 = 0x7f7f7f7f7f7f7f7f
	return (n&low7 + low7 | n) &^ low7 >> 7 * 0xff
}
