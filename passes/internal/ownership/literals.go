package ownership

import (
	"crypto/sha256"
	"fmt"

	"github.com/optbench/optbench/ir"
)

// maxLiteral is the length of the longest string that is joined. Each step of a chain makes a constant.
const maxLiteral = 1024

// constantOf returns the constant object that v is, if it has exactly this class.
func constantOf(f *ir.Func, v ir.Value, class ir.Builtin) (o ir.Object, ok bool) {
	o = f.ObjectOf(rootOf(f, v))
	return o, o.Global != 0 && f.Module.AsBuiltin(f.Module.ClassOf(o)) == class
}

func lengthOfPack(f *ir.Func, pack ir.Value) (n int64, known bool) {
	if made := rootOf(f, pack); f.Op(made) == ir.OpTuple {
		return int64(len(f.CallArgs(made))), true
	}
	if o, ok := constantOf(f, pack, ir.TupleClass); ok {
		return f.Module.IntAt(o, 0)
	}
	return 0, false
}

func (p *enums) packLength(v ir.Value) ir.Value {
	f := p.Func
	if n, known := lengthOfPack(f, f.Arg(v, 0)); known && f.Type(v) == ir.I64 {
		return f.Int(ir.I64, n)
	}
	return 0
}

func (p *enums) packElement(v ir.Value) ir.Value {
	f := p.Func
	pack := rootOf(f, f.Arg(v, 0))
	n, lengthKnown := lengthOfPack(f, pack)
	i, indexKnown := f.IntValue(f.Arg(v, 1))
	switch {
	case !lengthKnown || !indexKnown || i < 0 || i >= n:
		return 0
	case f.Op(pack) == ir.OpTuple:
		return f.Arg(pack, int(i))
	}
	if c := f.Module.FieldAt(f.ObjectOf(pack), (1+i)*wordSize, ir.Ptr); c != 0 {
		return f.Const(c)
	}
	return 0
}

// concat("a", "b") → "ab"
func (p *enums) joinedLiterals(v ir.Value) ir.Value {
	f, joined := p.Func, ""
	for _, part := range f.CallArgs(v) {
		o, ok := constantOf(f, part, ir.StringClass)
		if !ok {
			return 0
		}
		text, known := f.Module.StringOf(o)
		if !known || len(joined)+len(text) > maxLiteral {
			return 0
		}
		joined += text
	}
	if f.MayHave(ir.OpUnique) && mayBeTested(f, v) {
		return 0
	}
	return f.Object(literal(f.Module, joined))
}

// mayBeTested reports whether v could come to an rt.unique, for which a constant is not as good as a new string.
func mayBeTested(f *ir.Func, v ir.Value) bool {
	for user := range f.Users(v) {
		switch f.Op(user) {
		case ir.OpRetain, ir.OpRelease, ir.OpConcat, ir.OpUnbox, ir.OpCall, ir.OpRet:
		default:
			return true
		}
	}
	return false
}

// literal returns a constant String. It is named after its contents, so that the module does not depend on scheduling.
func literal(m *ir.Module, text string) ir.Object {
	fields, types := []ir.Const{m.ObjectConst(m.Builtin(ir.StringClass)), m.IntConst(ir.I64, int64(len(text)))}, []ir.Type{ir.Ptr, ir.I64}
	if text != "" {
		fields, types = append(fields, m.BytesConst(text)), append(types, m.ArrayType(ir.I8, uint64(len(text))))
	}
	t := m.StructType(types...)
	return ir.Object{Offset: -ir.TypeOffset, Global: m.AddGlobal(ir.GlobalInfo{
		Name: fmt.Sprintf("string.%.12x", sha256.Sum256([]byte(text))), Linkage: ir.Private, UnnamedAddr: "unnamed_addr",
		Constant: true, ValueType: t, Init: m.AggregateConst(t, fields...), Align: wordSize, OnDemand: true,
	})}
}
