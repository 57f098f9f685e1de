package ir

import (
	"fmt"
	"strings"
)

// arity gives the least and the most operands of op.
func arity(op Op) (least, most int) {
	const many = 1 << 31
	switch op {
	case OpBr, OpUnreachable, OpFence:
		return 0, 0
	case OpRet, OpAlloca:
		return 0, 1
	case OpPhi, OpLandingPad:
		return 0, many - 1
	case OpICmp, OpFCmp, OpExtractElement, OpStore, OpAtomicRMW:
		return 2, 2
	case OpSelect, OpInsertElement, OpShuffleVector, OpCmpXchg:
		return 3, 3
	case OpSwitch, OpGEP, OpCatchPad, OpCleanupPad:
		return 1, many - 1
	case OpExtractValue:
		return 2, many - 1
	case OpInsertValue:
		return 3, many - 1
	}
	switch {
	case op.IsBinary():
		return 2, 2
	case op.IsCall():
		return 1, many - 1
	}
	return 1, 1
}

// arities holds [arity] for every opcode.
var arities = func() (table [len(opTable)]struct{ least, most int }) {
	for op := range table {
		table[op].least, table[op].most = arity(Op(op))
	}
	return table
}()

// checkTypes returns what is wrong with the types of v and its operands, or "".
func (f *Func) checkTypes(v Value) string {
	op, n := f.Op(v), f.NumArgs(v)
	if n < arities[op].least || n > arities[op].most {
		return fmt.Sprintf("%s cannot have %d operands", op, f.NumArgs(v))
	}
	var broken string
	switch {
	case op == OpLoad:
		broken = f.Module.accessRule(f.Type(f.Arg(v, 0)), f.Type(v))
	case op == OpStore:
		broken = f.Module.accessRule(f.Type(f.Arg(v, 1)), f.Type(f.Arg(v, 0)))
	case op == OpGEP:
		broken = f.gepRule(v)
	case op.IsCall():
		broken = f.callRule(v)
	case op.IsTerminator():
		broken = f.terminatorRule(v)
	case op.IsCast():
		broken = unless(f.Module.ValidCast(op, f.Type(f.Arg(v, 0)), f.Type(v)), "cannot convert between these types")
	case op >= OpAlloca:
		broken = f.memoryRule(v)
	case op >= OpExtractElement:
		broken = f.elementRule(v)
	default:
		broken = f.arithmeticRule(v)
	}
	if broken == "" {
		return ""
	}
	types := make([]string, min(f.NumArgs(v), 8))
	for i := range types {
		types[i] = f.Module.TypeString(f.Type(f.Arg(v, i)))
	}
	return fmt.Sprintf("%s %s; here it takes (%s) and gives %s", op, broken, strings.Join(types, ", "), f.Module.TypeString(f.Type(v)))
}

func unless(holds bool, rule string) string {
	if holds {
		return ""
	}
	return rule
}

func (f *Func) allOfType(values []Value, t Type) bool {
	for _, v := range values {
		if f.Type(v) != t {
			return false
		}
	}
	return true
}

func (f *Func) terminatorRule(v Value) string {
	args := f.Args(v)
	switch f.Op(v) {
	case OpRet:
		want := f.ResultType()
		if (want == Void) != (len(args) == 0) || !f.allOfType(args, want) {
			return "must return " + f.Module.TypeString(want)
		}
	case OpCondBr:
		return unless(f.Type(args[0]) == I1, "needs an i1 condition")
	case OpIndirectBr:
		return unless(f.Type(args[0]).IsPtr(), "needs a pointer")
	case OpSwitch:
		for _, c := range args[1:] {
			if f.Op(c) != OpInt && (f.Op(c) != OpConst || f.Module.ConstInfo(f.ConstOf(c)).Kind != ConstWide) {
				return "needs integer constants as cases"
			}
		}
		return unless(f.Type(args[0]).IsInt() && f.allOfType(args, f.Type(args[0])), "needs an integer, and cases of its type")
	case OpCatchSwitch, OpCatchRet, OpCleanupRet:
		return unless(f.Type(args[0]) == Token, "needs a pad")
	}
	return ""
}

func (f *Func) arithmeticRule(v Value) string {
	m, op, t, args := f.Module, f.Op(v), f.Type(v), f.Args(v)
	switch {
	case op.IsIntBinary():
		return unless(m.Scalar(t).IsInt() && f.allOfType(args, t), "needs integers of one type")
	case op.IsBinary(), op == OpFNeg:
		return unless(m.Scalar(t).IsFloat() && f.allOfType(args, t), "needs floats of one type")
	case op == OpICmp, op == OpFCmp:
		operand, p := f.Type(args[0]), f.Pred(v)
		scalar := m.Scalar(operand)
		if p.String() == "" || p.IsInt() != (op == OpICmp) {
			return "has a predicate of the wrong kind"
		}
		fits := op == OpICmp && (scalar.IsInt() || scalar.IsPtr()) || op == OpFCmp && scalar.IsFloat()
		return unless(fits && f.Type(args[1]) == operand && t == m.WithScalar(operand, I1), "cannot compare these types")
	case op == OpSelect:
		cond := f.Type(args[0])
		return unless((cond == I1 || cond == m.WithScalar(t, I1)) && f.allOfType(args[1:], t), "needs an i1 and two values of one type")
	}
	return unless(t != Void && f.allOfType(args, t), "needs operands of its own type")
}

