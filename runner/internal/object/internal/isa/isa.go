// Package isa cuts machine code into instructions, and prints them.
//
// The two jobs are apart. Lengths and the operands that hold addresses are
// decoded here, from a few bits, so counts are right even for instructions that
// are newer than golang.org/x/arch. That library only supplies the text, and an
// instruction that it does not know is printed as bytes.
package isa

// Flow says where execution goes after an instruction.
type Flow uint8

// The kinds of flow.
const (
	Next   Flow = iota
	Call        // to a subroutine, and back
	Branch      // to its target, or to the next instruction
	Leave       // never to the next instruction: a jump or a return
)

// Filler says whether an instruction is one that tools pad code with.
type Filler uint8

// The kinds of filler.
const (
	NoFiller Filler = iota
	Nop             // or zeros
	Trap
)

// Kind says how the value of an operand gives an address.
type Kind uint8

// The kinds of operand.
const (
	None       Kind = iota
	Relative        // the distance from the start of the instruction
	Pointer         // an address or a number, in a place where addresses are usual
	Number          // an address or a number, in a place where numbers are usual
	Page            // the distance from this 4 KiB page to another, which is put in Register
	PageOffset      // an offset from Register, which may hold a page
)

// An Operand is a field of an instruction that may hold an address.
type Operand struct {
	Value    int64
	mask     uint64 // the field's bits, in little-endian order from Offset
	Kind     Kind
	Offset   uint8 // where a relocation of the field applies
	Register uint8
}

// An Inst is what a reader must know of an instruction, apart from its text.
type Inst struct {
	Operands [2]Operand
	Len      int
	Flow     Flow
	Filler   Filler
	// Wide marks a jump that has a shorter form which would reach as far.
	Wide bool
	// Clobbers has a bit for each register that is written, where there are Page operands.
	Clobbers uint32
}

// An Arch is an instruction set.
type Arch struct {
	// Opaque says that instructions are not told apart, and code is only cut into words.
	Opaque bool
	// RelativeToEnd says that the processor measures distances from the end of an instruction.
	RelativeToEnd bool

	decode func(code []byte) Inst
	// format returns "" for an instruction that it does not know.
	format func(code []byte, inst Inst, symbolic Symbolic) string
	texts  textCache
}

// Unknown stands for every instruction set that is not decoded.
var Unknown = &Arch{
	Opaque: true,
	decode: func([]byte) Inst { return Inst{Len: 4} },
	format: noText,
}

func noText([]byte, Inst, Symbolic) string { return "" }

// maxLen is the length of the longest instruction, which is x86's.
const maxLen = 15

// Decode reads the instruction that starts the code, which must not be empty.
// The length is at least 1, and at most that of the code.
func (a *Arch) Decode(code []byte) Inst {
	const lookahead = 2 * maxLen // so that no decoder needs to check for the end
	whole := code
	if len(code) < lookahead {
		whole = make([]byte, lookahead)
		copy(whole, code)
	}
	inst := a.decode(whole)
	if inst.Len > len(code) {
		inst = Inst{Len: len(code)}
	}
	if code[0] == 0 && isZero(code[:inst.Len]) {
		inst.Filler = Nop
	}
	return inst
}

func isZero(code []byte) bool {
	for _, b := range code {
		if b != 0 {
			return false
		}
	}
	return true
}

// signed reads the low bits of a value as a signed number.
func signed(value uint32, bits int) int64 {
	return int64(value) << (64 - bits) >> (64 - bits)
}

// relative returns an instruction whose only address is at this distance.
func relative(length int, flow Flow, distance int64, mask uint32) Inst {
	return Inst{Len: length, Flow: flow, Operands: [2]Operand{{Kind: Relative, Value: distance, mask: uint64(mask)}}}
}

// callOr returns Call for a branch that sets the link register.
func callOr(otherwise Flow, links bool) Flow {
	if links {
		return Call
	}
	return otherwise
}
