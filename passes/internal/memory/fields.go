package memory

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// maxTrackedFields is how many fields of one function dead-store follows. Writes to the others stay.
const maxTrackedFields = 1024

// A fieldRange is a run of fields, by number.
type fieldRange struct{ first, end int }

// A field is a range of bytes that each write of its group covers wholly or not at all.
type field struct {
	analysis.Location
	group   int
	written bool
}

// A group is the fields at constant distances from each other, in order. Its location spans them all.
type group struct {
	analysis.Location
	fieldRange
	diesAtExit bool
}

// fields numbers the memory that a function writes.
type fields struct {
	all    []field
	groups []group
	writes []write
	cuts   []int64

	// The first fields are of objects that never escape. Only an instruction that is handed the address can read one.
	private int
	shared  [][]write // groups that wait for their numbers

	values []valueFields // by value
	links  []groupLink
}

type write struct {
	analysis.Location
	inst ir.Value
}

type valueFields struct {
	first, end uint16 // that the instruction writes
	groups     uint16 // head of the list of groups whose address uses the value
}

type groupLink struct{ group, next uint16 }

func (t *fields) find(f *ir.Func, aliases *analysis.Aliases) {
	t.all, t.groups, t.writes, t.links = t.all[:0], t.groups[:0], t.writes[:0], append(t.links[:0], groupLink{})
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if (f.Op(v) == ir.OpStore || isBlockOp(f, v)) && !f.IsOrdered(v) {
				if l := aliases.Accessed(v); l.Size > 0 && max(l.Size, l.Offset) < maxSlotSize && l.Offset > -maxSlotSize {
					t.writes = append(t.writes, write{l, v})
				}
			}
		}
	}
	slices.SortFunc(t.writes, func(a, b write) int {
		return cmp.Or(cmp.Compare(a.Base, b.Base), cmp.Compare(a.Index, b.Index), cmp.Compare(a.Scale, b.Scale), cmp.Compare(a.Offset, b.Offset))
	})
	t.values, t.shared = t.values[:0], t.shared[:0]
	for rest := t.writes; len(rest) > 0; {
		n, overlap := 1, false
		for ; n < len(rest); n++ {
			d, together := rest[n-1].Distance(rest[n].Address)
			if !together {
				break
			}
			overlap = overlap || d < rest[n-1].Size
		}
		// Memory that outlasts the function is worth following only if it is written twice.
		object := rest[0].Object
		if aliases.IsPrivate(object) {
			t.addGroup(f, rest[:n], true)
		} else if overlap || isInFrame(f, aliases, object) {
			t.shared = append(t.shared, rest[:n])
		}
		rest = rest[n:]
	}
	if t.private = len(t.all); t.private > 0 && seesWholeFrame(f) {
		t.private = 0
	}
	for _, writes := range t.shared {
		t.addGroup(f, writes, isInFrame(f, aliases, writes[0].Object))
	}
}

func isInFrame(f *ir.Func, aliases *analysis.Aliases, object ir.Value) bool {
	return f.Op(object) == ir.OpAlloca || f.Op(object) == ir.OpParam && aliases.IsLocal(object)
}

// seesWholeFrame reports whether some call counts as reading slots that it is not handed.
func seesWholeFrame(f *ir.Func) bool {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if op := f.Op(v); op == ir.OpCall || op == ir.OpInvoke {
				if id := f.Intrinsic(v); id == ir.StackRestore || id == ir.NotIntrinsic && f.CallPromises(v).Has(ir.ReturnsTwice) {
					return true
				}
			}
		}
	}
	return false
}

// addGroup cuts the bytes of some writes, which are sorted by offset, at the ends of each.
func (t *fields) addGroup(f *ir.Func, writes []write, diesAtExit bool) {
	t.values, t.cuts = scratch.Extend(t.values, f.NumValues()), t.cuts[:0]
	for _, w := range writes {
		t.cuts = append(t.cuts, w.Offset, w.Offset+w.Size)
	}
	slices.Sort(t.cuts)
	cuts, first := slices.Compact(t.cuts), len(t.all)
	if cuts = cuts[:min(len(cuts), maxTrackedFields-first+1)]; len(cuts) < 2 {
		return
	}
	g := group{analysis.Location{Address: writes[0].Address, Object: writes[0].Object}, fieldRange{first, first + len(cuts) - 1}, diesAtExit}
	g.Size = cuts[len(cuts)-1] - g.Offset
	for i := range len(cuts) - 1 {
		part := field{Location: g.Location, group: len(t.groups)}
		part.Offset, part.Size = cuts[i], cuts[i+1]-cuts[i]
		t.all = append(t.all, part)
	}
	for i := range writes {
		if w := &writes[i]; g.Covers(&w.Location) {
			r := t.overlapping(&g, w.Offset, w.Offset+w.Size)
			t.values[w.inst].first, t.values[w.inst].end = uint16(r.first), uint16(r.end)
			t.adopt(r, w)
		}
	}
	for i, v := range [...]ir.Value{g.Base, g.Index, g.Object} {
		if v != 0 && (i == 0 || v != g.Base) {
			t.links = append(t.links, groupLink{uint16(len(t.groups)), t.values[v].groups})
			t.values[v].groups = uint16(len(t.links) - 1)
		}
	}
	t.groups = append(t.groups, g)
}

// adopt gives fields the promises that all of their writes make.
func (t *fields) adopt(r fieldRange, w *write) {
	for i := r.first; i < r.end; i++ {
		part := &t.all[i]
		if !part.written {
			offset, size := part.Offset, part.Size
			part.Location = w.Location
			part.Offset, part.Size, part.written = offset, size, true
		}
		part.Intersect(&w.Location)
	}
}

// overlapping returns the fields of a group that have bytes between two offsets.
func (t *fields) overlapping(g *group, begin, end int64) fieldRange {
	own := t.all[g.first:g.end]
	return fieldRange{
		g.first + sort.Search(len(own), func(i int) bool { return own[i].Offset+own[i].Size > begin }),
		g.first + sort.Search(len(own), func(i int) bool { return own[i].Offset >= end }),
	}
}

// writtenBy returns the fields that an instruction overwrites.
func (t *fields) writtenBy(v ir.Value) fieldRange {
	return fieldRange{int(t.values[v].first), int(t.values[v].end)}
}

// groupsUsing yields the groups that have v as their base, index or object.
func (t *fields) groupsUsing(v ir.Value) iter.Seq[*group] {
	return func(yield func(*group) bool) {
		if int(v) >= len(t.values) { // a global that resolving an address has only now named
			return
		}
		for link := t.values[v].groups; link != 0 && yield(&t.groups[t.links[link].group]); {
			link = t.links[link].next
		}
	}
}
