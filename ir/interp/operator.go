package interp

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// callOperator serves an instruction that applies an operator to m.args.
func (m *machine) callOperator(o ir.Operator, wantsTruth bool, z []cell) (unwound bool) {
	result, unwound := m.apply(o, m.args)
	if wantsTruth && !unwound {
		result, unwound = m.truth(result)
	}
	z[0] = result
	return unwound
}

// apply carries out a generic operator.
func (m *machine) apply(o ir.Operator, args []cell) (result cell, unwound bool) {
	m.spend(2)
	if m.wordSize != wordBytes {
		m.giveUp("dynamic objects need pointers of 64 bits")
	}
	for _, x := range args {
		if m.definiteAddress(x) == 0 || x.object == 0 || x.object == hollow {
			m.badPointer(x)
		}
		if m.object(x.object).dead {
			m.undefined("an object is used outside its lifetime", x)
		}
	}
	var done bool
	switch {
	case o <= ir.DynUnsigned || o.IsCompare():
		result, done = m.applyBinary(o, args[0], args[1])
	case o == ir.DynIs || o == ir.DynIsNot:
		same := m.steerBy(ir.EQ, args[0], args[1])
		if m.recording && m.identityIsOpen(args[0], args[1]) {
			same.open = 1
		}
		return m.boolean(negateIf(o == ir.DynIsNot, same)), false
	case o <= ir.DynLength:
		result, done = m.applyUnary(o, args[0])
	case o == ir.DynCall:
		return m.callObject(args)
	default:
		result, done = m.applyToContainer(o, args)
	}
	if m.recording && m.resuming == 0 {
		m.probeClasses(args)
	}
	if done {
		return result, false
	}
	return m.callRuntime(o, args)
}

func negateIf(negate bool, condition cell) cell {
	condition.bits ^= boolCell(negate, 0).bits
	return condition
}

// truth returns the truth of a value as an i1.
func (m *machine) truth(x cell) (condition cell, unwound bool) {
	if b := m.builtinAt(x.bits); b != ir.TrueObject && b != ir.FalseObject {
		if x, unwound = m.apply(ir.DynTruth, []cell{x}); unwound {
			return cell{}, true
		}
	}
	condition = boolCell(m.builtinAt(x.bits) == ir.TrueObject, x.from)
	condition.open, condition.poison = min(x.open, 1), x.poison
	return condition, false
}

// classOf returns the class of x if it is one of the runtime's, and else 0.
func (m *machine) classOf(x cell, wished ir.Builtin) ir.Builtin {
	return m.builtinAt(m.definiteAddress(m.typeOf(x, m.wishFor(wished))))
}

// usualNumber is the class that operands have in this run, unless something says otherwise.
func (m *machine) usualNumber() ir.Builtin {
	ints, floats := m.builtins&(1<<ir.IntClass) != 0, m.builtins&(1<<ir.FloatClass) != 0
	if ints != floats && m.seed%8 != 0 && floats || (ints == floats || m.seed%8 == 0) && m.seed>>3%2 == 0 {
		return ir.FloatClass
	}
	return ir.IntClass
}

func isInteger(class ir.Builtin) bool { return class == ir.IntClass || class == ir.BoolClass }

func isNumber(class ir.Builtin) bool { return isInteger(class) || class == ir.FloatClass }

func (m *machine) integerOf(x cell) cell {
	c := m.field(x, 0, ir.I64)
	if m.definite(c); c.from == 0 && x.object.class() == classRuntime {
		c.from = x.from
	}
	return c
}

func (m *machine) floatOf(x cell, class ir.Builtin) cell {
	if class == ir.FloatClass {
		return m.field(x, 0, ir.Double)
	}
	n := m.integerOf(x)
	return floatCell(float64(int64(n.bits)), n.from)
}

func floatCell(x float64, from choiceID) cell { return cell{bits: math.Float64bits(x), from: from} }

// definiteFloat is definite for a double, of which a NaN is as good as any other.
func (m *machine) definiteFloat(c cell) float64 {
	if isOpenNaN(ir.Double, c) {
		return math.NaN()
	}
	return math.Float64frombits(m.definite(c))
}

// truncate is rt.truncate.
func truncate(x float64) int32 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return int32(int64(math.Mod(x, 1<<32)))
}

func (m *machine) newObject(class ir.Builtin, size uint64) cell {
	return m.head(m.newLocal(size, heapAlign, backedByZeros), m.builtin(class))
}

