package ownership

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/pass"
)

// Refcount removes the counting that nothing can observe. A count is observed
// by a release, which may free the object, by rt.unique, by unknown code, and by
// the caller. No release that may be the last is moved past a read or an
// effect, so every deinit runs where it did.
var Refcount = pass.Info{
	Name:     "refcount",
	Summary:  "Cancel retains against releases, shorten the rest, and erase what is only counted",
	Rewrites: append(combine.Names(countRules), "counted-invoke"),
	New: func() pass.Pass {
		p := new(counter)
		return combine.Bind(&p.Worklist, p, countRules)
	},
}

var countRules = []combine.Rule[*counter]{
	{Name: "uncounted", Ops: on(ir.OpRetain, ir.OpRelease, ir.OpUnique), Apply: (*counter).uncounted},
	{Name: "counted-object", Ops: on(ir.OpNew, ir.OpInstance, ir.OpBox, ir.OpClosureMake, ir.OpTuple, ir.OpConcat), Apply: (*counter).countedObject},
	{Name: "counted-call", Ops: on(ir.OpCall), Apply: (*counter).countedCall},
	{Name: "pair", Ops: on(ir.OpRetain), Apply: (*counter).pair},
	{Name: "nested-pair", Ops: on(ir.OpRetain), Apply: (*counter).nestedPair},
	{Name: "partial-pair", Ops: on(ir.OpRetain), Apply: (*counter).partialPair},
	{Name: "late-retain", Ops: on(ir.OpRetain), Apply: (*counter).lateRetain},
	{Name: "early-release", Ops: on(ir.OpRelease), Apply: (*counter).earlyRelease},
	{Name: "fresh-unique", Ops: on(ir.OpUnique), Apply: (*counter).freshUnique},
	{Name: "needless-depend", Ops: on(ir.OpDepend), Apply: (*counter).needlessDepend},
	{Name: "sunk-forward", Ops: on(ir.OpRefine, ir.OpConvert, ir.OpIfaceMake, ir.OpEnumMake), Apply: (*counter).sunkForward},
}

// countedInvoke changes edges, and so is no rule of the worklist.
var countedInvoke = pass.Rewrite(len(countRules))

const (
	maxRounds = 4   // a pair that goes may have stood in the way of an earlier one
	maxSearch = 256 // the instructions and edges of one search
	maxMove   = 32  // the instructions that one is moved past
	maxSink   = 8   // the blocks that one is moved through
)

type counter struct {
	combine.Worklist
	f *ir.Func

	steps    int        // left for this search
	visits   []visit    // its blocks
	releases []ir.Value // where it ended
	open     []ir.Value // the roots of the pairs that it is within, in its current block
	values   []ir.Value
}

func (p *counter) Run(c *pass.Context) {
	if p.f = c.Func; !p.f.MayHave(ir.OpRetain, ir.OpRelease, ir.OpUnique, ir.OpDepend) {
		return
	}
	for b := range p.f.Blocks() {
		if dropInvoke(p.f, b) {
			c.Count(countedInvoke)
		}
	}
	for range maxRounds {
		edits := p.f.Edits()
		if p.Worklist.Run(c); p.f.Edits() == edits {
			break
		}
	}
}

func (p *counter) counted(v ir.Value) ir.Value { return rootOf(p.f, p.f.Arg(v, 0)) }

func (p *counter) isUncounted(root ir.Value) bool {
	return p.f.Op(root) == ir.OpZero || p.f.ObjectOf(root).Global != 0
}

// observes reports whether v may look at a count, or free an object.
func (p *counter) observes(v ir.Value) bool {
	if op := p.f.Op(v); op == ir.OpRetain || op.IsAllocation() {
		return false
	}
	return p.f.Memory(v)&(ir.ReadsHidden|ir.WritesHidden|ir.WritesOther) != 0
}

// leaves reports whether the function may end at v, with counts that matter. After a failed check they do not.
func (p *counter) leaves(v ir.Value) bool {
	f, op := p.f, p.f.Op(v)
	return op == ir.OpRet || op.IsGuard() || f.Has(v, ir.MustTail) && op == ir.OpCall ||
		f.MayUnwind(v) && !op.IsCheck() && !f.Attrs().Has(ir.NoUnwind)
}

