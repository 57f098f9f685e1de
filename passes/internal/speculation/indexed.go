package speculation

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/pass"
)

// maxIndexed bounds the items of a tuple, and the fields of a scope, that are dropped.
const maxIndexed = 64

// An indexedDropper removes the objects that only pass values from one place
// in the function to another: the tuple of its arguments, and the scope of its variables.
type indexedDropper struct {
	*pass.Context
	objects  []ir.Value
	pointers []field
	accesses []field
	markers  []ir.Value
	slots    []ir.Value
}

// A field is a place in a scope, and the instruction that points at it or accesses it.
type field struct {
	inst   ir.Value
	offset int64
}

func (p *indexedDropper) run(c *pass.Context) {
	f, returnsTwice := c.Func, false
	p.Context, p.slots = c, p.slots[:0]
	p.objects = collect(f, c.Dominators().ReversePostorder(), p.objects, func(v ir.Value) bool {
		op := f.Op(v)
		return op == ir.OpNew || op == ir.OpTuple || f.Operator(v) == ir.DynTuple && f.Type(v) == ir.Ptr
	})
	asked := false
	for _, v := range p.objects {
		if f.Op(v) != ir.OpNew {
			p.dropTuple(v)
			continue
		}
		if !p.traceScope(v) {
			continue
		}
		// A second return finds the latest contents of an object, but not of an SSA value.
		if !asked {
			asked, returnsTwice = true, mayReturnTwice(f)
		}
		if !returnsTwice {
			p.dropScope(v)
		}
	}
	if len(p.slots) > 0 {
		pass.Shared[construct.Promoter](c).Promote(f, c.Analyses, p.slots)
	}
}

func mayReturnTwice(f *ir.Func) bool {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if op := f.Op(v); op.IsCall() && !op.IsRuntime() && f.CallPromises(v).Has(ir.ReturnsTwice) {
				return true
			}
		}
	}
	return false
}

func (p *indexedDropper) newSlot(t ir.Type) ir.Value {
	f := p.Func
	return f.Before(f.First(f.Entry())).Alloca(t)
}

func (p *indexedDropper) dropTuple(tuple ir.Value) {
	f := p.Func
	n := len(f.CallArgs(tuple))
	for user := range f.Users(tuple) {
		op := f.Op(user)
		if op != ir.OpItem && op != ir.OpUse && op != ir.OpCheckNil && (op != ir.OpUnbox || f.Type(user) != ir.I64) {
			return
		}
	}
	if n > maxIndexed {
		return
	}
	var array ir.Value
	for user := f.FirstUser(tuple); user != 0; user = f.FirstUser(tuple) {
		switch op := f.Op(user); {
		case op == ir.OpUnbox:
			f.Replace(user, f.Int(ir.I64, int64(n)))
		case op == ir.OpUse: // what was known of the tuple may have been known of its items
			p.useItems(tuple, user)
		case op != ir.OpItem:
			f.Erase(user)
		case f.Op(f.Arg(user, 1)) == ir.OpInt && f.Bits(f.Arg(user, 1)) < uint64(n):
			f.Replace(user, f.Arg(tuple, int(f.Bits(f.Arg(user, 1)))))
		default:
			if array == 0 {
				array = p.spill(tuple, n)
			}
			b := f.Before(user)
			f.Replace(user, b.Load(ir.Ptr, b.GEP(ir.InBounds, ir.Ptr, array, b.Resize(f.Arg(user, 1), ir.I64, false))))
		}
	}
	f.Erase(tuple)
	p.Count(droppedArguments)
}

func (p *indexedDropper) useItems(tuple, marker ir.Value) {
	f := p.Func
	for i := range f.CallArgs(tuple) {
		markClassUse(f.Before(marker), f.Arg(tuple, i))
	}
	f.Erase(marker)
}

// spill puts the items of a tuple in an array in the frame, for an index that is not constant.
func (p *indexedDropper) spill(tuple ir.Value, n int) ir.Value {
	f := p.Func
	array, b := p.newSlot(f.Module.ArrayType(ir.Ptr, uint64(n))), f.Before(tuple)
	for i := range n {
		b.Store(f.Arg(tuple, i), b.Offset(ir.InBounds, array, int64(i)*wordSize))
	}
	return array
}

// traceScope reports whether an object is only loaded and stored, at constant
// places that do not overlap, each with one type. It sorts the accesses by place.
func (p *indexedDropper) traceScope(object ir.Value) bool {
	f := p.Func
	p.pointers, p.accesses, p.markers = append(p.pointers[:0], field{object, 0}), p.accesses[:0], p.markers[:0]
	for i := 0; i < len(p.pointers); i++ {
		for u := range f.Uses(p.pointers[i].inst) {
			if !p.traceUse(u, p.pointers[i].offset) {
				return false
			}
		}
	}
	size, known := objectSize(f, object)
	slices.SortStableFunc(p.accesses, func(x, y field) int { return cmp.Compare(x.offset, y.offset) })
	end, fields := int64(0), 0
	for i, a := range p.accesses {
		t := fieldType(f, a.inst)
		if i > 0 && p.accesses[i-1].offset == a.offset && fieldType(f, p.accesses[i-1].inst) == t {
			continue
		}
		if fields++; a.offset < end || a.offset > 1<<32 || !f.Module.HasFixedSize(t) {
			return false
		}
		end = a.offset + max(int64(f.Module.StoreSize(t)), 1)
	}
	return known && uint64(end) <= size && fields <= maxIndexed
}

func fieldType(f *ir.Func, access ir.Value) ir.Type {
	if f.Op(access) == ir.OpTransition {
		return ir.Ptr
	}
	return f.AccessType(access)
}

func (p *indexedDropper) traceUse(u ir.Use, offset int64) bool {
	f := p.Func
	switch user := f.User(u); f.Op(user) {
	case ir.OpGEP:
		n, known := f.ConstantOffset(user)
		p.pointers = append(p.pointers, field{user, offset + n})
		return known && f.Type(user) == ir.Ptr
	case ir.OpLoad, ir.OpStore:
		p.accesses = append(p.accesses, field{user, offset})
		return !f.IsOrdered(user) && (f.Op(user) == ir.OpLoad || f.UseIndex(u) == 1)
	case ir.OpTransition:
		p.accesses = append(p.accesses, field{user, offset})
		return f.UseIndex(u) == 0
	case ir.OpUse, ir.OpCheckNil:
		p.markers = append(p.markers, user)
		return f.Arg(user, 0) == p.pointers[0].inst
	}
	return false
}

func (p *indexedDropper) dropScope(object ir.Value) {
	f := p.Func
	var slot ir.Value
	for i, a := range p.accesses {
		if t := fieldType(f, a.inst); i == 0 || p.accesses[i-1].offset != a.offset {
			slot = p.newSlot(t)
			f.Before(object).Store(f.Zero(t), slot)
			p.slots = append(p.slots, slot)
		}
		if f.Op(a.inst) == ir.OpTransition {
			f.Before(a.inst).Store(f.Arg(a.inst, 1), slot)
			f.Erase(a.inst)
		} else {
			f.SetArg(a.inst, f.NumArgs(a.inst)-1, slot)
		}
	}
	for _, v := range p.markers {
		f.Erase(v)
	}
	for _, pointer := range slices.Backward(p.pointers) {
		f.Erase(pointer.inst)
	}
	p.Count(droppedScope)
}
