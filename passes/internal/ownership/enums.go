package ownership

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/pass"
)

// Enums answers what is asked of an enum, a pack or a string from how it was
// made. A switch or select on an enum is one on its rt.enum.case, so it is
// decided once that is a constant.
var Enums = pass.Info{
	Name:     "enums",
	Summary:  "Fold the cases and payloads of known enums, the elements of known packs, and joined literals",
	Rewrites: combine.Names(enumRules),
	New: func() pass.Pass {
		p := new(enums)
		return combine.Bind(&p.Worklist, p, enumRules)
	},
}

var enumRules = []combine.Rule[*enums]{
	{Name: "known-case", Ops: on(ir.OpEnumCase), Apply: (*enums).knownCase},
	{Name: "tested-case", Ops: on(ir.OpEnumCase), Apply: (*enums).testedCase},
	{Name: "known-payload", Ops: on(ir.OpEnumPayload), Apply: (*enums).knownPayload},
	{Name: "merged-enum", Ops: on(ir.OpEnumCase, ir.OpEnumPayload), Apply: (*enums).mergedEnum},
	{Name: "rebuilt-enum", Ops: on(ir.OpEnumMake), Apply: (*enums).rebuiltEnum},
	{Name: "one-case-slot", Ops: on(ir.OpAlloca), Apply: (*enums).oneCaseSlot},
	{Name: "pack-length", Ops: on(ir.OpUnbox), Apply: (*enums).packLength},
	{Name: "pack-element", Ops: on(ir.OpItem), Apply: (*enums).packElement},
	{Name: "joined-literals", Ops: on(ir.OpConcat), Apply: (*enums).joinedLiterals},
}

const (
	maxOrigins    = 32 // the values that an enum is traced through
	maxDominators = 32 // the blocks searched for a test of its case
)

type enums struct {
	combine.Worklist
	values []ir.Value
}

func (p *enums) Run(c *pass.Context) {
	if c.Func.MayHave(ir.OpEnumMake, ir.OpEnumCase, ir.OpEnumPayload, ir.OpTuple, ir.OpItem, ir.OpConcat) ||
		c.Func.MayHave(ir.OpUnbox) && c.Func.Module.LookupGlobal("runtime$Tuple") != 0 {
		p.Worklist.Run(c)
	}
}

// constantField returns a field of a constant enum, or 0.
func constantField(f *ir.Func, e ir.Value, i int64) ir.Value {
	if op := f.Op(e); op != ir.OpConst && op != ir.OpZero {
		return 0
	}
	if c := f.Module.ConstElem(f.ConstOf(e), uint64(i)); c != 0 {
		return f.Const(c)
	}
	return 0
}

// caseOf returns the case of an enum that is made right there, or 0.
func caseOf(f *ir.Func, e ir.Value) ir.Value {
	if f.Op(e) == ir.OpEnumMake {
		return f.Int(ir.I32, int64(f.Bits(f.Arg(e, 0))))
	}
	if tag := constantField(f, e, 0); tag != 0 && f.Op(tag) == ir.OpInt {
		return tag
	}
	return 0
}

// answer returns what the rt.enum.case or rt.enum.payload read gives for e, or 0.
func answer(f *ir.Func, read, e ir.Value) ir.Value {
	switch tag := caseOf(f, e); {
	case f.Op(e) == ir.OpPoison:
		return f.Poison(f.Type(read))
	case tag == 0 || f.Op(read) == ir.OpEnumCase:
		return tag
	case !f.IsInt(tag, f.Immediate(read)):
		return f.Poison(f.Type(read))
	case f.Op(e) != ir.OpEnumMake:
		return constantField(f, e, 1+f.Immediate(read))
	case len(f.CallArgs(e)) == 2:
		return f.Arg(e, 1)
	}
	return 0
}

// The case is known if every origin, through phis and selects, has it.
func (p *enums) knownCase(v ir.Value) (tag ir.Value) {
	f := p.Func
	p.values = append(p.values[:0], f.Arg(v, 0))
	for i := 0; i < len(p.values); i++ {
		inputs := edit.Choices(f, p.values[i])
		if len(p.values) > maxOrigins || !p.Afford(1+len(inputs)) {
			return 0
		}
		for _, input := range inputs {
			if len(p.values) <= maxOrigins && !slices.Contains(p.values, input) {
				p.values = append(p.values, input)
			}
		}
		if len(inputs) == 0 && f.Op(p.values[i]) != ir.OpPoison {
			own := caseOf(f, p.values[i])
			if own == 0 || tag != 0 && own != tag {
				return 0
			}
			tag = own
		}
	}
	return tag
}

// The case is known below the edge that a switch or comparison of it takes.
func (p *enums) testedCase(v ir.Value) ir.Value {
	f, b := p.Func, p.Func.BlockOf(v)
	for n := 0; n < maxDominators && b != f.Entry(); n, b = n+1, p.Dominators().Idom(b) {
		if edge, sole := soleEdge(f, b); sole {
			if tag := caseOnEdge(f, edge, f.Arg(v, 0)); tag != 0 {
				return tag
			}
		}
	}
	return 0
}

