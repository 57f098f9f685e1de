package native

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/isa"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// partition cuts a code section into bodies, in order. What it leaves out is padding.
func (r *reader) partition(s *image.Section) []*body {
	var bodies []*body
	entries := r.entries(s)
	covered := int64(0)
	for i, aliases := range entries {
		first := aliases[0]
		limit := s.Size
		if i+1 < len(entries) {
			limit = entries[i+1][0].Offset
		}
		bodies = r.appendGap(bodies, s, covered, first.Offset)
		covered = min(first.Offset+first.Size, limit)
		end := covered
		if first.Size == 0 {
			covered, end = limit, r.endOfCode(s, first.Offset, limit)
		}

		// A function that is all unreachable has no code, and so shares the address of the next.
		var names []*image.Symbol
		for _, sym := range aliases {
			if sym.IsFunction && sym.Size == 0 && first.Size > 0 && !r.Linked {
				bodies = append(bodies, newBody(s, first.Offset, first.Offset, sym))
			} else {
				names = append(names, sym)
			}
		}
		if end > first.Offset || (first.IsFunction && !r.Linked) {
			bodies = append(bodies, newBody(s, first.Offset, end, names...))
		}
	}
	return r.appendGap(bodies, s, covered, s.Size)
}

func newBody(s *image.Section, start, end int64, names ...*image.Symbol) *body {
	b := &body{place: place{s, start}, end: end}
	for _, sym := range names {
		b.Names = append(b.Names, sym.Name)
	}
	if len(names) > 0 {
		b.Scope, b.Local, b.root = names[0].Scope, names[0].Binding == image.Local, symbol.Root(names[0].Source)
	}
	return b
}

// entries returns the symbols at each offset where a function starts, the best first.
func (r *reader) entries(s *image.Section) [][]*image.Symbol {
	var entries [][]*image.Symbol
	var uses map[int64]use
	covered := int64(0) // by a symbol that has a size
	symbols := slices.DeleteFunc(slices.Clone(s.Symbols), func(sym *image.Symbol) bool { return sym.Temporary })
	for len(symbols) > 0 {
		count := 1
		for count < len(symbols) && symbols[count].Offset == symbols[0].Offset {
			count++
		}
		aliases := symbols[:count]
		symbols = symbols[count:]
		slices.SortFunc(aliases, betterName)
		first := aliases[0]
		if first.Size == 0 && first.Offset < covered {
			continue
		}
		mayBeLabel := first.Size == 0 && !first.IsFunction && first.Binding == image.Local
		if mayBeLabel && len(entries) > 0 && entries[len(entries)-1][0].Size == 0 {
			if uses == nil {
				uses = r.uses(s)
			}
			if uses[first.Offset].isLabel() {
				continue
			}
		}
		entries = append(entries, aliases)
		covered = first.Offset + first.Size
	}
	return entries
}

func betterName(a, b *image.Symbol) int {
	return cmp.Or(
		cmp.Compare(b.Size, a.Size),
		trueFirst(a.IsFunction, b.IsFunction),
		cmp.Compare(a.Binding, b.Binding),
		cmp.Compare(a.Source, b.Source),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A use says how code reaches an offset.
type use struct{ called, jumpedTo, fallenInto bool }

// isLabel tells a label of hand-written assembly from a static function, which looks the same in a symbol table.
func (u use) isLabel() bool { return !u.called && (u.jumpedTo || u.fallenInto) }

// uses finds how the offset of each symbol of a section is reached.
func (r *reader) uses(s *image.Section) map[int64]use {
	uses := map[int64]use{}
	for _, sym := range s.Symbols {
		uses[sym.Offset] = use{}
	}
	flowsOn := false
	for w := r.walk(s, 0, s.Size); w.next(); {
		if u, ok := uses[w.offset]; ok {
			u.fallenInto = flowsOn
			uses[w.offset] = u
		}
		if w.Filler == isa.NoFiller {
			flowsOn = w.arch != nil && w.Flow != isa.Leave
		}
		for _, operand := range w.Operands {
			target := w.offset + operand.Value
			u, ok := uses[target]
			if !ok || operand.Kind != isa.Relative || len(w.relocs) > 0 {
				continue
			}
			u.called = u.called || w.Flow == isa.Call
			u.jumpedTo = u.jumpedTo || w.Flow == isa.Branch || w.Flow == isa.Leave
			uses[target] = u
		}
	}
	return uses
}

// endOfCode finds where the padding starts, after code that has no size. It keeps at least one instruction.
func (r *reader) endOfCode(s *image.Section, start, limit int64) int64 {
	end, flowsOn := start, true
	for w := r.walk(s, start, limit); w.next(); {
		// A trap that can be reached is the compiler's own, as after a call that does not return.
		isCode := w.Filler == isa.NoFiller || (w.Filler == isa.Trap && flowsOn)
		if isCode || end == start {
			end = w.offset + int64(w.Len)
			flowsOn = w.Filler == isa.NoFiller && w.Flow != isa.Leave
		}
	}
	return end
}

// appendGap adds the code that no symbol covers, if there is any between the padding at its ends.
func (r *reader) appendGap(bodies []*body, s *image.Section, start, limit int64) []*body {
	if len(bytes.TrimLeft(s.Data[start:limit], "\x00")) == 0 {
		return bodies
	}
	for w := r.walk(s, start, limit); w.next(); {
		if w.Filler == isa.NoFiller {
			gap := newBody(s, w.offset, r.endOfCode(s, w.offset, limit))
			gap.Title = s.Name
			return append(bodies, gap)
		}
	}
	return bodies
}
