package dispatch

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/internal/lattice"
	"github.com/optbench/optbench/passes/internal/prove"
)

var classRules = []combine.Rule[*devirtualizer]{
	{Name: "class-test", Ops: on(ir.OpIsA), Apply: (*devirtualizer).classTest},
	{Name: "metatype", Ops: on(ir.OpTypeOf), Apply: (*devirtualizer).metatype},
	{Name: "static-instance", Ops: on(ir.OpInstance), Apply: (*devirtualizer).staticInstance},
	{Name: "bridge", Ops: on(ir.OpBridge, ir.OpUnbridge), Apply: (*devirtualizer).bridge},
}

// maxClasses is the size of the largest closed hierarchy that is listed.
const maxClasses = 64

// possibilities is what a pointer may be at one place.
type possibilities struct {
	lattice.Type
	list     []ir.Object // the classes that it may have if it is not null; empty if they are not all known
	excluded [4]lattice.Type
	failed   int // the tests that it failed, whose types are in excluded
}

func (s *possibilities) excludes(t lattice.Type) bool {
	return s.Disjoint(t) || slices.ContainsFunc(s.excluded[:s.failed], s.Meet(t).Within)
}

// classesOf adds to p.relied the values whose types it goes by.
func (p *devirtualizer) classesOf(x, at ir.Value) (s possibilities) {
	f, types := p.f, p.lattice()
	s.Type, p.classes, p.relied = lattice.Bottom, p.classes[:0], append(p.relied, x)
	allExact := true
	for _, source := range p.origins.of(f, x) {
		t := types.Of(source)
		s.Type, p.relied = s.Join(t), append(p.relied, source)
		if class, exact := t.Meet(lattice.NonNull).ExactClass(f.Module); exact {
			p.classes = append(p.classes, class)
		} else if t != lattice.Null {
			allExact = false
		}
	}
	s.Type = s.Meet(types.Of(x))
	learn := func(test prove.TypeTest) { p.learn(&s, test) }
	if p.eachTest(x, at, learn); f.Op(x) == ir.OpRefine {
		p.eachTest(f.Arg(x, 0), at, learn)
	}
	if !allExact {
		p.listClosed(s.Meet(lattice.NonNull))
	}
	s.list = slices.DeleteFunc(p.classes, func(class ir.Object) bool {
		t, precise := types.Instances(class, ir.ExactClass)
		return precise && s.excludes(t)
	})
	return s
}

func (p *devirtualizer) learn(s *possibilities, test prove.TypeTest) {
	switch p.f.Op(test.Inst) {
	case ir.OpTypeOf:
		t, _ := p.types.Instances(p.f.ObjectOf(test.Equals), ir.ExactClass)
		s.Type = s.Meet(t)
	case ir.OpIsA:
		if t, precise := p.types.Tested(test.Inst); test.Holds {
			s.Type = s.Meet(t)
		} else if precise && s.failed < len(s.excluded) {
			s.excluded[s.failed] = t
			s.failed++
		}
	}
}

// listClosed puts in p.classes the classes of a type, or none if a subclass could be out of sight.
func (p *devirtualizer) listClosed(t lattice.Type) {
	m := p.f.Module
	p.classes = p.classes[:0]
	if class, exact := t.ExactClass(m); exact {
		p.classes = append(p.classes, class)
		return
	}
	root, known := p.types.Superclass(t)
	if !known {
		return
	}
	p.classes = append(p.classes, root)
	for i := 0; i < len(p.classes); i++ {
		var closed bool
		if p.classes, closed = m.MembersOf(p.classes[i], p.classes); !closed || len(p.classes) > maxClasses {
			p.classes = p.classes[:0]
		}
	}
}

// A test that must pass or must fail is a constant, which decides the cast or branch that it is for.
func (p *devirtualizer) classTest(v ir.Value) ir.Value {
	f := p.f
	p.relied = p.relied[:0]
	s := p.classesOf(f.Arg(v, 0), v)
	tested, precise := p.types.Tested(v)
	switch {
	case s.Type == lattice.Bottom:
		return 0
	case s.excludes(tested):
		return p.rely(f.Bool(false))
	case !precise:
		return 0
	case s.Within(tested):
		return p.rely(f.Bool(true))
	}
	outcome := common(s.list, func(class ir.Object) ir.Value {
		if t, precise := p.types.Instances(class, ir.ExactClass); precise {
			return f.Bool(t.Within(tested))
		}
		return 0
	})
	if !s.excludes(lattice.Null) && outcome != f.Bool(lattice.Null.Within(tested)) {
		return 0
	}
	return p.rely(outcome)
}

func (p *devirtualizer) metatype(v ir.Value) ir.Value {
	f := p.f
	switch x := unconverted(f, f.Arg(v, 0)); f.Op(x) {
	case ir.OpNew, ir.OpBox, ir.OpInstance, ir.OpTempNew, ir.OpTempBox:
		return f.Arg(x, 0)
	}
	p.relied = p.relied[:0]
	return p.rely(common(p.classesOf(f.Arg(v, 0), v).list, f.Object))
}

// instance(@C) → new(@C, size)
func (p *devirtualizer) staticInstance(v ir.Value) ir.Value {
	f := p.f
	size, known := f.Module.IntAt(f.ObjectOf(f.Arg(v, 0)), ir.SizeOffset)
	if !known {
		return 0
	}
	object := f.Before(v).Runtime(ir.OpNew, ir.Ptr, nil, f.Arg(v, 0), f.Int(ir.I64, size))
	if p.types != nil {
		p.types.Update(object)
	}
	return object
}

// unbridge(bridge(x, bits)) → unbridge(x), and an object needs no unbridging, nor bridging with no bits
func (p *devirtualizer) bridge(v ir.Value) ir.Value {
	f := p.f
	switch x := f.Arg(v, 0); {
	case f.Op(v) == ir.OpBridge && !f.IsInt(f.Arg(v, 1), 0):
	case p.hasClearBits(x):
		return x
	case f.Op(v) == ir.OpUnbridge && f.Op(x) == ir.OpBridge:
		f.SetArg(v, 0, f.Arg(x, 0))
		return v
	}
	return 0
}

func (p *devirtualizer) hasClearBits(x ir.Value) bool {
	f := p.f
	return !slices.ContainsFunc(p.origins.of(f, x), func(source ir.Value) bool {
		op := f.Op(source)
		aligned := op == ir.OpParam && f.ParamAttrs(source).Align >= wordSize
		return !aligned && !op.IsAllocation() && op != ir.OpUnbridge && op != ir.OpRefine && op != ir.OpZero
	})
}
