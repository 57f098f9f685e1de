// Package scalar generates functions in the style of an unoptimised C front
// end: variables in stack slots, loops, switches, diamonds and calls, over
// integers of four widths and floats of two.
//
// For any arguments, each function ends and has no undefined behaviour. Loops
// count to a small bound, calls go only to earlier functions, and divisors,
// shift counts, indices and conversions are kept in range where they are used.
package scalar

import (
	"embed"
	"fmt"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/random"
	"github.com/optbench/optbench/workloads/internal/target"
)

// Source is the text of this generator, for the keys of cached workloads.
//
//go:embed scalar.go statement.go expression.go
var Source embed.FS

const (
	arrayLen = 8       // a power of two, so that a mask keeps an index in range
	maxCost  = 1 << 12 // about the most statements that one call may run in its callees
)

type variable struct {
	address ir.Value
	typ     ir.Type
}

type callee struct {
	global ir.Global
	cost   int
}

// A generator writes the functions of one module.
type generator struct {
	ir.Builder
	random.Source
	module  *target.Module
	table   ir.Global // constant
	state   ir.Global // mutable
	earlier []callee

	body
}

// body is what starts afresh in each function.
type body struct {
	variables []variable
	counters  []variable // of the enclosing loops: read, and never assigned
	array     ir.Value
	result    variable
	exit      ir.Block
	loop      *loop
	repeats   []repeat
	budget    int // statements left to write
	weight    int // how often the current statement can run
	cost      int
}

// Module returns the text of count functions, numbered from first.
func Module(name string, seed int64, first, count int) ([]byte, error) {
	g := &generator{Source: random.New(seed, first), module: target.NewModule(name)}
	m := g.module
	words := make([]ir.Const, arrayLen)
	for i := range words {
		words[i] = m.IntConst(ir.I32, int64(g.Below(1000)))
	}
	array := m.ArrayType(ir.I32, arrayLen)
	g.table = m.AddGlobal(ir.GlobalInfo{Name: "table", Linkage: ir.Private, Constant: true, ValueType: array, Align: 4, Init: m.AggregateConst(array, words...)})
	g.state = m.AddGlobal(ir.GlobalInfo{Name: fmt.Sprint("state", first), DSOLocal: true, ValueType: array, Align: 4, Init: m.ZeroConst(array)})
	for i := range count {
		g.function(fmt.Sprint("f", first+i))
	}
	return m.Text()
}

func (g *generator) intType() ir.Type {
	return random.Pick(&g.Source, ir.I8, ir.I16, ir.I32, ir.I32, ir.I32, ir.I64, ir.I64)
}

func (g *generator) anyType() ir.Type {
	if g.OneIn(6) {
		return random.Pick(&g.Source, ir.Float, ir.Double)
	}
	return g.intType()
}

func (g *generator) function(name string) {
	params := make([]ir.Type, 1+g.Below(5))
	for i := range params {
		params[i] = g.anyType()
	}
	result := g.anyType()
	symbol := g.module.AddGlobal(ir.GlobalInfo{Name: name, Kind: ir.GlobalFunc, DSOLocal: true, Sig: g.module.PlainSig(result, params...)})
	g.Builder = g.module.Begin(symbol)
	f := g.Func
	// Most functions are short, and a few are long.
	g.body = body{exit: f.ReserveBlock(), budget: 2 + g.Below(4<<g.Below(5)), weight: 1}
	g.result = g.slot(result)
	for i, t := range params {
		g.declare(t, f.Param(i))
	}
	for range 1 + g.Below(6) {
		t := g.anyType()
		g.declare(t, g.expression(t, 1))
	}
	if g.OneIn(4) {
		g.declareArray()
	}
	for g.budget > 0 {
		g.statement(0)
	}
	g.leave(g.summary())
	g.enter(g.exit)
	g.Ret(g.load(g.result))
	g.module.End(f)
	g.earlier = append(g.earlier, callee{symbol, g.cost})
}

func (g *generator) slot(t ir.Type) variable {
	f := g.Func
	entry := f.AtEnd(f.Entry())
	if first := f.First(f.Entry()); first != 0 {
		entry = f.Before(first)
	}
	return variable{entry.Alloca(t), t}
}

func (g *generator) declare(t ir.Type, initial ir.Value) {
	v := g.slot(t)
	g.Store(initial, v.address)
	g.variables = append(g.variables, v)
}

func (g *generator) declareArray() {
	array := g.slot(g.module.ArrayType(ir.I32, arrayLen)).address
	for i := range arrayLen {
		g.Store(g.leaf(ir.I32), g.GEP(ir.InBounds, ir.I32, array, g.Func.Int(ir.I64, int64(i))))
	}
	g.array = array
}

// summary folds most variables into a result, so that most of the code is live.
func (g *generator) summary() ir.Value {
	sum := g.Func.Int(ir.I64, 0)
	for _, v := range g.variables {
		if !g.OneIn(4) {
			sum = g.Binary(random.Pick(&g.Source, ir.OpAdd, ir.OpXor), sum, g.convert(g.load(v), ir.I64))
		}
	}
	return g.convert(sum, g.result.typ)
}

func (g *generator) load(v variable) ir.Value { return g.Load(v.typ, v.address) }

// enter goes on in a block that was only reserved.
func (g *generator) enter(b ir.Block) {
	g.Func.MoveBlockToEnd(b)
	g.Builder = g.Func.AtEnd(b)
}

func (g *generator) leave(result ir.Value) {
	g.Store(result, g.result.address)
	g.Br(g.exit)
}
