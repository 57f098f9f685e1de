package amd64

import (
	"encoding/binary"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A symbol is something outside a function's code that the code refers to.
// Symbol 0 is the function's pool.
type symbol struct {
	access access
	global ir.Global
	name   string // of a library function, or of a label in global
}

// An access is what the linker puts in the field that refers to a symbol.
type access uint8

const (
	inPool access = iota
	direct
	called
	throughGOT
	threadOffset
	threadOffsetInGOT
	labelAddress
)

func (s *selector) symbol(sym symbol) x86.Operand {
	s.symbols = append(s.symbols, sym)
	return x86.Operand{Kind: x86.Symbol, ID: uint32(len(s.symbols) - 1)}
}

// constantOperand returns the parts of a constant. They stand for it
// everywhere, unless it took instructions to make them.
func (s *selector) constantOperand(v ir.Value) []part {
	f, emitted := s.f, len(s.out.Insts)
	t := f.Type(v)
	var parts []part
	switch op := f.Op(v); op {
	case ir.OpInt:
		parts = s.scalar(t, intPart(f.Bits(v), t.Bits())).parts
	case ir.OpFloat:
		parts = s.scalar(t, s.floatBits(f.Bits(v), s.shapes.of(t).leaves[0].size)).parts
	case ir.OpGlobal:
		parts = s.scalar(t, s.globalAddress(f.GlobalOf(v))).parts
	case ir.OpZero, ir.OpUndef, ir.OpPoison:
		parts = s.uniform(t, op == ir.OpZero)
	default:
		parts = s.constant(f.ConstOf(v))
	}
	if len(s.out.Insts) == emitted {
		s.bind(v, parts)
	}
	return parts
}

// uniform returns a value that is all zero, or else all undefined.
func (s *selector) uniform(t ir.Type, zero bool) []part {
	parts := s.list(len(s.shapes.of(t).held()))
	for i := 0; zero && i < len(parts); i++ {
		parts[i] = immediate(0)
	}
	return parts
}

func (s *selector) constant(c ir.Const) []part {
	info := s.m.ConstInfo(c)
	t := info.Type
	sh := s.shapes.of(t)
	switch {
	case info.Kind == ir.ConstZero || info.Kind == ir.ConstUndef || info.Kind == ir.ConstPoison:
		return s.uniform(t, info.Kind == ir.ConstZero)
	case info.Kind == ir.ConstFloat:
		return s.scalar(t, s.floatBits(info.Bits, sh.leaves[0].size)).parts
	case sh.inMemory:
		return s.scalar(t, s.largeConstant(c)).parts
	case t.IsAggregate():
		parts := s.list(len(sh.leaves))[:0]
		for i := uint64(0); len(parts) < len(sh.leaves); i++ {
			parts = append(parts, s.constant(s.m.ConstElem(c, i))...)
		}
		return parts
	case t.IsVector():
		return s.vectorConstant(c)
	case info.Kind == ir.ConstWide:
		return s.wideConstant(info)
	}
	return s.linkTimeConstant(c).parts
}

func (s *selector) wideConstant(info *ir.ConstInfo) []part {
	if info.Type.IsFloat() {
		return s.scalar(info.Type, s.pooled([]byte(info.Data), 16)).parts
	}
	leaves := s.shapes.of(info.Type).leaves
	parts := s.list(len(leaves))
	for i, l := range leaves {
		var limb [8]byte
		copy(limb[:], info.Data[l.offset:])
		parts[i] = intPart(binary.LittleEndian.Uint64(limb[:]), int(l.bits))
	}
	return parts
}

func (s *selector) linkTimeConstant(c ir.Const) value {
	e, t := evaluate(s.m, c), s.m.ConstInfo(c).Type
	p := immediate(e.offset)
	if e.plus != 0 {
		p = s.offsetBy(s.anchor(e.plus), e.offset)
	}
	if e.minus != 0 {
		p = s.intBinary(ir.OpSub, 64, p, s.anchor(e.minus))
	}
	return s.resize(s.scalar(ir.I64, p), t, false)
}

func (s *selector) anchor(c ir.Const) part {
	info := s.m.ConstInfo(c)
	if info.Kind == ir.ConstBlock {
		return addressOf(s.symbol(symbol{labelAddress, info.Global, info.Data}))
	}
	return s.globalAddress(info.Global)
}

// largeConstant puts an aggregate in the pool, or on the stack if it has addresses in it.
func (s *selector) largeConstant(c ir.Const) part {
	t := s.m.ConstInfo(c).Type
	image := imageOf(s.m, c)
	plain := addressOf(s.pooled(image.bytes, 16).Operand)
	if len(image.refs) == 0 {
		return plain
	}
	slot := s.slotFor(t)
	s.copyBytes(addressOf(slot), plain, int64(len(image.bytes)), false)
	for _, ref := range image.refs {
		x := s.linkTimeConstant(ref.value)
		s.storeValue(slot.Plus(int32(ref.offset)), x, 0)
	}
	return addressOf(slot)
}

// pooled returns read-only bytes, padded to a multiple of their alignment.
func (s *selector) pooled(data []byte, align int) part {
	start := int(mach.AlignUp(int64(len(s.pool)), int64(align)))
	end := start + int(mach.AlignUp(int64(len(data)), int64(align)))
	s.pool = append(s.pool, make([]byte, end-len(s.pool))...)
	copy(s.pool[start:], data)
	return part{Operand: x86.Operand{Kind: x86.Symbol, Disp: int32(start)}}
}

func (s *selector) floatBits(bits uint64, size uint8) part {
	if bits == 0 {
		return immediate(0)
	}
	var data [8]byte
	binary.LittleEndian.PutUint64(data[:], bits)
	return s.pooled(data[:size], int(size))
}

// splatBits returns 16 bytes in which every lane of the given size holds bits.
func (s *selector) splatBits(bits uint64, size uint8) part {
	lane := binary.LittleEndian.AppendUint64(make([]byte, 0, 8), bits)[:size]
	return s.pooled(slices.Repeat(lane, 16/int(size)), 16)
}

func (s *selector) globalAddress(g ir.Global) part {
	switch info := s.m.GlobalInfo(g); {
	case info.ThreadLocal != "":
		base := s.unary(mach.General, x86.Mov, 8, x86.Operand{Kind: x86.ThreadBase})
		if !isDefinedHere(info) {
			return s.alu(x86.Add, 8, base, part{Operand: s.symbol(symbol{access: threadOffsetInGOT, global: g})})
		}
		address := s.symbol(symbol{access: threadOffset, global: g})
		address.Kind, address.Base = x86.ThreadOffset, base.Base
		return s.unary(mach.General, x86.Lea, 8, address)
	case isNear(info):
		return addressOf(s.symbol(symbol{access: direct, global: g}))
	}
	return part{Operand: s.symbol(symbol{access: throughGOT, global: g})}
}

func isDefinedHere(g *ir.GlobalInfo) bool {
	return !g.IsDeclaration() && g.Linkage != ir.AvailableExternally
}

// isNear reports whether a global is sure to end up in the executable itself.
func isNear(g *ir.GlobalInfo) bool {
	if g.Linkage == ir.ExternWeak || g.Kind == ir.GlobalIFunc {
		return false
	}
	return isDefinedHere(g) || g.Visibility == "hidden" || g.DSOLocal && g.Kind == ir.GlobalVar
}

// intConstant returns n, sign-extended to any integer type.
func (s *selector) intConstant(t ir.Type, n int64) value {
	return s.resize(s.scalar(ir.I64, immediate(n)), t, true)
}
