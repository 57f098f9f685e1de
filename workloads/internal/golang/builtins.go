package golang

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

// builtin returns the result, if there is one.
func (l *function) builtin(b *ssa.Builtin, args []ssa.Value) ir.Value {
	switch b.Name() {
	case "len":
		return l.measure(args[0], lenField)
	case "cap":
		return l.measure(args[0], capField)
	case "append":
		return l.append(args)
	case "copy":
		return l.copy(args[0], args[1])
	case "clear":
		return l.clearAll(args[0])
	case "delete":
		return l.runtime(mapDelete, l.keyType(args[0]), l.value(args[0]), l.spill(args[1]))
	case "close":
		return l.runtime(chanClose, l.pointer(args[0]))
	case "min":
		return l.extremeOf(token.LSS, args)
	case "max":
		return l.extremeOf(token.GTR, args)
	case "real":
		return l.Extract(l.value(args[0]), realField)
	case "imag":
		return l.Extract(l.value(args[0]), imagField)
	case "complex":
		return l.complex(l.m.layout(b.Type().(*types.Signature).Results().At(0).Type()).value, l.value(args[0]), l.value(args[1]))
	case "panic":
		return l.raise(l.value(args[0]))
	case "recover":
		return l.runtime(recoverPanic)
	case "print", "println":
		l.printAll(args, b.Name() == "println")
		return 0
	case "ssa:wrapnilchk":
		return l.pointer(args[0])
	case deferStackBuiltin:
		return l.openFrame()
	}
	return l.unsafeBuiltin(b.Name(), args)
}

// builtinCalled returns the name of the built-in function that v calls, or "".
func builtinCalled(v ssa.Value) string {
	if call, ok := v.(*ssa.Call); ok {
		if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

func (l *function) measure(v ssa.Value, field int) ir.Value {
	switch t := v.Type().Underlying().(type) {
	case *types.Map:
		return l.runtime(mapLen, l.value(v))
	case *types.Chan:
		if field == capField {
			return l.runtime(chanCap, l.value(v))
		}
		return l.runtime(chanLen, l.value(v))
	case *types.Array:
		return l.int(t.Len())
	case *types.Pointer:
		return l.int(t.Elem().Underlying().(*types.Array).Len())
	}
	return l.size(l.value(v), v.Type(), field)
}

// append takes its elements as one slice or string.
func (l *function) append(args []ssa.Value) ir.Value {
	s, more, elem := l.value(args[0]), l.value(args[1]), elemType(args[0].Type())
	length, added, capacity := l.size(s, args[0].Type(), lenField), l.Extract(more, lenField), l.Extract(s, capField)
	total := l.Binary(ir.OpAdd, length, added)
	roomy := l.when(l.Cmp(ir.UGT, total, capacity), func() ir.Value {
		grown := l.runtime(growSlice, l.descriptor(elem), l.Extract(s, dataField), length, capacity, total)
		return l.aggregate(l.m.sliceType, l.Extract(grown, 0), length, l.Extract(grown, 1))
	}, s)
	l.move(ir.Memmove, l.advance(l.Extract(roomy, dataField), elem, length), l.Extract(more, dataField), l.byteSize(elem, added))
	return l.InsertValue(roomy, total, lenField)
}

func (l *function) copy(destination, source ssa.Value) ir.Value {
	to, from := l.value(destination), l.value(source)
	n := l.extreme(token.LSS, types.Typ[types.Int], l.Extract(to, lenField), l.Extract(from, lenField))
	l.move(ir.Memmove, l.Extract(to, dataField), l.Extract(from, dataField), l.byteSize(elemType(destination.Type()), n))
	return n
}

func (l *function) clearAll(v ssa.Value) ir.Value {
	x := l.value(v)
	if _, ok := v.Type().Underlying().(*types.Map); ok {
		return l.runtime(mapClear, x)
	}
	l.clear(l.Extract(x, dataField), l.byteSize(elemType(v.Type()), l.Extract(x, lenField)))
	return 0
}

func (l *function) extremeOf(op token.Token, args []ssa.Value) ir.Value {
	result := l.value(args[0])
	for _, arg := range args[1:] {
		result = l.extreme(op, arg.Type(), result, l.value(arg))
	}
	return result
}

func (l *function) printAll(args []ssa.Value, line bool) {
	for i, arg := range args {
		if line && i > 0 {
			l.printText(" ")
		}
		l.print(arg)
	}
	if line {
		l.printText("\n")
	}
}

func (l *function) printText(text string) {
	l.runtime(printString, l.f.Const(l.m.ConstElem(l.m.stringConst(text), dataField)), l.int(int64(len(text))))
}

func (l *function) print(v ssa.Value) {
	switch x, info := l.value(v), basicInfo(v.Type()); {
	case info&types.IsBoolean != 0:
		l.runtime(printBool, l.Resize(x, ir.I64, false))
	case info&types.IsUnsigned != 0:
		l.runtime(printUint, l.word(v))
	case info&types.IsInteger != 0:
		l.runtime(printInt, l.word(v))
	case info&types.IsFloat != 0:
		l.runtime(printFloat, l.resizeFloat(x, ir.Double))
	case info&types.IsComplex != 0:
		re, im := l.complexParts(x, ir.Double)
		l.runtime(printComplex, re, im)
	case info&types.IsString != 0:
		l.runtime(printString, l.Extract(x, dataField), l.Extract(x, lenField))
	case l.m.isDirect(v.Type()):
		l.runtime(printPointer, x)
	case types.IsInterface(v.Type()):
		l.printText("(")
		l.runtime(printPointer, l.ifacePart(ir.OpIfaceTable, x))
		l.printText(",")
		l.runtime(printPointer, l.ifacePart(ir.OpIfaceData, x))
		l.printText(")")
	case l.f.Type(x) == l.m.sliceType:
		l.printText("[")
		l.runtime(printInt, l.Extract(x, lenField))
		l.printText("/")
		l.runtime(printInt, l.Extract(x, capField))
		l.printText("]")
		l.runtime(printPointer, l.Extract(x, dataField))
	default:
		panic("a value of type " + v.Type().String() + " cannot be printed")
	}
}
