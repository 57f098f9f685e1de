package memory

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/bytewise"
)

// wordSize is the size of the widest integer that is made up to carry copied bytes.
const wordSize = 8

type pieceKind uint8

const (
	unused     pieceKind = iota // never read, or never written
	scalar                      // becomes one SSA value
	copiedOnly                  // no load or store gives it a type
	inMemory                    // accessed in ways that no one value can serve
)

// A piece is the part of a slot between two cuts.
type piece struct {
	span
	kind              pieceKind
	typ               ir.Type
	isRead, isWritten bool
	typed, copied     bool
	slot              address
}

// An edge is where an access begins or ends. Its counts are how many more
// accesses of each kind cover the bytes after it.
type edge struct {
	offset         int64
	rigid, integer int32
	write          bool
}

// isDivisible reports whether a load or store of t can be done in parts, with shifts.
func isDivisible(t ir.Type) bool {
	return t.IsInt() && t.Bits()%8 == 0 && t.Bits() <= 8*bytewise.MaxSize
}

// cut divides the slot at the edges of its accesses. It never cuts through a
// pointer, float or vector. It cuts through an integer only where a write
// begins or ends, since reading part of an integer is a mere shift.
func (s *splitter) cut() {
	s.edges, s.pieces = s.edges[:0], s.pieces[:0]
	for _, a := range s.uses.accesses {
		e := edge{offset: a.begin, write: a.writes()}
		switch {
		case a.size() == 0:
			continue
		case a.typ != 0 && !isDivisible(a.typ):
			e.rigid = 1
		case a.typ != 0 && a.size() <= wordSize:
			e.integer = 1
		}
		s.edges = append(s.edges, e, edge{a.end, -e.rigid, -e.integer, e.write})
	}
	slices.SortFunc(s.edges, func(a, b edge) int { return cmp.Compare(a.offset, b.offset) })
	var open edge // its offset is the last cut
	for i := 0; i < len(s.edges); {
		here, through := edge{offset: s.edges[i].offset}, open
		for ; i < len(s.edges) && s.edges[i].offset == here.offset; i++ {
			e := s.edges[i]
			open.rigid, open.integer = open.rigid+e.rigid, open.integer+e.integer
			through.rigid, through.integer = through.rigid+min(e.rigid, 0), through.integer+min(e.integer, 0)
			here.write = here.write || e.write
		}
		if through.rigid == 0 && (through.integer == 0 || here.write) && here.offset > open.offset {
			s.pieces = append(s.pieces, piece{span: span{open.offset, here.offset}})
			open.offset = here.offset
		}
	}
}

// piecesIn returns the pieces that overlap a span.
func (s *splitter) piecesIn(bytes span) []piece {
	first, _ := slices.BinarySearchFunc(s.pieces, bytes.begin+1, func(p piece, at int64) int { return cmp.Compare(p.end, at) })
	end := first
	for end < len(s.pieces) && s.pieces[end].begin < bytes.end && bytes.size() > 0 {
		end++
	}
	return s.pieces[first:end]
}

// eachOverlap calls visit for every access and each piece that it touches, while the budget lasts.
func (s *splitter) eachOverlap(visit func(*access, *piece)) {
	for i := 0; i < len(s.uses.accesses) && s.budget >= 0; i++ {
		a := &s.uses.accesses[i]
		pieces := s.piecesIn(a.span)
		s.budget -= len(pieces)
		for j := range pieces {
			visit(a, &pieces[j])
		}
	}
}

// classify decides the kind and the type of each piece.
func (s *splitter) classify() {
	s.eachOverlap(func(a *access, p *piece) {
		p.isRead, p.isWritten = p.isRead || !a.writes(), p.isWritten || a.writes()
		p.typed, p.copied = p.typed || a.typ != 0, p.copied || a.kind == copiesIn || a.kind == copiesOut
		if a.typ != 0 && a.span == p.span && typeRank(a.typ) > typeRank(p.typ) {
			p.typ = a.typ
		}
	})
	for i := range s.pieces {
		switch p := &s.pieces[i]; {
		case !p.isRead || !p.isWritten:
			p.kind = unused
		case !p.typed:
			p.kind = copiedOnly
		case p.typ == 0 && p.size() > bytewise.MaxSize:
			p.kind = inMemory
		default:
			// A copy carries whole bytes, even of a bool.
			if p.kind = scalar; p.typ == 0 || p.copied && p.typ.IsInt() {
				p.typ = bytewise.Int(p.size())
			}
		}
	}
	s.eachOverlap(func(a *access, p *piece) {
		if p.kind == scalar && !s.serves(p, a) {
			p.kind = inMemory
		}
	})
}

// typeRank orders the types that one piece is accessed as. A pointer comes
// first, since it would lose its object as an integer.
func typeRank(t ir.Type) int {
	switch {
	case t == 0:
		return 0
	case t.IsPtr():
		return 5
	case t.IsVector():
		return 4
	case isDivisible(t):
		return 3
	case t.IsFloat():
		return 2
	}
	return 1
}

// serves reports whether the value of a scalar piece can stand in for memory in an access.
func (s *splitter) serves(p *piece, a *access) bool {
	m := s.f.Module
	switch {
	case a.span == p.span && a.typ == p.typ:
		return true
	case a.covers(p.span) && s.isZeroFill(a):
		return p.typ.Kind() != ir.KindTarget
	case a.covers(p.span) && a.typ == 0 && a.kind != fills:
		return !p.typ.IsAggregate()
	case a.typ != 0 && bytewise.IsLane(m, p.typ, a.typ, a.begin-p.begin):
		return true
	case !a.covers(p.span) && (a.writes() || p.typ.IsVector()):
		return false // as one integer, poison in some of the bytes would spread to all
	}
	return bytewise.Plain(m, p.typ) && m.BitSize(p.typ) == uint64(8*p.size()) && (a.typ == 0 || bytewise.Plain(m, a.typ))
}

// chooseCopyType makes a scalar of a whole slot that is only copied, if it fits in a register.
func (p *piece) chooseCopyType(f *ir.Func, slot ir.Value) bool {
	if p.size() > wordSize {
		return false
	}
	t := declaredAt(f.Module, f.ElemType(slot), p.span)
	switch {
	case t.IsPtr():
	case f.Module.HoldsNonIntegral(f.ElemType(slot)):
		return false
	default:
		t = bytewise.Int(p.size())
	}
	p.kind, p.typ = scalar, t
	return true
}

// declaredAt returns the innermost part of t that is exactly a span, or else an array of bytes.
func declaredAt(m *ir.Module, t ir.Type, bytes span) ir.Type {
	for t.IsAggregate() && bytes.end <= int64(m.SizeOf(t)) {
		i := m.ElemAt(t, uint64(bytes.begin))
		offset := int64(m.OffsetOf(t, i))
		t, bytes = m.ElemType(t, i), span{bytes.begin - offset, bytes.end - offset}
	}
	if bytes == (span{0, int64(m.SizeOf(t))}) {
		return t
	}
	return m.ArrayType(ir.I8, uint64(bytes.size()))
}
