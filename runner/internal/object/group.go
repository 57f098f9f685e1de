package object

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// A group is bodies that make up one function.
type group struct {
	name   string
	file   string // where it is from, if that is known
	local  bool
	bodies []*symbol.Body // the one that has its name first, if there is one
}

// A scopedName is a name as one source file sees it.
type scopedName struct {
	name  string
	scope symbol.Scope
}

// A family is the bodies of one object, by their names and aliases.
type family map[scopedName]*symbol.Body

func newFamily(bodies []*symbol.Body) family {
	f := make(family, len(bodies))
	for _, b := range bodies {
		for _, name := range b.Names {
			if key := (scopedName{name.Source, b.Scope}); f[key] == nil {
				f[key] = b
			}
		}
	}
	return f
}

// find prefers a static function of the same source file to a global one.
func (f family) find(name string, scope symbol.Scope) *symbol.Body {
	return cmp.Or(f[scopedName{name, scope}], f[scopedName{name: name}])
}

// An origin is the function that a body was made from. That may have no body, if only clones are left.
type origin struct {
	scopedName
	body *symbol.Body
}

// originOf follows every derivation, or only those of a code generator.
func (f family) originOf(b *symbol.Body, onlyLate bool) origin {
	o := origin{scopedName{b.Names[0].Source, b.Scope}, b}
	for range symbol.MaxDerivations {
		d, derived := symbol.Derive(o.name)
		if !derived || (onlyLate && !d.Late) {
			break
		}
		parent := f.find(d.Parent, o.scope)
		if parent == nil && (d.Doubtful || onlyLate) {
			break
		}
		o.name, o.body = d.Parent, parent
		if parent != nil && parent != b {
			o.scopedName = scopedName{parent.Names[0].Source, parent.Scope}
		}
	}
	return o
}

// groups gathers the bodies that have names, in the order in which they first appear.
func (f family) groups(o object, bodies []*symbol.Body, onlyLate bool) []*group {
	var groups []*group
	byOrigin := make(map[origin]*group, len(bodies))
	for _, b := range bodies {
		from := f.originOf(b, onlyLate)
		g := byOrigin[from]
		if g == nil {
			g = &group{name: from.name, file: cmp.Or(o.member, from.scope.File), local: cmp.Or(from.body, b).Local}
			byOrigin[from] = g
			groups = append(groups, g)
		}
		g.bodies = append(g.bodies, b)
	}
	for _, g := range groups {
		g.sort()
	}
	return groups
}

// sort does not go by address, which other functions have a say in.
func (g *group) sort() {
	key := func(b *symbol.Body) string {
		if b.Title == g.name {
			return ""
		}
		return b.Title
	}
	slices.SortStableFunc(g.bodies, func(a, b *symbol.Body) int { return cmp.Compare(key(a), key(b)) })
}
