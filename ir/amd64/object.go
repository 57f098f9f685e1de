package amd64

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/optbench/optbench/ir"
	objfile "github.com/optbench/optbench/ir/amd64/internal/elf"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// WriteObject writes m as an ELF object that links into a position-independent
// executable. Each function in it is the code that [Generator.Compile] gives.
// It compiles up to jobs functions at once, or one for each processor if jobs
// is not positive, and the result is the same for any number.
//
// If m holds something unsupported, nothing is written, and the error names the
// first such symbol and wraps an [*UnsupportedError].
func WriteObject(w io.Writer, m *ir.Module, jobs int) error {
	o := &object{m: m, symbols: map[ir.Global]*objfile.Symbol{}, library: map[string]*objfile.Symbol{}, labels: map[ir.Global][]uint32{}}
	if err := o.build(jobs); err != nil {
		if o.current != nil {
			return fmt.Errorf("@%s: %w", ir.DisplayName(o.current.Name), err)
		}
		return err
	}
	return o.file.Write(w)
}

// An object is a module on its way to an ELF file.
type object struct {
	m       *ir.Module
	file    objfile.File
	current *ir.GlobalInfo // for errors

	symbols map[ir.Global]*objfile.Symbol
	library map[string]*objfile.Symbol
	labels  map[ir.Global][]uint32 // by block: the offset of each whose address is taken
	fields  []dataField
	unwind  unwindTables
}

// A compiled is a function with all that the object needs, in memory of its own.
type compiled struct {
	f       *ir.Func
	err     error
	code    []byte
	relocs  []x86.Reloc
	symbols []symbol
	pool    []byte
	tables  []jumpTable
	targets []uint32
	labels  []uint32
	frame   mach.Frame
	catches catchTable
}

func (o *object) build(jobs int) (err error) {
	defer catchUnsupported(&err)
	checkTarget(o.m)
	if slices.ContainsFunc(o.m.Verbatim, func(line string) bool { return strings.HasPrefix(line, "module") }) {
		unsupported("module-level assembly")
	}
	funcs := compileAll(o.m, jobs)
	for i := range funcs {
		if o.current = o.m.GlobalInfo(funcs[i].f.Global); funcs[i].err != nil {
			return funcs[i].err
		}
		o.placeFunction(&funcs[i])
	}
	o.placeData()
	for i := range funcs {
		o.current = o.m.GlobalInfo(funcs[i].f.Global)
		o.relocateFunction(&funcs[i])
		o.describeFrame(&funcs[i])
	}
	for _, field := range o.fields {
		o.current = field.owner
		o.relocateField(field)
	}
	o.current = nil
	o.file.Section(".note.GNU-stack", elf.SHT_PROGBITS, 0) // the stack need not be executable
	if o.file.NumSections() > objfile.MaxSections {
		unsupported("too many sections")
	}
	return nil
}

func compileAll(m *ir.Module, jobs int) []compiled {
	var funcs []compiled
	for _, f := range m.Funcs() {
		if isDefinedHere(m.GlobalInfo(f.Global)) {
			funcs = append(funcs, compiled{f: f})
		}
	}
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(jobs, len(funcs)) {
		workers.Go(func() {
			var g Generator
			for i := int(taken.Add(1)); i <= len(funcs); i = int(taken.Add(1)) {
				g.compileInto(&funcs[i-1])
			}
		})
	}
	workers.Wait()
	return funcs
}

func (g *Generator) compileInto(c *compiled) {
	out, err := g.compile(c.f)
	if c.err = err; err != nil {
		return
	}
	s := &g.selector
	c.code, c.relocs, c.symbols = slices.Clone(out.Code), slices.Clone(out.Relocs), slices.Clone(s.symbols)
	c.pool, c.tables = slices.Clone(s.pool), slices.Clone(s.tables)
	c.frame, c.frame.Saved = out.Frame, slices.Clone(out.Frame.Saved)
	for _, l := range s.targets {
		c.targets = append(c.targets, g.backend.Offset(l))
	}
	for _, b := range s.order {
		if c.f.AddressTaken(b) {
			if c.labels == nil {
				c.labels = make([]uint32, c.f.NumBlocks())
			}
			c.labels[b] = g.backend.Offset(s.blocks[b].label)
		}
	}
	c.catches.types = slices.Clone(s.exceptions.types)
	for _, call := range out.Calls {
		pad := s.exceptions.pads[call.Tag-1]
		c.catches.sites = append(c.catches.sites, callSite{call.Start, call.End, g.backend.Offset(s.blocks[pad].label), c.f.FirstNonPhi(pad)})
	}
}

const functionAlign = 16

