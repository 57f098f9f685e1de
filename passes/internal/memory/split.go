package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/bytewise"
)

// split replaces a slot by one for each of its pieces.
func (s *splitter) split(slot ir.Value) {
	f := s.f
	if s.budget -= len(s.pieces) * len(s.uses.markers); s.budget < 0 {
		return
	}
	for i := range s.pieces {
		s.allocate(slot, &s.pieces[i])
	}
	for i := range s.uses.accesses {
		switch a := &s.uses.accesses[i]; a.kind {
		case loads:
			s.splitLoad(a)
		case stores:
			s.splitStore(a)
		case fills:
			s.splitFill(a)
		default:
			s.splitCopy(a)
		}
	}
	for _, marker := range s.uses.markers {
		if !s.uses.partial {
			s.splitMarker(marker)
		}
		f.Erase(marker)
	}
	for _, p := range slices.Backward(s.uses.pointers) {
		f.Erase(p.value)
	}
	s.counts[splitSlot]++
}

func (s *splitter) allocate(slot ir.Value, p *piece) {
	f := s.f
	if p.kind == unused {
		return
	}
	if p.kind != scalar {
		p.typ = declaredAt(f.Module, f.ElemType(slot), p.span)
	}
	p.slot = address{f.Before(slot).Alloca(p.typ), slotAddress(f, slot).alignAt(p.begin)}
	f.SetAlign(p.slot.pointer, p.slot.align)
	f.SetType(p.slot.pointer, f.Type(slot))
	s.created = append(s.created, p.slot.pointer)
	if p.kind == copiedOnly {
		s.enqueue(p.slot.pointer)
	}
}

// read returns the t at an offset from the start of the old slot.
func (p *piece) read(b ir.Builder, offset int64, t ir.Type) ir.Value {
	switch p.kind {
	case unused:
		return b.Func.Undef(t)
	case scalar:
		return bytewise.Extract(b, p.slot.load(b, p.typ), offset-p.begin, t)
	}
	return p.slot.plus(b, offset-p.begin).load(b, t)
}

// write stores x at an offset from the start of the old slot, in a piece that is in use.
func (p *piece) write(b ir.Builder, offset int64, x ir.Value) {
	switch {
	case p.kind != scalar:
		p.slot.plus(b, offset-p.begin).store(b, x)
	case bytewise.Size(b.Func.Module, b.Func.Type(x)) == p.size():
		p.slot.store(b, bytewise.Extract(b, x, 0, p.typ))
	default:
		lane := b.Func.Int(ir.I64, (offset-p.begin)/bytewise.Size(b.Func.Module, b.Func.Type(x)))
		p.slot.store(b, b.Inst(ir.OpInsertElement, p.typ, p.slot.load(b, p.typ), x, lane))
	}
}

// typeOf returns the type in which to move some bytes of a scalar piece.
func (p *piece) typeOf(bytes span) ir.Type {
	if bytes == p.span {
		return p.typ
	}
	return bytewise.Int(bytes.size())
}

// retarget points a load or store at its piece, if that is all that it needs.
func (s *splitter) retarget(a *access, pieces []piece) bool {
	if len(pieces) != 1 || pieces[0].kind != scalar || pieces[0].typ != a.typ {
		return false
	}
	s.f.SetArg(a.inst, s.f.NumArgs(a.inst)-1, pieces[0].slot.pointer)
	return true
}

func (s *splitter) splitLoad(a *access) {
	f, pieces := s.f, s.piecesIn(a.span)
	if s.retarget(a, pieces) {
		return
	}
	b := f.Before(a.inst)
	var whole ir.Value
	if len(pieces) == 1 {
		whole = pieces[0].read(b, a.begin, a.typ)
	} else if len(pieces) > 1 {
		for _, p := range pieces {
			if part := a.intersect(p.span); p.kind != unused {
				whole = bytewise.Join(b, whole, a.typ, part.begin-a.begin, p.read(b, part.begin, bytewise.Int(part.size())))
			}
		}
		s.counts[splitInteger]++
	}
	if whole == 0 {
		whole = f.Undef(a.typ)
	}
	f.Replace(a.inst, whole)
}

func (s *splitter) splitStore(a *access) {
	f, pieces := s.f, s.piecesIn(a.span)
	if s.retarget(a, pieces) {
		return
	}
	b, x := f.Before(a.inst), f.Arg(a.inst, 0)
	for _, p := range pieces {
		switch part := a.intersect(p.span); {
		case p.kind == unused:
		case len(pieces) == 1:
			p.write(b, a.begin, x)
		default:
			p.write(b, part.begin, bytewise.Extract(b, x, part.begin-a.begin, bytewise.Int(part.size())))
		}
	}
	if len(pieces) > 1 {
		s.counts[splitInteger]++
	}
	f.Erase(a.inst)
}

func (s *splitter) splitFill(a *access) {
	f := s.f
	b, x := f.Before(a.inst), a.fillByte(f)
	for _, p := range s.piecesIn(a.span) {
		if part := a.intersect(p.span); p.kind == scalar {
			p.write(b, part.begin, bytewise.Splat(b, x, p.typeOf(part)))
		} else if p.kind != unused {
			blockOp(b, ir.Memset, p.slot.plus(b, part.begin-p.begin), address{pointer: x}, byteCount(f, p.slot, part.size()))
		}
	}
	f.Erase(a.inst)
	s.counts[splitFill]++
}

// splitCopy needs no memmove: the other end cannot be in a slot whose every use is known.
func (s *splitter) splitCopy(a *access) {
	f := s.f
	b, other := f.Before(a.inst), operand(f, a.inst, argSource)
	if a.kind == copiesOut {
		other = operand(f, a.inst, argTarget)
	}
	for _, p := range s.piecesIn(a.span) {
		if p.kind == unused {
			continue
		}
		part := a.intersect(p.span)
		switch there := other.plus(b, part.begin-a.begin); {
		case p.kind == scalar && a.kind == copiesIn:
			x := there.load(b, p.typeOf(part))
			p.write(b, part.begin, x)
			s.leftovers = append(s.leftovers, x)
		case p.kind == scalar:
			there.store(b, p.read(b, part.begin, p.typeOf(part)))
		case a.kind == copiesIn:
			blockOp(b, ir.Memcpy, p.slot.plus(b, part.begin-p.begin), there, byteCount(f, there, part.size()))
		default:
			blockOp(b, ir.Memcpy, there, p.slot.plus(b, part.begin-p.begin), byteCount(f, there, part.size()))
		}
	}
	f.Erase(a.inst)
	if base := stripOffsets(f, other.pointer).value; f.Op(base) == ir.OpAlloca {
		s.enqueue(base)
	}
	s.counts[splitCopy]++
}

// splitMarker repeats a lifetime marker for each piece.
func (s *splitter) splitMarker(marker ir.Value) {
	f, b := s.f, s.f.Before(marker)
	for _, p := range s.pieces {
		if p.kind == unused || p.kind == scalar && f.Intrinsic(marker) == ir.LifetimeEnd {
			continue
		}
		clone := b.Insert(f.CloneInst(marker))
		last := len(f.CallArgs(clone)) - 1
		f.SetArg(clone, last, p.slot.pointer)
		if last > 0 {
			f.SetArg(clone, 0, f.Int(f.Type(f.Arg(clone, 0)), p.size()))
		}
	}
}
