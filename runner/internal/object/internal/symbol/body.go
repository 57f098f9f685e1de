// Package symbol holds what all formats share: a body of code under its
// symbols, and what compilers mean by the names that they make up.
package symbol

import (
	"cmp"
	"slices"
	"strconv"
)

// A Name is one symbol of a body.
type Name struct {
	Symbol string // as the file has it
	Source string // without the format's prefix and decoration
}

// A Scope is the source file that a local symbol belongs to. Global symbols have the zero Scope.
type Scope struct {
	File  string
	Index int // tells files of one name apart
}

// A Body is one run of code: a function, a clone or a part of one, or code that no symbol covers.
type Body struct {
	Names        []Name // the best first, then its aliases; none if it belongs to no function
	Scope        Scope
	Local        bool
	Title        string // what listings call it
	Bytes        int64
	Instructions int64
	Lines        []byte
}

// Contents is what a reader finds in one object.
type Contents struct {
	Bodies    []*Body
	Padding   int64 // bytes of code sections that are in no body
	DataBytes int64
	Opaque    bool   // instructions are not counted
	Prefix    string // what the format puts before a name
}

// SetTitles names bodies without the numbers that compilers give to clones,
// since some count through a whole module. Clones of one kind are numbered anew.
func SetTitles(bodies []*Body) {
	type key struct {
		title string
		scope Scope
	}
	clones := map[key][]*Body{}
	for _, b := range bodies {
		if len(b.Names) == 0 {
			continue
		}
		b.Title = Unnumbered(b.Names[0].Source)
		if b.Title != b.Names[0].Source {
			k := key{b.Title, b.Scope}
			clones[k] = append(clones[k], b)
		}
	}
	for _, alike := range clones {
		slices.SortStableFunc(alike, func(a, b *Body) int {
			x, y := a.Names[0].Source, b.Names[0].Source
			return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		})
		for i, b := range alike {
			b.Title = Nth(b.Title, i+1)
		}
	}
}

// Nth names the nth thing, from 1, of those that would have one name.
func Nth(name string, n int) string {
	if n == 1 {
		return name
	}
	return name + "#" + strconv.Itoa(n)
}
