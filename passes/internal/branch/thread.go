package branch

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	threadEdge pass.Rewrite = iota
	threadDecided
	threadBranch
	threadLoopEntry
)

const maxCopy = 0

// JumpThread looks at a branch from each edge into its block. Edges for which
// the outcome is known get a copy of the block that ends in a jump, and SSA
// form is rebuilt for the values that now have several definitions. A way past
// the header of a loop would be a second entry, unless it is the only way in.
var JumpThread = pass.Info{
	Name:    "jump-thread",
	Summary: "Send an edge straight to the successor that its phi values or known conditions decide",
	Options: []pass.Option{
		maxCopy: {Name: "max-copy", Summary: "Most instructions copied to bypass one branch", Default: 0, Max: 64},
	},
	Rewrites: []string{
		threadEdge: "thread", threadDecided: "decided-branch", threadBranch: "branch-on-phi", threadLoopEntry: "loop-entry",
	},
	New: func() pass.Pass { return new(threader) },
}

const (
	maxThreadedBlock = 64      // the instructions of a block that is copied, with its phis and markers
	maxThreadedPairs = 1 << 16 // its predecessors times its successors
	maxRepair        = 512     // the uses and edges that rebuilding SSA form for it may visit
)

type threader struct {
	*pass.Context
	arrival arrival
	routes  []route
	headers []ir.Block
	entries []route
	body    []ir.Value // the block at hand, without its terminator
	place   []int32    // by value: its index in body
	copies  []ir.Block
	images  []ir.Value // for each of the copies, what each of body is there
	uses    []ir.Use
	visited []uint32 // by block: the latest search that met it
	search  uint32
	work    scratch.Stack[ir.Block]
}

// A route is an edge into the block at hand, and where it is bound to go on.
type route struct {
	from ir.Edge
	exit int // a successor of the block, or undecided
	to   ir.Block
}

const undecided = -1

func (p *threader) Run(c *pass.Context) {
	f, walk, sweeper := c.Func, pass.Shared[edit.Walk](c), pass.Shared[edit.Sweeper](c)
	p.Context, p.headers, p.visited, p.search = c, p.headers[:0], p.visited[:0], 0
	p.arrival.reset(f)
	edits := f.FlowEdits()
	for _, b := range walk.ReversePostorder(f) {
		switch {
		case len(f.Preds(b)) == 0 && b != f.Entry():
			f.MakeUnreachable(b) // so that its successors do not count on it
		case walk.IsHeader(b):
			p.headers = append(p.headers, b)
		case isChoice(f.Op(f.Last(b))) && len(f.Preds(b))*len(f.Succs(b)) <= maxThreadedPairs:
			p.visit(b)
		}
	}
	if f.FlowEdits() != edits {
		sweeper.RemoveUnreachable(f)
	}
	p.skipFirstTests(p.headers)
}

func (p *threader) visit(b ir.Block) {
	f := p.Func
	p.findRoutes(b)
	if len(p.routes) == 0 {
		return
	}
	// If every edge is decided, the block itself serves the last destination.
	own, copied := undecided, p.routes
	if len(p.routes) == len(f.Preds(b)) && p.routes[0].exit != undecided {
		last := p.routes[len(p.routes)-1]
		own, copied = last.exit, p.routes[:slices.IndexFunc(p.routes, func(r route) bool { return r.to == last.to })]
	}
	p.body, p.copies, p.images = p.body[:0], p.copies[:0], p.images[:0]
	if len(copied) > 0 && !p.bypass(b, copied, own != undecided) {
		return
	}
	condition := f.Arg(f.Last(b), 0)
	if own != undecided {
		f.KeepOnlySucc(b, own)
		p.Count(threadDecided)
	}
	p.finish(b, condition)
}

// finish restores SSA form once b has its copies, and removes what is no longer needed.
func (p *threader) finish(b ir.Block, condition ir.Value) {
	f := p.Func
	p.repair(b)
	sweeper := pass.Shared[edit.Sweeper](p.Context)
	sweeper.EraseIfDead(f, condition)
	for _, image := range slices.Backward(p.images) {
		sweeper.EraseIfDead(f, image)
	}
	pass.Shared[edit.TrivialPhis](p.Context).Remove(f, p.body)
}

