package lattice

import "github.com/optbench/optbench/ir"

// A strength says how far reliance on a value has been followed.
type strength uint8

const (
	carried strength = iota + 1 // its uses still show the reliance, as far back as an operator
	marked                      // only markers will
)

type reliance struct {
	value    ir.Value
	strength strength
}

// Rely records that a rewrite took the type of v for granted. It puts an rt.use
// after each guard that the type follows from, so that the guard stays. A marker
// on v itself would do as much, but would keep a box or a phi alive. All the
// calls between two inferences together take linear time.
func (ts *Types) Rely(v ir.Value) { ts.follow(v, marked) }

// Forward is for a guard or refinement of v that is replaced by v. Its uses
// will rely on the guards before it by themselves, except through an operator.
func (ts *Types) Forward(v ir.Value) { ts.follow(v, carried) }

func (ts *Types) follow(v ir.Value, s strength) {
	f := ts.f
	ts.grow()
	ts.reach(v, s)
	for len(ts.trail) > 0 {
		next := ts.trail.Pop()
		v, s := next.value, next.strength
		if f.Op(v).IsGuard() && s == marked {
			mark(f, v)
		}
		if f.Op(v) == ir.OpDynamic || f.Op(v) == ir.OpItem {
			s = marked
		}
		for _, source := range ts.sources(v) {
			ts.reach(source, s)
		}
	}
}

func (ts *Types) reach(v ir.Value, s strength) {
	if ts.f.Op(v).IsInst() && ts.state[v].relied < s {
		ts.state[v].relied = s
		ts.trail.Push(reliance{v, s})
	}
}

// sources returns the operands from whose types that of v follows.
func (ts *Types) sources(v ir.Value) []ir.Value {
	f := ts.f
	switch args := f.Args(v); f.Op(v) {
	case ir.OpPhi:
		return args
	case ir.OpSelect:
		return args[1:]
	case ir.OpGuardType, ir.OpRefine:
		if tested, _ := ts.Tested(v); tested != ts.Of(v) {
			return args[:1]
		}
	case ir.OpGuard, ir.OpGuardShape, ir.OpConvert, ir.OpDepend:
		return args[:1]
	case ir.OpItem:
		if ts.Of(v) != NonNull {
			return args[:1]
		}
	case ir.OpDynamic:
		if _, fixed := fixedResult(f.Operator(v)); !fixed && f.Operator(v) != ir.DynCall && ts.Of(v) != NonNull {
			return args[:min(2, len(args)-1)]
		}
	}
	return nil
}

func mark(f *ir.Func, guard ir.Value) {
	for user := range f.Users(guard) {
		if f.Op(user) == ir.OpUse && f.BlockOf(user) == f.BlockOf(guard) {
			return
		}
	}
	var overloads []ir.Type
	if t := f.Type(guard); t != ir.Ptr {
		overloads = []ir.Type{t}
	}
	f.Before(f.Next(guard)).Runtime(ir.OpUse, ir.Void, overloads, guard)
}
