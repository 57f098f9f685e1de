package combine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

// randomExpression returns a function of two 4-bit arguments, which is few enough bits for
// constants to meet the conditions of rules by chance.
func randomExpression(random *rand.Rand, m *ir.Module, g ir.Global) *ir.Func {
	f := ir.NewFunc(m, g)
	b, values := f.AtEnd(f.NewBlock()), []ir.Value{f.Param(0), f.Param(1)}
	recent := func() ir.Value { return values[len(values)-1-random.IntN(min(3, len(values)))] }
	operand := func(t ir.Type) ir.Value {
		for range random.IntN(4) {
			if v := values[random.IntN(len(values))]; f.Type(v) == t {
				return v
			}
		}
		return f.Int(t, random.Int64N(9)-3)
	}
	for range 2 + random.IntN(6) {
		x := recent()
		t := f.Type(x)
		var v ir.Value
		switch choice := random.IntN(10); {
		case choice < 2:
			v = b.Cmp(predicates[random.IntN(len(predicates))], x, operand(t))
		case choice < 4:
			v = b.Resize(x, ir.IntType([]int{1, 2, 4, 4, 8}[random.IntN(5)]), choice == 2)
		case choice < 5:
			v = b.Select(operand(ir.I1), x, operand(t))
		default:
			v = b.Binary(ir.OpAdd+ir.Op(random.IntN(int(ir.OpXor-ir.OpAdd)+1)), x, operand(t))
		}
		if sets := subsets(f.Op(v)); random.IntN(3) == 0 {
			f.SetFlags(v, sets[random.IntN(len(sets))])
		}
		values = append(values, v)
	}
	b.Ret(b.Resize(values[len(values)-1], ir.I8, false))
	return f
}

func TestRandomExpressions(t *testing.T) {
	m := ir.NewModule()
	if err := m.SetDataLayout("n4:8"); err != nil {
		t.Fatal(err)
	}
	driver, pipeline := newDriver(t, "combine,gvn,sccp")
	empty := m.DefineFunc(ir.GlobalInfo{Name: "f", Sig: m.PlainSig(ir.I8, ir.IntType(4), ir.IntType(4))})
	inputs, rows := everyInput(empty)
	random := rand.New(rand.NewPCG(2, uint64(*mutants)))
	var known analysis.KnownBits
	for range *mutants * 5000 {
		before := randomExpression(random, m, empty.Global)
		known.Reset(before)
		bits := known.Of(before.Arg(before.Last(before.Entry()), 0))
		for _, result := range evaluate(before, inputs, rows) {
			if n := uint64(result); result >= 0 && (n&bits.Zero != 0 || n&bits.One != bits.One || !bits.Range().Has(n)) {
				t.Fatalf("%d does not fit %+v:\n%s", n, bits, llvm.FuncString(before))
			}
		}
		after := before.Clone()
		if err := driver.Run(pipeline, after); err != nil {
			t.Fatalf("%v\n%s", err, llvm.FuncString(before))
		}
		checkRefines(t, before, after, inputs, rows)
		checkSettles(t, driver, before)
	}
}

// checkSettles fails if rules have undone each other until the fuel ran out.
func checkSettles(t *testing.T, driver *passes.Driver, f *ir.Func) {
	t.Helper()
	var rewrites uint64
	for _, stats := range driver.Stats() {
		for _, count := range stats.Rewrites {
			rewrites += count
		}
	}
	if driver.ResetStats(); rewrites > 8*uint64(f.NumValues()) {
		t.Fatalf("%d rewrites:\n%s", rewrites, llvm.FuncString(f))
	}
}
