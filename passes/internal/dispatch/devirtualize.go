package dispatch

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/internal/lattice"
	"github.com/optbench/optbench/passes/internal/prove"
	"github.com/optbench/optbench/passes/pass"
)

// Devirtualize lists the tables that an interface value may have
// (interfaces.go), or the classes that an object may have (classes.go). If all
// of them give one answer to a call or a cast, that is the answer. A list is
// complete where the value was made in sight, where a test has passed, or where
// the module says that the world is closed.
var Devirtualize = pass.Info{
	Name:     "devirtualize",
	Summary:  "Make method calls direct, and decide casts, where the concrete type is known",
	Rewrites: combine.Names(devirtualizeRules),
	New: func() pass.Pass {
		p := new(devirtualizer)
		return combine.Bind(&p.Worklist, p, devirtualizeRules)
	},
}

var devirtualizeRules = slices.Concat(interfaceRules, classRules)

type devirtualizer struct {
	combine.Worklist
	f       *ir.Func
	origins origins
	types   *lattice.Types // made when first needed, as is the prover
	prover  *prove.Prover

	tables, classes []ir.Object
	sources, relied []ir.Value
}

func (p *devirtualizer) Run(c *pass.Context) {
	p.f, p.types, p.prover = c.Func, nil, nil
	if p.f.MayHave(ir.OpIfaceMake, ir.OpIfaceTable, ir.OpIfaceData, ir.OpIfaceType, ir.OpIfaceMethod,
		ir.OpUnbox, ir.OpIsA, ir.OpTypeOf, ir.OpInstance, ir.OpBridge, ir.OpUnbridge) {
		p.Worklist.Run(c)
	}
}

func (p *devirtualizer) lattice() *lattice.Types {
	if p.types == nil {
		p.types = lattice.Infer(p.Context)
	}
	return p.types
}

// eachTest visits the tests of the type of v that have run by the instruction at.
func (p *devirtualizer) eachTest(v, at ir.Value, visit func(prove.TypeTest)) {
	if p.prover == nil && !p.mayBeTested(v, at) {
		return
	}
	if p.prover == nil {
		p.prover = pass.Shared[prove.Prover](p.Context)
		p.prover.Build(p.f, p.Dominators())
	}
	for test := range p.prover.TypeTests(v, at) {
		visit(test)
	}
}

// mayBeTested spares most functions the prover.
func (p *devirtualizer) mayBeTested(v, except ir.Value) bool {
	f := p.f
	if !f.Op(v).IsInst() && f.Op(v) != ir.OpParam {
		return false
	}
	for user := range f.Users(v) {
		switch op := f.Op(user); {
		case !p.Afford(1), op == ir.OpIsA && user != except:
			return true
		case user != except && (op == ir.OpTypeOf || op == ir.OpIfaceType || op == ir.OpIfaceTable):
			for test := range f.Users(user) {
				if !p.Afford(1) || f.Op(test) == ir.OpICmp && f.Op(f.Arg(test, 1)) != ir.OpZero {
					return true
				}
			}
		}
	}
	return false
}

// rely keeps the guards from which the classes that were last listed follow. It returns a result that is not 0.
func (p *devirtualizer) rely(result ir.Value) ir.Value {
	if result != 0 {
		for _, v := range p.relied {
			p.types.Rely(v)
		}
	}
	return result
}
