package dispatch

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/internal/prove"
)

var interfaceRules = []combine.Rule[*devirtualizer]{
	{Name: "interface-part", Ops: on(ir.OpIfaceTable, ir.OpIfaceData, ir.OpExtractValue), Apply: (*devirtualizer).interfacePart},
	{Name: "interface-rebuilt", Ops: on(ir.OpIfaceMake), Apply: (*devirtualizer).interfaceRebuilt},
	{Name: "known-table", Ops: on(ir.OpIfaceTable), Apply: (*devirtualizer).knownTable},
	{Name: "known-method", Ops: on(ir.OpIfaceMethod), Apply: (*devirtualizer).knownMethod},
	{Name: "interface-type", Ops: on(ir.OpIfaceType), Apply: (*devirtualizer).interfaceType},
	{Name: "type-comparison", Ops: on(ir.OpICmp), Apply: (*devirtualizer).typeComparison},
	{Name: "open-box", Ops: on(ir.OpUnbox), Apply: (*devirtualizer).openBox},
}

// The fields of an interface value.
const (
	tableField = iota
	dataField
)

// fieldRead returns which field of its operand v reads, or -1.
func fieldRead(f *ir.Func, v ir.Value) int {
	switch op := f.Op(v); {
	case op == ir.OpIfaceTable:
		return tableField
	case op == ir.OpIfaceData:
		return dataField
	case op == ir.OpExtractValue && f.NumArgs(v) == 2:
		return int(f.Bits(f.Arg(v, 1)))
	}
	return -1
}

// field returns what was put in a field of an interface value, or 0.
func field(f *ir.Func, pair ir.Value, i int) ir.Value {
	for range maxOrigins {
		switch op := f.Op(pair); {
		case op == ir.OpIfaceMake:
			return f.Arg(pair, i)
		case op == ir.OpInsertValue && f.IsInt(f.Arg(pair, 2), int64(i)):
			return f.Arg(pair, 1)
		case op == ir.OpInsertValue, op == ir.OpRefine:
			pair = f.Arg(pair, 0)
		case op.IsConst():
			return fold.Extract(f, pair, []ir.Value{f.Int(ir.I32, int64(i))})
		default:
			return 0
		}
	}
	return 0
}

// data(make(t, d)) → d
func (p *devirtualizer) interfacePart(v ir.Value) ir.Value {
	f := p.f
	if f.Op(v) == ir.OpExtractValue && f.Op(f.Arg(v, 0)) != ir.OpIfaceMake {
		return 0
	}
	return field(f, f.Arg(v, 0), fieldRead(f, v))
}

// make(table(i), data(i)) → i
func (p *devirtualizer) interfaceRebuilt(v ir.Value) ir.Value {
	f := p.f
	table, data := f.Arg(v, tableField), f.Arg(v, dataField)
	if fieldRead(f, table) != tableField || fieldRead(f, data) != dataField ||
		f.Arg(table, 0) != f.Arg(data, 0) || f.Type(f.Arg(table, 0)) != f.Type(v) {
		return 0
	}
	return f.Arg(table, 0)
}

// tablesOf lists every table that an interface value may have at an
// instruction, with the zero Object for nil. If it cannot, it lists none.
// It also returns the concrete type, if a test has shown that.
func (p *devirtualizer) tablesOf(pair, at ir.Value) (tables []ir.Object, tested ir.Value) {
	f := p.f
	p.tables, p.relied = p.tables[:0], p.relied[:0]
	p.sources = append(p.sources[:0], p.origins.of(f, pair)...)
	for _, source := range p.sources {
		if !p.addTables(source, at, source == pair) {
			p.tables = p.tables[:0]
			break
		}
	}
	learn := func(test prove.TypeTest) {
		if o := f.ObjectOf(test.Equals); o.Global != 0 && f.Op(test.Inst) == ir.OpIfaceTable {
			p.tables = append(p.tables[:0], o)
		} else if o.Global != 0 && f.Op(test.Inst) == ir.OpIfaceType {
			tested = test.Equals
		}
	}
	if p.eachTest(pair, at, learn); f.Op(pair) == ir.OpRefine {
		p.eachTest(f.Arg(pair, 0), at, learn)
	}
	if tested != 0 {
		p.tables = slices.DeleteFunc(p.tables, func(table ir.Object) bool {
			t := p.typeIn(table)
			return t != 0 && f.IsInt(fold.Compare(f, ir.EQ, 0, t, tested), 0)
		})
	}
	return p.tables, tested
}

