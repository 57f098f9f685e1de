package combine

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

var memoryRules = []rule{
	{"alignment", on(ir.OpLoad, ir.OpStore), anyType, (*combiner).alignment},
	{"store-poison", on(ir.OpStore), anyType, (*combiner).storePoison},
	{"load-as-used", on(ir.OpBitcast), anyType, (*combiner).loadAsUsed},
	{"write-only-slot", on(ir.OpAlloca), anyType, (*combiner).writeOnlySlot},
	{"empty-transfer", on(ir.OpCall), anyType, (*combiner).emptyTransfer},
	{"small-transfer", on(ir.OpCall), anyType, (*combiner).smallTransfer},
}

// commonAlign returns the alignment of an address that is offset bytes after an aligned one.
func commonAlign(align, offset uint64) uint64 { return (align | offset) & -(align | offset) }

func (c *combiner) accessAlign(access ir.Value) uint64 {
	if align := c.f.Align(access); align != 0 {
		return align
	}
	return c.f.Module.AlignOf(c.f.AccessType(access))
}

// knownAlign returns the alignment that p has by being a place in a slot or global.
func (c *combiner) knownAlign(p ir.Value) uint64 {
	f, offset := c.f, uint64(0)
	if gep := c.inst(p); c.isByteOffset(gep) {
		p, offset = gep.x, gep.k
	}
	if f.Op(p) == ir.OpAlloca {
		return commonAlign(max(1, f.Align(p)), offset)
	}
	if g, within, ok := fold.Address(f, p); ok && f.Module.GlobalInfo(g).Kind == ir.GlobalVar {
		return commonAlign(max(1, f.Module.GlobalInfo(g).Align), offset+uint64(within))
	}
	return 1
}

// An access that claims less than its natural alignment is told what its address has.
func (c *combiner) alignment(in *inst) ir.Value {
	f, t := c.f, c.f.AccessType(in.v)
	stated := f.Align(in.v)
	if stated == 0 || stated >= 8 && !t.IsVector() || !f.Module.HasFixedSize(t) || stated >= f.Module.StoreSize(t) {
		return 0
	}
	known := c.knownAlign(f.Pointer(in.v))
	if known <= stated {
		return 0
	}
	f.SetAlign(in.v, known)
	return in.v
}

// What was in memory serves as well as poison. Not so for undef: the memory may hold poison.
func (c *combiner) storePoison(in *inst) ir.Value {
	if c.f.Op(in.x) != ir.OpPoison || c.f.IsOrdered(in.v) {
		return 0
	}
	c.erase(in.v)
	return in.v
}

// bitcast(load p) → load p
func (c *combiner) loadAsUsed(in *inst) ir.Value {
	f, load := c.f, c.sole(in.x)
	if load.op != ir.OpLoad || f.IsOrdered(load.v) || load.typ.IsVector() || !f.Module.HasFixedSize(in.typ) {
		return 0
	}
	typed := f.Before(load.v).Load(in.typ, load.x)
	f.SetAlign(typed, c.accessAlign(load.v))
	f.SetAttachment(typed, "tbaa", f.Attachment(load.v, "tbaa"))
	return typed
}

func isTransfer(id ir.Intrinsic) bool { return id == ir.Memcpy || id == ir.Memmove || id == ir.Memset }

// A slot that nothing reads goes, with all that writes it.
func (c *combiner) writeOnlySlot(in *inst) ir.Value {
	f := c.f
	c.list = append(c.list[:0], in.v)
	for i := 0; i < len(c.list); i++ {
		for u := range f.Uses(c.list[i]) {
			user, operand := f.User(u), f.UseIndex(u)
			writes := f.Op(user) == ir.OpStore && operand == 1 || isTransfer(f.Intrinsic(user)) && operand == 0
			harmless := writes && !f.IsOrdered(user) || f.Op(user) == ir.OpGEP || f.IsLifetime(user)
			if !harmless || !c.afford(1) {
				return 0
			}
			c.list = append(c.list, user)
		}
	}
	for _, v := range slices.Backward(slices.Clone(c.list)) {
		c.erase(v)
	}
	return in.v
}

// A copy or fill of no bytes, or a copy onto itself, does nothing.
func (c *combiner) emptyTransfer(in *inst) ir.Value {
	f := c.f
	if !isTransfer(f.Intrinsic(in.v)) || f.IsOrdered(in.v) || in.x != in.y && !f.IsInt(f.Arg(in.v, 2), 0) {
		return 0
	}
	c.erase(in.v)
	return in.v
}

// A fill or copy of one word of known bytes is a store.
func (c *combiner) smallTransfer(in *inst) ir.Value {
	f, id := c.f, c.f.Intrinsic(in.v)
	if !isTransfer(id) || f.IsOrdered(in.v) {
		return 0
	}
	size, _ := f.IntValue(f.Arg(in.v, 2))
	if !isPowerOf2(uint64(size)) || uint64(size) > 8 {
		return 0
	}
	var word ir.Value
	if t := ir.IntType(8 * int(size)); id == ir.Memset && in.hasK {
		word = c.number(t, in.k*0x0101010101010101)
	} else if g, offset, ok := fold.Address(f, in.y); ok {
		word = fold.Load(f, t, g, offset)
	}
	if word == 0 {
		return 0
	}
	f.SetAlign(f.Before(in.v).Store(word, in.x), max(1, f.ArgPromises(in.v, 0).Align))
	c.erase(in.v)
	return in.v
}