func (o *object) placeFunction(c *compiled) {
	info := o.m.GlobalInfo(c.f.Global)
	if info.Prefix != 0 || info.Prologue != 0 {
		unsupported("prefix or prologue data")
	}
	name := info.Section
	if name == "" {
		name = ".text"
	}
	sym := o.symbol(c.f.Global)
	sym.Section = o.file.Section(name, elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_EXECINSTR)
	sym.Value, sym.Size = sym.Section.Append(c.code, max(info.Align, functionAlign)), uint64(len(c.code))
	o.labels[c.f.Global] = c.labels
}

var relocationFor = [...]elf.R_X86_64{
	inPool: elf.R_X86_64_PC32, direct: elf.R_X86_64_PC32, labelAddress: elf.R_X86_64_PC32,
	called: elf.R_X86_64_PLT32, throughGOT: elf.R_X86_64_GOTPCREL,
	threadOffset: elf.R_X86_64_TPOFF32, threadOffsetInGOT: elf.R_X86_64_GOTTPOFF,
}

func (o *object) relocateFunction(c *compiled) {
	self, rodata := o.symbol(c.f.Global), o.file.Section(".rodata", elf.SHT_PROGBITS, elf.SHF_ALLOC)
	var pool uint64
	if len(c.pool) > 0 {
		pool = rodata.Append(c.pool, 16)
	}
	for _, table := range c.tables {
		for i, target := range c.targets[table.first:table.end] {
			rodata.Relocate(pool+uint64(table.offset)+uint64(4*i), elf.R_X86_64_PC32, self.Section.Symbol, int64(self.Value)+int64(target)+int64(4*i))
		}
	}
	for _, r := range c.relocs {
		ref := c.symbols[r.Symbol]
		var target *objfile.Symbol
		var offset int64
		switch {
		case ref.access == inPool:
			target, offset = rodata.Symbol, int64(pool)
		case ref.access == labelAddress:
			target, offset = o.label(ref.global, ref.name)
		case ref.global == 0:
			target = o.librarySymbol(ref.name)
		default:
			target = o.symbol(ref.global)
		}
		self.Section.Relocate(self.Value+uint64(r.Offset), relocationFor[ref.access], target, offset+int64(r.Addend))
	}
}

// label locates a block by its section, since the linker may pick another copy of the function.
func (o *object) label(g ir.Global, name string) (section *objfile.Symbol, offset int64) {
	function := o.symbol(g)
	if function.Section == nil {
		unsupported("address of a block in a function that is not emitted")
	}
	if labels := o.labels[g]; labels != nil {
		offset = int64(labels[o.m.GlobalInfo(g).Body.LabelBlock(name)])
	}
	return function.Section.Symbol, offset + int64(function.Value)
}

func (o *object) librarySymbol(name string) *objfile.Symbol {
	if g := o.m.LookupGlobal(name); g != 0 && !o.m.GlobalInfo(g).Linkage.IsLocal() {
		return o.symbol(g)
	}
	if o.library[name] == nil {
		o.library[name] = o.file.Add(&objfile.Symbol{Name: name, Bind: elf.STB_GLOBAL})
	}
	return o.library[name]
}

var visibilities = map[string]elf.SymVis{"hidden": elf.STV_HIDDEN, "protected": elf.STV_PROTECTED}

// symbol returns the symbol of g, which is undefined until g is placed.
func (o *object) symbol(g ir.Global) *objfile.Symbol {
	if sym := o.symbols[g]; sym != nil {
		return sym
	}
	info := o.m.GlobalInfo(g)
	sym := &objfile.Symbol{Name: strings.TrimPrefix(ir.DisplayName(info.Name), "\x01"), Bind: bindingOf(info), Visibility: visibilities[info.Visibility]}
	switch {
	case info.ThreadLocal != "":
		sym.Type = elf.STT_TLS
	case !isDefinedHere(info):
	case info.Kind == ir.GlobalIFunc:
		sym.Type = elf.STT_GNU_IFUNC
	case info.ValueType.Kind() == ir.KindFunc:
		sym.Type = elf.STT_FUNC
	default:
		sym.Type = elf.STT_OBJECT
	}
	o.symbols[g] = o.file.Add(sym)
	return sym
}

// bindingOf makes the members of a comdat weak. The linker then picks one copy, though it keeps the others' bytes.
func bindingOf(g *ir.GlobalInfo) elf.SymBind {
	switch g.Linkage {
	case ir.Private, ir.Internal:
		return elf.STB_LOCAL
	case ir.External, ir.Common, ir.AvailableExternally:
		if g.Comdat == "" {
			return elf.STB_GLOBAL
		}
	}
	return elf.STB_WEAK
}

var le = binary.LittleEndian
