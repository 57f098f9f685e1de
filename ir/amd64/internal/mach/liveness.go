package mach

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// Instruction i reads at position 2i and writes at 2i+1.

// A span is part of a live range, with both ends included.
type span struct {
	from, to int32
	next     int32
	block    Label
}

// A relation links two registers that would save a move by sharing a place.
type relation struct {
	other  x86.Reg
	next   int32
	isCopy bool
}

type liveness struct {
	spans       []span
	relations   []relation
	callsBefore []int32 // by instruction
	busy        occupancy
	makesCalls  bool

	predStart []int32
	preds     []Label
	visits    []visit
	work      []liveIn
	cycles    []span // by instruction: the run of overlapping backward jumps around it
}

// A visit records the span of a register that reaches furthest in a block.
type visit struct {
	reg  x86.Reg
	span int32
}

type liveIn struct {
	block Label
	span  int32
}

// Exact ranges cost a step for each block that a value is live in. Once a
// function has spent its allowance, a value that needs more than a few steps
// gets an outer bound instead, which keeps the total linear.
const (
	stepsPerInst  = 16
	stepsPerValue = 24
)

func (b *Backend) findLiveRanges() {
	f := b.f
	b.spans, b.relations, b.cycles = reuse.Zeroed(b.spans, 1), reuse.Zeroed(b.relations, 1), b.cycles[:0]
	b.callsBefore = reuse.Zeroed(b.callsBefore, len(f.Insts)+1)
	b.busy.reset(2 * len(f.Insts))
	calls := int32(0)
	for _, l := range f.order {
		calls = b.scanBlock(l, calls)
	}
	b.makesCalls = calls > 0
	if len(f.order) == 1 {
		return
	}
	b.findPreds()
	b.visits = reuse.Zeroed(b.visits, len(f.blocks))
	allowance := stepsPerInst * len(f.Insts)
	for r := x86.FirstVirtual; int(r) < len(b.regs); r++ {
		if b.regs[r].global {
			allowance -= b.extend(r, max(allowance, stepsPerValue))
		}
	}
}

// scanBlock finds the spans within a block, and what its instructions demand of registers.
func (b *Backend) scanBlock(l Label, calls int32) int32 {
	blk := &b.f.blocks[l]
	var arguments places // set by moves, for the next instruction to read
	for i := blk.first; i < blk.end; {
		in := &b.f.Insts[i]
		if in.Has(x86.Parallel) {
			end := b.f.groupEnd(i, blk.end)
			arguments = b.scanMoves(l, i, end)
			for ; i < end; i++ {
				b.callsBefore[i+1] = calls
			}
			continue
		}
		if in.Op != x86.Nop {
			b.scanInst(l, in, 2*i)
			if in.Op.Is(x86.UsesRAXRDX) {
				arguments |= raxRDX
			}
			if arguments != 0 {
				b.busy.take(2*i, 2*i+1, arguments)
				arguments = 0
			}
			if in.Op == x86.Call || in.Op == x86.CallSymbol {
				b.busy.take(2*i+1, 2*i+1, callerSaved)
				calls++
			}
		}
		i++
		b.callsBefore[i] = calls
	}
	return calls
}

func (b *Backend) scanInst(l Label, in *x86.Inst, at int32) {
	b.read(l, in.Src, at, in.Size)
	// Src is copied to Dst before RM is read, unless the two can change places.
	late := at
	if in.Dst != x86.NoReg && in.Src != x86.NoReg && (in.RM.IsMemory() || !swappable(in)) {
		late++
	}
	if in.RM.Kind == x86.Register {
		b.read(l, in.RM.Base, late, in.ReadSize())
	} else {
		b.read(l, in.RM.Base, late, 8)
		b.read(l, in.RM.Index, late, 8)
		b.countSlot(in.RM)
	}
	if !in.Dst.IsVirtual() {
		return
	}
	b.write(l, in.Dst, at+1)
	if in.Src.IsVirtual() {
		b.relate(in.Dst, in.Src, false)
	}
	if in.RM.Kind == x86.Register && in.RM.Base.IsVirtual() && (in.TiesRM() || swappable(in)) {
		b.relate(in.Dst, in.RM.Base, false)
	}
}

func swappable(in *x86.Inst) bool { return in.Op.Is(x86.Commutes) || in.Op == x86.Cmov }

func (b *Backend) countSlot(o x86.Operand) {
	if o.Kind == x86.Slot {
		b.f.slots[o.ID].uses++
	}
}

// scanMoves returns the physical registers that a group of moves sets.
func (b *Backend) scanMoves(l Label, first, end int32) (set places) {
	moves := b.f.Insts[first:end]
	for i := range moves {
		b.read(l, moves[i].RM.Base, 2*first, moves[i].Size)
		b.countSlot(moves[i].RM)
	}
	for i := range moves {
		dst, src := moves[i].Dst, moves[i].RM.Base
		switch {
		case dst == x86.NoReg:
		case !dst.IsVirtual():
			set |= placeOf(dst)
			b.regs[src].hint = uint8(dst)
		case src.IsVirtual():
			b.write(l, dst, 2*first+1)
			b.relate(dst, src, true)
		default:
			b.write(l, dst, 2*first+1)
			b.regs[dst].hint = uint8(src)
		}
	}
	return set
}