// Null and globals have no count.
func (p *counter) uncounted(v ir.Value) ir.Value {
	switch {
	case !p.isUncounted(p.counted(v)):
		return 0
	case p.f.Op(v) == ir.OpUnique:
		return p.f.Bool(false)
	}
	return p.Erase(v)
}

// A retain moves down to the first instruction that needs it. A stored pointer
// counts as that, since another thread could release it.
func (p *counter) lateRetain(retain ir.Value) ir.Value {
	f, gains := p.f, false
	v := f.Next(retain)
	for range maxMove {
		if f.Op(v).IsTerminator() || p.observes(v) || p.leaves(v) || f.Op(v) == ir.OpStore && !f.Type(f.Arg(v, 0)).IsInt() && !f.Type(f.Arg(v, 0)).IsFloat() {
			if !gains {
				break
			}
			f.InsertBefore(retain, v)
			return retain
		}
		gains, v = gains || f.Op(v) != ir.OpRetain, f.Next(v)
	}
	return 0
}

// A release moves up past arithmetic. It stays below every read, immutable ones too, whose object it could free.
func (p *counter) earlyRelease(release ir.Value) ir.Value {
	f, top := p.f, release
	for range maxMove {
		v := f.Prev(top)
		if v == 0 || v == f.Arg(release, 0) || !f.IsSpeculatable(v) || f.Memory(v) != ir.NoMemory {
			if top == release {
				break
			}
			f.InsertBefore(release, top)
			return release
		}
		top = v
	}
	return 0
}

// A dependence is needless on what never goes, on the value's own object, a second
// time, or if nothing could free the base before the value's last use.
func (p *counter) needlessDepend(v ir.Value) ir.Value {
	f := p.f
	value, base := f.Arg(v, 0), rootOf(f, f.Arg(v, 1))
	if p.isUncounted(base) || f.IsConst(value) || baseOf(f, value) == base ||
		f.Op(value) == ir.OpDepend && rootOf(f, f.Arg(value, 1)) == base || p.isAccessedAtOnce(v) {
		return value
	}
	return 0
}

// isAccessedAtOnce reports whether address only serves loads and stores that come before anything could be freed.
func (p *counter) isAccessedAtOnce(address ir.Value) bool {
	f := p.f
	p.values = append(p.values[:0], address)
	uses := p.countUses(address)
	for n, v := 0, f.Next(address); uses > 0; n, v = n+1, f.Next(v) {
		op := f.Op(v)
		if n == maxMove || op.IsTerminator() || p.observes(v) {
			return false
		}
		switch {
		case (op == ir.OpLoad || op == ir.OpStore) && slices.Contains(p.values, f.Pointer(v)):
			uses--
		case op == ir.OpGEP && slices.Contains(p.values, f.Arg(v, 0)):
			p.values, uses = append(p.values, v), uses-1+p.countUses(v)
		}
	}
	return true
}

// countUses stops counting at more than a move could pass.
func (p *counter) countUses(v ir.Value) (n int) {
	for range p.f.Uses(v) {
		if n++; n > maxMove {
			break
		}
	}
	return n
}

// A forwarding operation moves to the one block that uses it, if that can only be reached straight from it.
func (p *counter) sunkForward(v ir.Value) ir.Value {
	f := p.f
	to := f.BlockOf(f.FirstUser(v))
	if to == f.BlockOf(v) || f.IsPadBlock(to) {
		return 0
	}
	for user := range f.Users(v) {
		if f.BlockOf(user) != to || f.Op(user) == ir.OpPhi || !p.Afford(1) {
			return 0
		}
	}
	for n, b := 0, to; b != f.BlockOf(v); n++ {
		edge, sole := soleEdge(f, b)
		if b = edge.Block; !sole || n == maxSink || f.Op(v) == ir.OpRefine && p.mayFreeBelow(b, v) {
			return 0
		}
	}
	f.InsertBefore(v, f.FirstNonPhi(to))
	return v
}

// mayFreeBelow looks at what follows v in b, or at all of b.
func (p *counter) mayFreeBelow(b ir.Block, v ir.Value) bool {
	for last := p.f.Last(b); last != 0 && last != v; last = p.f.Prev(last) {
		if p.observes(last) || !p.Afford(1) {
			return true
		}
	}
	return false
}
