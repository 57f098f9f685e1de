// Package lattice gives each pointer a type: the set of objects that it may be.
//
// Pointers fall into a few disjoint kinds: null, exact Ints, instances of
// subclasses of Int, and so on through the runtime's classes, with one last kind
// for all else. A [Type] is any set of kinds. Where it has just one besides null,
// it may be narrowed further, down a tree:
//
//	kind ⊃ class ⊃ subclass ⊃ exactly that class ⊃ one object
//	kind ⊃ one value of an Int or a Float
//
// Two nodes of a tree are nested or disjoint. So a meet is the lower node or
// nothing, a join is the common ancestor, and the types form a lattice of small height.
//
// [Classes] makes the types of a module's classes and constants, and [Infer]
// finds the type of every value of a function.
package lattice

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/optbench/optbench/ir"
)

// kinds is a set of the disjoint kinds of pointer.
type kinds uint32

const (
	null kinds = 1 << iota
	exactInt
	trueObject
	falseObject
	intSubclass
	exactFloat
	floatSubclass
	exactString
	stringSubclass
	exactTuple
	tupleSubclass
	exactList
	listSubclass
	record
	noneObject
	typeObject
	code
	other // an instance of a class with a root of its own, or no object at all
	endKinds
)

var kindNames = [...]string{
	"null", "Int", "True", "False", "sub-Int", "Float", "sub-Float", "String", "sub-String",
	"Tuple", "sub-Tuple", "List", "sub-List", "Record", "None", "Type", "Code", "other",
}

// A level says how far a type narrows its kind.
type level uint8

const (
	anyInstance level = iota // of the class, or without one of the kinds
	exactClass
	oneObject
	oneValue
)

// A Type is a set of pointers. Types of one module are the same set if they are ==.
// The zero Type is [Bottom].
type Type struct {
	kinds kinds
	level level
	class *class // nil for the runtime's classes, which the kinds tell apart
	bits  uint64 // of the value, or the object's global and offset
}

// The types that need no module. Those named after a class are exact.
var (
	Bottom  = Type{}
	Top     = Type{kinds: endKinds - 1}
	Null    = Type{kinds: null}
	NonNull = Type{kinds: Top.kinds &^ null}

	None   = Type{kinds: noneObject}
	True   = Type{kinds: trueObject}
	False  = Type{kinds: falseObject}
	Bool   = Type{kinds: trueObject | falseObject}
	Int    = Type{kinds: exactInt}
	Float  = Type{kinds: exactFloat}
	String = Type{kinds: exactString}
	Tuple  = Type{kinds: exactTuple}
	List   = Type{kinds: exactList}
	Record = Type{kinds: record}
	Class  = Type{kinds: typeObject} // a class as a value: an instance of Type
	Code   = Type{kinds: code}

	Integer = Int.Join(Bool)
	Number  = Integer.Join(Float)
)

// IntOf returns the type of the exact Ints that hold n.
func IntOf(n int64) Type { return Type{kinds: exactInt, level: oneValue, bits: uint64(n)} }

// FloatOf returns the type of the exact Floats with the same bits as x.
func FloatOf(x float64) Type {
	return Type{kinds: exactFloat, level: oneValue, bits: math.Float64bits(x)}
}

// Within reports whether t is a subtype of u.
func (t Type) Within(u Type) bool {
	return t.kinds&^u.kinds == 0 && (t.kinds&^null == 0 || u.encloses(t))
}

// Disjoint reports whether no pointer has both types.
func (t Type) Disjoint(u Type) bool { return t.Meet(u) == Bottom }

// Meet returns the type of the pointers that have both types.
func (t Type) Meet(u Type) Type {
	both := t.kinds & u.kinds
	switch {
	case both&^null == 0:
	case u.encloses(t):
		return t.with(both)
	case t.encloses(u):
		return u.with(both)
	}
	return Type{kinds: both & null}
}

// Join returns the least type that has the pointers of both.
func (t Type) Join(u Type) Type {
	either := t.kinds | u.kinds
	switch {
	case t.kinds&^null == 0:
		return u.with(either)
	case u.kinds&^null == 0, t == u:
		return t.with(either)
	case t.kinds&^null != u.kinds&^null:
		return Type{kinds: either}
	case t.encloses(u):
		return t.with(either)
	case u.encloses(t):
		return u.with(either)
	case t.class == u.class && t.class != nil:
		return Type{kinds: either, level: exactClass, class: t.class}
	}
	return Type{kinds: either, class: commonAncestor(t.class, u.class)}
}

func (t Type) with(k kinds) Type {
	t.kinds = k
	return t
}

// encloses reports whether the narrowing of t allows all that the narrowing of u does.
func (t Type) encloses(u Type) bool {
	switch t.level {
	case anyInstance:
		return u.class.derivesFrom(t.class)
	case exactClass:
		return u.level != anyInstance && u.class == t.class
	}
	return t.level == u.level && t.bits == u.bits
}

// Int returns the value that an Int or a Bool of this type must hold.
func (t Type) Int() (n int64, known bool) {
	if t == True {
		return 1, true
	}
	return int64(t.bits), t == False || t == IntOf(int64(t.bits))
}

// Float returns the value that a Float of this type must hold.
func (t Type) Float() (x float64, known bool) {
	return math.Float64frombits(t.bits), t.kinds == exactFloat && t.level == oneValue
}

// Object returns the only object of this type, if it has just one.
func (t Type) Object(m *ir.Module) (o ir.Object, known bool) {
	switch {
	case t == None:
		return m.Builtin(ir.NoneObject), true
	case t == True:
		return m.Builtin(ir.TrueObject), true
	case t == False:
		return m.Builtin(ir.FalseObject), true
	case t.level == oneObject && t.kinds&null == 0:
		return ir.Object{Global: ir.Global(t.bits >> 32), Offset: int64(int32(t.bits))}, true
	}
	return ir.Object{}, false
}

// ExactClass returns the class that every pointer of this type has, if they have the same.
func (t Type) ExactClass(m *ir.Module) (class ir.Object, known bool) {
	switch {
	case t == Bottom || t.kinds&null != 0:
	case t.class != nil:
		return t.class.address, t.level != anyInstance
	default:
		for b := ir.IntClass; b.IsClass(); b++ {
			if t.kinds&^builtinKinds[b].exact == 0 {
				return m.Builtin(b), true
			}
		}
	}
	return ir.Object{}, false
}

func (t Type) String() string {
	switch t {
	case Bottom:
		return "bottom"
	case Top:
		return "top"
	case NonNull:
		return "non-null"
	}
	var names []string
	for k := t.kinds; k != 0; k &= k - 1 {
		names = append(names, kindNames[bits.TrailingZeros32(uint32(k))])
	}
	text := strings.Join(names, "|")
	switch {
	case t.level == oneValue && t.kinds&exactInt != 0:
		return fmt.Sprintf("%s[%d]", text, int64(t.bits))
	case t.level == oneValue:
		return fmt.Sprintf("%s[%v]", text, math.Float64frombits(t.bits))
	case t.level == oneObject:
		return fmt.Sprintf("%s[global %d+%d]", text, t.bits>>32, int32(t.bits))
	case t.level == exactClass:
		return fmt.Sprintf("%s[exactly %s]", text, t.class.name)
	case t.class != nil:
		return fmt.Sprintf("%s[%s]", text, t.class.name)
	}
	return text
}
