package golang

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

var sizes = types.SizesFor("gc", "amd64")

// maxScalars is the most scalars that an aggregate may have and be an SSA value.
const maxScalars = 8

// The fields of strings and slices, and of complex numbers.
const (
	dataField = iota
	lenField
	capField
)

const (
	realField = iota
	imagField
)

// A layout is how a Go type is held. It matches the gc compiler's in memory.
//
// A value of a large type is a pointer to a copy that nothing changes while the
// value is in use. A bool is an i1 as a value, and an i8 in memory and in aggregates.
type layout struct {
	size, align int64
	memory      ir.Type // what a load gives; for a large type, its bytes
	value       ir.Type
	large       bool
	scalars     int64
	offsets     []int64 // of a struct's fields
	shape       string  // how to compare two: see [module.shape]
}

func (m *module) layout(t types.Type) *layout {
	t = types.Default(t).Underlying()
	l := m.layouts[t]
	if l == nil {
		l = m.newLayout(t)
		m.layouts[t] = l
	}
	return l
}

func (m *module) newLayout(t types.Type) *layout {
	switch t := t.(type) {
	case *types.Basic:
		return m.basicLayout(t)
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
		return m.scalarLayout(ir.Ptr)
	case *types.Slice:
		return m.scalarLayout(m.sliceType)
	case *types.Interface:
		return m.scalarLayout(m.ifaceType)
	case *types.Array:
		l, elem := &layout{size: sizes.Sizeof(t), align: sizes.Alignof(t)}, m.layout(t.Elem())
		l.large = elem.large || t.Len() > maxScalars
		if !l.large {
			l.memory, l.scalars = m.ArrayType(elem.memory, uint64(t.Len())), t.Len()*elem.scalars
		}
		return m.finishAggregate(l)
	case *types.Struct:
		return m.structLayout(t)
	}
	panic(fmt.Sprintf("the type %s has no layout", t))
}

func (m *module) basicLayout(t *types.Basic) *layout {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		l := m.scalarLayout(ir.I8)
		l.value = ir.I1
		return l
	case info&types.IsInteger != 0:
		return m.scalarLayout(ir.IntType(8 * int(sizes.Sizeof(t))))
	case info&types.IsString != 0:
		return m.scalarLayout(m.stringType)
	}
	switch t.Kind() {
	case types.Float32:
		return m.scalarLayout(ir.Float)
	case types.Float64:
		return m.scalarLayout(ir.Double)
	case types.Complex64:
		return m.scalarLayout(m.StructType(ir.Float, ir.Float))
	case types.Complex128:
		return m.scalarLayout(m.StructType(ir.Double, ir.Double))
	case types.UnsafePointer, types.UntypedNil:
		return m.scalarLayout(ir.Ptr)
	}
	panic(fmt.Sprintf("the type %s has no layout", t))
}

// scalarLayout is for a scalar, or a flat struct of them.
func (m *module) scalarLayout(t ir.Type) *layout {
	return &layout{size: int64(m.SizeOf(t)), align: int64(m.AlignOf(t)), memory: t, value: t, scalars: max(1, int64(m.NumElems(t)))}
}

func (m *module) structLayout(t *types.Struct) *layout {
	l := &layout{size: sizes.Sizeof(t), align: sizes.Alignof(t), offsets: sizes.Offsetsof(slices.Collect(t.Fields()))}
	var fields []ir.Type
	for v := range t.Fields() {
		field := m.layout(v.Type())
		fields = append(fields, field.memory)
		l.scalars += field.scalars
		l.large = l.large || field.large
	}
	if !l.large {
		l.memory = m.StructType(fields...)
		// LLVM places fields of no size in its own way.
		for i, offset := range l.offsets {
			l.large = l.large || int64(m.OffsetOf(l.memory, uint64(i))) != offset
		}
	}
	return m.finishAggregate(l)
}

func (m *module) finishAggregate(l *layout) *layout {
	switch {
	case l.size < 0:
		panic("a type is too large")
	case l.size == 0:
		l.memory, l.large, l.scalars = m.StructType(), false, 0
	case l.large || l.scalars > maxScalars || int64(m.SizeOf(l.memory)) != l.size:
		l.memory, l.value, l.large = m.ArrayType(ir.I8, uint64(l.size)), ir.Ptr, true
		return l
	}
	l.value = l.memory
	return l
}

// shape tells the runtime how to compare and hash values of type t:
//
//	bN  N bytes to compare    _N  N bytes to skip    [N:shape]  an array
//	f d  a float32, a float64    s i  a string, an interface    !  not comparable
func (m *module) shape(t types.Type) string {
	l := m.layout(t)
	if l.shape == "" {
		l.shape = m.newShape(t, l)
	}
	return l.shape
}

func bytesShape(n int64) string { return "b" + strconv.FormatInt(n, 10) }

func (m *module) newShape(t types.Type, l *layout) string {
	if !types.Comparable(t) {
		return "!"
	}
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return "i"
	case *types.Struct:
		return m.structShape(t, l)
	case *types.Array:
		if elem := m.shape(t.Elem()); elem != bytesShape(m.layout(t.Elem()).size) {
			return "[" + strconv.FormatInt(t.Len(), 10) + ":" + elem + "]"
		}
	case *types.Basic:
		shapes := map[types.BasicKind]string{types.Float32: "f", types.Float64: "d", types.Complex64: "ff", types.Complex128: "dd", types.String: "s"}
		return cmp.Or(shapes[t.Kind()], bytesShape(l.size))
	}
	return bytesShape(l.size)
}

func (m *module) structShape(t *types.Struct, l *layout) string {
	var shape strings.Builder
	var end, plain int64 // the bytes covered, and how many of the last are not written yet
	add := func(part string) {
		if plain > 0 {
			shape.WriteString(bytesShape(plain))
		}
		shape.WriteString(part)
		plain = 0
	}
	skipTo := func(offset int64) {
		if offset > end {
			add("_" + strconv.FormatInt(offset-end, 10))
		}
	}
	for i, offset := range l.offsets {
		field := t.Field(i)
		if field.Name() == "_" {
			continue
		}
		skipTo(offset)
		size := m.layout(field.Type()).size
		if part := m.shape(field.Type()); part == bytesShape(size) {
			plain += size
		} else {
			add(part)
		}
		end = offset + size
	}
	skipTo(l.size)
	add("")
	return cmp.Or(shape.String(), bytesShape(0))
}

func basicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

func isSigned(t types.Type) bool { return basicInfo(t)&types.IsUnsigned == 0 }

func isString(t types.Type) bool { return basicInfo(t)&types.IsString != 0 }

// elemType returns what a pointer, array, slice, map or channel holds, and byte for a string.
func elemType(t types.Type) types.Type {
	if isString(t) {
		return types.Typ[types.Byte]
	}
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}

// isDirect reports whether an interface holds a t itself, and not a box.
func (m *module) isDirect(t types.Type) bool { return m.layout(t).memory == ir.Ptr }
