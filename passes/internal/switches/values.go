package switches

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const (
	linearValue pass.Rewrite = iota
	packedValue
	tableValue
	sameValue
)

// Values replaces a switch that only picks constants by a check of the range
// and a lookup. It takes the cheapest form that holds the constants.
var Values = pass.Info{
	Name:     "switch-values",
	Summary:  "Turn a switch that only selects constants into arithmetic or a table",
	Rewrites: []string{linearValue: "linear", packedValue: "packed-bits", tableValue: "lookup-table", sameValue: "same-value"},
	New:      func() pass.Pass { return new(tabulator) },
}

const (
	minLookupCases = 3
	maxLookups     = 4 // the phis that one switch may feed
)

// lookupCost is the most instructions that each form takes.
var lookupCost = [...]int{sameValue: 0, linearValue: 3, packedValue: 4, tableValue: 3}

type tabulator struct {
	*pass.Context
	arms    []arm
	phis    []ir.Value
	entries []ir.Value // a table for each of the phis
	size    int        // of each table
}

func (p *tabulator) Run(c *pass.Context) {
	f := c.Func
	p.Context = c
	edits := f.FlowEdits()
	for _, b := range pass.Shared[edit.Walk](c).ReversePostorder(f) {
		if !isNarrow(f, b) || len(f.Succs(b)) <= minLookupCases {
			continue
		}
		if p.arms = appendArms(p.arms[:0], f, b); isDense(p.arms) && p.tabulate(b) && p.pays(b) {
			p.replace(b)
		}
	}
	if f.FlowEdits() != edits {
		pass.Shared[edit.Sweeper](c).RemoveUnreachable(f)
	}
}

// exit returns the edge by which successor i of b reaches a block with something in it.
func exit(f *ir.Func, b ir.Block, i int) ir.Edge {
	e := f.Succs(b)[i]
	if f.Op(f.First(e.Block)) == ir.OpBr {
		return f.Succs(e.Block)[0]
	}
	return e
}

// tabulate reports whether every value in the range of the cases brings the phis of one block constants.
func (p *tabulator) tabulate(b ir.Block) bool {
	f, join := p.Func, exit(p.Func, b, 1).Block
	p.phis, p.entries, p.size = p.phis[:0], p.entries[:0], int(span(p.arms))+1
	for phi := range f.Phis(join) {
		if p.phis = append(p.phis, phi); len(p.phis) > maxLookups {
			return false
		}
		arms := p.arms
		for i := range p.size {
			succ := 0
			if arms[0].value == p.arms[0].value+int64(i) {
				succ, arms = arms[0].succ, arms[1:]
			}
			switch e := exit(f, b, succ); {
			case succ == 0 && isUnreachable(f, e.Block):
				p.entries = append(p.entries, p.entries[len(p.entries)-1])
			case e.Block == join && isStatic(f, f.Arg(phi, int(e.Index))):
				p.entries = append(p.entries, f.Arg(phi, int(e.Index)))
			default:
				return false
			}
		}
	}
	return len(p.phis) > 0
}

// isStatic reports whether v is a constant that an initialiser may hold.
func isStatic(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpInt, ir.OpFloat:
		return true
	case ir.OpZero:
		return f.Type(v).IsPtr()
	case ir.OpGlobal:
		// A table would keep alive a reference into a comdat that the linker may drop.
		g := f.Module.GlobalInfo(f.GlobalOf(v))
		return g.ThreadLocal == "" && g.DLLStorage == "" && (g.Comdat == "" || !g.Linkage.IsLocal())
	}
	return false
}

func (p *tabulator) table(phi int) []ir.Value { return p.entries[phi*p.size:][:p.size] }

func (p *tabulator) formOf(table []ir.Value) pass.Rewrite {
	f := p.Func
	switch t := f.Type(table[0]); {
	case !slices.ContainsFunc(table, func(v ir.Value) bool { return v != table[0] }):
		return sameValue
	case !t.IsInt():
		return tableValue
	case isLinear(f, table):
		return linearValue
	case t.Bits()*len(table) <= maskBits:
		return packedValue
	}
	return tableValue
}

