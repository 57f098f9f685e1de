package branch

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	sunkToJoin pass.Rewrite = iota
	sunkToExit
)

// SinkCommon merges the tails of blocks that go to the same place.
//
// Lay such blocks side by side, ends aligned. A row of like instructions can
// become one, and each operand in which they differ then needs a phi, unless
// it is a row that sinks too. The pass sinks as many rows as saves the most.
var SinkCommon = pass.Info{
	Name:     "sink-common",
	Summary:  "Keep one copy of the instructions that several blocks end with",
	Rewrites: []string{sunkToJoin: "common-tail", sunkToExit: "common-exit"},
	New:      func() pass.Pass { return new(sinker) },
}

const (
	maxSunkRows = 32 // the longest tail that sinks at once
	maxTuples   = 32 // the operands and phis that may differ between the blocks
	maxSinkings = 4  // how often the blocks of one join are regrouped
)

type sinker struct {
	*pass.Context
	tails  []tail
	groups scratch.Stack[sinkJob]
	group  []ir.Block
	rows   []ir.Value // len(group) for each row, from the last row up
	tuples []tuple
	cells  []ir.Value // len(group) for each tuple
	probe  []ir.Value
}

// A tail is a block, and a key that is equal for blocks that end alike.
type tail struct {
	key   uint64
	block ir.Block
}

type sinkJob struct {
	join  ir.Block
	round int
}

// A tuple is one value from each block of the group, not all the same.
type tuple struct {
	uses   int      // by the join's phis and by the rows so far
	merged ir.Value // what stands for it in the common tail
}

func (p *sinker) Run(c *pass.Context) {
	f, walk := c.Func, pass.Shared[edit.Walk](c)
	p.Context, p.tails = c, p.tails[:0]
	for _, b := range walk.ReversePostorder(f) {
		if op := f.Op(f.Last(b)); op == ir.OpRet || op == ir.OpUnreachable || op == ir.OpResume {
			p.addTail(b)
		}
		if len(f.Preds(b)) > 1 {
			p.groups.Push(sinkJob{join: b})
		}
	}
	for p.sinkTails(sinkJob{}); len(p.groups) > 0; {
		job := p.groups.Pop()
		p.tails = p.tails[:0]
		for _, e := range f.Preds(job.join) {
			if f.Op(f.Last(e.Block)) == ir.OpBr && e.Block != job.join && f.Prev(f.Last(e.Block)) != 0 {
				p.addTail(e.Block)
			}
		}
		p.sinkTails(job)
	}
}

func (p *sinker) addTail(b ir.Block) {
	f := p.Func
	last := f.Prev(f.Last(b))
	key := uint64(f.Op(f.Last(b)))<<56 | uint64(f.Op(last))<<48
	switch op := f.Op(last); {
	case op.IsCall() && f.IsConst(f.Callee(last)):
		key |= uint64(f.Callee(last))
	case op == ir.OpStore && f.BlockOf(f.Pointer(last)) != b:
		key |= uint64(f.Pointer(last))
	case op == ir.OpStore, op == ir.OpLoad:
		key |= f.Align(last)
	}
	p.tails = append(p.tails, tail{key, b})
}

// sinkTails tries each group of tails that end alike.
func (p *sinker) sinkTails(job sinkJob) {
	slices.SortFunc(p.tails, func(x, y tail) int { return cmp.Or(cmp.Compare(x.key, y.key), cmp.Compare(x.block, y.block)) })
	for i := 0; i < len(p.tails); i += len(p.group) {
		p.group = p.group[:0]
		for _, t := range p.tails[i:] {
			if t.key != p.tails[i].key {
				break
			}
			p.group = append(p.group, t.block)
		}
		if len(p.group) == 1 {
			continue
		}
		if rows := p.plan(job.join); rows > 0 {
			common := p.sink(job.join, rows)
			if job.round+1 < maxSinkings {
				p.groups.Push(sinkJob{common, job.round + 1})
			}
		}
	}
}

// plan returns how many rows are best sunk. If there is no join, the first is the terminators.
func (p *sinker) plan(join ir.Block) (best int) {
	f, n := p.Func, len(p.group)
	p.rows, p.tuples, p.cells = p.rows[:0], p.tuples[:0], p.cells[:0]
	saved, mostSaved := -1, 0 // the new block needs a terminator
	if join == 0 {
		saved -= n - 1 // and the old ones still do
	} else if !p.countPhis(join, &saved) {
		return 0
	}
	for depth := range maxSunkRows {
		row := p.nextRow(join)
		if !p.canSink(row) {
			break
		}
		before := len(p.tuples)
		if !p.countOperands(row) {
			break
		}
		if saved -= len(p.tuples) - before; f.IsUsed(row[0]) {
			saved++ // the row was a tuple, and needs no phi after all
		}
		if !f.IsMarker(row[0]) {
			saved += n - 1
		}
		if total := saved + p.emptied(row); total > mostSaved {
			best, mostSaved = depth+1, total
		}
	}
	return best
}

// countPhis notes the tuples that the phis of the join get from the group.
func (p *sinker) countPhis(join ir.Block, saved *int) bool {
	f := p.Func
	whole := len(p.group) == len(f.Preds(join))
	if whole {
		*saved++ // the join will be fused with the new block, and its phis will go
	}
	for phi := range f.Phis(join) {
		if t := p.tupleOf(p.inputs(phi)); t != nil {
			if t.uses++; whole {
				*saved++
			}
		}
		if len(p.tuples) > maxTuples {
			return false
		}
	}
	*saved -= len(p.tuples)
	return true
}

