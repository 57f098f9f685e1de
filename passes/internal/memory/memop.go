package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/bytewise"
	"github.com/optbench/optbench/passes/pass"
)

const (
	fillLoop pass.Rewrite = iota
	copyLoop
	emptyLoop
)

// Memop removes counted loops (ring.go) whose only effect is to fill or copy
// consecutive elements, or that have none. One memset or memmove does the
// work, each counter starts at its final value, and the loop runs only its
// last trip: the one that leaves, and computes whatever later code uses.
var Memop = pass.Info{
	Name:     "memop",
	Summary:  "Turn loops that fill or copy into memset or memmove, and remove empty loops that end",
	Rewrites: []string{fillLoop: "fill-loop", copyLoop: "copy-loop", emptyLoop: "empty-loop"},
	New:      func() pass.Pass { return new(memop) },
}

type memop struct {
	*pass.Context
	aliases     *analysis.Aliases
	ring        ring
	load, store ir.Value
	stride      int64 // of the store, in bytes
}

func (p *memop) Run(c *pass.Context) {
	f, loops, edits := c.Func, c.Loops(), c.Func.Edits()
	p.Context, p.aliases = c, c.Aliases()
	for header := range f.Blocks() {
		if !loops.IsHeader(header) {
			continue
		}
		var isRing bool
		if p.ring, isRing = asRing(f, loops.Loop(header)); !isRing || !p.findEffects() {
			continue
		}
		if t, ok := p.ring.ExitTest(p.ring.exiting); ok && p.ring.IsCountable(t) && (p.store == 0 || p.isBlockWrite()) {
			p.replaceLoop(t)
		}
	}
	if f.Edits() != edits {
		sweeper := pass.Shared[edit.Sweeper](c)
		sweeper.RemoveUnreachable(f)
		sweeper.Sweep(f)
	}
}

// findEffects reports whether the ring's phis are counters, and it has no
// effect but one store, which nothing in it reads but the load that feeds it.
func (p *memop) findEffects() bool {
	f, readers := p.Func, 0
	p.load, p.store = 0, 0
	for _, b := range p.ring.Blocks {
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op == ir.OpPhi:
				if _, ok := p.ring.Counter(v); !ok {
					return false
				}
			case op == ir.OpStore && p.store == 0 && !f.IsOrdered(v):
				p.store = v
			case !op.IsTerminator() && !f.IsRemovable(v):
				return false
			case f.MayRead(v):
				p.load = v
				readers++
			}
		}
	}
	return p.store == 0 || readers == 0 || readers == 1 && f.Op(p.load) == ir.OpLoad && f.HasOneUse(p.load) && f.Arg(p.store, 0) == p.load
}

// isBlockWrite reports whether the stores of all trips add up to one memset or memmove.
func (p *memop) isBlockWrite() bool {
	f, m, x := p.Func, p.Func.Module, p.Func.Arg(p.store, 0)
	target, ok := p.ring.Induction(f.Pointer(p.store))
	if p.stride = target.Step; !ok || !m.HasFixedSize(f.Type(x)) || p.stride == 0 ||
		m.BitSize(f.Type(x)) != 8*uint64(max(p.stride, -p.stride)) || m.HoldsNonIntegral(f.Type(x)) {
		return false
	}
	if p.load == 0 {
		return !p.ring.Defines(x) && repeatedByte(f, x) != 0 && mayCall(f, "memset")
	}
	if !mayCall(f, "memcpy") || !mayCall(f, "memmove") {
		return false
	}
	if source, ok := p.ring.Induction(f.Pointer(p.load)); !ok || source.Step != p.stride || f.Type(x).IsPtr() && f.Type(x) != ir.Ptr {
		return false
	}
	// A loop that reads what an earlier trip wrote repeats a pattern, which memmove does not.
	to, from := p.aliases.At(f.Pointer(p.store), analysis.UnknownSize), p.aliases.At(f.Pointer(p.load), analysis.UnknownSize)
	if ahead, known := to.Distance(from.Address); known {
		return ahead == 0 || ahead > 0 == (p.stride > 0)
	}
	return !p.aliases.MayAlias(&to, &from)
}

// mayCall reports whether f may gain a call of a block operation of the C library.
// It may not if its attributes say so, or if it may be how those are implemented.
func mayCall(f *ir.Func, name string) bool {
	_, none := f.Attrs().Find(`"no-builtins"`)
	_, notThis := f.Attrs().Find(`"no-builtin-` + name + `"`)
	return !none && !notThis && !slices.Contains([]string{"memset", "memcpy", "memmove"}, f.Name())
}

// repeatedByte returns the i8 that every byte of x is, or 0.
func repeatedByte(f *ir.Func, x ir.Value) ir.Value {
	switch op := f.Op(x); {
	case f.Type(x) == ir.I8:
		return x
	case op == ir.OpZero:
		return f.Int(ir.I8, 0)
	case op == ir.OpInt, op == ir.OpFloat:
		if low := f.Bits(x) & 0xff; f.Bits(x) == ir.Truncate(low*0x0101010101010101, f.Type(x).Bits()) {
			return f.Int(ir.I8, int64(low))
		}
	}
	return 0
}

func (p *memop) replaceLoop(t analysis.ExitTest) {
	f, r := p.Func, &p.ring
	b := f.Before(f.FirstNonPhi(r.Header))
	trips := edit.Trips(b, r.Loop, t)
	if p.store == 0 {
		p.Count(emptyLoop)
	} else {
		p.writeBlock(b, trips)
		defer f.Erase(p.store) // the builder may be standing before it
	}
	entry, _, _ := r.Edges()
	for phi := range f.Phis(r.Header) {
		counter, _ := r.Counter(phi)
		f.Replace(phi, edit.Advance(b, f.Arg(phi, entry), trips, counter.Step))
	}
	f.KeepOnlySucc(r.exiting, r.exit)
	f.SetAttachment(f.Last(r.exiting), "llvm.loop", 0)
}

func (p *memop) writeBlock(b ir.Builder, trips ir.Value) {
	f, index := p.Func, p.Func.Module.IndexType(p.Func.Type(p.Func.Pointer(p.store)))
	count := b.Resize(trips, index, false)
	if !p.ring.followsTest(f.BlockOf(p.store)) {
		count = b.Binary(ir.OpAdd, count, f.Int(index, 1))
	}
	size := bytewise.Size(f.Module, f.AccessType(p.store))
	lowest := func(access ir.Value) address {
		a := accessed(f, access)
		a.pointer, a.align = edit.FirstValue(b, p.ring.Loop, a.pointer), a.alignAt(size)
		if p.stride < 0 {
			a.pointer = b.Offset(0, edit.Advance(b, a.pointer, count, p.stride), size)
		}
		return a
	}
	length := b.Binary(ir.OpMul, count, f.Int(index, size))
	if p.load == 0 {
		blockOp(b, ir.Memset, lowest(p.store), address{pointer: repeatedByte(f, f.Arg(p.store, 0))}, length)
		p.Count(fillLoop)
	} else {
		blockOp(b, ir.Memmove, lowest(p.store), lowest(p.load), length)
		p.Count(copyLoop)
	}
}
