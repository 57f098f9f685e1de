package ownership

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// A retain cancels against the releases that end every path from it, if no other
// path leads to them and nothing on the way can tell. Less can tell while an
// outer reference keeps the object alive: a callee sees only that there is one.

// A visit is a block of a search, and how many edges have led to it.
type visit struct {
	block ir.Block
	edges int
}

// A reach says what a search for releases may cross.
type reach uint8

const (
	unobserved reach = iota // nothing that looks at a count
	calls                   // also callees, and releases of other objects
	anything                // all but the end of the function
)

// An outcome is how the scan of a block ended.
type outcome uint8

const (
	blocked outcome = iota
	found
	passed
)

func (p *counter) startSearch() { p.steps, p.visits = maxSearch, p.visits[:0] }

func (p *counter) step() bool {
	p.steps--
	return p.steps > 0 && p.Afford(1)
}

func (p *counter) arrive(edges []ir.Edge) bool {
	for _, e := range edges {
		if !p.step() {
			return false
		}
		if i := slices.IndexFunc(p.visits, func(v visit) bool { return v.block == e.Block }); i >= 0 {
			p.visits[i].edges++
		} else {
			p.visits = append(p.visits, visit{e.Block, 1})
		}
	}
	return true
}

// closes takes root from the pairs that are open, and reports whether it was there.
func (p *counter) closes(root ir.Value) bool {
	i := slices.Index(p.open, root)
	if i >= 0 {
		p.open = slices.Delete(p.open, i, i+1)
	}
	return i >= 0
}

// areDistinct reports whether two roots cannot be one object.
func (p *counter) areDistinct(x, y ir.Value) bool {
	a, b := p.f.Op(x), p.f.Op(y)
	return x != y && (a.IsAllocation() && (b.IsAllocation() || b == ir.OpParam) || a == ir.OpParam && b.IsAllocation())
}

// findReleases reports whether every path from first comes to a release of root, and lists those in
// p.releases. Unless it may cross anything, they must be reached in no other way.
func (p *counter) findReleases(first, root ir.Value, r reach) bool {
	f, home := p.f, p.f.BlockOf(first)
	p.startSearch()
	p.releases = p.releases[:0]
	for i := 0; ; i++ {
		if o := p.scanDown(first, root, r); o == blocked || o == passed && !p.arrive(f.Succs(f.BlockOf(first))) {
			return false
		}
		if i == len(p.visits) {
			break
		}
		first = f.First(p.visits[i].block)
	}
	return r == anything || len(p.releases) > 0 &&
		!slices.ContainsFunc(p.visits, func(v visit) bool { return v.block == home || v.edges != len(f.Preds(v.block)) })
}

func (p *counter) scanDown(v, root ir.Value, r reach) outcome {
	f := p.f
	for p.open = p.open[:0]; v != 0; v = f.Next(v) {
		switch op := f.Op(v); {
		case !p.step():
			return blocked
		case op == ir.OpRetain:
			p.open = append(p.open, p.counted(v))
		case op == ir.OpRelease && p.closes(p.counted(v)): // so it is not the last
		case op == ir.OpRelease && p.counted(v) == root:
			p.releases = append(p.releases, v)
			return found
		case p.leaves(v), r == unobserved && p.observes(v),
			r == calls && (op == ir.OpUnique || op == ir.OpRelease && !p.areDistinct(p.counted(v), root)):
			return blocked
		}
	}
	return passed
}

// everyPathUp scans back from v along every path, until each has found what it looks for.
func (p *counter) everyPathUp(v ir.Value, scan func(last ir.Value) outcome) bool {
	f := p.f
	p.startSearch()
	b, last := f.BlockOf(v), f.Prev(v)
	for i := 0; ; i++ {
		if o := scan(last); o == blocked || o == passed && (b == f.Entry() || !p.arrive(f.Preds(b))) {
			return false
		}
		if i == len(p.visits) {
			return true
		}
		b = p.visits[i].block
		last = f.Last(b)
	}
}

// scanForHold looks up a block for a reference to root that no release since could have given up.
func (p *counter) scanForHold(v, root ir.Value) outcome {
	f := p.f
	for p.open = p.open[:0]; v != 0; v = f.Prev(v) {
		switch op := f.Op(v); {
		case !p.step():
			return blocked
		case op == ir.OpRelease && !p.areDistinct(p.counted(v), root):
			p.open = append(p.open, p.counted(v))
		case op == ir.OpRetain && p.closes(p.counted(v)):
		case len(p.open) == 0 && (op == ir.OpRetain && p.counted(v) == root || v == root && (op.IsAllocation() || isOwnedCall(f, v))):
			return found
		case v == root:
			return blocked
		}
	}
	if len(p.open) > 0 {
		return blocked
	}
	return passed
}

func (p *counter) eraseAll(list []ir.Value) {
	for _, v := range list {
		p.Erase(v)
	}
}

func (p *counter) pair(retain ir.Value) ir.Value {
	if !p.findReleases(p.f.Next(retain), p.counted(retain), unobserved) {
		return 0
	}
	p.eraseAll(p.releases)
	return p.Erase(retain)
}

// The outer reference must be released later. One that is not may have been handed to a callee, or stored.
func (p *counter) nestedPair(retain ir.Value) ir.Value {
	f, root := p.f, p.counted(retain)
	if !p.everyPathUp(retain, func(last ir.Value) outcome { return p.scanForHold(last, root) }) || !p.findReleases(f.Next(retain), root, calls) {
		return 0
	}
	p.values = append(p.values[:0], p.releases...)
	for _, release := range p.values {
		if !p.findReleases(f.Next(release), root, anything) {
			return 0
		}
	}
	p.eraseAll(p.values)
	return p.Erase(retain)
}

// A retain before a branch, one side of which only releases it again, moves to the other side.
func (p *counter) partialPair(retain ir.Value) ir.Value {
	f, root := p.f, p.counted(retain)
	end := f.Next(retain)
	for n := 0; n < maxMove && f.Op(end) == ir.OpRetain; n++ {
		end = f.Next(end)
	}
	if f.Op(end) != ir.OpCondBr {
		return 0
	}
	sides := f.Succs(f.BlockOf(retain))
	if len(f.Preds(sides[0].Block)) > 1 || len(f.Preds(sides[1].Block)) > 1 {
		return 0
	}
	for i, side := range sides {
		if p.findReleases(f.First(side.Block), root, unobserved) {
			p.eraseAll(p.releases)
			f.InsertBefore(retain, f.FirstNonPhi(sides[1-i].Block))
			return retain
		}
	}
	return 0
}
