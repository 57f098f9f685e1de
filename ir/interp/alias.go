package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// An accessClass is what metadata says about which accesses may overlap.
type accessClass struct{ tag, scopes, apartFrom ir.MD }

// A pastAccess is one way in which a word has been accessed.
type pastAccess struct {
	class         accessClass
	read, written uint8 // a bit for each byte
	next          int32
}

// noteAccess ends a recording in which two accesses overlap although their
// metadata says that they cannot, and one of them writes.
func (m *memory) noteAccess(w *word, bytes uint8, class accessClass, write bool, pointer cell) {
	var own *pastAccess
	for i := w.accesses; i != 0; i = m.accesses[i].next {
		past := &m.accesses[i]
		if past.class == class {
			own = past
		}
		clash := past.written
		if write {
			clash |= past.read
		}
		if clash&bytes != 0 && (past.class != class || class.apartFrom != 0) && m.unit.apart(past.class, class) {
			m.undefined("accesses overlap against their alias metadata", pointer)
		}
	}
	if own == nil {
		m.accesses = append(m.accesses, pastAccess{class: class, next: w.accesses})
		w.accesses = int32(len(m.accesses) - 1)
		own = &m.accesses[w.accesses]
	}
	if write {
		own.written |= bytes
	} else {
		own.read |= bytes
	}
}

func (u *unit) apart(a, b accessClass) bool {
	return u.tagsApart(a.tag, b.tag) || u.scopesApart(a.scopes, b.apartFrom) || u.scopesApart(b.scopes, a.apartFrom)
}

// scopesApart overlooks domains, and so may say yes too often. That only discards an input.
func (u *unit) scopesApart(scopes, apartFrom ir.MD) bool {
	excluded := u.MDInfo(apartFrom).Operands
	return slices.ContainsFunc(u.MDInfo(scopes).Operands, func(scope ir.MD) bool { return slices.Contains(excluded, scope) })
}

func (u *unit) tagsApart(a, b ir.MD) bool {
	if a == b || a == 0 || b == 0 {
		return false
	}
	apart, known := u.tagPairs[[2]ir.MD{a, b}]
	if !known {
		apart = !u.tagContains(a, b) && !u.tagContains(b, a)
		u.tagPairs[[2]ir.MD{a, b}] = apart
	}
	return apart
}

// maxTypeDepth cuts off a malformed type graph.
const maxTypeDepth = 64

// tagContains follows the path of the outer tag from its base type down to the
// root, and reports whether the inner tag's access is met on the way.
func (u *unit) tagContains(outer, inner ir.MD) bool {
	if u.mdPart(outer, 0) == u.mdPart(outer, 1) && u.descends(u.mdPart(inner, 1), u.mdPart(outer, 1)) {
		return true // such as char, which stands for anything below it
	}
	node, offset := u.mdPart(outer, 0), u.mdNumber(outer, 2)
	for depth := 0; node != 0 && depth < maxTypeDepth; depth++ {
		if node == u.mdPart(inner, 0) {
			return offset == u.mdNumber(inner, 2)
		}
		field := 1
		for next := 3; u.mdPart(node, next) != 0 && u.mdNumber(node, next+1) <= offset; next += 2 {
			field = next
		}
		node, offset = u.mdPart(node, field), offset-u.mdNumber(node, field+1)
	}
	return false
}

func (u *unit) descends(scalar, ancestor ir.MD) bool {
	for depth := 0; scalar != 0 && scalar != ancestor && depth < maxTypeDepth; depth++ {
		scalar = u.mdPart(scalar, 1)
	}
	return scalar == ancestor
}
