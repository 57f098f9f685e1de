package dispatch

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	boxSlot pass.Rewrite = iota
	objectSlot
	closureSlot
)

// BoxToAlloca follows every value that may hold the address of an allocation.
// If none of them leaves the function on any path, and only its contents are
// used, the allocation becomes a slot, which sroa may then take apart.
//
// One slot serves every trip round a loop, so no address may outlive its trip.
// Only a phi could carry it that far, and not one that the allocation dominates.
var BoxToAlloca = pass.Info{
	Name:     "box-to-alloca",
	Summary:  "Turn boxes, objects and closures that do not escape into stack slots",
	Options:  []pass.Option{{Name: "max-bytes", Summary: "The size of the largest slot", Default: 1024, Max: maxFrameGrowth}},
	Rewrites: []string{boxSlot: "box", objectSlot: "object", closureSlot: "closure"},
	New:      func() pass.Pass { return new(stacker) },
}

const (
	maxFrameGrowth = 64 << 10 // bytes, for all the slots of one run
	usesPerValue   = 8        // that a run may visit, for each value of the function
	plainAttribute = `"rt.plain"`
)

type stacker struct {
	*pass.Context
	f     *ir.Func
	steps int

	allocations []ir.Value
	resumes     []ir.Value // calls that may return twice
	lastCycle   []int      // by position in reverse postorder: the latest block that leads back to it or before

	holders []ir.Value // of the address of one allocation
	holds   []ir.Value // by value: the allocation for which it was last listed
	readers []ir.Value // operations that must become loads, and calls
	fields  []ir.Type
}

func (p *stacker) Run(c *pass.Context) {
	f := c.Func
	if !f.MayHave(ir.OpBox, ir.OpNew, ir.OpClosureMake) {
		return
	}
	p.Context, p.f, p.steps, p.holds = c, f, usesPerValue*f.NumValues(), reuse.Zeroed(p.holds, f.NumValues())
	p.survey()
	room := uint64(maxFrameGrowth)
	for _, v := range p.allocations {
		if t := p.slotType(v); t != 0 && f.Module.SizeOf(t) <= min(room, uint64(c.Option(0))) && p.staysLocal(v) {
			room -= f.Module.SizeOf(t)
			p.convert(v, t)
		}
	}
}

func (p *stacker) survey() {
	f, dom := p.f, p.Dominators()
	p.allocations, p.resumes, p.lastCycle = p.allocations[:0], p.resumes[:0], p.lastCycle[:0]
	last := -1
	for _, b := range dom.ReversePostorder() {
		for _, e := range f.Preds(b) {
			if dom.Reachable(e.Block) && dom.Position(e.Block) >= dom.Position(b) {
				last = max(last, dom.Position(e.Block))
			}
		}
		p.lastCycle = scratch.Extend(p.lastCycle, dom.Position(b)+1)
		p.lastCycle[dom.Position(b)] = last
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op == ir.OpBox, op == ir.OpNew, op == ir.OpClosureMake:
				p.allocations = append(p.allocations, v)
			case (op == ir.OpCall || op == ir.OpInvoke) && f.CallPromises(v).Has(ir.ReturnsTwice):
				p.resumes = append(p.resumes, v)
			}
		}
	}
}

// slotType returns 0 for an object whose size is not known. No two objects share an address, so none is empty.
func (p *stacker) slotType(v ir.Value) (t ir.Type) {
	f, m := p.f, p.f.Module
	switch size, known := f.IntValue(f.Arg(v, 1)); {
	case f.Op(v) == ir.OpBox:
		t = f.Type(f.Arg(v, 1))
	case f.Op(v) == ir.OpClosureMake:
		t = layoutOf(f, v, &p.fields)
	case known && 0 <= size && size <= maxFrameGrowth:
		t = m.ArrayType(ir.I8, uint64(size))
	default:
		return 0
	}
	if m.SizeOf(t) == 0 {
		return m.ArrayType(ir.I8, 1)
	}
	return t
}

func (p *stacker) staysLocal(object ir.Value) bool {
	f := p.f
	// A slot need not keep what was written between the two returns of a call.
	if len(p.resumes) > 1 || len(p.resumes) == 1 && !p.Dominators().AvailableAtStart(p.resumes[0], f.BlockOf(object)) {
		return false
	}
	p.holders, p.readers = append(p.holders[:0], object), p.readers[:0]
	for i := 0; i < len(p.holders); i++ {
		for use := range f.Uses(p.holders[i]) {
			if p.steps--; p.steps < 0 || !p.follow(object, use) {
				return false
			}
		}
	}
	return true
}

