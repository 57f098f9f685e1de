package speculation

import (
	"fmt"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

// maxSlotMarkers bounds the lifetime markers of a slot that a result skips.
const maxSlotMarkers = 8

// A resultForwarder hands a call the place that its result is copied to. That
// place is then written sooner, so nothing may see it meanwhile: neither the
// callee, nor the code up to the copy, nor whoever catches their unwinding.
type resultForwarder struct {
	*pass.Context
	aliases analysis.Aliases
	slots   []ir.Value

	asked, returnsTwice bool
}

// A relay is a slot that one call fills and one copy empties.
type relay struct {
	slot, call ir.Value
	arg        int
	load       ir.Value // if the copy is a store
	copy       ir.Value
	size       int64
	cleared    bool // by a memset, which only a call that fills the slot makes needless
}

func (p *resultForwarder) run(c *pass.Context) {
	f := c.Func
	p.Context, p.asked = c, false
	p.slots = collect(f, []ir.Block{f.Entry()}, p.slots, func(v ir.Value) bool { return f.Op(v) == ir.OpAlloca })
	p.aliases.Reset(f, c.Analyses)
	for _, slot := range p.slots {
		if r, ok := findRelay(f, slot); ok && p.startsAfresh(&r) {
			p.forward(&r)
		}
	}
}

func slotSize(f *ir.Func, slot ir.Value) (size int64, known bool) {
	if t := f.ElemType(slot); f.Module.HasFixedSize(t) && (f.NumArgs(slot) == 0 || f.IsInt(f.Arg(slot, 0), 1)) {
		return int64(f.Module.SizeOf(t)), f.Flags(slot) == 0
	}
	return 0, false
}

func slotAlign(f *ir.Func, slot ir.Value) uint64 {
	if align := f.Align(slot); align != 0 {
		return align
	}
	return f.Module.AlignOf(f.ElemType(slot))
}

func findRelay(f *ir.Func, slot ir.Value) (r relay, ok bool) {
	r.slot = slot
	if r.size, ok = slotSize(f, slot); !ok {
		return r, false
	}
	markers := 0
	for u := range f.Uses(slot) {
		switch user, i := f.User(u), f.UseIndex(u); {
		case f.IsLifetime(user) && markers < maxSlotMarkers:
			markers++
		case f.IsOrdered(user):
			return r, false
		case !r.cleared && f.Intrinsic(user) == ir.Memset:
			r.cleared = true
		case r.copy == 0 && f.Op(user) == ir.OpLoad && isStoredWhole(f, user, r.size):
			r.load, r.copy = user, f.FirstUser(user)
		case r.copy == 0 && (f.Intrinsic(user) == ir.Memcpy || f.Intrinsic(user) == ir.Memmove) && i == 1 && f.IsInt(f.Arg(user, 2), r.size):
			r.copy = user
		case r.call == 0 && f.Op(user) == ir.OpCall && f.Intrinsic(user) == ir.NotIntrinsic && i < len(f.CallArgs(user)):
			r.call, r.arg = user, i
		default:
			return r, false
		}
	}
	return r, r.call != 0 && r.copy != 0 && f.ArgPromises(r.call, r.arg).Facts&(ir.NoCapture|ir.ByVal|ir.Returned) == ir.NoCapture
}

func isStoredWhole(f *ir.Func, load ir.Value, size int64) bool {
	store, t := f.FirstUser(load), f.Type(load)
	return f.HasOneUse(load) && f.Op(store) == ir.OpStore && f.Arg(store, 0) == load && !f.IsOrdered(store) &&
		f.Module.HasFixedSize(t) && int64(f.Module.StoreSize(t)) == size
}

// startsAfresh reports whether it cannot matter what the slot held before the call.
func (p *resultForwarder) startsAfresh(r *relay) bool {
	f := p.Func
	filled, ok := f.Module.AttrSet(f.CallSignature(r.call).Param(r.arg)).Find("initializes")
	return ok && filled.Arg == fmt.Sprintf("((0, %d))", r.size) ||
		!r.cleared && (f.ArgPromises(r.call, r.arg).Has(ir.StructRet) || p.aliases.NeverFollows(r.call, r.copy))
}

func (p *resultForwarder) forward(r *relay) {
	f := p.Func
	pointer, why := f.Arg(r.copy, 0), directResult
	if r.load != 0 {
		pointer, why = f.Pointer(r.copy), directLoadedResult
	}
	target := p.aliases.At(pointer, r.size)
	if target.Index != 0 || target.Base == r.slot || f.Type(pointer) != f.Type(r.slot) || !p.hasRoom(r, &target) {
		return
	}
	unseen, madeLater := p.isUnseen(r, &target)
	if !unseen {
		return
	}
	if madeLater {
		f.InsertBefore(target.Base, r.call)
	} else if f.Op(target.Base) == ir.OpAlloca {
		f.SetAlign(target.Base, max(slotAlign(f, target.Base), slotAlign(f, r.slot)))
	}
	f.SetArg(r.call, r.arg, f.Before(r.call).Offset(ir.InBounds, target.Base, target.Offset))
	f.KeepAttachments(r.call, func(a ir.Attachment) bool { return a.Kind != "tbaa" && a.Kind != "noalias" && a.Kind != "alias.scope" })
	f.Erase(r.copy)
	for user := f.FirstUser(r.slot); user != 0; user = f.FirstUser(r.slot) {
		f.Erase(user)
	}
	f.Erase(r.slot)
	p.Count(why)
}

// hasRoom reports whether the target can be written as soon as its object exists, and is aligned as the slot is.
func (p *resultForwarder) hasRoom(r *relay, target *analysis.Location) bool {
	f, object, need := p.Func, target.Base, slotAlign(p.Func, r.slot)
	var size int64
	align := need
	switch f.Op(object) {
	case ir.OpAlloca:
		if n, known := slotSize(f, object); known && f.BlockOf(object) == f.Entry() {
			size = n
		}
	case ir.OpNew:
		if n, known := objectSize(f, object); known && f.IsConst(f.Arg(object, 0)) {
			size, align = int64(n), ir.ObjectAlign
		}
	case ir.OpParam:
		attrs := f.ParamAttrs(object)
		if attrs.Lists("writable") || attrs.Has(ir.StructRet) {
			size, align = int64(attrs.Dereferenceable), max(attrs.Align, 1)
		}
		if attrs.Has(ir.StructRet) && f.Module.HasFixedSize(attrs.Pointee) {
			size = max(size, int64(f.Module.SizeOf(attrs.Pointee)))
		}
	}
	return target.Offset >= 0 && r.size > 0 && target.Offset <= size-r.size && align >= need && uint64(target.Offset)%need == 0
}

// isUnseen reports whether nothing from the call to the copy can see the target, and whether its object is made there.
func (p *resultForwarder) isUnseen(r *relay, target *analysis.Location) (unseen, madeLater bool) {
	f, v := p.Func, r.copy
	loaded := r.load == 0
	for range maxBetween {
		switch v = f.Prev(v); {
		case v == 0:
			return false, false
		case v == r.load:
			loaded = true
		case v == target.Base:
			madeLater = true
		case f.Intrinsic(v) == ir.Memset && f.Arg(v, 0) == r.slot, f.IsLifetime(v) && f.LifetimeSlot(v) == r.slot && (loaded || f.Intrinsic(v) == ir.LifetimeStart):
			return false, false
		case !madeLater && p.sees(v, target):
			return false, false
		case v == r.call:
			return loaded && (!madeLater || f.Op(target.Base) == ir.OpNew), madeLater
		}
	}
	return false, false
}

func (p *resultForwarder) sees(v ir.Value, target *analysis.Location) bool {
	return p.aliases.MayRead(v, target) || p.aliases.MayWrite(v, target) || p.aliases.MayExpose(v, target) && !p.diesOnUnwind(target.Base)
}

// diesOnUnwind reports whether an object is the function's own result, which nobody reads unless it returns.
func (p *resultForwarder) diesOnUnwind(object ir.Value) bool {
	f := p.Func
	if f.Op(object) != ir.OpParam {
		return false
	}
	if !f.ParamAttrs(object).Lists("dead_on_unwind") {
		return false
	}
	if !p.asked {
		p.asked, p.returnsTwice = true, mayReturnTwice(f)
	}
	return !p.returnsTwice
}