// addTables lists the tables of one origin, and reports whether it could.
// Tests bear on it only if it is current, and not from some earlier trip round a loop.
func (p *devirtualizer) addTables(pair, at ir.Value, current bool) bool {
	f := p.f
	switch table := field(f, pair, tableField); {
	case f.Op(table) == ir.OpZero, f.ObjectOf(table).Global != 0:
		p.tables = append(p.tables, f.ObjectOf(table))
		return true
	case f.Op(table) == ir.OpTypeOf:
		if !current {
			at = table
		}
		classes := p.classesOf(f.Arg(table, 0), at).list
		p.tables = append(p.tables, classes...)
		return len(classes) > 0
	case f.Op(pair) != ir.OpRefine:
		return false
	}
	if ir.Mode(f.Immediate(pair))&ir.OrNull != 0 {
		p.tables = append(p.tables, ir.Object{})
	}
	var closed bool
	p.tables, closed = f.Module.MembersOf(f.ObjectOf(f.Arg(pair, 1)), p.tables)
	return closed && p.Afford(len(p.tables))
}

// typeIn returns what rt.iface.type gives for a table, or 0.
func (p *devirtualizer) typeIn(table ir.Object) ir.Value {
	if table.Global == 0 {
		return p.f.Zero(ir.Ptr)
	}
	if p.f.Module.AsBuiltin(table).IsClass() {
		return p.f.Object(table)
	}
	return pointerAt(p.f, table, 0)
}

func (p *devirtualizer) knownTable(v ir.Value) ir.Value {
	if op := p.f.Op(p.f.Arg(v, 0)); op == ir.OpParam || op == ir.OpCall {
		return 0 // as most are
	}
	tables, _ := p.tablesOf(p.f.Arg(v, 0), v)
	return p.rely(common(tables, func(table ir.Object) ir.Value {
		if table.Global == 0 {
			return p.f.Zero(ir.Ptr)
		}
		return p.f.Object(table)
	}))
}

// To ask nil for a method is undefined, so the other tables decide.
func (p *devirtualizer) knownMethod(v ir.Value) ir.Value {
	f := p.f
	slot, known := f.IntValue(f.Arg(v, 1))
	if !known || slot < 0 {
		return 0
	}
	tables, _ := p.tablesOf(f.Arg(v, 0), v)
	tables = slices.DeleteFunc(tables, func(table ir.Object) bool { return table.Global == 0 })
	return p.rely(common(tables, func(table ir.Object) ir.Value { return pointerAt(f, table, (1+slot)*wordSize) }))
}

func (p *devirtualizer) interfaceType(v ir.Value) ir.Value {
	tables, tested := p.tablesOf(p.f.Arg(v, 0), v)
	if tested != 0 {
		return tested
	}
	return p.rely(common(tables, p.typeIn))
}

// A cast to a type that is none of those listed must fail.
func (p *devirtualizer) typeComparison(v ir.Value) ir.Value {
	f := p.f
	read, wanted := f.Arg(v, 0), f.Arg(v, 1)
	if !f.IsConst(wanted) || !f.Pred(v).IsEquality() {
		return 0
	}
	compare := func(t ir.Value) ir.Value {
		if t == 0 {
			return 0
		}
		return fold.Compare(f, f.Pred(v), 0, t, wanted)
	}
	switch f.Op(read) {
	case ir.OpIfaceType:
		tables, tested := p.tablesOf(f.Arg(read, 0), read)
		if tested != 0 {
			return compare(tested)
		}
		return p.rely(common(tables, func(table ir.Object) ir.Value { return compare(p.typeIn(table)) }))
	case ir.OpTypeOf:
		p.relied = p.relied[:0]
		return p.rely(common(p.classesOf(f.Arg(read, 0), v).list, func(class ir.Object) ir.Value { return compare(f.Object(class)) }))
	}
	return 0
}

// unbox(box(t, x)) → x, which unwraps an existential once interface-part has found its box
func (p *devirtualizer) openBox(v ir.Value) ir.Value {
	f := p.f
	box := unconverted(f, f.Arg(v, 0))
	if op := f.Op(box); (op == ir.OpBox || op == ir.OpTempBox) && f.Type(f.Arg(box, 1)) == f.Type(v) {
		return f.Arg(box, 1)
	}
	if o := f.ObjectOf(box); o.Global != 0 {
		return fold.Load(f, f.Type(v), o.Global, o.Offset)
	}
	return 0
}
