package amd64

import (
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/optbench/optbench/ir"
	objfile "github.com/optbench/optbench/ir/amd64/internal/elf"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// Each function gets an entry in .eh_frame that says how to undo its prologue.
// One with invokes also gets a table in .gcc_except_table, which its
// personality function reads to find the landing pad of a call.

// DWARF's call frame instructions, register numbers and pointer encodings.
const (
	cfaAdvance      = 0x40
	cfaOffset       = 0x80
	cfaDefine       = 0x0c
	cfaDefineOffset = 0x0e

	dwarfRBP           = 6
	dwarfRSP           = 7
	dwarfReturnAddress = 16

	encodingOmitted  = 0xff
	encodingULEB     = 0x01
	encodingRelative = 0x1b // four signed bytes, from the field itself
	encodingIndirect = 0x80 | encodingRelative
)

type unwindTables struct {
	cies     map[ir.Const]uint64 // by personality
	pointers map[ir.Const]uint64 // in .data.rel.ro
}

// A catchTable is what a function does with exceptions.
type catchTable struct {
	sites []callSite
	types []ir.Const
}

type callSite struct {
	start, end, pad uint32
	landingPad      ir.Value
}

func (o *object) ehFrame() *objfile.Section {
	return o.file.Section(".eh_frame", elf.SHT_PROGBITS, elf.SHF_ALLOC)
}

// appendRecord adds a record of .eh_frame, and returns the offset of what follows its length.
func (o *object) appendRecord(body []byte) uint64 {
	body = append(body, make([]byte, -len(body)&3)...)
	return o.ehFrame().Append(append(le.AppendUint32(nil, uint32(len(body))), body...), 4) + 4
}

// pointTo fills a field with the distance to a pointer to c, which may be in a shared library.
func (o *object) pointTo(c ir.Const, section *objfile.Section, field uint64) {
	data := o.file.Section(".data.rel.ro", elf.SHT_PROGBITS, writable)
	offset, known := o.unwind.pointers[c]
	if !known {
		offset = data.Reserve(8, 8)
		o.unwind.pointers[c] = offset
		o.fields = append(o.fields, dataField{data, offset, c, o.current})
	}
	section.Relocate(field, elf.R_X86_64_PC32, data.Symbol, int64(offset))
}

// cie returns the offset of the record that the functions with one personality, or none, share.
func (o *object) cie(personality ir.Const) uint64 {
	if o.unwind.cies == nil {
		o.unwind = unwindTables{map[ir.Const]uint64{}, map[ir.Const]uint64{}}
	}
	if offset, known := o.unwind.cies[personality]; known {
		return offset
	}
	augmentation, data := "zR", []byte{encodingRelative}
	if personality != 0 {
		augmentation, data = "zPLR", []byte{encodingIndirect, 0, 0, 0, 0, encodingRelative, encodingRelative}
	}
	const version, codeUnit, dataUnit = 1, 1, -8
	body := append([]byte{0, 0, 0, 0, version}, augmentation...)
	body = append(appendSigned(append(body, 0, codeUnit), dataUnit), dwarfReturnAddress, byte(len(data)))
	start := o.appendRecord(slices.Concat(body, data, []byte{cfaDefine, dwarfRSP, 8, cfaOffset | dwarfReturnAddress, 1}))
	if personality != 0 {
		o.pointTo(personality, o.ehFrame(), start+uint64(len(body))+1)
	}
	o.unwind.cies[personality] = start - 4
	return start - 4
}

func (o *object) describeFrame(c *compiled) {
	var personality ir.Const
	var tableField []byte
	if len(c.catches.sites) > 0 {
		personality, tableField = o.current.Personality, make([]byte, 4)
	}
	cie, self, section := o.cie(personality), o.symbol(c.f.Global), o.ehFrame()
	const codeField = 4
	body := append(le.AppendUint32(make([]byte, 8), uint32(len(c.code))), byte(len(tableField)))
	start := o.appendRecord(slices.Concat(body, tableField, frameProgram(c.frame)))
	le.PutUint32(section.Data[start:], uint32(start-cie))
	section.Relocate(start+codeField, elf.R_X86_64_PC32, self.Section.Symbol, int64(self.Value))
	if personality != 0 {
		tables := o.file.Section(".gcc_except_table", elf.SHT_PROGBITS, elf.SHF_ALLOC)
		section.Relocate(start+uint64(len(body)), elf.R_X86_64_PC32, tables.Symbol, int64(o.appendCatchTable(tables, c)))
	}
}

func frameProgram(frame mach.Frame) (program []byte) {
	at, depth := uint32(0), uint64(8)
	for _, save := range frame.Saved {
		number := byte(save.Reg - x86.RAX) // the same in DWARF, but for rbp
		if save.Reg == x86.RBP {
			number = dwarfRBP
		}
		depth += 8
		program = append(program, cfaAdvance|byte(save.End-at), cfaDefineOffset, byte(depth), cfaOffset|number, byte(depth/8))
		at = save.End
	}
	program = append(program, cfaAdvance|byte(frame.PrologueEnd-at))
	if frame.FramePointer {
		return append(program, cfaDefine, dwarfRBP, 16)
	}
	return binary.AppendUvarint(append(program, cfaDefineOffset), depth+uint64(frame.Size))
}

// appendSigned appends a signed LEB128 number.
func appendSigned(data []byte, n int64) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		data = append(data, byte(n)|0x80)
	}
	return append(data, byte(n)&0x7f)
}

