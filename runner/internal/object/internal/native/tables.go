package native

import (
	"bytes"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// A relative table holds distances from its own start. Once an assembler or a linker has
// worked them out they look like any numbers, but they change whenever the layout does.
const entrySize = 4

// entryTarget returns where the entry at an offset leads, if the data is a relative table.
func (r *reader) entryTarget(table blob, offset int64) place {
	field := table.section.Bytes(offset, min(offset+entrySize, table.end))
	if len(field) < entrySize {
		return place{}
	}
	to := place{table.section, table.offset + int64(int32(r.Order.Uint32(field)))}
	if r.Linked {
		to, _ = r.at(table.section.Address + uint64(to.offset))
	}
	return to
}

func entry(offset int64, to place) image.Reloc {
	return image.Reloc{Offset: offset, Section: to.section, Addend: to.offset, Size: entrySize}
}

// recoverJumpTable takes data for a table if its entries lead into the function that uses it.
func (r *reader) recoverJumpTable(from *body, data blob) {
	if !r.Linked || data.section.Kind != image.Constants {
		return
	}
	var entries []image.Reloc
	for offset := data.offset; ; offset += entrySize {
		to := r.entryTarget(data, offset)
		b := r.bodyAt(to)
		if b == nil || (b.root != from.root && to != place{from.section, from.end}) {
			break
		}
		entries = append(entries, entry(offset, to))
	}
	if len(entries) > 1 {
		r.tables[data.place] = entries
	}
}

// recoverStringTables finds what LLVM makes of a switch that returns strings. Nothing else refers to
// those strings, so they would also be taken for a part of whichever constant comes before them.
func (r *reader) recoverStringTables() {
	seen := map[place]bool{}
	for _, b := range r.bodies {
		for i := range b.references {
			ref := &b.references[i]
			to := ref.target()
			if to.section == nil || to.section.Kind != image.Constants || seen[to] {
				continue
			}
			seen[to] = true
			table := blob{to, r.data[to.section].end(to.offset)}
			if entries := r.stringEntries(table); entries != nil {
				r.tables[to] = entries
			}
		}
	}
	for _, entries := range r.tables {
		for _, e := range entries {
			l := r.data[e.Section]
			l.boundaries = append(l.boundaries, e.Addend)
		}
	}
	r.sortBoundaries()
}

// stringEntries returns nil unless so many entries lead to the start of a string that it cannot be chance.
// A few may lead to the middle of one, since linkers merge tails.
func (r *reader) stringEntries(table blob) []image.Reloc {
	const fewest, longestLook = 3, 32
	var entries []image.Reloc
	starts, middles := map[place]bool{}, 0
	for offset := table.offset; ; offset += entrySize {
		to := r.entryTarget(table, offset)
		if to.section == nil || to.section.Kind != image.Constants || to.offset < 0 {
			break
		}
		inTable := to.section == table.section && to.offset >= table.offset && to.offset < offset+entrySize
		text, _, _ := bytes.Cut(to.section.Bytes(to.offset, to.offset+longestLook), []byte{0})
		if inTable || len(text) == 0 || !symbol.IsText(text) {
			break
		}
		if to.offset == 0 || !symbol.IsText(to.section.Bytes(to.offset-1, to.offset)) {
			starts[to] = true
		} else {
			middles++
		}
		entries = append(entries, entry(offset, to))
	}
	if len(starts) < max(fewest, 2*middles) {
		return nil
	}
	return entries
}

// pointersOf returns the addresses that data holds, in whatever way.
func (r *reader) pointersOf(data blob) []image.Reloc {
	entries, isTable := r.tables[data.place]
	if !isTable {
		return r.pointers(data.place, data.end)
	}
	return entries
}
