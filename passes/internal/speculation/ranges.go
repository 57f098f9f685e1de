package speculation

import (
	"math"
	"math/bits"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// maxTests is how many of the branches on a value are asked for its bounds.
const maxTests = 8

// An interval holds the signed values that an i32 may have.
type interval struct{ least, greatest int64 }

// bits returns the least n such that all of the interval is within 2^n of zero.
func (r interval) bits() uint8 {
	return min(uint8(bits.Len64(uint64(max(-r.least, r.greatest, 1)-1))), int32Bits)
}

func (r interval) hasZero() bool { return r.least <= 0 && r.greatest >= 0 }

func knownInterval(known *analysis.KnownBits, v ir.Value) interval {
	least, greatest := known.Of(v).Range().Bounds(true)
	return interval{int64(least), int64(greatest)}
}

// ranges finds the rt.int32 operations that cannot overflow, in one sweep. It
// goes by known bits, by such operations before, and by the branches above, as the test of a loop.
type ranges struct {
	f      *ir.Func
	dom    *analysis.Dominators
	known  analysis.KnownBits
	values []ranged
	tests  []branchTest
}

type ranged struct {
	least, greatest int32 // if it fits
	fits            bool
	latest          int32 // an index into tests, or 0
}

// A branchTest is a block that ends in a signed comparison of some value.
type branchTest struct {
	block    ir.Block
	previous int32
}

func (rs *ranges) solve(f *ir.Func, dom *analysis.Dominators) {
	rs.f, rs.dom, rs.values, rs.tests = f, dom, reuse.Zeroed(rs.values, f.NumValues()), append(rs.tests[:0], branchTest{})
	rs.known.Reset(f)
	for _, b := range dom.TreeOrder() {
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case isInt32Op(op) && op != ir.OpInt32From:
				rs.visit(v, rs.within(f.Arg(v, 0), b), rs.within(f.Arg(v, 1), b))
			case op == ir.OpCondBr && f.Op(f.Arg(v, 0)) == ir.OpICmp && f.Pred(f.Arg(v, 0)).IsSigned():
				for _, x := range f.Args(f.Arg(v, 0)) {
					rs.tests = append(rs.tests, branchTest{b, rs.values[x].latest})
					rs.values[x].latest = int32(len(rs.tests) - 1)
				}
			}
		}
	}
}

func (rs *ranges) visit(v ir.Value, x, y interval) {
	r := interval{x.least + y.least, x.greatest + y.greatest}
	switch rs.f.Op(v) {
	case ir.OpInt32Sub:
		r = interval{x.least - y.greatest, x.greatest - y.least}
	case ir.OpInt32Mul:
		a, b, c, d := x.least*y.least, x.least*y.greatest, x.greatest*y.least, x.greatest*y.greatest
		r = interval{min(a, b, c, d), max(a, b, c, d)}
	}
	if r.least >= math.MinInt32 && r.greatest <= math.MaxInt32 && r.least <= r.greatest {
		rs.values[v] = ranged{least: int32(r.least), greatest: int32(r.greatest), fits: true}
	}
}

func (rs *ranges) fits(v ir.Value) bool { return rs.values[v].fits }

// of returns the interval of v wherever it is used.
func (rs *ranges) of(v ir.Value) interval {
	if r := rs.values[v]; r.fits {
		return interval{int64(r.least), int64(r.greatest)}
	}
	return knownInterval(&rs.known, v)
}

// within returns the interval of v in a block.
func (rs *ranges) within(v ir.Value, at ir.Block) interval {
	f, r := rs.f, rs.of(v)
	for i, n := rs.values[v].latest, 0; i != 0 && n < maxTests && !f.IsConst(v); i, n = rs.tests[i].previous, n+1 {
		b := rs.tests[i].block
		test := f.Arg(f.Last(b), 0)
		for edge, pred := range [2]ir.Pred{f.Pred(test), f.Pred(test).Inverse()} {
			switch {
			case len(f.Preds(f.Succ(b, edge))) > 1 || !rs.dom.Dominates(f.Succ(b, edge), at):
			case f.Arg(test, 0) == v:
				r = r.satisfying(pred, rs.of(f.Arg(test, 1)))
			default:
				r = r.satisfying(pred.Swapped(), rs.of(f.Arg(test, 0)))
			}
		}
	}
	return r
}

// satisfying returns the part of r that can be in a signed order with a member of other.
func (r interval) satisfying(pred ir.Pred, other interval) interval {
	if !pred.IfEqual() {
		other = interval{other.least + 1, other.greatest - 1}
	}
	if pred.IfLess() {
		return interval{r.least, min(r.greatest, other.greatest)}
	}
	return interval{max(r.least, other.least), r.greatest}
}