// findRoutes lists the edges into b that can skip its branch, by destination.
func (p *threader) findRoutes(b ir.Block) {
	f := p.Func
	p.routes = p.routes[:0]
	// A block that only branches on its phi is no bigger than the jump to it.
	first, term := f.First(b), f.Last(b)
	bare := f.Op(term) == ir.OpCondBr && f.Op(first) == ir.OpPhi && f.Next(first) == term && f.Arg(term, 0) == first && f.HasOneUse(first)
	for i, e := range f.Preds(b) {
		if !edit.CanRedirect(f, e.Block) {
			continue
		}
		if exit := p.arrival.taken(b, i); exit != undecided {
			p.routes = append(p.routes, route{e, exit, f.Succ(b, exit)})
		} else if bare && f.Op(f.Last(e.Block)) == ir.OpBr && f.Succ(b, 0) != f.Succ(b, 1) {
			p.routes = append(p.routes, route{from: e, exit: undecided})
		}
	}
	slices.SortStableFunc(p.routes, func(x, y route) int { return cmp.Compare(x.to, y.to) })
}

// bypass gives the routes copies of b, if that is safe and cheap.
func (p *threader) bypass(b ir.Block, routes []route, branchGoes bool) bool {
	size, markers, ok := p.measure(b)
	if !ok {
		return false
	}
	destinations, budget := 1, p.Option(maxCopy)
	for i := range routes[1:] {
		if routes[i].to != routes[i+1].to {
			destinations++
		}
	}
	if branchGoes {
		budget += 2 // the branch and what it tests
	}
	if size*destinations > budget || !p.isRepairable(b) {
		return false
	}
	for len(routes) > 0 {
		// An empty copy is free, and one for each edge keeps what is known of that edge.
		n, share := 1, size+markers > 0 || routes[0].exit != undecided && hasManyPhis(p.Func, routes[0].to)
		for share && n < len(routes) && routes[n].to == routes[0].to {
			n++
		}
		p.copyFor(b, routes[:n])
		routes = routes[n:]
	}
	return true
}

// hasManyPhis reports whether each further edge into b would cost too many operands.
func hasManyPhis(f *ir.Func, b ir.Block) bool {
	phis := 0
	for range f.Phis(b) {
		if phis++; phis > maxThreadedBlock {
			break
		}
	}
	return phis > maxThreadedBlock
}

// measure lists the body of b, and counts what a copy without the branch would hold.
func (p *threader) measure(b ir.Block) (size, markers int, ok bool) {
	f, term := p.Func, p.Func.Last(b)
	p.place = scratch.Extend(p.place, f.NumValues())
	for v := f.First(b); v != term; v = f.Next(v) {
		if len(p.body) == maxThreadedBlock || f.Op(v).IsPad() || f.IsPinned(v) {
			return 0, 0, false
		}
		p.place[v], p.body = int32(len(p.body)), append(p.body, v)
	}
	var onlyForBranch uint64
	for i, v := range slices.Backward(p.body) {
		switch user := f.FirstUser(v); {
		case f.Op(v) == ir.OpPhi:
		case f.IsMarker(v):
			markers++
		case f.HasOneUse(v) && f.IsRemovable(v) && f.BlockOf(user) == b && (user == term || onlyForBranch>>p.place[user]&1 != 0):
			onlyForBranch |= 1 << i
		default:
			size++
		}
	}
	return size, markers, true
}

// isRepairable reports whether the values of b are live over few enough edges.
func (p *threader) isRepairable(b ir.Block) bool {
	f, budget := p.Func, maxRepair
	p.visited = scratch.Extend(p.visited, f.NumBlocks())
	for _, v := range p.body {
		p.search++
		p.visited[b], p.work = p.search, p.work[:0]
		for u := range f.Uses(v) {
			if budget--; budget < 0 {
				return false
			}
			p.work.Push(f.UseBlock(u))
		}
		for len(p.work) > 0 {
			if live := p.work.Pop(); p.visited[live] != p.search {
				if budget -= len(f.Preds(live)); budget < 0 {
					return false
				}
				p.visited[live] = p.search
				for _, e := range f.Preds(live) {
					p.work.Push(e.Block)
				}
			}
		}
	}
	return true
}

