package image

import (
	"debug/gosym"
	"slices"

	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// readGoFunctions names the code of a stripped Go program, from the table that its runtime keeps for tracebacks.
func (m *Image) readGoFunctions() {
	lines, text := m.sectionNamed(".gopclntab"), m.sectionNamed(".text")
	if lines == nil || text == nil || !m.isPlausibleGoTable(lines.Data) {
		return
	}
	table, err := gosym.NewTable(nil, gosym.NewLineTable(lines.Data, text.Address))
	if err != nil {
		return // its code is then outside functions, as in any stripped file
	}
	for _, f := range table.Funcs {
		// The table gives where the next function starts, and no size.
		text.define(&Symbol{Name: symbol.Name{Symbol: f.Name, Source: f.Name}, IsFunction: true}, f.Entry-text.Address)
	}
}

// isPlausibleGoTable checks the count of functions, which debug/gosym trusts with memory.
func (m *Image) isPlausibleGoTable(table []byte) bool {
	const countAt, magicSince120 = 8, 0xfffffff1
	if len(table) < countAt+m.PointerSize || m.Order.Uint32(table) != magicSince120 || int(table[7]) != m.PointerSize {
		return false
	}
	return m.Word(table[countAt:countAt+m.PointerSize]) < uint64(len(table)/8)
}

func (m *Image) sectionNamed(name string) *Section {
	i := slices.IndexFunc(m.Sections, func(s *Section) bool { return s.Name == name })
	if i < 0 {
		return nil
	}
	return m.Sections[i]
}

// IsGo says whether Go's linker made the image.
func (m *Image) IsGo() bool {
	return m.sectionNamed(".go.buildinfo") != nil || m.sectionNamed("__go_buildinfo") != nil
}