func (f *Func) elementRule(v Value) string {
	m, t, args := f.Module, f.Type(v), f.Args(v)
	first := f.Type(args[0])
	switch f.Op(v) {
	case OpExtractElement:
		return unless(first.IsVector() && f.Type(args[1]).IsInt() && t == m.Scalar(first), "needs a vector and an integer")
	case OpInsertElement:
		fits := first.IsVector() && t == first && f.Type(args[1]) == m.Scalar(first) && f.Type(args[2]).IsInt()
		return unless(fits, "needs a vector, one of its elements and an integer")
	case OpShuffleVector:
		mask := f.Type(args[2])
		fits := first.IsVector() && f.Type(args[1]) == first && mask.IsVector() && m.Scalar(mask) == I32 && f.IsConst(args[2])
		return unless(fits && t == m.WithScalar(mask, m.Scalar(first)), "needs two vectors of one type and a constant mask")
	case OpExtractValue:
		return unless(t != 0 && f.IndexedType(first, args[1:]) == t, "needs indices within the aggregate")
	}
	return unless(t == first && f.IndexedType(first, args[2:]) == f.Type(args[1]), "needs indices of a part with the value's type")
}

// IndexedType returns the part of t that the indices of an extractvalue or
// insertvalue select, or 0 if there is none.
func (f *Func) IndexedType(t Type, indices []Value) Type {
	for _, index := range indices {
		if !t.IsAggregate() || f.Op(index) != OpInt || f.Bits(index) >= f.Module.NumElems(t) {
			return 0
		}
		t = f.Module.ElemType(t, f.Bits(index))
	}
	return t
}

func (f *Func) gepRule(v Value) string {
	m, args, t := f.Module, f.Args(v), f.ElemType(v)
	want := f.Type(args[0])
	if !m.Scalar(want).IsPtr() || !m.isStorable(t) {
		return "needs a pointer, and an element type with a size"
	}
	for i, index := range args[1:] {
		indexType := f.Type(index)
		if !m.Scalar(indexType).IsInt() {
			return "needs integer indices"
		}
		if indexType.IsVector() {
			want = m.WithScalar(indexType, m.Scalar(want))
		}
		if i == 0 {
			continue
		}
		field, known := f.FieldIndex(index)
		if t.Kind() == KindStruct && !known {
			return "needs a constant i32 to select a field"
		}
		if t = m.ElemType(t, field); t == 0 {
			return "has an index that its type has no part for"
		}
	}
	return unless(f.Type(v) == want, "must give the pointer type of its base")
}

// isStorable is wider than HasFixedSize: a size may be known only at run time.
func (m *Module) isStorable(t Type) bool {
	switch t.Kind() {
	case KindInt, KindFloat, KindPtr, KindVector, KindArray, KindTarget:
		return true
	case KindStruct:
		return !m.TypeInfo(t).Opaque
	}
	return t == X86AMX || t == X86MMX
}

func (m *Module) accessRule(pointer, t Type) string {
	return unless(pointer.IsPtr() && m.isStorable(t), "needs a pointer, and a type with a size")
}

func (f *Func) memoryRule(v Value) string {
	m, t, args := f.Module, f.Type(v), f.Args(v)
	switch f.Op(v) {
	case OpAlloca:
		return unless(t.IsPtr() && m.isStorable(f.ElemType(v)) && (len(args) == 0 || f.Type(args[0]).IsInt()),
			"needs a type with a size, and an integer count")
	case OpCmpXchg:
		fits := f.Type(args[0]).IsPtr() && f.Type(args[1]) == f.Type(args[2]) && m.ElemType(t, 0) == f.Type(args[1])
		return unless(fits && f.Atomic(v).Failure != NotAtomic, "needs a pointer, two values of one type and two orderings")
	case OpAtomicRMW:
		return unless(f.Type(args[0]).IsPtr() && t == f.Type(args[1]) && f.Atomic(v).Operation != "", "needs an operation, a pointer and a value")
	case OpFence:
		return unless(f.Atomic(v).Ordering >= Acquire, "needs an ordering of acquire or stronger")
	case OpVAArg:
		return unless(f.Type(args[0]).IsPtr() && m.isStorable(t), "needs a pointer")
	case OpLandingPad:
		for _, clause := range args {
			if !f.IsConst(clause) {
				return "needs constant clauses"
			}
		}
		return unless(len(args) > 0 || f.Has(v, Cleanup), "needs a clause or cleanup")
	}
	return unless(f.Type(args[0]) == Token && t == Token, "needs a parent pad")
}

