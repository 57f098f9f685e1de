package program

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"os"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
)

// A mixture links any functions of a module's output with the rest of its input.
//
// Both are compiled once, with every symbol that they share made weak. The linker takes
// the first of two weak symbols, which is the input's. To take a function
// from the output, its symbol is made strong in that object.
type mixture struct {
	functions []string          // that both have, with the same type
	symbols   map[string]string // of those
	remade    bool              // the output has a variable that the input lacks, or has with another type

	input, output string // the objects
	chosen        string // the output's, with some symbols strong
}

func (s *search) newMixture(ctx context.Context, module int) (*mixture, error) {
	var sides [2]*ir.Module
	for i, path := range []string{s.Modules[module].File.Path, s.outputs[module]} {
		text, err := workloads.ReadFile(path)
		if err == nil {
			sides[i], err = llvm.Parse(path, text, 1)
		}
		if err != nil {
			return nil, err
		}
	}
	m := &mixture{symbols: map[string]string{}, input: s.folder.Path("input.o"), output: s.folder.Path("output.o"), chosen: s.folder.Path("chosen.o")}
	m.share(sides[0], sides[1])
	for i, object := range []string{m.input, m.output} {
		var text bytes.Buffer
		file := protocol.Module{Path: object + ".ll"}
		err := errors.Join(llvm.Print(&text, sides[i], 1), os.WriteFile(file.Path, text.Bytes(), 0o600))
		if err = errors.Join(err, s.generate(ctx, file, object)); err != nil {
			return nil, err
		}
	}
	_, err := m.objects(nil) // which needs ELF
	return m, err
}

func (m *mixture) share(input, output *ir.Module) {
	for _, side := range []*ir.Module{input, output} {
		for _, g := range side.Globals() {
			g.Comdat = "" // or the linker would drop one side's
		}
	}
	for _, after := range output.Globals() {
		if after.Linkage == ir.Appending { // the input's constructors are enough
			after.Name, after.Linkage, after.Section = "unused."+after.Name, ir.Internal, ""
			continue
		}
		if !isEmitted(after) {
			continue
		}
		before := input.GlobalInfo(input.LookupGlobal(after.Name))
		paired := input.LookupGlobal(after.Name) != 0 && isEmitted(before)
		alike := paired && before.Kind == after.Kind && input.TypeString(before.ValueType) == output.TypeString(after.ValueType)
		switch local := after.Linkage.IsLocal(); {
		case local && after.Kind == ir.GlobalVar && after.Constant:
		case alike || (paired && !local):
			m.weaken(before, after, alike)
		case after.Kind == ir.GlobalVar:
			m.remade = true
		}
	}
}

func isEmitted(g *ir.GlobalInfo) bool {
	return !g.IsDeclaration() && g.Linkage != ir.AvailableExternally
}

func (m *mixture) weaken(before, after *ir.GlobalInfo, alike bool) {
	name, symbol := after.Name, after.Name
	if before.Linkage.IsLocal() {
		symbol = "shared." + name // another module may export that name
	}
	for _, g := range []*ir.GlobalInfo{before, after} {
		g.Name, g.Linkage, g.UnnamedAddr = symbol, ir.WeakAny, ""
	}
	if alike && after.Kind == ir.GlobalFunc {
		m.functions, m.symbols[name] = append(m.functions, name), strings.TrimPrefix(symbol, "\x01")
	}
}

// objects returns those to link, in order, for a program that takes some functions from the output.
func (m *mixture) objects(functions []string) ([]string, error) {
	data, err := os.ReadFile(m.output)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	strong := map[string]bool{}
	for _, function := range functions {
		strong[m.symbols[function]] = true
	}
	table, infoOffset := file.SectionByType(elf.SHT_SYMTAB), uint64(4)
	if file.Class == elf.ELFCLASS32 {
		infoOffset = 12
	}
	for i, s := range symbols { // which lacks the table's first entry
		if strong[s.Name] && elf.ST_BIND(s.Info) == elf.STB_WEAK {
			data[table.Offset+uint64(i+1)*table.Entsize+infoOffset] = elf.ST_INFO(elf.STB_GLOBAL, elf.ST_TYPE(s.Info))
		}
	}
	return []string{m.input, m.chosen}, os.WriteFile(m.chosen, data, 0o600)
}
