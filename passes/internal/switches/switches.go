// Package switches holds the passes that build, simplify and take apart switches.
//
// A phi has an operand for each edge, and two edges from one block must bring
// it the same value. So where these passes move an edge to another block,
// they first put an empty block on it if it leads to phis. Cleanup removes
// those that were not needed.
package switches

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// landing returns a block without phis that does what successor i of b does.
func landing(f *ir.Func, b ir.Block, i int) ir.Block {
	if f.Op(f.First(f.Succ(b, i))) == ir.OpPhi {
		return f.SplitEdge(b, i)
	}
	return f.Succ(b, i)
}

// isNarrow reports whether b ends in a switch on an integer of up to 64 bits.
func isNarrow(f *ir.Func, b ir.Block) bool {
	term := f.Last(b)
	return f.Op(term) == ir.OpSwitch && analysis.HasBits(f.Type(f.Arg(term, 0)))
}

func isUnreachable(f *ir.Func, b ir.Block) bool { return f.Op(f.First(b)) == ir.OpUnreachable }

// An arm is one case of a switch.
type arm struct {
	value int64
	succ  int
	to    ir.Block
	tied  bool // to the arm before it, by a jump table
}

// appendArms appends the cases of the narrow switch that ends b, in signed order.
func appendArms(arms []arm, f *ir.Func, b ir.Block) []arm {
	for i, c := range f.Args(f.Last(b))[1:] {
		value, _ := f.IntValue(c)
		arms = append(arms, arm{value: value, succ: i + 1, to: f.Succ(b, i+1)})
	}
	slices.SortFunc(arms, func(x, y arm) int { return cmp.Compare(x.value, y.value) })
	return arms
}

// span returns the distance from the first of some sorted arms to the last.
func span(arms []arm) uint64 { return uint64(arms[len(arms)-1].value - arms[0].value) }

// minDensity is the percentage of a table's entries that must be cases.
const minDensity = 40

func isDense(arms []arm) bool { return span(arms) < uint64(len(arms))*100/minDensity }

// offset returns x - first.
func offset(b ir.Builder, x ir.Value, first int64) ir.Value {
	if first == 0 {
		return x
	}
	return b.Binary(ir.OpAdd, x, b.Func.Int(b.Func.Type(x), -first))
}

// atMost returns whether the unsigned index is at most last.
func atMost(b ir.Builder, index ir.Value, last uint64) ir.Value {
	return b.Cmp(ir.ULE, index, b.Func.Int(b.Func.Type(index), int64(last)))
}

// removeTerminator leaves b without a terminator or edges out.
func removeTerminator(f *ir.Func, b ir.Block) {
	f.MakeUnreachable(b)
	f.Erase(f.Last(b))
}

// allowsTables reports whether a switch of f may become a table, of jumps or of values.
func allowsTables(f *ir.Func) bool { return !f.Attrs().Enables(`"no-jump-tables"`) }