func (f *Func) callRule(v Value) string {
	m, sig := f.Module, f.CallSignature(v)
	if sig.Type.Kind() != KindFunc || !f.Type(f.Callee(v)).IsPtr() {
		return "needs a function type and a pointer to call"
	}
	fn, n := m.TypeInfo(sig.Type), f.NumArgs(v)-1
	for _, b := range sig.Bundles {
		n -= b.Len
	}
	fits := f.Type(v) == fn.Elem && (n == len(fn.Fields) || fn.Variadic && n > len(fn.Fields))
	for i := 0; fits && i < len(fn.Fields); i++ {
		fits = f.Type(f.Arg(v, i)) == fn.Fields[i]
	}
	switch id := f.Intrinsic(v); {
	case !fits:
		return "does not match its type, " + m.TypeString(sig.Type)
	case f.Op(v).IsRuntime():
		return f.runtimeRule(v)
	case id == NotIntrinsic:
		return ""
	case Memcpy <= id && id <= Memset && m.matchesForm(oldBlockOps, fn):
		return "of " + id.String() + " has a form that is older than LLVM 7, which LLVM's `opt -S` upgrades"
	case !m.matchesForm(intrinsicTable[id].form, fn):
		return "of " + id.String() + " has the wrong type"
	case f.IsLifetime(v) && n == 1:
		slot := f.Op(f.Arg(v, 0))
		return unless(slot == OpAlloca || slot == OpPoison, "of a lifetime marker must point at an alloca")
	}
	for i := range n {
		if op := f.Op(f.Arg(v, i)); op != OpInt && op != OpFloat && op != OpConst && f.ArgPromises(v, i).Has(ImmArg) {
			return "needs a constant for each immarg parameter"
		}
	}
	return ""
}

// A form is the shape of a known function's type: a letter for the result,
// then one for each parameter. Alternatives are set apart by |.
//
//	v void    b i1    i integer    f float    p pointer    s struct    m metadata
//	x any type    = the first parameter's type    * any further parameters
//
// A vector counts as its element.
type form string

// oldBlockOps are the forms that memcpy, memmove and memset had before LLVM 7.
const oldBlockOps form = "vppiib|vpiiib"

func (m *Module) matchesForm(forms form, fn *TypeInfo) bool {
	for letters := range strings.SplitSeq(string(forms), "|") {
		params, open := strings.CutSuffix(letters[1:], "*")
		matches := len(fn.Fields) == len(params) || open && len(fn.Fields) > len(params)
		for i := 0; matches && i < len(params); i++ {
			matches = m.matchesLetter(params[i], fn.Fields[i], fn)
		}
		if matches && m.matchesLetter(letters[0], fn.Elem, fn) {
			return true
		}
	}
	return false
}

func (m *Module) matchesLetter(letter byte, t Type, fn *TypeInfo) bool {
	scalar := m.Scalar(t)
	switch letter {
	case 'v':
		return t == Void
	case 'b':
		return scalar == I1
	case 'i':
		return scalar.IsInt()
	case 'f':
		return scalar.IsFloat()
	case 'p':
		return scalar.IsPtr()
	case 's':
		return t.Kind() == KindStruct && m.NumElems(t) == 2
	case 'm':
		return t == Metadata
	case '=':
		return t == fn.Fields[0]
	}
	return t != Void
}

// ValidCast reports whether op may convert from one type to another.
func (m *Module) ValidCast(op Op, from, to Type) bool {
	x, y := m.Scalar(from), m.Scalar(to)
	if op == OpBitcast && !x.IsPtr() && !y.IsPtr() {
		return from == X86AMX || to == X86AMX || from == X86MMX || to == X86MMX ||
			(x.IsInt() || x.IsFloat()) && (y.IsInt() || y.IsFloat()) && m.BitSize(from) == m.BitSize(to)
	}
	if m.WithScalar(from, y) != to {
		return op == OpBitcast && x == y && max(m.NumElems(from), m.NumElems(to)) == 1
	}
	switch op {
	case OpTrunc:
		return x.IsInt() && y.IsInt() && x.Bits() > y.Bits()
	case OpZExt, OpSExt:
		return x.IsInt() && y.IsInt() && x.Bits() < y.Bits()
	case OpFPTrunc:
		return x.IsFloat() && y.IsFloat() && x.Bits() > y.Bits()
	case OpFPExt:
		return x.IsFloat() && y.IsFloat() && x.Bits() < y.Bits()
	case OpFPToUI, OpFPToSI:
		return x.IsFloat() && y.IsInt()
	case OpUIToFP, OpSIToFP:
		return x.IsInt() && y.IsFloat()
	case OpPtrToInt, OpPtrToAddr:
		return x.IsPtr() && y.IsInt()
	case OpIntToPtr:
		return x.IsInt() && y.IsPtr()
	case OpAddrSpaceCast:
		return x.IsPtr() && y.IsPtr() && x != y
	}
	return op == OpBitcast && x == y
}
