package speculation

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

// maxEarlierGuards is how many guards of one value a later one is compared with.
const maxEarlierGuards = 8

// A repeatFolder replaces a guard by a dominating one that made the same bet.
// Whether any but a shape's passes depends on its operands alone.
type repeatFolder struct {
	latest   []ir.Value // by first operand: the guard of it that was met last
	previous []ir.Value // by guard
}

func (p *repeatFolder) fold(c *pass.Context) {
	f, dom := c.Func, c.Dominators()
	p.latest, p.previous = reuse.Zeroed(p.latest, f.NumValues()), reuse.Zeroed(p.previous, f.NumValues())
	for _, b := range dom.TreeOrder() {
		for v := range f.Insts(b) {
			if op := f.Op(v); !op.IsGuard() || op == ir.OpGuardShape || op == ir.OpDeopt {
				continue
			}
			latest := &p.latest[f.Arg(v, 0)]
			for *latest != 0 && !dom.Dominates(f.BlockOf(*latest), b) {
				*latest = p.previous[*latest]
			}
			if earlier := p.find(f, v, *latest); earlier != 0 {
				f.Replace(v, earlier)
				c.Count(repeatedGuard)
			} else {
				p.previous[v], *latest = *latest, v
			}
		}
	}
}

func (p *repeatFolder) find(f *ir.Func, guard, earlier ir.Value) ir.Value {
	for i := 0; i < maxEarlierGuards && earlier != 0; i, earlier = i+1, p.previous[earlier] {
		if implies(f, earlier, guard) {
			return earlier
		}
	}
	return 0
}

// implies reports whether the guard w passes, with the same result, wherever v has.
func implies(f *ir.Func, v, w ir.Value) bool {
	x, y := f.CallArgs(v), f.CallArgs(w)
	if f.Op(v) != f.Op(w) || !slices.Equal(x[:len(x)-1], y[:len(y)-1]) {
		return false
	}
	return f.Immediate(v) == f.Immediate(w) || isInt32Op(f.Op(v)) && checksOf(f, w)&^checksOf(f, v) == 0
}
