package interp

import (
	"strings"

	"github.com/optbench/optbench/ir"
)

// A routine is a function of the runtime that lower-runtime calls in place of an
// operation. It is run as that operation. The zero routine is none.
type routine struct {
	op       ir.Op
	operator ir.Operator
	counted  bool // its first argument says how many follow
}

var routines = map[string]struct {
	op   ir.Op
	form string // as for a [libraryFunc]
}{
	"concat": {ir.OpConcat, "ppp"}, "append": {ir.OpAppend, "ppp"}, "keyPath": {ir.OpKeyPath, "ppp"},
	"isSubclass": {ir.OpIsA, "ipp"}, "enterInline": {ir.OpInlineEnter, "vp"}, "leaveInline": {ir.OpInlineLeave, "v"},
	"retain": {ir.OpRetain, "vp"}, "release": {ir.OpRelease, "vp"}, "unique": {ir.OpUnique, "ip"},
	"makeDelegate": {ir.OpClosureMake, "ppp"}, "makeStaticDelegate": {ir.OpClosureMake, "pp"}, "makeVirtualDelegate": {ir.OpClosureMake, "ppi"},
}

// routineOf returns what a direct call of the runtime stands for.
func routineOf(u *unit, f *ir.Func, call ir.Value) routine {
	g := u.GlobalInfo(f.GlobalOf(f.Callee(call)))
	name, ok := strings.CutPrefix(g.Name, runtimePrefix)
	if !ok || !g.IsDeclaration() {
		return routine{}
	}
	args, result := f.CallArgs(call), f.Type(call)
	switch known := routines[name]; {
	case known.op != 0 && hasForm(u, u.TypeInfo(f.CallSignature(call).Type), known.form):
		return routine{op: known.op}
	case name == "truncate" && result == ir.I32 && len(args) == 1 && f.Type(args[0]) == ir.Double:
		return routine{op: ir.OpTruncate}
	case name == "deopt" && result == ir.Ptr && len(args) > 0 && f.Type(args[0]) == ir.Ptr:
		return routine{op: ir.OpDeopt}
	}
	name, ok = strings.CutPrefix(name, "dynamic$")
	r := routine{op: ir.OpDynamic, operator: ir.OperatorNamed(strings.TrimSuffix(name, "$truth"))}
	if r.counted = len(args) > 0 && f.Type(args[0]) == ir.I64; r.counted {
		args = args[1:]
	}
	for _, arg := range args {
		ok = ok && f.Type(arg) == ir.Ptr
	}
	if !ok || !r.operator.Takes(len(args)) || result != ir.Ptr && result != ir.I1 {
		return routine{}
	}
	return r
}

// callRoutine runs a lowered operation on m.args.
func (m *machine) callRoutine(p *program, in *inst, r routine, z []cell) (unwound bool) {
	switch r.op {
	case ir.OpDynamic:
		if r.counted {
			if m.definite(m.args[0]) != uint64(len(m.args)-1) {
				m.undefined("an operator is told the wrong number of operands", cell{})
			}
			m.args = append(m.args[:0], m.args[1:]...)
		}
		return m.callOperator(r.operator, in.to == 1, z)
	case ir.OpDeopt:
		unwound = m.deoptimise(m.readSite(p, p.f.CallArgs(in.value)))
		copy(z, m.result)
	case ir.OpClosureMake:
		z[0] = m.makeDelegate(p, in)
	case ir.OpIsA:
		z[0] = boolCell(m.isSubclass(m.args[0], m.args[1]), 0)
	default:
		m.objectOp(p, in, r.op, z)
	}
	return unwound
}

var siteLetters = map[rune]ir.Type{'p': ir.Ptr, 'b': ir.I1, 'c': ir.I16, 'w': ir.I32, 'l': ir.I64, 'd': ir.Double}

// readSite returns the frame state that the arguments of runtime$deopt describe.
func (m *machine) readSite(p *program, args []ir.Value) (state []stateOperand) {
	u, site := p.unit, p.reg(args[0])[0]
	if !site.defined() || !site.object.isSymbol() || m.offset(site) != 0 || !m.symbols.info(m.side, site.object).HasKnownContents() {
		m.giveUp("the site of a deoptimisation is not a constant")
	}
	side, _ := m.symbols.resolve(m.side, site.object)
	fields := u.ConstInfo(m.symbols.info(m.side, site.object).Init).Elems
	if side != m.side || len(fields) == 0 {
		m.giveUp(malformedState)
	}
	letters, _, _ := strings.Cut(u.ConstInfo(fields[0]).Data, "\x00")
	args, fields = args[1:], fields[1:]
	for _, letter := range letters {
		var value [1]cell
		t := siteLetters[letter|('a'-'A')]
		switch {
		case letter == '-':
			t, value[0] = ir.Ptr, nothing
		case letter >= 'a' && len(args) > 0 && p.f.Type(args[0]) == t:
			value[0], args = p.reg(args[0])[0], args[1:]
		case letter < 'a' && len(fields) > 0 && u.ConstInfo(fields[0]).Type == t && m.constant(m.side, fields[0], value[:], 0):
			fields = fields[1:]
		default:
			m.undefined("the site of a deoptimisation does not fit its arguments", cell{})
		}
		state = append(state, stateOperand{t, value[0]})
	}
	return state
}