// box makes an Int or a Float.
func (m *machine) box(class ir.Builtin, value cell) cell {
	z := m.newObject(class, wordBytes)
	m.setField(z, 0, ir.I64, value)
	m.object(z.object).immutable = true
	return z
}

func (m *machine) fail(reason ir.Failure) { m.leave(eventFail, cell{bits: uint64(reason)}) }

// classesOf makes a made-up operand like the other, most of the time.
func (m *machine) classesOf(x, y cell) (a, b ir.Builtin) {
	like := func(class ir.Builtin) ir.Builtin {
		if lacksIdentity(class) {
			return class
		}
		return m.usualNumber()
	}
	if x.object.class() == classMadeUp && y.object.class() != classMadeUp {
		b = m.classOf(y, 0)
		return m.classOf(x, like(b)), b
	}
	a = m.classOf(x, m.usualNumber())
	return a, m.classOf(y, like(a))
}

// applyBinary reports whether the runtime's own classes settle the result.
func (m *machine) applyBinary(o ir.Operator, x, y cell) (result cell, done bool) {
	a, b := m.classesOf(x, y)
	equality := o == ir.DynEqual || o == ir.DynUnequal
	switch {
	case isInteger(a) && isInteger(b) && o != ir.DynDivide && o != ir.DynUnsigned:
		return m.applyToIntegers(o, m.integerOf(x), m.integerOf(y)), true
	case isNumber(a) && isNumber(b) && (o <= ir.DynDivide || o.IsCompare() || a == ir.FloatClass && b == a && o >= ir.DynAnd):
		return m.applyToFloats(o, m.floatOf(x, a), m.floatOf(y, b)), true
	case a == ir.StringClass && b == a && o == ir.DynAdd:
		return m.concat(x, y), true
	case equality && a == b && (a == ir.StringClass || a == ir.NoneClass):
		same := a == ir.NoneClass || m.textOf(x) == m.textOf(y)
		return m.boolean(boolCell(same == (o == ir.DynEqual), 0)), true
	}
	return cell{}, false
}

// operatorForms gives the instructions that an operator is on integers and on floats.
var operatorForms = [...]struct {
	integer, float     ir.Op
	signed, floatOrder ir.Pred
}{
	ir.DynAdd: {integer: ir.OpAdd, float: ir.OpFAdd}, ir.DynSubtract: {integer: ir.OpSub, float: ir.OpFSub},
	ir.DynMultiply: {integer: ir.OpMul, float: ir.OpFMul}, ir.DynDivide: {float: ir.OpFDiv},
	ir.DynAnd: {integer: ir.OpAnd}, ir.DynOr: {integer: ir.OpOr}, ir.DynXor: {integer: ir.OpXor},
	ir.DynLeft: {integer: ir.OpShl}, ir.DynRight: {integer: ir.OpAShr}, ir.DynUnsigned: {integer: ir.OpLShr},
	ir.DynLess: {signed: ir.SLT, floatOrder: ir.FOLT}, ir.DynLessEqual: {signed: ir.SLE, floatOrder: ir.FOLE},
	ir.DynGreater: {signed: ir.SGT, floatOrder: ir.FOGT}, ir.DynGreaterEqual: {signed: ir.SGE, floatOrder: ir.FOGE},
	ir.DynEqual: {signed: ir.EQ, floatOrder: ir.FOEQ}, ir.DynUnequal: {signed: ir.NE, floatOrder: ir.FUNE},
}

func (m *machine) applyToIntegers(o ir.Operator, x, y cell) cell {
	if o.IsCompare() {
		return m.boolean(m.steerBy(operatorForms[o].signed, x, y))
	}
	m.probeNumbers(x, y, false)
	z, overflows := cell{from: max(x.from, y.from)}, false
	switch a, b := int64(x.bits), int64(y.bits); {
	case o <= ir.DynMultiply:
		z.bits, _, overflows = wrapping(operatorForms[o].integer, 64, x.bits, y.bits)
	case o >= ir.DynAnd:
		z.bits = bitwise(o, 64, x.bits, y.bits)
	case b == 0:
		m.fail(ir.FailDivide)
	default:
		quotient, remainder := a/b, a%b
		if remainder != 0 && remainder < 0 != (b < 0) {
			quotient, remainder = quotient-1, remainder+b
		}
		if z.bits = uint64(remainder); o == ir.DynQuotient {
			z.bits, overflows = uint64(quotient), a == math.MinInt64 && b == -1
		}
	}
	if overflows {
		m.fail(ir.FailOverflow)
	}
	return m.box(ir.IntClass, z)
}

