package speculation

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const (
	negativeZero pass.Rewrite = iota
	truncatedSum
	truncatedProduct
	truncatedConversion
	inRange
	earlierState
	needlessNumber
	unboxedBox
	integerMerge
	bitsMerge
	roundTrip
	integerCompare
	integerArithmetic
	spentTruncation
)

// IntUsage asks of each number how it is used. A script's numbers are doubles,
// and an i32 stands for one only under checks. Where the uses cannot tell the
// difference the checks go, and so do conversions to a form that no use wants.
var IntUsage = pass.Info{
	Name:    "int-usage",
	Summary: "Drop the overflow checks, negative-zero checks and conversions that no use of a number can tell",
	Rewrites: []string{
		negativeZero: "negative-zero", truncatedSum: "truncated-sum", truncatedProduct: "truncated-product",
		truncatedConversion: "truncated-conversion", inRange: "in-range", earlierState: "earlier-state",
		needlessNumber: "number", unboxedBox: "unbox",
		integerMerge: "integer-phi", bitsMerge: "bits-phi", roundTrip: "round-trip", integerCompare: "integer-compare",
		integerArithmetic: "integer-arithmetic", spentTruncation: "truncation",
	},
	New: func() pass.Pass { return new(intUsage) },
}

type intUsage struct {
	converter converter
	dropper   checkDropper
}

func (p *intUsage) Run(c *pass.Context) {
	f := c.Func
	checked := f.MayHave(ir.OpInt32Add, ir.OpInt32Sub, ir.OpInt32Mul, ir.OpInt32From)
	if !checked && !f.MayHave(ir.OpTruncate, ir.OpDynamic) {
		return
	}
	edits, sweeper := f.Edits(), pass.Shared[edit.Sweeper](c)
	if p.converter.run(c); f.Edits() != edits {
		sweeper.Sweep(f) // a dead conversion would still count as a use
	}
	edits = f.Edits()
	if checked {
		p.dropper.run(c)
	}
	// The sums before these have used up their steps. If a later run saw the
	// truncation again, with some of them folded away, it would start the count afresh.
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpTruncate && f.Type(f.Arg(v, 0)) == ir.I32 {
				f.Replace(v, f.Arg(v, 0))
				c.Count(spentTruncation)
			}
		}
	}
	if f.Edits() != edits {
		sweeper.Sweep(f)
	}
}

func truncate(b ir.Builder, x ir.Value) ir.Value {
	return b.Runtime(ir.OpTruncate, ir.I32, []ir.Type{b.Func.Type(x)}, x)
}