func caseOnEdge(f *ir.Func, edge ir.Edge, e ir.Value) ir.Value {
	isCase := func(v ir.Value) bool { return f.Op(v) == ir.OpEnumCase && f.Arg(v, 0) == e }
	switch end := f.Last(edge.Block); f.Op(end) {
	case ir.OpSwitch:
		if edge.Index > 0 && isCase(f.Arg(end, 0)) {
			return f.Arg(end, int(edge.Index))
		}
	case ir.OpCondBr:
		test := f.Arg(end, 0)
		if f.Op(test) == ir.OpICmp && f.Pred(test).IsEquality() && (f.Pred(test) == ir.EQ) == (edge.Index == 0) &&
			isCase(f.Arg(test, 0)) && f.Op(f.Arg(test, 1)) == ir.OpInt {
			return f.Arg(test, 1)
		}
	}
	return 0
}

func (p *enums) knownPayload(v ir.Value) ir.Value { return answer(p.Func, v, p.Func.Arg(v, 0)) }

// read(phi(make(...), make(...))) → phi of the answers, and likewise a select.
// A switch on such a phi of cases is then for jump-thread.
func (p *enums) mergedEnum(read ir.Value) ir.Value {
	f := p.Func
	merged := f.Arg(read, 0)
	inputs := edit.Choices(f, merged)
	if len(inputs) == 0 || !p.Afford(len(inputs)) {
		return 0
	}
	p.values = p.values[:0]
	for _, input := range inputs {
		known := answer(f, read, input)
		if known == 0 && input != merged {
			return 0
		}
		p.values = append(p.values, known)
	}
	if f.Op(merged) == ir.OpSelect {
		return f.Before(read).Select(f.Arg(merged, 0), p.values[0], p.values[1])
	}
	phi := f.NewPhi(f.BlockOf(merged), f.Type(read))
	for i, known := range p.values {
		if known == 0 {
			known = phi
		}
		f.SetArg(phi, i, known)
	}
	return phi
}

// make(k, payload(e, k)) → e
func (p *enums) rebuiltEnum(v ir.Value) ir.Value {
	f := p.Func
	if len(f.CallArgs(v)) < 2 {
		return 0
	}
	read := f.Arg(v, 1)
	if f.Op(read) != ir.OpEnumPayload || !f.IsInt(f.Arg(v, 0), f.Immediate(read)) || f.Type(f.Arg(read, 0)) != f.Type(v) {
		return 0
	}
	return f.Arg(read, 0)
}

// A slot that only ever holds one case need only hold the payload.
func (p *enums) oneCaseSlot(slot ir.Value) ir.Value {
	f := p.Func
	model := p.soleCase(slot)
	if model == 0 {
		return 0
	}
	enum, tag, payload := f.Type(model), f.Arg(model, 0), ir.Type(0)
	var narrow ir.Value
	if len(f.CallArgs(model)) == 2 {
		payload = f.Type(f.Arg(model, 1))
		narrow = f.Before(slot).Alloca(payload)
	}
	for _, user := range p.values {
		switch b := f.Before(user); {
		case f.Op(user) == ir.OpLoad && narrow == 0:
			p.Replace(user, b.Runtime(ir.OpEnumMake, enum, []ir.Type{enum}, tag))
		case f.Op(user) == ir.OpLoad:
			p.Replace(user, b.Runtime(ir.OpEnumMake, enum, []ir.Type{enum, payload}, tag, b.Load(payload, narrow)))
		case f.Op(user) == ir.OpStore && narrow != 0:
			b.Store(f.Arg(f.Arg(user, 0), 1), narrow)
			fallthrough
		default:
			p.Erase(user)
		}
	}
	return p.Erase(slot)
}

// soleCase returns an rt.enum.make that is like all that is stored in a slot, or 0. It leaves the users in p.values.
func (p *enums) soleCase(slot ir.Value) (model ir.Value) {
	f := p.Func
	if !f.MayHave(ir.OpEnumMake) || f.ElemType(slot).Kind() != ir.KindStruct || f.Type(slot) != ir.Ptr || f.Flags(slot) != 0 {
		return 0
	}
	p.values = p.values[:0]
	for user := range f.Users(slot) {
		switch op := f.Op(user); {
		case !p.Afford(1):
			return 0
		case f.IsLifetime(user):
		case op != ir.OpLoad && op != ir.OpStore, f.IsOrdered(user), f.AccessType(user) != f.ElemType(slot):
			return 0
		case op == ir.OpStore:
			stored := f.Arg(user, 0)
			if f.Op(stored) != ir.OpEnumMake || model != 0 && (caseOf(f, stored) != caseOf(f, model) || f.NumArgs(stored) != f.NumArgs(model)) {
				return 0
			}
			model = stored
		}
		p.values = append(p.values, user)
	}
	return model
}
