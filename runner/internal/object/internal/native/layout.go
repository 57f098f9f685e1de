package native

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// A layout says where the things in a data section begin and end. Most constants
// have no symbol, so one is taken to run to the next place that anything refers to.
type layout struct {
	symbols    []*image.Symbol // the best at each offset, in order
	boundaries []int64
	// hasMarkers says that a symbol without a size is a linker's, and marks whatever happens to be there.
	hasMarkers bool
}

func compareOffset(sym *image.Symbol, offset int64) int { return cmp.Compare(sym.Offset, offset) }

func (r *reader) layOutData() {
	hasSizes := slices.ContainsFunc(r.Sections, func(s *image.Section) bool {
		return slices.ContainsFunc(s.Symbols, func(sym *image.Symbol) bool { return sym.Size > 0 })
	})
	for _, s := range r.Sections {
		if s.Kind != image.Code {
			r.data[s] = newLayout(s, r.Linked && hasSizes)
		}
	}
	for _, b := range r.bodies {
		for i := range b.references {
			r.addBoundary(&b.references[i])
		}
	}
	for _, s := range r.Sections {
		if s.Kind != image.Constants && s.Kind != image.Variables {
			continue
		}
		for _, pointer := range r.pointers(place{s, 0}, s.Size) {
			if !pointer.Relative {
				ref := fromReloc(&pointer, 0)
				r.addBoundary(&ref)
			}
		}
	}
	r.sortBoundaries()
	r.recoverStringTables()
}

func (r *reader) sortBoundaries() {
	for _, l := range r.data {
		slices.Sort(l.boundaries)
	}
}

func newLayout(s *image.Section, hasMarkers bool) *layout {
	l := &layout{boundaries: []int64{s.Size}, hasMarkers: hasMarkers}
	for _, sym := range s.Symbols {
		l.boundaries = append(l.boundaries, sym.Offset, min(sym.Offset+sym.Size, s.Size))
		isGoContainer := strings.HasSuffix(sym.Source, ".*") || strings.HasSuffix(sym.Source, ":*")
		if isGoContainer || (hasMarkers && sym.Size == 0 && s.Kind != image.Variables) {
			continue
		}
		last := len(l.symbols) - 1
		switch {
		case last < 0 || l.symbols[last].Offset < sym.Offset:
			l.symbols = append(l.symbols, sym)
		case cmp.Or(trueFirst(!sym.Temporary, !l.symbols[last].Temporary), betterName(sym, l.symbols[last])) < 0:
			l.symbols[last] = sym
		}
	}
	return l
}

func (r *reader) addBoundary(ref *reference) {
	if l := r.data[ref.section]; l != nil && ref.symbol == nil {
		l.boundaries = append(l.boundaries, ref.offset)
	}
}

// end returns the first boundary after an offset.
func (l *layout) end(offset int64) int64 {
	i, _ := slices.BinarySearch(l.boundaries, offset+1)
	if i == len(l.boundaries) {
		return offset
	}
	return l.boundaries[i]
}

// symbolAt returns the symbol that a place in a data section belongs to, or nil.
func (r *reader) symbolAt(at place) *image.Symbol {
	l := r.data[at.section]
	symbols := l.symbols
	i, exact := slices.BinarySearchFunc(symbols, at.offset, compareOffset)
	if exact {
		return symbols[i]
	}
	isVariable := at.section.Kind == image.Variables
	if i > 0 {
		before := symbols[i-1]
		distance := at.offset - before.Offset
		reaches := distance <= before.Size || (before.Size == 0 && !before.Temporary && !l.hasMarkers)
		if distance < before.Size || (isVariable && reaches) {
			return before
		}
	}
	// Compilers fold a[i-1] into an address that is just short of a.
	const longestElement = 32
	if isVariable && i < len(symbols) && symbols[i].Offset-at.offset <= longestElement {
		return symbols[i]
	}
	return nil
}

// pointers returns the addresses that a range of data holds.
func (r *reader) pointers(start place, end int64) []image.Reloc {
	relocs := start.section.RelocsIn(start.offset, end)
	if !r.Fixed {
		return relocs
	}
	relocs = slices.Clone(relocs)
	size := int64(r.PointerSize)
	end = min(end, int64(len(start.section.Data)))
	for offset := (max(0, start.offset) + size - 1) &^ (size - 1); offset+size <= end; offset += size {
		to, isAddress := r.at(r.Word(start.section.Data[offset : offset+size]))
		if isAddress && len(start.section.RelocsIn(offset, offset+1)) == 0 {
			relocs = append(relocs, image.Reloc{Offset: offset, Section: to.section, Addend: to.offset, Size: uint8(size)})
		}
	}
	return relocs
}

// A blob is data that has no name of its own.
type blob struct {
	place
	end int64
}

// blobOf returns the data that a reference leads into, given its symbol or nil.
func (r *reader) blobOf(sym *image.Symbol, to place) blob {
	if sym != nil {
		to.offset = sym.Offset
	}
	s := to.section
	switch {
	case to.offset < 0 || to.offset >= s.Size:
		return blob{place{s, s.Size}, s.Size}
	case s.Kind == image.Strings:
		return blob{to, endOfString(to, s.EntrySize)}
	case s.EntrySize > 0:
		return blob{to, min(to.offset+s.EntrySize-to.offset%s.EntrySize, s.Size)}
	case sym != nil && sym.Size > 0:
		return blob{to, min(to.offset+sym.Size, s.Size)}
	}
	end := r.data[s].end(to.offset)
	if r.Linked && r.goTypes == nil {
		end = endOfMergedString(to, end)
	}
	return blob{to, end}
}

// longestString bounds the search for a zero. A change beyond it is not seen in the function that uses the string.
const longestString = 1 << 16

func endOfString(start place, unit int64) int64 {
	text := start.section.Bytes(start.offset, start.offset+longestString)
	length := int64(0)
	for length+unit <= int64(len(text)) && slices.Max(text[length:length+unit]) != 0 {
		length += unit
	}
	return start.offset + length
}

// endOfMergedString corrects the end of what looks like a string. A linker lets
// one string be the tail of another, and keeps some that nothing refers to.
func endOfMergedString(start place, boundary int64) int64 {
	const shortestText = 4 // less may well be a number
	end := endOfString(start, 1)
	isLikely := end-start.offset >= shortestText || end >= boundary
	if isLikely && symbol.IsText(start.section.Bytes(start.offset, end)) {
		return end
	}
	return boundary
}
