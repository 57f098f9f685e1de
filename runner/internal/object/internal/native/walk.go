package native

import (
	"sort"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/isa"
)

// A walker steps through a range of code, and through the data that lies among it.
type walker struct {
	isa.Inst
	offset int64
	arch   *isa.Arch     // nil at data
	code   []byte        // from offset on
	relocs []image.Reloc // of this instruction

	section     *image.Section
	end         int64
	mode        *isa.Arch
	laterModes  []image.Mode
	laterRelocs []image.Reloc
}

func (r *reader) walk(s *image.Section, start, end int64) walker {
	w := walker{section: s, offset: start, end: end, mode: r.Arch, laterRelocs: s.RelocsIn(start, end)}
	passed := sort.Search(len(s.Modes), func(i int) bool { return s.Modes[i].Offset > start })
	if passed > 0 {
		w.mode = s.Modes[passed-1].Arch
	}
	w.laterModes = s.Modes[passed:]
	return w
}

func (w *walker) next() bool {
	w.offset += int64(w.Len)
	if w.offset >= w.end {
		return false
	}
	for len(w.laterModes) > 0 && w.laterModes[0].Offset <= w.offset {
		w.mode, w.laterModes = w.laterModes[0].Arch, w.laterModes[1:]
	}
	limit := w.end
	if len(w.laterModes) > 0 {
		limit = min(limit, w.laterModes[0].Offset)
	}
	w.arch, w.code = w.mode, w.section.Data[w.offset:limit]

	// No x86 instruction starts with an address, so that is an entry of a jump table.
	size := 4
	if len(w.laterRelocs) > 0 && w.laterRelocs[0].Offset == w.offset && w.laterRelocs[0].Size >= 4 {
		size = int(w.laterRelocs[0].Size)
		if w.arch == isa.AMD64 || w.arch == isa.I386 {
			w.arch = nil
		}
	}
	if w.arch == nil {
		w.Inst = isa.Inst{Len: min(size, len(w.code))}
	} else {
		w.Inst = w.arch.Decode(w.code)
	}

	count := 0
	for count < len(w.laterRelocs) && w.laterRelocs[count].Offset < w.offset+int64(w.Len) {
		count++
	}
	w.relocs, w.laterRelocs = w.laterRelocs[:count], w.laterRelocs[count:]
	if count > 0 {
		w.Filler = isa.NoFiller
	}
	return true
}
