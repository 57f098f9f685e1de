// Command ownpass is all of optbench, with three more passes and a preset. Copy this folder into
// a module of your own to begin. From the root of this repository:
//
//	go run ./examples/ownpass opt -p mul-to-shift --stats examples/ownpass/scale.ll
//	go run ./examples/ownpass run examples/ownpass/config.yaml
package main

import (
	"math/bits"

	"github.com/optbench/optbench/cli"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

func main() { cli.MainWith(ownPasses, tuned) }

var (
	ownPasses = []pass.Info{mulToShift, hoist, unwritten}
	tuned     = passes.Preset{Name: "tuned", Summary: "O1, and the passes of this program", Passes: "unwritten,O1,loop-form,hoist,mul-to-shift"}
)

const shifted pass.Rewrite = 0

var mulToShift = pass.Info{
	Name:     "mul-to-shift",
	Summary:  "Multiply by a power of two with a shift",
	Rewrites: []string{shifted: "shift"},
	New:      func() pass.Pass { return pass.Func(run) },
}

func run(c *pass.Context) {
	f := c.Func
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) != ir.OpMul {
				continue
			}
			// The most negative number has one bit set too, and is left alone.
			if n, ok := f.IntValue(f.Arg(v, 1)); ok && n > 1 && n&(n-1) == 0 {
				count := f.Int(f.Type(v), int64(bits.TrailingZeros64(uint64(n))))
				f.Replace(v, f.Before(v).Binary(ir.OpShl, f.Arg(v, 0), count))
				c.Count(shifted)
			}
		}
	}
}