// copyFor sends routes with one destination through a new copy of b.
func (p *threader) copyFor(b ir.Block, routes []route) {
	f := p.Func
	clone, first := f.NewBlockAfter(routes[0].from.Block), len(p.images)
	p.copies = append(p.copies, clone)
	image := func(v ir.Value) ir.Value {
		if f.BlockOf(v) == b {
			return p.images[first+int(p.place[v])]
		}
		return v
	}
	for _, v := range p.body {
		if f.Op(v) == ir.OpPhi {
			p.images = append(p.images, p.mergedInput(v, routes))
		} else {
			p.images = append(p.images, p.copyInst(clone, v, image))
		}
	}
	for _, r := range routes {
		f.RedirectEdge(r.from.Block, int(r.from.Index), clone)
	}
	for _, v := range p.images[first:] {
		if f.Op(v) == ir.OpPhi && f.BlockOf(v) == 0 {
			f.Prepend(clone, v)
		}
	}
	term, exits := f.Last(b), []int{routes[0].exit, 1}[:1]
	if exits[0] == undecided {
		exits = []int{0, 1}
		f.AtEnd(clone).CondBr(image(f.Arg(term, 0)), f.Succ(b, 0), f.Succ(b, 1))
		p.Count(threadBranch)
	} else {
		f.AtEnd(clone).Br(routes[0].to)
		p.Add(threadEdge, len(routes))
	}
	f.SetLocation(f.Last(clone), f.Location(term))
	f.SetAttachment(f.Last(clone), "llvm.loop", f.Attachment(term, "llvm.loop"))
	for i, exit := range exits {
		for phi := range f.Phis(f.Succ(b, exit)) {
			f.SetArg(phi, int(f.Succs(clone)[i].Index), image(incoming(f, phi, f.Succs(b)[exit])))
		}
	}
}

// mergedInput returns what a phi gets over the routes: one value, or a phi that is in no block yet.
func (p *threader) mergedInput(phi ir.Value, routes []route) ir.Value {
	f := p.Func
	input := func(r route) ir.Value { return incoming(f, phi, f.Succs(r.from.Block)[r.from.Index]) }
	if !slices.ContainsFunc(routes, func(r route) bool { return input(r) != input(routes[0]) }) {
		return input(routes[0])
	}
	merged := f.NewInst(ir.OpPhi, f.Type(phi))
	for _, r := range routes {
		f.AppendArg(merged, input(r))
	}
	return merged
}

func (p *threader) copyInst(into ir.Block, v ir.Value, image func(ir.Value) ir.Value) ir.Value {
	f := p.Func
	clone := f.CloneInst(v)
	for i, arg := range f.Args(clone) {
		f.SetArg(clone, i, image(arg))
	}
	if c := fold.Inst(f, clone, f.Args(clone)); c != 0 {
		f.Erase(clone)
		return c
	}
	f.Append(into, clone)
	return clone
}

// repair makes each use of a value of b elsewhere refer to whichever copy reaches it.
func (p *threader) repair(b ir.Block) {
	f, ssa := p.Func, pass.Shared[construct.Builder](p.Context)
	ssa.Reset(f)
	for i, v := range p.body {
		p.uses = p.uses[:0]
		for u := range f.Uses(v) {
			if f.UseBlock(u) != b {
				p.uses = append(p.uses, u)
			}
		}
		if len(p.uses) == 0 {
			continue
		}
		ssa.Begin(f.Type(v))
		ssa.Define(b, v)
		for j, clone := range p.copies {
			ssa.Define(clone, p.images[j*len(p.body)+i])
		}
		for _, u := range p.uses {
			f.SetUse(u, ssa.AtEnd(f.UseBlock(u)))
		}
	}
	ssa.Finish()
}
