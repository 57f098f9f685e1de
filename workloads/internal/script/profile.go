package script

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
)

// A Language says what number literals are, and which JIT's habits the IR follows.
type Language uint8

// The languages.
const (
	Python     Language = iota
	JavaScript          // every number is a Float
)

// A Kind is the sort of value that a site has seen.
type Kind uint8

// The kinds.
const (
	Any Kind = iota
	None
	Bool
	Int // in JavaScript, a Float that fits 32 bits
	Float
	String
	Tuple
	List
	Record
	Class
	Counter // an Int that counts the turns of a loop, and so cannot overflow
	Double  // a Float that is declared to be kept unboxed
)

// IsNumber reports whether arithmetic on k is worth specialising.
func (k Kind) IsNumber() bool { return k == Int || k == Float || k == Counter || k == Double }

// A Profile is what a site has seen. It is a hint, and may be wrong.
type Profile struct {
	Kind    Kind
	Item    *Profile // of a tuple or list
	Layout  *Layout  // of a record
	Missing int      // how many of its last properties the record lacks
	Scope   bool     // the record holds captured variables
}

func (p Profile) item() Profile {
	if p.Item == nil {
		return Profile{}
	}
	return *p.Item
}

// Filled returns how many properties a record has.
func (p Profile) Filled() int { return len(p.Layout.names) - p.Missing }

// A Layout is a chain of shapes, each with one property more than the last.
type Layout struct {
	Shapes []ir.Object // from the empty one on

	name     string
	names    []string
	profiles []Profile
	class    ir.Object
}

// A Form tells apart instructions that the bytecode spells alike.
type Form uint8

// The forms.
const (
	Plain   Form = iota
	Cold         // never ran
	Unbound      // declares a variable, which has no value yet
	Global       // copies the value that a global has had so far
	Unpack       // takes an item for a multiple assignment
	Literal      // adds the next property to a record that nothing else has seen
)

// A Site is the profile of one instruction.
type Site struct {
	Form     Form
	Operands []Profile
	Result   Profile
	Slot     int       // the word of a record that get or set names, or 0
	Callee   *Function // of a call
}

// A Label describes a position that is jumped to.
type Label struct {
	Variables []Profile // of the registers in scope; the rest are dead
	LoopEnd   int       // the position of the one jump back to here, or 0
}

// A Function is compiled source.
type Function struct {
	bytecode.Program
	Name      string
	Language  Language
	Code      ir.Object
	Constants []ir.Object
	Params    []Profile
	Sites     []Site // one for each instruction
	Labels    map[int]Label

	result Profile
}

// arithmetic returns what an operator is likely to give on two operands.
func arithmetic(o ir.Operator, x, y Kind) Kind {
	integer := func(k Kind) bool { return k == Int || k == Bool }
	switch {
	case o == ir.DynAdd && x == String && y == String:
		return String
	case !x.IsNumber() && x != Bool, !y.IsNumber() && y != Bool:
		return Any
	case x == Double || y == Double:
		return Double
	case o != ir.DynDivide && integer(x) && integer(y):
		return Int
	}
	return Float
}

// resultOf returns what an operator is likely to give.
func resultOf(o ir.Operator, operands []Profile) Profile {
	switch {
	case ir.DynAdd <= o && o <= ir.DynRemainder:
		return Profile{Kind: arithmetic(o, operands[0].Kind, operands[1].Kind)}
	case ir.DynAnd <= o && o <= ir.DynRight, o == ir.DynInt, o == ir.DynLength:
		return Profile{Kind: Int}
	case o == ir.DynUnsigned, o == ir.DynNumber:
		return Profile{Kind: Float}
	case o == ir.DynNegate:
		return Profile{Kind: arithmetic(o, operands[0].Kind, Int)}
	case ir.DynLess <= o && o <= ir.DynNot:
		return Profile{Kind: Bool}
	case o == ir.DynItem:
		return operands[0].item()
	}
	return Profile{}
}
