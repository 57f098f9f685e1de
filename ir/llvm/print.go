package llvm

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/ir"
)

// Print writes m, with the [ir.GlobalInfo.Body] of each function printed on up to jobs goroutines.
func Print(w io.Writer, m *ir.Module, jobs int) error {
	funcs := m.Funcs()
	texts := make([]Text, len(funcs))
	var next atomic.Int64
	var group errgroup.Group
	for range max(1, min(jobs, len(funcs))) {
		group.Go(func() error {
			p := NewPrinter(m)
			for i := int(next.Add(1) - 1); i < len(funcs); i = int(next.Add(1) - 1) {
				texts[i] = p.Func(funcs[i])
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return PrintTexts(w, m, texts)
}

// FuncString returns the definition of one function.
func FuncString(f *ir.Func) string { return string(NewPrinter(f.Module).Func(f).text) }

// A Text is a printed function. It lets a tool drop each body as soon as it is
// done with it, and still print the module.
type Text struct {
	global   ir.Global
	text     []byte
	onDemand []ir.Global // those that it uses
	labels   *ir.Func    // a copy of the body, if constants name its blocks
}

// A Printer prints functions of one module. It belongs to one goroutine.
type Printer struct {
	m   *ir.Module
	buf []byte

	// Spellings, each worked out once.
	types   map[ir.Type]string
	attrs   []string
	globals []string

	onDemand []ir.Global
	f        *ir.Func
	numbers  numbering
	bodies   map[ir.Global]*ir.Func // printed already, where they differ from GlobalInfo.Body
	foreign  map[*ir.Func]*numbering
}

// NewPrinter returns a printer for the functions of m.
func NewPrinter(m *ir.Module) *Printer {
	return &Printer{m: m, types: map[ir.Type]string{}, foreign: map[*ir.Func]*numbering{}}
}

// Func prints the definition of f.
func (p *Printer) Func(f *ir.Func) Text {
	p.buf, p.onDemand = p.buf[:0], nil
	p.definition(f)
	text := Text{global: f.Global, text: slices.Clone(p.buf), onDemand: p.onDemand}
	for b := range f.Blocks() {
		if f.AddressTaken(b) {
			text.labels = f.Clone()
			break
		}
	}
	return text
}

// PrintTexts writes m with these definitions. A function that has none among
// them is written as a declaration.
func PrintTexts(w io.Writer, m *ir.Module, texts []Text) error {
	p := NewPrinter(m)
	p.bodies = map[ir.Global]*ir.Func{}
	definitions := make([][]byte, m.NumGlobals())
	for _, t := range texts {
		definitions[t.global], p.onDemand = t.text, append(p.onDemand, t.onDemand...)
		if t.labels != nil {
			p.bodies[t.global] = t.labels
		}
	}
	out := sink{w: w, p: p}
	p.header()
	for _, g := range printOrder(m) {
		p.global(g, definitions[g])
		out.flush(flushSize)
	}
	p.usedOnDemand()
	p.attrGroups()
	p.namedMetadata()
	for _, md := range slices.Concat(m.NumberedMD, inlinedLoops(m)) {
		p.numberedMetadata(md)
		out.flush(flushSize)
	}
	out.flush(0)
	return out.err
}

// printOrder lists the globals by kind. Those without a name keep their order
// among themselves, since LLVM wants their numbers to rise.
func printOrder(m *ir.Module) []ir.Global {
	var order, numbered []ir.Global
	var places []int // of the numbered, in order
	for _, kind := range [...]ir.GlobalKind{ir.GlobalVar, ir.GlobalAlias, ir.GlobalIFunc, ir.GlobalFunc} {
		for g, info := range m.Globals() {
			if info.Kind != kind || info.OnDemand {
				continue
			}
			if ir.DisplayName(info.Name) != info.Name {
				numbered, places = append(numbered, g), append(places, len(order))
			}
			order = append(order, g)
		}
	}
	slices.Sort(numbered)
	for i, g := range numbered {
		order[places[i]] = g
	}
	return order
}

const flushSize = 256 << 10

// A sink empties a printer's buffer into a writer, and keeps the first error.
type sink struct {
	w   io.Writer
	p   *Printer
	err error
}

func (s *sink) flush(atLeast int) {
	if len(s.p.buf) < atLeast {
		return
	}
	if s.err == nil {
		_, s.err = s.w.Write(s.p.buf)
	}
	s.p.buf = s.p.buf[:0]
}

func (p *Printer) str(s string) { p.buf = append(p.buf, s...) }

func (p *Printer) char(c byte) { p.buf = append(p.buf, c) }

func (p *Printer) uint(n uint64) { p.buf = appendUint(p.buf, n) }

func (p *Printer) quoted(s string) { p.buf = ir.AppendQuoted(p.buf, s) }

// word writes a word and a space, or nothing for "".
func (p *Printer) word(s string) {
	if s != "" {
		p.buf = append(append(p.buf, s...), ' ')
	}
}

// comma separates item i of a list from the one before.
func (p *Printer) comma(i int) {
	if i > 0 {
		p.str(", ")
	}
}

func (p *Printer) header() {
	m := p.m
	for _, line := range [...][2]string{
		{"source_filename = ", m.SourceFile}, {"target datalayout = ", m.DataLayout()}, {"target triple = ", m.Triple},
	} {
		if line[1] != "" {
			p.str(line[0])
			p.quoted(line[1])
			p.char('\n')
		}
	}
	for _, named := range m.NamedTypes {
		p.buf = append(ir.AppendName(append(p.buf, '%'), named.Name), " = type "...)
		p.buf = append(m.AppendStructBody(p.buf, named.Type), '\n')
	}
	for _, line := range m.Verbatim {
		p.str(line)
		p.char('\n')
	}
}

// usedOnDemand writes what passes declared, by name, since they did so in no fixed order.
func (p *Printer) usedOnDemand() {
	done := map[ir.Global]bool{}
	for len(p.onDemand) > 0 { // an initialiser may use further ones
		round := p.onDemand
		p.onDemand = nil
		slices.SortFunc(round, func(a, b ir.Global) int { return cmp.Compare(p.m.GlobalInfo(a).Name, p.m.GlobalInfo(b).Name) })
		for _, g := range round {
			if !done[g] {
				done[g] = true
				p.global(g, nil)
			}
		}
	}
}

func (p *Printer) attrGroups() {
	for i, number := range slices.Sorted(maps.Keys(p.m.AttrGroups)) {
		if i == 0 {
			p.char('\n')
		}
		p.str("attributes #")
		p.uint(uint64(number))
		p.str(" = { ")
		p.word(p.spellAttrs(p.m.AttrGroups[number]))
		p.str("}\n")
	}
}

func (p *Printer) spellAttrs(list []ir.Attr) string {
	words := make([]string, len(list))
	for i, attr := range list {
		if words[i] = attr.Name + attr.Arg; attr.Type != 0 {
			words[i] += "(" + p.m.TypeString(attr.Type) + ")"
		}
	}
	return strings.Join(words, " ")
}

// attrText spells a list of attributes, which is "" for the empty one.
func (p *Printer) attrText(a ir.Attrs) string {
	if a == 0 {
		return ""
	}
	return cached(&p.attrs, int(a), func() string { return p.spellAttrs(p.m.AttrSet(a).List) })
}

func cached(table *[]string, i int, spell func() string) string {
	if i >= len(*table) {
		*table = append(*table, make([]string, i+1-len(*table))...)
	}
	if (*table)[i] == "" {
		(*table)[i] = spell()
	}
	return (*table)[i]
}

func (p *Printer) typ(t ir.Type) {
	switch t {
	case ir.Ptr:
		p.str("ptr")
	case ir.I32:
		p.str("i32")
	case ir.I64:
		p.str("i64")
	case ir.I8:
		p.str("i8")
	case ir.I1:
		p.str("i1")
	case ir.Void:
		p.str("void")
	default:
		text, seen := p.types[t]
		if !seen {
			text = p.m.TypeString(t)
			p.types[t] = text
		}
		p.str(text)
	}
}
