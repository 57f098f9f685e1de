package scalar

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/random"
)

// A repeat is all that it takes to write an expression again.
type repeat struct {
	random random.Source
	typ    ir.Type
	depth  int
}

// expression stays within one block. Some are written twice, as people do.
func (g *generator) expression(t ir.Type, depth int) ir.Value {
	if depth > 1 && len(g.repeats) > 0 && g.OneIn(5) {
		again, resume := random.Pick(&g.Source, g.repeats...), g.Source
		g.Source = again.random
		x := g.term(again.typ, again.depth)
		g.Source = resume
		return g.convert(x, t)
	}
	if depth > 1 {
		g.repeats = append(g.repeats, repeat{g.Source, t, depth})
	}
	return g.term(t, depth)
}

func (g *generator) term(t ir.Type, depth int) ir.Value {
	if depth == 0 || g.OneIn(5) {
		return g.leaf(t)
	}
	depth--
	switch choice := g.Below(16); {
	case choice == 0:
		return g.Select(g.condition(depth), g.term(t, depth), g.term(t, depth))
	case choice == 1:
		return g.convert(g.term(g.anyType(), depth), t)
	case t.IsFloat() && choice == 2:
		return g.Inst(ir.OpFNeg, t, g.term(t, depth))
	case t.IsFloat():
		return g.Binary(random.Pick(&g.Source, ir.OpFAdd, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv), g.term(t, depth), g.term(t, depth))
	case choice == 2:
		return g.Cast(ir.OpZExt, g.condition(depth), t)
	case choice == 3:
		array := random.Pick(&g.Source, g.writableArray(), g.Func.Address(g.table))
		return g.convert(g.Load(ir.I32, g.element(array)), t)
	case choice == 4:
		return g.Binary(random.Pick(&g.Source, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem), g.term(t, depth), g.divisor(t, depth))
	case choice < 7:
		return g.Binary(random.Pick(&g.Source, ir.OpShl, ir.OpLShr, ir.OpAShr), g.term(t, depth), g.index(t, t.Bits()))
	}
	op := random.Pick(&g.Source, ir.OpAdd, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor)
	return g.Binary(op, g.term(t, depth), g.term(t, depth))
}

func (g *generator) leaf(t ir.Type) ir.Value {
	if g.OneIn(3) {
		return g.constant(t)
	}
	if len(g.counters) > 0 && g.OneIn(3) {
		return g.convert(g.load(random.Pick(&g.Source, g.counters...)), t)
	}
	// A second try, so that not every use is a conversion.
	v := random.Pick(&g.Source, g.variables...)
	if v.typ != t {
		v = random.Pick(&g.Source, g.variables...)
	}
	return g.convert(g.load(v), t)
}

func (g *generator) constant(t ir.Type) ir.Value {
	if t.IsFloat() {
		return g.Func.Float(t, random.Pick(&g.Source, 0, 1, -1, 0.5, 2, 0.1, 3, 1e6))
	}
	power := int64(1) << g.Below(t.Bits())
	return g.Func.Int(t, random.Pick(&g.Source, 0, 1, 1, 2, -1, int64(g.Below(20)), int64(g.Below(200)), power, power-1, int64(g.Next())))
}

// divisor is positive, so neither 0 nor -1.
func (g *generator) divisor(t ir.Type, depth int) ir.Value {
	f := g.Func
	if !g.OneIn(3) {
		return f.Int(t, random.Pick[int64](&g.Source, 1, 2, 3, 4, 7, 8, 10, 16, 100))
	}
	return g.Binary(ir.OpOr, g.Binary(ir.OpAnd, g.term(t, depth), f.Int(t, 127)), f.Int(t, 1))
}

// index is below limit, which is a power of two.
func (g *generator) index(t ir.Type, limit int) ir.Value {
	if g.OneIn(2) {
		return g.Func.Int(t, int64(g.Below(limit)))
	}
	return g.Binary(ir.OpAnd, g.leaf(t), g.Func.Int(t, int64(limit-1)))
}

func (g *generator) element(array ir.Value) ir.Value {
	return g.GEP(ir.InBounds, ir.I32, array, g.index(ir.I64, arrayLen))
}

func (g *generator) condition(depth int) ir.Value {
	t := random.Pick(&g.Source, g.variables...).typ
	pred := random.Pick(&g.Source, ir.EQ, ir.NE, ir.SLT, ir.SLE, ir.SGT, ir.SGE, ir.ULT, ir.UGE)
	if t.IsFloat() {
		pred = random.Pick(&g.Source, ir.FOLT, ir.FOLE, ir.FOGT, ir.FOGE, ir.FOEQ, ir.FUNE)
	}
	return g.Cmp(pred, g.term(t, depth), g.leaf(t))
}

func (g *generator) convert(x ir.Value, t ir.Type) ir.Value {
	f := g.Func
	switch from := f.Type(x); {
	case from == t:
		return x
	case from.IsInt() && t.IsInt():
		return g.Resize(x, t, g.OneIn(2))
	case from.IsInt():
		return g.Cast(random.Pick(&g.Source, ir.OpSIToFP, ir.OpSIToFP, ir.OpUIToFP), x, t)
	case t.IsInt():
		// Out of range, fptosi would give poison.
		fits := g.Binary(ir.OpAnd, g.Cmp(ir.FOGT, x, f.Float(from, -1e9)), g.Cmp(ir.FOLT, x, f.Float(from, 1e9)))
		return g.Resize(g.Cast(ir.OpFPToSI, g.Select(fits, x, f.Zero(from)), ir.I32), t, true)
	case t == ir.Double:
		return g.Cast(ir.OpFPExt, x, t)
	}
	return g.Cast(ir.OpFPTrunc, x, t)
}
