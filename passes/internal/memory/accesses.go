package memory

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/bytewise"
)

const (
	// maxSlotSize keeps sums of offsets far from overflow.
	maxSlotSize = 1 << 40
	// maxOffsetDepth is the longest chain of GEPs that is followed.
	maxOffsetDepth = 32
)

// A span is a range of bytes.
type span struct{ begin, end int64 }

func (s span) size() int64 { return s.end - s.begin }

func (s span) covers(t span) bool { return s.begin <= t.begin && t.end <= s.end }

func (s span) intersect(t span) span { return span{max(s.begin, t.begin), min(s.end, t.end)} }

type accessKind uint8

const (
	loads accessKind = iota
	copiesOut
	stores
	copiesIn
	fills // a memset, or the store of an aggregate of zeroes
)

// An access is an instruction that reads or writes known bytes of a slot.
type access struct {
	span
	inst ir.Value
	typ  ir.Type // of a load or store
	kind accessKind
}

func (a *access) writes() bool { return a.kind >= stores }

// fillByte returns what an access that fills writes to each byte.
func (a *access) fillByte(f *ir.Func) ir.Value {
	if f.Op(a.inst) == ir.OpStore {
		return f.Int(ir.I8, 0)
	}
	return f.Arg(a.inst, argSource)
}

// A slotPointer is the address of a known byte of a slot.
type slotPointer struct {
	value  ir.Value
	offset int64
	depth  int // the steps between the two
}

// slotUses is all that is done with one slot.
type slotUses struct {
	size     int64
	pointers []slotPointer // the slot first, and each before those derived from it
	accesses []access
	markers  []ir.Value
	partial  bool     // a marker covers only some of the slot
	escapes  []ir.Use // every other use
}

// slotSize returns the size of a slot that is plain and has a known one.
func slotSize(f *ir.Func, slot ir.Value) (size int64, ok bool) {
	m, t := f.Module, f.ElemType(slot)
	if f.Flags(slot) != 0 || !m.HasFixedSize(t) || m.SizeOf(t) > maxSlotSize {
		return 0, false
	}
	if f.NumArgs(slot) == 0 {
		return int64(m.SizeOf(t)), true
	}
	count, known := f.IntValue(f.Arg(slot, 0))
	return count * int64(m.SizeOf(t)), known && count >= 0 && count < 1<<20
}

// collect follows the address of a slot through constant offsets. It fails if the slot has no known size.
func (u *slotUses) collect(f *ir.Func, slot ir.Value) (ok bool) {
	*u = slotUses{
		pointers: append(u.pointers[:0], slotPointer{value: slot}),
		accesses: u.accesses[:0], markers: u.markers[:0], escapes: u.escapes[:0],
	}
	if u.size, ok = slotSize(f, slot); !ok {
		return false
	}
	for i := 0; i < len(u.pointers); i++ {
		p := u.pointers[i]
		for use := range f.Uses(p.value) {
			if !u.add(f, use, p) {
				u.escapes = append(u.escapes, use)
			}
		}
	}
	return true
}

// add notes one use of a pointer, if it is of a kind that can be split.
func (u *slotUses) add(f *ir.Func, use ir.Use, p slotPointer) bool {
	user, offset := f.User(use), p.offset
	switch op := f.Op(user); {
	case op == ir.OpGEP, op == ir.OpBitcast && f.Type(user).IsPtr():
		step, known := constantStep(f, user)
		if known = known && p.depth < maxOffsetDepth; known {
			u.pointers = append(u.pointers, slotPointer{user, offset + step, p.depth + 1})
		}
		return known
	case f.IsOrdered(user):
		return false
	case op == ir.OpLoad, op == ir.OpStore && f.UseIndex(use) == 1:
		return f.Module.HasFixedSize(f.AccessType(user)) && u.addAccess(valueAccess(f, user, offset))
	case f.IsLifetime(user):
		u.markers = append(u.markers, user)
		u.partial = u.partial || offset != 0 || !marksAll(f, user, u.size)
		return true
	case isBlockOp(f, user) && f.UseIndex(use) <= argSource:
		length, known := f.IntValue(f.Arg(user, argLength))
		a := access{span: span{offset, offset + length}, inst: user, kind: fills}
		if isCopy(f, user) {
			a.kind = [...]accessKind{argTarget: copiesIn, argSource: copiesOut}[f.UseIndex(use)]
			// A copy within the slot would have to be split at both ends at once.
			known = known && stripOffsets(f, f.Arg(user, 1-f.UseIndex(use))).value != u.pointers[0].value
		}
		return known && u.addAccess(a)
	}
	return false
}

func (u *slotUses) addAccess(a access) bool {
	if a.begin < 0 || a.end < a.begin || a.end > u.size {
		return false
	}
	u.accesses = append(u.accesses, a)
	return true
}

// valueAccess describes a load or store at an offset.
func valueAccess(f *ir.Func, v ir.Value, offset int64) access {
	t := f.AccessType(v)
	a := access{span{offset, offset + bytewise.Size(f.Module, t)}, v, t, stores}
	if f.Op(v) == ir.OpLoad {
		a.kind = loads
	} else if t.IsAggregate() && f.Op(f.Arg(v, 0)) == ir.OpZero {
		a.kind, a.typ = fills, 0
	}
	return a
}

// marksAll reports whether a lifetime marker covers size bytes. Before LLVM 22, it could state fewer.
func marksAll(f *ir.Func, marker ir.Value, size int64) bool {
	if len(f.CallArgs(marker)) == 1 {
		return true
	}
	n, known := f.IntValue(f.Arg(marker, 0))
	return known && (n < 0 || n >= size)
}

// constantStep returns what a GEP or a cast adds to its pointer.
func constantStep(f *ir.Func, v ir.Value) (step int64, ok bool) {
	if f.Op(v) == ir.OpGEP {
		step, ok = f.ConstantOffset(v)
		return step, ok && -maxSlotSize < step && step < maxSlotSize
	}
	return 0, f.Op(v) == ir.OpBitcast && f.Type(f.Arg(v, 0)).IsPtr()
}

// stripOffsets returns the pointer that p is a constant distance from.
func stripOffsets(f *ir.Func, p ir.Value) slotPointer {
	result := slotPointer{value: p}
	for range maxOffsetDepth {
		step, ok := constantStep(f, result.value)
		if !ok {
			break
		}
		result = slotPointer{f.Arg(result.value, 0), result.offset + step, result.depth + 1}
	}
	return result
}
