package loop

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

// maxWidened bounds the values that are widened along with one counter.
const maxWidened = 32

// A widened value is an extension of the narrow one, wherever that is not poison.
type widened struct{ narrow, wide ir.Value }

// An extension is the way in which a counter is widened.
type extension struct {
	signed      bool
	nonNegative bool // so that both ways give the same
	to          ir.Type
}

func (e extension) flag() ir.Flags {
	if e.signed {
		return ir.NSW
	}
	return ir.NUW
}

// makes reports whether v extends its operand in this way.
func (e extension) makes(f *ir.Func, v ir.Value) bool {
	switch op := f.Op(v); {
	case f.Type(v) != e.to:
		return false
	case op == ir.OpSExt:
		return e.signed || e.nonNegative
	case op == ir.OpZExt:
		return !e.signed || e.nonNegative || f.Has(v, ir.NonNeg)
	}
	return false
}

// keeps reports whether v is arithmetic that gives the same result before and after the extension.
func (p *indVars) keeps(e extension, v ir.Value) bool {
	f := p.Func
	switch f.Op(v) {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		oneIsFixed := !p.loop.Defines(f.Arg(v, 1)) || (f.Op(v) != ir.OpShl && !p.loop.Defines(f.Arg(v, 0)))
		return f.Has(v, e.flag()) && p.loop.Defines(v) && oneIsFixed
	}
	return false
}

// isExtended reports whether v, or arithmetic on it, is extended in this way.
func (p *indVars) isExtended(e extension, v ir.Value, depth int) bool {
	const maxDepth = 3
	f, looked := p.Func, 0
	for user := range f.Users(v) {
		if looked++; looked > maxWidened {
			break
		}
		derived := extension{signed: e.signed, to: e.to}
		if e.makes(f, user) || (depth < maxDepth && p.keeps(e, user) && p.isExtended(derived, user, depth+1)) {
			return true
		}
	}
	return false
}

// widen gives a counter the width of an index, if it is extended to that on every trip.
func (p *indVars) widen(phi ir.Value) {
	f := p.Func
	index := f.Module.IndexType(ir.Ptr)
	if !f.Type(phi).IsInt() || f.Type(phi).Bits() >= index.Bits() || !f.Module.IsNativeInt(index.Bits()) {
		return
	}
	counter, _ := p.loop.Counter(phi)
	nonNegative := counter.NoWrap&ir.NSW != 0 && counter.Step > 0 && p.bits.Of(p.start(phi)).NonNegative()
	for _, e := range [...]extension{{true, nonNegative, index}, {false, nonNegative, index}} {
		if counter.NoWrap&e.flag() != 0 && p.isExtended(e, phi, 0) {
			p.widenAll(e, phi)
			p.Count(widenedCounter)
			return
		}
	}
}

func (p *indVars) widenAll(e extension, phi ir.Value) {
	f, next := p.Func, p.next(phi)
	wide := f.NewPhi(p.loop.Header, e.to)
	f.SetArg(wide, p.loop.entry, p.extend(e, p.start(phi)))
	wideNext := p.widenArithmetic(e, next, widened{phi, wide})
	f.SetArg(wide, p.loop.back, wideNext)
	if e.nonNegative {
		f.SetFlags(wideNext, f.Flags(wideNext)|ir.NSW|ir.NUW)
	}

	p.widened = append(p.widened[:0], widened{phi, wide}, widened{next, wideNext})
	for i := 0; i < len(p.widened); i++ {
		if i == 2 { // only the counter and its step are known not to be negative
			e.nonNegative = false
		}
		p.widenUsers(e, p.widened[i])
	}
	for _, w := range slices.Backward(p.widened) {
		at := w.narrow
		if at == phi {
			at = f.FirstNonPhi(p.loop.Header)
		}
		f.Replace(w.narrow, f.Before(at).Cast(ir.OpTrunc, w.wide, f.Type(w.narrow)))
	}
}

func (p *indVars) widenUsers(e extension, w widened) {
	f := p.Func
	p.users = slices.AppendSeq(p.users[:0], f.Users(w.narrow))
	for _, user := range p.users {
		done := slices.ContainsFunc(p.widened, func(other widened) bool { return other.narrow == user })
		switch {
		case done:
		case e.makes(f, user):
			f.Replace(user, w.wide)
		case f.Op(user) == ir.OpICmp:
			p.widenCompare(e, user, w)
		case len(p.widened) < maxWidened && p.keeps(e, user) && p.isExtended(extension{signed: e.signed, to: e.to}, user, 1):
			p.widened = append(p.widened, widened{user, p.widenArithmetic(e, user, w)})
		}
	}
}

// extend widens a value from outside the loop, before the loop.
func (p *indVars) extend(e extension, v ir.Value) ir.Value {
	f, op := p.Func, ir.OpZExt
	if e.signed {
		op = ir.OpSExt
	}
	if f.Op(v) == ir.OpInt {
		return fold.Cast(f, op, 0, v, e.to)
	}
	return f.Before(f.Last(p.loop.preheader)).Cast(op, v, e.to)
}

func (p *indVars) wideOperands(e extension, v ir.Value, w widened) (x, y ir.Value) {
	if f := p.Func; f.Arg(v, 0) == w.narrow {
		return w.wide, p.extend(e, f.Arg(v, 1))
	}
	return p.extend(e, p.Func.Arg(v, 0)), w.wide
}

func (p *indVars) widenArithmetic(e extension, v ir.Value, w widened) ir.Value {
	f := p.Func
	x, y := p.wideOperands(e, v, w)
	wide := f.Before(v).Binary(f.Op(v), x, y)
	f.SetFlags(wide, e.flag())
	return wide
}

// widenCompare relies on a sign extension keeping both orders, and a zero extension the unsigned one.
func (p *indVars) widenCompare(e extension, compare ir.Value, w widened) {
	f := p.Func
	bothVary := p.loop.Defines(f.Arg(compare, 0)) && p.loop.Defines(f.Arg(compare, 1))
	if bothVary || !p.loop.Defines(compare) || (!e.signed && f.Pred(compare).IsSigned()) {
		return
	}
	x, y := p.wideOperands(e, compare, w)
	f.Replace(compare, f.Before(compare).Cmp(f.Pred(compare), x, y))
}
