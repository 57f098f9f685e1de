package memory

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/bytewise"
	"github.com/optbench/optbench/passes/pass"
)

const expandedCopy pass.Rewrite = 0

const maxElementsOption = 0

// ArrayInit turns a short copy from constant data into a store of each
// element. That is more instructions, but every pass understands a store.
var ArrayInit = pass.Info{
	Name:     "array-init",
	Summary:  "Expand a short copy from constant data into stores of its elements",
	Options:  []pass.Option{maxElementsOption: {Name: "max-elements", Summary: "The most stores that replace one copy", Default: 8, Min: 1, Max: 256}},
	Rewrites: []string{expandedCopy: "expand"},
	New:      func() pass.Pass { return new(arrayInit) },
}

type arrayInit struct{ elements []ir.Value }

func (p *arrayInit) Run(c *pass.Context) {
	f := c.Func
	for block := range f.Blocks() {
		for v := range f.Insts(block) {
			if !isCopy(f, v) || f.IsOrdered(v) || !p.findElements(f, v, c.Option(maxElementsOption)) {
				continue
			}
			b, target, offset := f.Before(v), operand(f, v, argTarget), int64(0)
			for _, element := range p.elements {
				target.plus(b, offset).store(b, element)
				offset += bytewise.Size(f.Module, f.Type(element))
			}
			f.Erase(v)
			c.Count(expandedCopy)
		}
	}
}

// findElements reports whether the bytes of a copy are exactly a few constant scalars, with no padding.
func (p *arrayInit) findElements(f *ir.Func, call ir.Value, limit int) bool {
	m := f.Module
	g, offset := constantSource(f, call)
	left, known := f.IntValue(f.Arg(call, argLength))
	if g == 0 || !known || offset < 0 || !m.HasFixedSize(m.GlobalInfo(g).ValueType) {
		return false
	}
	for p.elements = p.elements[:0]; left > 0 && len(p.elements) < limit; {
		t := scalarAt(m, m.GlobalInfo(g).ValueType, uint64(offset))
		if t == 0 || m.BitSize(t)%8 != 0 {
			return false
		}
		element := fold.Load(f, t, g, offset)
		if element == 0 {
			return false
		}
		p.elements = append(p.elements, element)
		offset, left = offset+bytewise.Size(m, t), left-bytewise.Size(m, t)
	}
	return left == 0
}

// scalarAt returns the type of the innermost element of t that starts at an offset, or 0.
func scalarAt(m *ir.Module, t ir.Type, offset uint64) ir.Type {
	for t.IsAggregate() && offset < m.SizeOf(t) {
		i := m.ElemAt(t, offset)
		t, offset = m.ElemType(t, i), offset-m.OffsetOf(t, i)
	}
	if t.IsAggregate() || offset != 0 {
		return 0
	}
	return t
}