// follow reports whether a use of something that holds the object's address keeps it local.
func (p *stacker) follow(object ir.Value, use ir.Use) bool {
	f := p.f
	user, i := f.User(use), f.UseIndex(use)
	switch op := f.Op(user); {
	case op.IsCall() && i >= len(f.CallArgs(user)), op == ir.OpPhi && !p.isSameTrip(object, user):
		return false
	case op == ir.OpUnbox, op == ir.OpClosureCode:
		p.readers = append(p.readers, user)
	case op == ir.OpGEP, op == ir.OpPhi, op == ir.OpSelect, op == ir.OpConvert, op == ir.OpInsertValue,
		op == ir.OpExtractValue, op == ir.OpIfaceMake && i == dataField, op == ir.OpIfaceData:
		p.holds = scratch.Extend(p.holds, int(user)+1)
		if t := f.Type(user); p.holds[user] != object && !t.IsInt() && !t.IsFloat() {
			p.holds[user], p.holders = object, append(p.holders, user)
		}
	case op == ir.OpCall, op == ir.OpInvoke:
		p.readers = append(p.readers, user)
		return analysis.CaptureBy(f, use) == analysis.CapturesNothing && !f.IsLifetime(user) && !f.Has(user, ir.MustTail) &&
			(f.Intrinsic(user) != ir.NotIntrinsic || isPlain(f, user, i))
	default:
		return analysis.CaptureBy(f, use) <= analysis.CapturesAddress
	}
	return true
}

func (p *stacker) isSameTrip(object, phi ir.Value) bool {
	dom := p.Dominators()
	position := dom.Position(p.f.BlockOf(object))
	return p.lastCycle[position] < position || dom.Reachable(p.f.BlockOf(phi)) && dom.AvailableAtStart(object, p.f.BlockOf(phi))
}

// isPlain reports whether a callee promises to take an argument for mere bytes, and not for an object with a type and a count.
func isPlain(f *ir.Func, call ir.Value, i int) bool {
	m := f.Module
	if _, promised := m.AttrSet(f.CallSignature(call).Param(i)).Find(plainAttribute); promised {
		return true
	}
	callee := m.GlobalInfo(f.GlobalOf(f.Callee(call)))
	_, promised := m.AttrSet(m.Signature(callee.Sig).Param(i)).Find(plainAttribute)
	return promised && callee.ValueType == f.CallSignature(call).Type
}

func (p *stacker) convert(object ir.Value, t ir.Type) {
	f, m := p.f, p.f.Module
	for _, v := range p.readers {
		if op := f.Op(v); op == ir.OpUnbox || op == ir.OpClosureCode {
			load := f.Before(v).Load(f.Type(v), f.Arg(v, 0))
			f.SetAlign(load, min(f.Align(load), wordSize))
			f.Replace(v, load)
		} else if f.Has(v, ir.Tail) {
			f.SetFlags(v, f.Flags(v)&^ir.Tail)
		}
	}
	for _, v := range p.holders {
		if f.Op(v) == ir.OpConvert {
			f.Replace(v, f.Arg(v, 0))
		}
	}
	slot := f.Before(f.First(f.Entry())).Alloca(t)
	f.SetAlign(slot, max(f.Align(slot), ir.ObjectAlign))
	switch b := f.Before(object); f.Op(object) {
	case ir.OpBox:
		b.Store(f.Arg(object, 1), slot)
		p.Count(boxSlot)
	case ir.OpClosureMake:
		for i := range len(f.CallArgs(object)) {
			b.Store(f.Arg(object, i), b.Offset(ir.InBounds, slot, int64(m.OffsetOf(t, uint64(i)))))
		}
		p.Count(closureSlot)
	default:
		b.Intrinsic(ir.Memset, ir.Void, []ir.Type{ir.Ptr, ir.I64}, slot, f.Zero(ir.I8), f.Int(ir.I64, int64(m.SizeOf(t))), f.Bool(false))
		p.Count(objectSlot)
	}
	f.Replace(object, slot)
}
