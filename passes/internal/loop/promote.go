package loop

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// maxPromotionExits is the most exits of a loop that each get a store.
const maxPromotionExits = 8

// promote keeps each location that only the loop's own loads and stores touch in a value. One load before
// the loop takes the place of its loads. If other threads cannot tell, one store at each exit takes that of its stores.
func (p *licm) promote() {
	f := p.Func
	if len(p.writers)+len(p.others) > maxAccesses {
		return
	}
	p.others = slices.DeleteFunc(p.others, func(v ir.Value) bool { return !p.loop.Defines(v) })
	for i, store := range p.writers {
		if f.Op(store) != ir.OpStore || f.IsOrdered(store) || p.loop.Defines(f.Pointer(store)) {
			continue
		}
		sameAddress := func(v ir.Value) bool { return f.Op(v) == ir.OpStore && f.Pointer(v) == f.Pointer(store) }
		if t := f.AccessType(store); !t.IsAggregate() && f.Module.HasFixedSize(t) && !slices.ContainsFunc(p.writers[:i], sameAddress) {
			p.tryToPromote(store)
		}
	}
}

func (p *licm) tryToPromote(store ir.Value) {
	f := p.Func
	location := p.findGroup(store)
	isOutsider := func(v ir.Value) bool { return f.Op(v) != ir.OpErased && !slices.Contains(p.group, v) }
	if slices.ContainsFunc(p.writers, func(v ir.Value) bool { return isOutsider(v) && p.aliases.MayWrite(v, &location) }) {
		return
	}
	align := analysis.Readable(f, f.Pointer(store), location.Size)
	if f.Attrs().Has(ir.Sanitized) {
		align = 0
	}
	var tag ir.MD
	stored := false // on every way through the loop
	for _, v := range p.group {
		if slices.Contains(p.certain, v) {
			align, tag, stored = max(align, f.Align(v), 1), f.Attachment(v, "tbaa"), true
		}
	}
	if slices.ContainsFunc(p.group, func(v ir.Value) bool { return f.Attachment(v, "tbaa") != tag }) {
		tag = 0
	}
	if align == 0 {
		return
	}

	sees := func(v ir.Value) bool {
		return isOutsider(v) && (p.aliases.MayRead(v, &location) || p.aliases.MayExpose(v, &location))
	}
	private := f.Op(location.Object) == ir.OpAlloca && p.aliases.IsPrivate(location.Object)
	lane := f.Module.Scalar(f.AccessType(store))
	fillsBytes := !lane.IsInt() || lane.Bits()%8 == 0 // or to store back what was loaded would lose the other bits
	mayStore := (stored || (private && fillsBytes)) && !p.isCoroutine
	sinks := mayStore && !slices.ContainsFunc(p.writers, sees) && !slices.ContainsFunc(p.others, sees) && p.findExits()
	if sinks || slices.ContainsFunc(p.group, func(v ir.Value) bool { return f.Op(v) == ir.OpLoad }) {
		p.rewriteGroup(access{f.Pointer(store), f.AccessType(store), align, tag}, sinks)
		p.Count(promotedMemory)
	}
}

// findGroup lists the accesses that are just like a store, and returns what they all promise.
func (p *licm) findGroup(store ir.Value) analysis.Location {
	f, location := p.Func, p.aliases.Accessed(store)
	p.group = p.group[:0]
	for _, list := range [...][]ir.Value{p.writers, p.others} {
		for _, v := range list {
			if isAccessOf(f, v, f.Pointer(store)) && f.AccessType(v) == f.AccessType(store) && !f.IsOrdered(v) {
				other := p.aliases.Accessed(v)
				location.Intersect(&other)
				p.group = append(p.group, v)
			}
		}
	}
	return location
}

func isAccessOf(f *ir.Func, v, pointer ir.Value) bool {
	return (f.Op(v) == ir.OpLoad || f.Op(v) == ir.OpStore) && f.Pointer(v) == pointer
}

// findExits reports whether a store can stand on every way out of the loop. A loop with none must keep its stores.
func (p *licm) findExits() bool {
	f := p.Func
	p.exits = p.exits[:0]
	for _, exit := range p.loop.Exits() {
		if slices.Contains(p.exits, exit) {
			continue
		}
		shared := slices.ContainsFunc(f.Preds(exit), func(e ir.Edge) bool { return !p.loop.Contains(e.Block) })
		if shared || f.IsPadBlock(exit) || len(p.exits) == maxPromotionExits {
			return false
		}
		p.exits = append(p.exits, exit)
	}
	return len(p.exits) > 0
}

// An access is what the new loads and stores are like.
type access struct {
	pointer ir.Value
	typ     ir.Type
	align   uint64
	tag     ir.MD
}

func (a access) finish(f *ir.Func, v ir.Value) ir.Value {
	f.SetAlign(v, a.align)
	f.SetAttachment(v, "tbaa", a.tag)
	return v
}

func (p *licm) rewriteGroup(a access, sinks bool) {
	f, ssa := p.Func, &p.builder
	first := a.finish(f, f.Before(f.Last(p.loop.preheader)).Load(a.typ, a.pointer))
	ssa.Reset(f)
	ssa.Begin(a.typ)
	ssa.Define(p.loop.preheader, first)
	// A stored value may be a load that is about to go, so each gets a stand-in until they have.
	var standIns []ir.Value
	for _, v := range p.group { // the stores come first, in the order of their blocks
		if f.Op(v) == ir.OpStore {
			standIn := f.Before(v).Freeze(f.Arg(v, 0))
			ssa.Define(f.BlockOf(v), standIn)
			standIns = append(standIns, standIn)
		}
	}
	stores, loads := p.group[:len(standIns)], p.group[len(standIns):]
	for _, load := range loads {
		if i := lastBefore(f, stores, load); i >= 0 {
			f.Replace(load, standIns[i])
		} else {
			f.Replace(load, ssa.AtStart(f.BlockOf(load)))
		}
	}
	if sinks {
		for _, exit := range p.exits {
			last := ssa.AtStart(exit)
			a.finish(f, f.Before(f.FirstNonPhi(exit)).Store(last, a.pointer))
		}
		for _, store := range stores {
			f.Erase(store)
		}
	}
	for _, standIn := range standIns {
		f.Replace(standIn, f.Arg(standIn, 0))
	}
	ssa.Finish()
	if !f.IsUsed(first) {
		f.Erase(first)
	}
}

// lastBefore returns the index of the last of the stores before v in its block, or -1.
func lastBefore(f *ir.Func, stores []ir.Value, v ir.Value) int {
	if !slices.ContainsFunc(stores, func(store ir.Value) bool { return f.BlockOf(store) == f.BlockOf(v) }) {
		return -1
	}
	for ; v != 0; v = f.Prev(v) {
		if f.Op(v) == ir.OpStore && slices.Contains(stores, v) {
			return slices.Index(stores, v)
		}
	}
	return -1
}
