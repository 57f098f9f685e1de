// Package x86 describes and encodes x86-64 instructions.
//
// One [Inst] serves from selection to encoding. It starts in three-address
// form over virtual registers; by the time an [Assembler] sees it, registers
// are physical and the result shares a register with its tied operand. One
// table says how each [Op] uses its operands and how it is encoded.
package x86

// A Reg is a physical register, or from [FirstVirtual] on a virtual one.
type Reg uint32

// The physical registers, in the order of their encodings.
const (
	NoReg Reg = iota
	RAX
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	XMM0

	XMM14        = XMM0 + 14
	XMM15        = XMM0 + 15
	FirstVirtual = XMM0 + 16
)

// IsVirtual reports whether r has yet to be given a place.
func (r Reg) IsVirtual() bool { return r >= FirstVirtual }

// IsXMM reports whether the physical register r is an SSE register.
func (r Reg) IsXMM() bool { return r >= XMM0 }

func (r Reg) number() byte { return byte(r-1) & 15 }

// A Kind is the form of an [Operand].
type Kind uint8

// The kinds of operand. Those from Memory on are addresses.
const (
	None         Kind = iota
	Register          // Base
	Immediate         // see [Imm]; only the source of a Mov
	Memory            // Base + Index<<Shift + Disp
	Slot              // stack slot ID + Index<<Shift + Disp, until the frame is laid out
	Symbol            // symbol ID + Disp, relative to the instruction pointer
	ThreadOffset      // Base + the offset of symbol ID from the thread pointer
	ThreadBase        // fs:0, which holds the thread pointer
)

// An Operand is what the r/m field of an instruction can name.
type Operand struct {
	Kind        Kind
	Shift       uint8
	Base, Index Reg
	Disp        int32
	ID          uint32
}

// R returns a register as an operand.
func R(r Reg) Operand { return Operand{Kind: Register, Base: r} }

// At returns the address base + disp.
func At(base Reg, disp int32) Operand { return Operand{Kind: Memory, Base: base, Disp: disp} }

// Imm returns a constant as an operand.
func Imm(n int64) Operand { return Operand{Kind: Immediate, Disp: int32(n), ID: uint32(n >> 32)} }

// Value returns the constant of an [Immediate].
func (o Operand) Value() int64 { return int64(o.ID)<<32 | int64(uint32(o.Disp)) }

// IsMemory reports whether o is an address.
func (o Operand) IsMemory() bool { return o.Kind >= Memory }

// Plus returns the address n bytes after o.
func (o Operand) Plus(n int32) Operand {
	o.Disp += n
	return o
}

// A Cond is a condition on the flags, numbered as it is encoded.
type Cond uint8

// The conditions.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Flags refine an [Inst].
type Flags uint8

// The flags.
const (
	HasImm    Flags = 1 << iota // Imm is an operand
	InPlace                     // RM is the left operand, and takes any result
	Locked                      // has the lock prefix
	Volatile                    // a load that must stay as it is
	KeepFlags                   // a later instruction reads the flags as this one leaves them
	Parallel                    // a move that happens at once with its neighbours of the same Imm
)

// An Inst is one instruction. The [Form] of its Op says which fields it uses.
type Inst struct {
	Op       Op
	Size     uint8 // of the operation, in bytes
	Cond     Cond
	Flags    Flags
	Dst, Src Reg
	RM       Operand
	Imm      int32
}

// Has reports whether the instruction has any of the flags.
func (in *Inst) Has(flags Flags) bool { return in.Flags&flags != 0 }

// ReadSize returns how many bytes the instruction reads of RM.
func (in *Inst) ReadSize() uint8 {
	if size := table[in.Op].reads; size != 0 {
		return size
	}
	return in.Size
}

// TiesRM reports whether RM, rather than Src, must share a register with Dst.
func (in *Inst) TiesRM() bool {
	form := in.Op.Form()
	return form == Modify || form == Arithmetic && in.Has(HasImm)
}

// FitsInt8 reports whether n can be a sign-extended byte.
func FitsInt8(n int64) bool { return n == int64(int8(n)) }

// FitsInt32 reports whether n can be a sign-extended immediate or displacement.
func FitsInt32(n int64) bool { return n == int64(int32(n)) }