func isLinear(f *ir.Func, table []ir.Value) bool {
	first, step := f.Bits(table[0]), f.Bits(table[1])-f.Bits(table[0])
	for i, v := range table {
		if !f.IsInt(v, int64(first+uint64(i)*step)) {
			return false
		}
	}
	return true
}

// pays reports whether the empty blocks that go make up for the instructions that come, and those are allowed.
func (p *tabulator) pays(b ir.Block) bool {
	f, cost := p.Func, 0
	if p.arms[0].value != 0 {
		cost++
	}
	if !isUnreachable(f, f.Succ(b, 0)) {
		cost += 2
	}
	for i := range p.phis {
		form := p.formOf(p.table(i))
		if form == tableValue && !allowsTables(f) {
			return false
		}
		cost += lookupCost[form]
	}
	for _, a := range p.arms {
		if f.Op(f.First(a.to)) == ir.OpBr && f.Preds(a.to)[0] == (ir.Edge{Block: b, Index: int32(a.succ)}) {
			cost--
		}
	}
	return cost <= 1
}

func (p *tabulator) replace(b ir.Block) {
	f, join := p.Func, p.Func.BlockOf(p.phis[0])
	term, lookup := f.Last(b), f.NewBlockAfter(b)
	index := offset(f.Before(term), f.Arg(term, 0), p.arms[0].value)
	jump := f.AtEnd(lookup).Br(join)
	f.SetLocation(jump, f.Location(term))
	for i, phi := range p.phis {
		f.SetArg(phi, int(f.Succs(lookup)[0].Index), p.lookUp(f.Before(jump), index, p.table(i)))
	}
	f.RedirectEdge(b, 1, lookup)
	if isUnreachable(f, f.Succ(b, 0)) {
		f.KeepOnlySucc(b, 1)
	} else {
		branchOn(f, b, atMost(f.Before(term), index, span(p.arms)), 1, 0)
	}
}

func (p *tabulator) lookUp(b ir.Builder, index ir.Value, table []ir.Value) ir.Value {
	f, t, form := p.Func, p.Func.Type(table[0]), p.formOf(table)
	switch p.Count(form); form {
	case sameValue:
		return table[0]
	case linearValue:
		v := b.Resize(index, t, false)
		if step := f.Int(t, int64(f.Bits(table[1])-f.Bits(table[0]))); !f.IsInt(step, 1) {
			v = b.Binary(ir.OpMul, v, step)
		}
		return offset(b, v, -int64(f.Bits(table[0])))
	case packedValue:
		var packed uint64
		for i, v := range table {
			packed |= f.Bits(v) << (i * t.Bits())
		}
		shift := b.Resize(index, ir.I64, false)
		if t != ir.I1 {
			shift = b.Binary(ir.OpMul, shift, f.Int(ir.I64, int64(t.Bits())))
		}
		return b.Resize(b.Binary(ir.OpLShr, f.Int(ir.I64, int64(packed)), shift), t, false)
	}
	index = b.Resize(index, f.Module.IndexType(ir.Ptr), false)
	return b.Load(t, b.GEP(ir.InBounds, t, f.Address(tableGlobal(f, table)), index))
}

// tableGlobal names a table after its contents, so that the name does not
// depend on which function asks first, and equal tables are one.
func tableGlobal(f *ir.Func, table []ir.Value) ir.Global {
	m, t, hash := f.Module, f.Type(table[0]), sha256.New()
	elems := make([]ir.Const, len(table))
	for i, v := range table {
		if elems[i] = f.ConstOf(v); f.Op(v) == ir.OpGlobal {
			fmt.Fprintf(hash, "%q ", m.GlobalInfo(f.GlobalOf(v)).Name)
		} else {
			fmt.Fprintf(hash, "%d ", f.Bits(v))
		}
	}
	array := m.ArrayType(t, uint64(len(table)))
	return m.AddGlobal(ir.GlobalInfo{
		Name: fmt.Sprintf("switch.table.%s.%.12x", m.Mangle(t), hash.Sum(nil)), Linkage: ir.Private, UnnamedAddr: "unnamed_addr",
		Constant: true, ValueType: array, Init: m.AggregateConst(array, elems...), Align: m.AlignOf(t), OnDemand: true,
	})
}