func (p *sinker) nextRow(join ir.Block) []ir.Value {
	f, start := p.Func, len(p.rows)
	for i, b := range p.group {
		switch {
		case start > 0:
			p.rows = append(p.rows, f.Prev(p.rows[start-len(p.group)+i]))
		case join == 0:
			p.rows = append(p.rows, f.Last(b))
		default:
			p.rows = append(p.rows, f.Prev(f.Last(b)))
		}
	}
	return p.rows[start:]
}

// canSink reports whether a row does one thing, and is only ever used as a whole.
func (p *sinker) canSink(row []ir.Value) bool {
	f, uses := p.Func, 0
	if op := f.Op(row[0]); op == ir.OpErased || op == ir.OpPhi || op.IsPad() {
		return false
	}
	if i := p.findTuple(row); i >= 0 {
		uses = p.tuples[i].uses
	}
	for _, v := range row {
		if !sameOperation(f, row[0], v) || !hasUses(f, v, uses) || f.IsPinned(v) || followsMustTail(f, v) {
			return false
		}
	}
	return true
}

// followsMustTail reports whether v is the return that must stay with a musttail call.
func followsMustTail(f *ir.Func, v ir.Value) bool {
	if v = f.Prev(v); f.Op(v) == ir.OpBitcast {
		v = f.Prev(v)
	}
	return f.Has(v, ir.MustTail)
}

func hasUses(f *ir.Func, v ir.Value, n int) bool {
	for range f.Uses(v) {
		if n--; n < 0 {
			break
		}
	}
	return n == 0
}

// countOperands notes the tuples that a row uses, and reports whether phis may stand for them.
func (p *sinker) countOperands(row []ir.Value) bool {
	for i := range p.Func.NumArgs(row[0]) {
		operands := p.operands(row, i)
		if t := p.tupleOf(operands); t != nil {
			if t.uses++; len(p.tuples) > maxTuples || !mayVary(p.Func, row[0], i, operands) {
				return false
			}
		}
	}
	return true
}

// emptied counts the blocks that have nothing above a row, and so will lose their jump too.
func (p *sinker) emptied(row []ir.Value) (blocks int) {
	for _, v := range row {
		if above := p.Func.Prev(v); above == 0 || p.Func.Op(above) == ir.OpLandingPad {
			blocks++
		}
	}
	return min(blocks, len(row)-1)
}

// inputs returns what a phi of the join gets from each block of the group.
func (p *sinker) inputs(phi ir.Value) []ir.Value {
	p.probe = p.probe[:0]
	for _, b := range p.group {
		p.probe = append(p.probe, incoming(p.Func, phi, p.Func.Succs(b)[0]))
	}
	return p.probe
}

func (p *sinker) operands(row []ir.Value, i int) []ir.Value {
	p.probe = p.probe[:0]
	for _, v := range row {
		p.probe = append(p.probe, p.Func.Arg(v, i))
	}
	return p.probe
}

func (p *sinker) findTuple(values []ir.Value) int {
	for i := range p.tuples {
		if slices.Equal(p.cells[i*len(values):][:len(values)], values) {
			return i
		}
	}
	return -1
}

// tupleOf returns the tuple of these values, or nil if they are all one.
func (p *sinker) tupleOf(values []ir.Value) *tuple {
	if !slices.ContainsFunc(values, func(v ir.Value) bool { return v != values[0] }) {
		return nil
	}
	i := p.findTuple(values)
	if i < 0 {
		i, p.tuples, p.cells = len(p.tuples), append(p.tuples, tuple{}), append(p.cells, values...)
	}
	return &p.tuples[i]
}

// sink moves the last rows of the group to a new block, and returns that.
func (p *sinker) sink(join ir.Block, depth int) ir.Block {
	f, n := p.Func, len(p.group)
	common := f.NewBlockAfter(p.group[n-1])
	for d := depth - 1; d >= 0; d-- {
		row := p.rows[d*n:][:n]
		for i := range f.NumArgs(row[0]) {
			f.SetArg(row[0], i, p.merge(p.operands(row, i)))
		}
		p.tupleOf(row).merged = row[0]
		f.Append(common, row[0])
	}
	if join != 0 {
		f.AtEnd(common).Br(join)
		for phi := range f.Phis(join) {
			f.SetArg(phi, int(f.Succs(common)[0].Index), p.merge(p.inputs(phi)))
		}
		for _, b := range p.group {
			f.RedirectEdge(b, 0, common)
		}
		p.Count(sunkToJoin)
	}
	for i, v := range p.rows[:depth*n] {
		if i%n != 0 {
			f.Intersect(p.rows[i-i%n], v)
			f.Erase(v)
		}
	}
	if join == 0 {
		for _, b := range p.group {
			f.AtEnd(b).Br(common)
		}
		p.Count(sunkToExit)
	}
	for _, t := range p.tuples {
		if f.Op(t.merged) == ir.OpPhi {
			f.Prepend(common, t.merged)
		}
	}
	return common
}

// merge returns what stands for one value from each block: if need be, a phi that is in no block yet.
func (p *sinker) merge(values []ir.Value) ir.Value {
	t := p.tupleOf(values)
	if t == nil {
		return values[0]
	}
	if t.merged == 0 {
		t.merged = p.Func.NewInst(ir.OpPhi, p.Func.Type(values[0]), values...)
	}
	return t.merged
}
