package branch

import (
	"math/bits"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

const sharedAddress pass.Rewrite = 0

// HoistAddresses finds the same field's address computed on paths of which
// neither dominates the other, and computes it once where they part. A path
// that does not need it loses nothing, since a code generator folds a constant
// offset into the accesses that use it. So only such addresses move.
var HoistAddresses = pass.Info{
	Name:     "hoist-addresses",
	Summary:  "Compute a constant offset from a pointer once, above all the paths that access it",
	Rewrites: []string{sharedAddress: "shared-address"},
	New:      func() pass.Pass { return new(addressHoister) },
}

// maxRise is how many dominators an address may pass to meet its like.
const maxRise = 64

type addressHoister struct {
	addresses []ir.Value
	table     []ir.Value // open-addressed, by base and offset
}

func (p *addressHoister) Run(c *pass.Context) {
	f := c.Func
	if f.NextBlock(f.Entry()) == 0 {
		return
	}
	dom := c.Dominators()
	p.addresses = p.addresses[:0]
	for _, b := range dom.TreeOrder() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpGEP && f.NumArgs(v) == 2 && f.Op(f.Arg(v, 1)) == ir.OpInt && isOnlyAccessed(f, v) {
				p.addresses = append(p.addresses, v)
			}
		}
	}
	p.table = reuse.Zeroed(p.table, 2<<bits.Len(uint(len(p.addresses))))
	for _, v := range p.addresses {
		if entry := p.find(f, v); *entry != 0 && rise(f, dom, *entry, f.BlockOf(v)) {
			f.Intersect(*entry, v)
			f.Replace(v, *entry)
			c.Count(sharedAddress)
		} else {
			*entry = v
		}
	}
}

func isOnlyAccessed(f *ir.Func, address ir.Value) bool {
	for user := range f.Users(address) {
		if op := f.Op(user); op != ir.OpLoad && (op != ir.OpStore || f.Arg(user, 0) == address) {
			return false
		}
	}
	return true
}

// find returns the entry of an address like v, or the empty one where v belongs.
func (p *addressHoister) find(f *ir.Func, v ir.Value) *ir.Value {
	for i := (uint64(f.Arg(v, 0))<<32 | uint64(f.Arg(v, 1))) * goldenRatio >> 32; ; i++ {
		if entry := &p.table[i&uint64(len(p.table)-1)]; *entry == 0 || identical(f, *entry, v) {
			return entry
		}
	}
}

// rise moves v up until it dominates b too, and reports whether it got there.
func rise(f *ir.Func, dom *analysis.Dominators, v ir.Value, b ir.Block) bool {
	home := f.BlockOf(v)
	for n := 0; !dom.Dominates(home, b); n++ {
		if home = dom.Idom(home); n == maxRise || f.Op(f.Last(home)) == ir.OpCatchSwitch {
			return false
		}
	}
	if home != f.BlockOf(v) {
		f.InsertBefore(v, f.Last(home))
	}
	return true
}
