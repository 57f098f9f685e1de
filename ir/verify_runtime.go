package ir

import "strings"

// A runtimeForm is the type of a runtime operation: a letter for the result,
// then one for each argument. Alternatives are set apart by |.
//
//	v void    b i1    w i32    l i64    i any integer    k an integer constant    d double
//	p ptr     s {ptr, ptr}    e an enum    x any type of a fixed size
//	= the first argument's type    * any number of the letter before it
type runtimeForm string

// runtimeRule returns what is wrong with the runtime operation v, or "".
func (f *Func) runtimeRule(v Value) string {
	op, args := f.Op(v), f.CallArgs(v)
	if !f.fitsForm(op.runtime().form, v) {
		return "is declared with the wrong type, or lacks a constant where it needs one"
	}
	var most uint64 // of the constant that ends the arguments
	switch op {
	case OpDynamic:
		if f.Operator(v) == 0 {
			return "names no operator in its symbol"
		}
		return unless(f.Operator(v).Takes(len(args)), "has the wrong number of operands for "+f.Operator(v).String())
	case OpEnumMake:
		payload := f.payloadType(f.Type(v), args[0])
		return unless(payload != 0 && (len(args) == 1 || f.Type(args[1]) == payload), "needs a case of its enum, and that case's payload")
	case OpEnumPayload:
		return unless(f.payloadType(f.Type(args[0]), args[1]) == f.Type(v), "needs a case of its enum, and gives that case's payload")
	case OpIsA, OpRefine, OpGuardType:
		most = uint64(ExactClass | OrNull)
	case OpInt32Add, OpInt32Sub, OpInt32Mul, OpInt32From:
		most = uint64(CheckOverflow | CheckNegativeZero)
	case OpGuard:
		most = uint64(GuardInvalidation)
	case OpTempNew:
		most = maxTempSize
	}
	switch {
	case most != 0 && uint64(f.Immediate(v)) > most:
		return "has a last argument that is out of range"
	case op.IsGuard():
		return f.frameStateRule(v)
	}
	return ""
}

const maxTempSize = 1 << 30

// payloadType returns the type of a case's payload, or 0 if the enum has no such case.
func (f *Func) payloadType(enum Type, tag Value) Type {
	if f.Bits(tag) >= f.Module.NumElems(enum)-1 {
		return 0
	}
	return f.Module.ElemType(enum, 1+f.Bits(tag))
}

func (f *Func) fitsForm(forms runtimeForm, v Value) bool {
	args := f.CallArgs(v)
	for letters := range strings.SplitSeq(string(forms), "|") {
		params, open := strings.CutSuffix(letters[1:], "*")
		fits := len(args) == len(params) || open && len(args) >= len(params)-1
		for i := 0; fits && i < len(args); i++ {
			fits = f.fitsLetter(params[min(i, len(params)-1)], args[i], args)
		}
		if fits && f.fitsLetter(letters[0], v, args) {
			return true
		}
	}
	return false
}

func (f *Func) fitsLetter(letter byte, v Value, args []Value) bool {
	m, t := f.Module, f.Type(v)
	switch letter {
	case 'v':
		return t == Void
	case 'b':
		return t == I1
	case 'w':
		return t == I32
	case 'l':
		return t == I64
	case 'd':
		return t == Double
	case 'i':
		return t.IsInt()
	case 'k':
		return f.Op(v) == OpInt
	case 'p':
		return t == Ptr
	case 's':
		return t.Kind() == KindStruct && m.NumElems(t) == 2 && m.ElemType(t, 0) == Ptr && m.ElemType(t, 1) == Ptr
	case 'e':
		return t.Kind() == KindStruct && m.NumElems(t) >= 2 && m.ElemType(t, 0) == I32 && m.HasFixedSize(t)
	case '=':
		return t == f.Type(args[0])
	}
	return t != Void && m.HasFixedSize(t)
}
