package ir

import "strings"

// An Operator is a generic operation on dynamic objects, which an [OpDynamic]
// or an instruction of bytecode applies. docs/dynamic-objects.md gives their
// meaning. The zero Operator is none.
type Operator uint8

// The operators.
const (
	DynAdd Operator = iota + 1
	DynSubtract
	DynMultiply
	DynDivide
	DynQuotient
	DynRemainder
	DynAnd
	DynOr
	DynXor
	DynLeft
	DynRight
	DynUnsigned
	DynNegate
	DynLess
	DynLessEqual
	DynGreater
	DynGreaterEqual
	DynEqual
	DynUnequal
	DynIs
	DynIsNot
	DynTruth
	DynNot
	DynInt
	DynNumber
	DynLength
	DynItem
	DynSetItem
	DynTuple
	DynList
	DynRecord
	DynGet
	DynSet
	DynFill
	DynCached
	DynCall
	DynIn
	DynMatches
	DynMatMul
	endOperators
)

var operatorTable = [endOperators]struct {
	name      string
	operands  int
	variadic  bool
	allocates bool
}{
	DynAdd:          {"add", 2, false, true},
	DynSubtract:     {"subtract", 2, false, true},
	DynMultiply:     {"multiply", 2, false, true},
	DynDivide:       {"divide", 2, false, true},
	DynQuotient:     {"quotient", 2, false, true},
	DynRemainder:    {"remainder", 2, false, true},
	DynAnd:          {"and", 2, false, true},
	DynOr:           {"or", 2, false, true},
	DynXor:          {"xor", 2, false, true},
	DynLeft:         {"left", 2, false, true},
	DynRight:        {"right", 2, false, true},
	DynUnsigned:     {"unsigned", 2, false, true},
	DynNegate:       {"negate", 1, false, true},
	DynLess:         {"less", 2, false, false},
	DynLessEqual:    {"lessequal", 2, false, false},
	DynGreater:      {"greater", 2, false, false},
	DynGreaterEqual: {"greaterequal", 2, false, false},
	DynEqual:        {"equal", 2, false, false},
	DynUnequal:      {"unequal", 2, false, false},
	DynIs:           {"is", 2, false, false},
	DynIsNot:        {"isnot", 2, false, false},
	DynTruth:        {"truth", 1, false, false},
	DynNot:          {"not", 1, false, false},
	DynInt:          {"int", 1, false, true},
	DynNumber:       {"number", 1, false, true},
	DynLength:       {"length", 1, false, true},
	DynItem:         {"item", 2, false, false},
	DynSetItem:      {"setitem", 3, false, false},
	DynTuple:        {"tuple", 0, true, true},
	DynList:         {"list", 0, true, true},
	DynRecord:       {"record", 1, false, true},
	DynGet:          {"get", 2, false, false},
	DynSet:          {"set", 3, false, false},
	DynFill:         {"fill", 2, false, false},
	DynCached:       {"cached", 2, false, false},
	DynCall:         {"call", 1, true, false},
	DynIn:           {"in", 2, false, false},
	DynMatches:      {"matches", 2, false, false},
	DynMatMul:       {"matmul", 2, false, false},
}

// OperatorNamed returns the operator with that name, or 0.
func OperatorNamed(name string) Operator {
	for o := DynAdd; o < endOperators; o++ {
		if operatorTable[o].name == name {
			return o
		}
	}
	return 0
}

// operatorOfSymbol reads the operator out of a symbol such as rt.dynamic.call.3.
func operatorOfSymbol(symbol string) Operator {
	name, _, _ := strings.Cut(strings.TrimPrefix(symbol, OpDynamic.String()+"."), ".")
	return OperatorNamed(name)
}

func (o Operator) String() string { return operatorTable[o].name }

// Takes reports whether o can have this many operands.
func (o Operator) Takes(operands int) bool {
	info := &operatorTable[o]
	return o != 0 && (operands == info.operands || info.variadic && operands > info.operands)
}

// Allocates reports whether the result of o on the runtime's own classes is a new object.
func (o Operator) Allocates() bool { return operatorTable[o].allocates }

// IsCompare reports whether o orders two values or tests them for equality.
func (o Operator) IsCompare() bool { return DynLess <= o && o <= DynUnequal }

// isConstructor reports whether o makes a container, and does nothing else.
func (o Operator) isConstructor() bool { return DynTuple <= o && o <= DynRecord }

// All but these few may end in code that the program overrides.
func (o Operator) promises() Promises {
	switch {
	case o == DynIs, o == DynIsNot:
		return Promises{Facts: returns}
	case o.isConstructor():
		return Promises{Facts: returns, Memory: hiddenMemory}
	case o == DynCached:
		return Promises{Facts: returns, Memory: ReadsHidden}
	case o == DynFill:
		return Promises{Facts: returns, Memory: hiddenMemory}
	}
	return Promises{Memory: AnyMemory}
}

// Operator returns what the [OpDynamic] v applies, and 0 for any other value.
func (f *Func) Operator(v Value) Operator {
	if n := &f.nodes[v]; n.op == OpDynamic {
		return Operator(n.sub)
	}
	return 0
}
