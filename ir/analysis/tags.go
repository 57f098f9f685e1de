package analysis

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// maxTypeDepth bounds the walks up the graph of types, which bad metadata can make cyclic.
const maxTypeDepth = 32

// typeTags is type-based alias analysis, on the struct-path form of !tbaa:
//
//	tag:  !{base type, access type, offset}
//	type: !{name, (field type, offset)...}   where a scalar's one field is its parent
//
// Tags of any other form may alias everything.
type typeTags struct {
	m       *ir.Module
	answers [8192]typeAnswer // by a hash of the pair
}

type typeAnswer struct {
	x, y     ir.MD
	mayAlias bool
}

type typeTag struct {
	base, access ir.MD
	offset       uint64
}

func (t *typeTags) reset(m *ir.Module) {
	if t.m != m {
		*t = typeTags{m: m}
	}
}

func (t *typeTags) mayAlias(x, y ir.MD) bool {
	if x == y || x == 0 || y == 0 {
		return true
	}
	answer := &t.answers[(uint32(x)*61+uint32(y))%uint32(len(t.answers))]
	if answer.x != x || answer.y != y {
		*answer = typeAnswer{x, y, t.compare(x, y)}
	}
	return answer.mayAlias
}

// compare lets two accesses alias if the object of one may be a part of the object of the other.
func (t *typeTags) compare(tagX, tagY ir.MD) bool {
	x, y := t.parse(tagX), t.parse(tagY)
	common := t.commonAncestor(x.access, y.access)
	if common == 0 {
		return true
	}
	for _, pair := range [][2]typeTag{{x, y}, {y, x}} {
		if related, overlap := t.contains(pair[0], pair[1], common); related {
			return overlap
		}
	}
	return false
}

func (t *typeTags) parse(md ir.MD) typeTag {
	operands := t.m.MDInfo(md).Operands
	if len(operands) < 3 || !t.isType(operands[0]) || !t.isType(operands[1]) {
		return typeTag{}
	}
	return typeTag{operands[0], operands[1], t.number(operands[2])}
}

func (t *typeTags) isType(md ir.MD) bool {
	operands := t.m.MDInfo(md).Operands
	return len(operands) > 0 && t.m.MDInfo(operands[0]).Kind == ir.MDString
}

func (t *typeTags) number(md ir.MD) uint64 { return t.m.ConstInfo(t.m.MDInfo(md).Value).Bits }

// field returns the part of a type that holds an offset, and the offset within that.
func (t *typeTags) field(typ ir.MD, offset uint64) (part ir.MD, within uint64) {
	operands := t.m.MDInfo(typ).Operands
	if len(operands) == 2 {
		return operands[1], offset
	}
	for i := 1; i+1 < len(operands) && t.number(operands[i+1]) <= offset; i += 2 {
		part, within = operands[i], offset-t.number(operands[i+1])
	}
	return part, within
}

// commonAncestor returns 0 for types with different roots, which say nothing of each other.
func (t *typeTags) commonAncestor(x, y ir.MD) ir.MD {
	ancestors := make([]ir.MD, 0, maxTypeDepth)
	for ; x != 0 && len(ancestors) < maxTypeDepth; x, _ = t.field(x, 0) {
		ancestors = append(ancestors, x)
	}
	for range maxTypeDepth {
		if y == 0 || slices.Contains(ancestors, y) {
			return y
		}
		y, _ = t.field(y, 0)
	}
	return 0
}

// contains follows the path of the outer access down, in search of the base type of the inner.
func (t *typeTags) contains(outer, inner typeTag, common ir.MD) (related, overlap bool) {
	if outer.base == outer.access && outer.access == common {
		return true, true
	}
	typ, offset := outer.base, outer.offset
	for range maxTypeDepth {
		switch typ {
		case 0:
			return false, false
		case inner.base:
			return true, offset == inner.offset || typ == outer.access || inner.base == inner.access
		}
		typ, offset = t.field(typ, offset)
	}
	return true, true
}

// maxScopes is the longest list of alias scopes that is searched.
const maxScopes = 32

// excludes reports whether, in some domain, a !noalias list names every scope of an !alias.scope list.
func excludes(m *ir.Module, noalias, scopes ir.MD) bool {
	if noalias == 0 || scopes == 0 {
		return false
	}
	excluded, own := m.MDInfo(noalias).Operands, m.MDInfo(scopes).Operands
	if len(excluded) > maxScopes || len(own) > maxScopes {
		return false
	}
	domainOf := func(scope ir.MD) ir.MD {
		if operands := m.MDInfo(scope).Operands; len(operands) > 1 {
			return operands[1]
		}
		return 0
	}
	return slices.ContainsFunc(own, func(scope ir.MD) bool {
		domain := domainOf(scope)
		return domain != 0 && !slices.ContainsFunc(own, func(s ir.MD) bool { return domainOf(s) == domain && !slices.Contains(excluded, s) })
	})
}