func (b *Backend) read(l Label, r x86.Reg, at int32, size uint8) {
	if !r.IsVirtual() {
		return
	}
	v := &b.regs[r]
	v.width = max(v.width, size)
	if s := &b.spans[v.ranges]; s.block == l {
		s.to = max(s.to, at)
		return
	}
	v.global = true
	b.addSpan(v, l, 2*b.f.blocks[l].first, at)
}

func (b *Backend) write(l Label, r x86.Reg, at int32) {
	v := &b.regs[r]
	v.uses++
	b.addSpan(v, l, at, at)
}

func (b *Backend) addSpan(v *virtual, l Label, from, to int32) {
	b.spans = append(b.spans, span{from, to, v.ranges, l})
	v.ranges = int32(len(b.spans) - 1)
}

func (b *Backend) relate(x, y x86.Reg, isCopy bool) {
	n := int32(len(b.relations))
	b.relations = append(b.relations, relation{y, b.regs[x].related, isCopy})
	b.regs[x].related = n
	b.relations = append(b.relations, relation{x, b.regs[y].related, isCopy})
	b.regs[y].related = n + 1
}

func (b *Backend) findPreds() {
	b.predStart, b.preds = reuse.Zeroed(b.predStart, len(b.f.blocks)+1), reuse.Zeroed(b.preds, len(b.f.edges))
	for _, e := range b.f.edges {
		b.predStart[e.to]++
	}
	for i := 1; i < len(b.predStart); i++ {
		b.predStart[i] += b.predStart[i-1]
	}
	for _, e := range b.f.edges {
		b.predStart[e.to]--
		b.preds[b.predStart[e.to]] = e.from
	}
}

func (b *Backend) predsOf(l Label) []Label { return b.preds[b.predStart[l]:b.predStart[l+1]] }

// extend walks back from each block that reads r before writing it, and returns the steps taken.
func (b *Backend) extend(r x86.Reg, limit int) (steps int) {
	v, work := &b.regs[r], b.work[:0]
	for i := v.ranges; i != 0; i = b.spans[i].next {
		s := &b.spans[i]
		if b.visits[s.block].reg != r {
			b.visits[s.block] = visit{r, i}
		}
		if s.from%2 == 0 {
			work = append(work, liveIn{s.block, i})
		}
	}
	for len(work) > 0 {
		top := work[len(work)-1]
		work = work[:len(work)-1]
		preds := b.predsOf(top.block)
		if steps += len(preds); steps > limit {
			b.bound(v)
			break
		}
		for _, pred := range preds {
			blk, seen := &b.f.blocks[pred], &b.visits[pred]
			if seen.reg == r {
				s := &b.spans[seen.span]
				s.to = max(s.to, 2*blk.end-1)
				continue
			}
			if s := &b.spans[top.span]; s.from == 2*blk.end {
				s.from, *seen = 2*blk.first, visit{r, top.span}
			} else {
				b.addSpan(v, pred, 2*blk.first, 2*blk.end-1)
				*seen = visit{r, v.ranges}
			}
			work = append(work, liveIn{pred, seen.span})
		}
	}
	b.work = work
	return steps
}

// bound gives v one span that holds every path between its known ones. Such a
// path cannot leave them except within a run of overlapping backward jumps.
func (b *Backend) bound(v *virtual) {
	if len(b.cycles) == 0 {
		b.findCycles()
	}
	whole := &b.spans[v.ranges]
	for i := whole.next; i != 0; i = b.spans[i].next {
		whole.from, whole.to = min(whole.from, b.spans[i].from), max(whole.to, b.spans[i].to)
	}
	whole.from, whole.to, whole.next = 2*b.cycles[whole.from/2].from, 2*b.cycles[whole.to/2].to+1, 0
	v.vague = true
}

func (b *Backend) findCycles() {
	last := int32(len(b.f.Insts) - 1)
	b.cycles = reuse.Zeroed(b.cycles, len(b.f.Insts)+1)
	for _, e := range b.f.edges {
		// One more at each end takes in the empty blocks there.
		if start, end := b.f.blocks[e.to].first, b.f.blocks[e.from].end; start < end {
			c := &b.cycles[max(start-1, 0)]
			c.to = max(c.to, min(end, last))
		}
	}
	for start := int32(0); start <= last; {
		end := start
		for i := start; i <= end; i++ {
			end = max(end, b.cycles[i].to)
		}
		for i := start; i <= end; i++ {
			b.cycles[i] = span{from: start, to: end}
		}
		start = end + 1
	}
	b.cycles[last+1] = b.cycles[last]
}
