package ir

import (
	"slices"
	"strconv"
)

// Runtime creates the managed operation op. overloads are the types that tell
// its declaration from others of the same operation.
func (b Builder) Runtime(op Op, result Type, overloads []Type, args ...Value) Value {
	return b.Call(b.declareRuntime(op.String(), result, overloads, args), args...)
}

// Guard is as [Builder.Runtime] for an operation with a frame state: see [Func.AppendFrame].
func (b Builder) Guard(op Op, result Type, overloads []Type, state []Value, args ...Value) Value {
	m, g := b.Func.Module, b.declareRuntime(op.String(), result, overloads, args)
	sig := m.InternSig(Signature{Type: m.GlobalInfo(g).ValueType, Bundles: []Bundle{{deoptTag, len(state)}}})
	return b.CallIndirect(sig, b.Func.Address(g), slices.Concat(args, state)...)
}

// Dynamic applies an operator. The result is [Ptr], or [I1] for its truth.
func (b Builder) Dynamic(o Operator, result Type, operands ...Value) Value {
	name := OpDynamic.String() + "." + o.String()
	if operatorTable[o].variadic {
		name += "." + strconv.Itoa(len(operands))
	}
	if result == I1 {
		name += ".i1"
	}
	return b.Call(b.declareRuntime(name, result, nil, operands), operands...)
}

// declareRuntime lengthens a name that the module has put to another use.
func (b Builder) declareRuntime(name string, result Type, overloads []Type, args []Value) Global {
	m, fnType := b.Func.Module, b.typeOfCall(result, args)
	for _, t := range overloads {
		name += "." + m.Mangle(t)
	}
	for {
		g := m.Declare(name, m.InternSig(Signature{Type: fnType}))
		if info := m.GlobalInfo(g); info.ValueType == fnType && info.IsDeclaration() {
			return g
		}
		name += "." + m.Mangle(result)
		for _, arg := range args {
			name += "." + m.Mangle(b.Func.Type(arg))
		}
	}
}
