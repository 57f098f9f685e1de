package x86

// An Op is an operation, apart from the size and kinds of its operands.
type Op uint8

// The operations. Those that begin with F and a capital are scalar SSE, in the
// precision that Size gives; the last group is x87.
const (
	Nop Op = iota // makes no code
	Mov           // any register from anything; narrow loads are zero-extended
	Lea
	Store
	Movzx8
	Movzx16
	Movzx32
	Movsx8
	Movsx16
	Movsx32
	Add
	Or
	Adc
	Sbb
	And
	Sub
	Xor
	Cmp
	Test
	Imul
	ImulImm
	Cmov
	Set
	Not
	Neg
	Rol // by Imm, or else by cl
	Ror
	Shl
	Shr
	Sar
	Bswap
	Bsf
	Bsr
	MulWide // this and the divisions work on rdx:rax
	Div
	Idiv
	Xchg
	Xadd
	Cmpxchg
	Call // the function whose address RM holds
	CallSymbol
	Jump
	TailCall
	TailCallSymbol
	Ret
	Ud2
	Int3
	Pause
	Mfence
	Barrier // makes no code, but no load moves across it
	Prefetch
	ToXMM
	FromXMM
	FAdd
	FMul
	FSub
	FDiv
	FSqrt
	FConvert // from Size to the other precision
	Ucomiss
	Ucomisd
	Cvtsi2ss
	Cvtsi2sd
	Cvttss2si
	Cvttsd2si
	Andps
	Orps
	Xorps
	Addps
	Mulps
	Subps
	Divps
	Addpd
	Mulpd
	Paddb
	Paddw
	Paddd
	Paddq
	Pmullw
	Pmulhw
	Pmulhuw
	Pmaddwd
	Pcmpeqb
	Subpd
	Divpd
	Psubb
	Psubw
	Psubd
	Psubq
	Psadbw
	Pcmpgtb
	Packsswb
	Packssdw
	Packuswb
	Punpcklbw
	Punpcklwd
	Punpckldq
	Punpcklqdq
	Punpckhbw
	Punpckhwd
	Punpckhdq
	Punpckhqdq
	Psllw
	Pslld
	Psllq
	Psrlw
	Psrld
	Psrlq
	Psraw
	Psrad
	Pshufd
	Pmovmskb
	Fld32
	Fld64
	Fld80
	Fild64
	Fstp32
	Fstp64
	Fstp80
	Faddp
	Fmulp
	Fsubp
	Fdivp
	Fsqrt87
	Fucomip
	Fpop
	numOps
)

// A Form says which fields of an [Inst] an operation uses.
type Form uint8

// The forms. Where an operation only sets flags, Dst is absent.
const (
	Bare       Form = iota // no operands
	Unary                  // Dst = op RM
	Reversed               // as Unary, with Dst in the r/m field
	Binary                 // Dst = Src op RM, with Src tied
	Arithmetic             // as Binary, or Dst = RM op Imm with RM tied, or InPlace
	Modify                 // Dst = op RM with RM tied, or InPlace
	ToMemory               // RM takes Src or Imm; a Dst is tied to Src
	Single                 // RM alone
	Result                 // Dst alone
	Relative               // a jump or call to the symbol RM
)

// Traits are properties of an operation.
type Traits uint16

// The traits.
const (
	Effect Traits = 1 << iota // stays even if unused, and may write memory
	Commutes
	ReadsFlags
	WritesFlags
	RegisterOnly // no load may be folded into RM
	Shifts
	UsesRAXRDX
	Leaves // needs the epilogue before it

	sized       // Size chooses the operand-size prefix or REX.W
	hasByteForm // one less than the opcode works on bytes
	scalar      // Size chooses between single and double precision
	conditional // Cond is added to the opcode

	integer = sized | hasByteForm | WritesFlags
)

// Form returns how op uses the fields of an [Inst].
func (op Op) Form() Form { return table[op].form }

// Is reports whether op has any of the traits.
func (op Op) Is(traits Traits) bool { return table[op].traits&traits != 0 }