// An actionTable lists, for each landing pad, what it catches.
type actionTable struct {
	exceptions
	actions, filters []byte
	first            map[ir.Value]uint64
}

// add returns one more than the offset of a pad's first action, or 0 if it only cleans up.
func (t *actionTable) add(f *ir.Func, pad ir.Value) uint64 {
	if first, known := t.first[pad]; known || f.NumArgs(pad) == 0 {
		return first
	}
	t.first[pad] = uint64(len(t.actions)) + 1
	var selectors []int64
	for _, clause := range f.Args(pad) {
		c := f.ConstOf(clause)
		if !f.Type(clause).IsAggregate() {
			selectors = append(selectors, t.typeID(c))
			continue
		}
		selectors = append(selectors, -int64(len(t.filters))-1)
		for i := range f.Module.NumElems(f.Type(clause)) {
			t.filters = binary.AppendUvarint(t.filters, uint64(t.typeID(f.Module.ConstElem(c, i))))
		}
		t.filters = append(t.filters, 0)
	}
	if f.Has(pad, ir.Cleanup) {
		selectors = append(selectors, 0)
	}
	for _, selector := range selectors {
		t.actions = append(appendSigned(t.actions, selector), 1) // the distance to the next action
	}
	t.actions[len(t.actions)-1] = 0
	return t.first[pad]
}

func (o *object) appendCatchTable(section *objfile.Section, c *compiled) uint64 {
	table := actionTable{exceptions: exceptions{types: c.catches.types}, first: map[ir.Value]uint64{}}
	// The gaps are listed too, since unwinding from a call that is not would end the program.
	var sites []byte
	covered := uint32(0)
	cover := func(end, pad uint32, action uint64) {
		if end > covered {
			for _, n := range [...]uint64{uint64(covered), uint64(end - covered), uint64(pad), action} {
				sites = binary.AppendUvarint(sites, n)
			}
			covered = end
		}
	}
	for _, site := range c.catches.sites {
		cover(site.start, 0, 0)
		cover(site.end, site.pad, table.add(c.f, site.landingPad))
	}
	cover(uint32(len(c.code)), 0, 0)

	body := slices.Concat(binary.AppendUvarint([]byte{encodingULEB}, uint64(len(sites))), sites, table.actions, make([]byte, 4*len(table.types)))
	head := binary.AppendUvarint([]byte{encodingOmitted, encodingIndirect}, uint64(len(body)))
	start := section.Append(slices.Concat(head, body, table.filters), 1)
	for i, caught := range table.types {
		if evaluate(o.m, caught).plus != 0 {
			o.pointTo(caught, section, start+uint64(len(head)+len(body)-4*(i+1)))
		}
	}
	return start
}