func bitwise(o ir.Operator, width uint8, x, y uint64) uint64 {
	if o >= ir.DynLeft {
		y %= uint64(width)
	}
	z, _ := integerResult(operatorForms[o].integer, 0, width, x, y)
	return z
}

func (m *machine) applyToFloats(o ir.Operator, x, y cell) cell {
	m.probeNumbers(x, y, true)
	var z [1]cell
	switch {
	case o.IsCompare():
		return m.boolean(m.compareFloats(operatorForms[o].floatOrder, x, y))
	case o <= ir.DynDivide:
		m.floatBinary(operatorForms[o].float, 0, ir.Double, z[:], []cell{x}, []cell{y})
	default:
		n := bitwise(o, 32, uint64(uint32(truncate(m.definiteFloat(x)))), uint64(uint32(truncate(m.definiteFloat(y)))))
		if z[0] = floatCell(float64(int32(n)), max(x.from, y.from)); o == ir.DynUnsigned {
			z[0] = floatCell(float64(n), z[0].from)
		}
	}
	return m.box(ir.FloatClass, z[0])
}

func (m *machine) compareFloats(pred ir.Pred, x, y cell) cell {
	if m.recording {
		m.noteFloatComparison(m.at, ir.Double, x, y)
	}
	return m.floatCompare(pred, 0, ir.Double, []cell{x}, []cell{y})
}

func (m *machine) applyUnary(o ir.Operator, x cell) (result cell, done bool) {
	wished := m.usualNumber()
	if o == ir.DynLength {
		wished = ir.ListClass
	}
	class := m.classOf(x, wished)
	hasLength := class == ir.StringClass || class == ir.TupleClass || class == ir.ListClass
	switch {
	case o == ir.DynTruth || o == ir.DynNot:
		condition := boolCell(class == ir.RecordClass, 0)
		switch {
		case class == ir.FloatClass:
			condition = m.compareFloats(ir.FONE, m.floatOf(x, class), cell{})
		case isInteger(class) || hasLength:
			condition = m.steerBy(ir.NE, m.integerOf(x), cell{})
		case class != ir.RecordClass && class != ir.NoneClass:
			return cell{}, false
		}
		return m.boolean(negateIf(o == ir.DynNot, condition)), true
	case o == ir.DynLength && hasLength, o == ir.DynInt && isInteger(class):
		return m.box(ir.IntClass, m.integerOf(x)), true
	case o == ir.DynNumber && isNumber(class):
		return m.box(ir.FloatClass, m.floatOf(x, class)), true
	case o == ir.DynNegate && isInteger(class):
		return m.applyToIntegers(ir.DynSubtract, cell{}, m.integerOf(x)), true
	case o == ir.DynNegate && class == ir.FloatClass:
		return m.applyToFloats(ir.DynSubtract, floatCell(negativeZero, 0), m.floatOf(x, class)), true
	}
	return cell{}, false
}

// callRuntime makes an event of a case that a program may override.
func (m *machine) callRuntime(o ir.Operator, args []cell) (result cell, unwound bool) {
	m.values, m.references = append(m.values[:0], args...), m.references[:0]
	for i, x := range args {
		copied := false
		if o != ir.DynCall && i < 2 { // a third operand is stored
			class := m.valueClass(x)
			copied = class == ir.IntClass || class == ir.FloatClass
		}
		m.references = append(m.references, reference{pointer: x, access: ir.AnyMemory, borrowed: copied})
	}
	e := m.interact(event{kind: eventOperator, detail: uint64(o), memory: ir.AnyMemory, barrier: true})
	if m.recording {
		if e.unwinds = m.chooseUnwinding(m.at, false); e.unwinds {
			m.chooseException(m.program, m.at, &e.exception)
		} else {
			m.chooseOperatorResult(e, o)
		}
	}
	if e.unwinds {
		m.exception = e.exception
		return cell{}, true
	}
	return m.trace.values[e.result.start], false
}

func (m *machine) chooseOperatorResult(e *event, o ir.Operator) {
	t, where := m.trace, origin{inResult, 0, uint32(m.events)}
	var result cell
	if o == ir.DynTruth || o == ir.DynNot {
		result = m.boolean(m.choose(leaf{scalar: ir.I1, width: 1}, noPromise, where))
	} else {
		result = m.inventValue(where)
	}
	t.values = append(t.values, result)
	e.result = since(len(t.values)-1, t.values)
}
