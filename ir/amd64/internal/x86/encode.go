package x86

import "encoding/binary"

// A Reloc is a 32-bit field that refers to a symbol.
type Reloc struct {
	Offset uint32
	Symbol uint32
	Addend int32
}

// An Assembler appends instructions, each in its shortest encoding.
type Assembler struct {
	Code   []byte
	Relocs []Reloc
}

// An encoding is the part of an instruction before its operands.
type encoding struct {
	opcode           uint32
	prefix           byte
	wide             bool // REX.W
	byteReg, byteRM  bool // the field names a byte register
	trailingImmBytes int32
}

// Encode appends an instruction whose registers are physical and whose tied operands agree.
func (a *Assembler) Encode(in *Inst) {
	info := &table[in.Op]
	if in.Has(Locked) {
		a.Code = append(a.Code, 0xf0)
	}
	switch {
	case in.Op == Mov:
		a.Move(in.Dst, in.RM, in.Size, in.Has(KeepFlags))
	case in.Op == Store && !in.Has(HasImm):
		a.Store(in.RM, in.Src, in.Size)
	case info.form == Arithmetic:
		a.arithmetic(in, info)
	case info.form == Modify:
		a.modify(in, info)
	case info.form == Bare:
		a.bare(info)
	case info.form == Relative:
		a.Code = append(a.Code, byte(info.opcode))
		a.reloc(in.RM, -4)
	default:
		a.regular(in, info)
	}
}

func (info *opInfo) encoding(opcode uint32, size uint8) encoding {
	e := encoding{opcode: opcode, prefix: info.prefix, byteRM: info.reads == 1}
	switch {
	case info.traits&scalar != 0:
		e.prefix = scalarPrefix(size)
	case info.traits&sized == 0:
	case size == 8:
		e.wide = true
	case size == 2:
		e.prefix = 0x66
	case size == 1 && info.traits&hasByteForm != 0:
		e.opcode--
		e.byteReg, e.byteRM = true, true
	}
	return e
}

func scalarPrefix(size uint8) byte {
	switch size {
	case 4:
		return 0xf3
	case 8:
		return 0xf2
	}
	return 0
}

func (a *Assembler) bare(info *opInfo) {
	if info.prefix != 0 {
		a.Code = append(a.Code, info.prefix)
	}
	if info.opcode != 0 {
		a.opcode(info.opcode)
	}
}

func (a *Assembler) regular(in *Inst, info *opInfo) {
	e := info.encoding(info.opcode, in.Size)
	if info.traits&conditional != 0 {
		e.opcode += uint32(in.Cond)
	}
	switch {
	case in.Op == Store:
		a.withImm(info.encoding(0xc7, in.Size), 0, in.RM, in.Imm, min(in.Size, 4))
	case in.Op == ImulImm:
		size := uint8(4)
		if FitsInt8(int64(in.Imm)) {
			e.opcode, size = 0x6b, 1
		}
		a.withImm(e, in.Dst.number(), in.RM, in.Imm, size)
	case info.form == Single:
		if info.traits&UsesRAXRDX != 0 {
			a.prepareDivision(in)
		}
		e.byteReg = false
		a.modRM(e, info.digit, in.RM)
	case info.form == Result:
		e.byteRM = true
		a.modRM(e, 0, R(in.Dst))
	case info.form == Reversed:
		a.modRM(e, in.RM.Base.number(), R(in.Dst))
	default:
		reg := in.Src
		if info.form == Unary {
			reg = in.Dst
		}
		if in.Has(HasImm) {
			a.withImm(e, reg.number(), in.RM, in.Imm, 1)
		} else {
			a.modRM(e, reg.number(), in.RM)
		}
	}
}

// prepareDivision extends the dividend in rax into rdx.
func (a *Assembler) prepareDivision(in *Inst) {
	switch {
	case in.Op == Div:
		a.Move(RDX, Imm(0), 4, false)
	case in.Op == Idiv && in.Size == 8:
		a.Code = append(a.Code, 0x48, 0x99)
	case in.Op == Idiv:
		a.Code = append(a.Code, 0x99)
	}
}

func (a *Assembler) arithmetic(in *Inst, info *opInfo) {
	switch {
	case in.Has(HasImm):
		a.arithmeticImm(in, info)
	case in.Has(InPlace) || in.Op == Test:
		a.modRM(info.encoding(info.opcode, in.Size), in.Src.number(), in.RM)
	default:
		a.modRM(info.encoding(info.opcode+2, in.Size), in.Src.number(), in.RM)
	}
}

func (a *Assembler) arithmeticImm(in *Inst, info *opInfo) {
	inRegister, immSize := in.RM.Kind == Register, min(in.Size, 4)
	general, accumulator := uint32(0x81), info.opcode+4
	if in.Op == Test {
		general, accumulator = 0xf7, 0xa9
	}
	switch {
	case in.Op == Cmp && in.Imm == 0 && inRegister:
		a.modRM(info.encoding(table[Test].opcode, in.Size), in.RM.Base.number(), in.RM)
	case in.Op == Add && (in.Imm == 1 || in.Imm == -1) && !in.Has(KeepFlags):
		e := info.encoding(0xff, in.Size) // inc and dec leave the carry alone
		e.byteReg = false
		a.modRM(e, byte(1-in.Imm)/2, in.RM)
	case in.Op != Test && in.Size > 1 && FitsInt8(int64(in.Imm)):
		a.withImm(info.encoding(0x83, in.Size), info.digit, in.RM, in.Imm, 1)
	case inRegister && in.RM.Base == RAX:
		a.head(info.encoding(accumulator, in.Size), 0)
		a.immediate(in.Imm, immSize)
	default:
		a.withImm(info.encoding(general, in.Size), info.digit, in.RM, in.Imm, immSize)
	}
}

func (a *Assembler) modify(in *Inst, info *opInfo) {
	e := info.encoding(info.opcode, in.Size)
	e.byteReg = false
	switch {
	case in.Op == Bswap:
		a.inOpcode(e, in.RM.Base)
	case !in.Has(HasImm):
		a.modRM(e, info.digit, in.RM)
	case in.Imm == 1:
		e.opcode -= 2
		a.modRM(e, info.digit, in.RM)
	default:
		e.opcode -= 0x12
		a.withImm(e, info.digit, in.RM, in.Imm, 1)
	}
}

// Move sets a register from a register of its class, a constant or memory.
// The only constant for an SSE register is zero.
func (a *Assembler) Move(dst Reg, src Operand, size uint8, keepFlags bool) {
	switch {
	case src.Kind == None || src.Kind == Register && src.Base == dst:
	case dst.IsXMM() && src.Kind == Immediate:
		a.modRM(encoding{opcode: table[Xorps].opcode}, dst.number(), R(dst))
	case dst.IsXMM() && src.Kind == Register:
		a.modRM(encoding{opcode: 0x0f28}, dst.number(), src)
	case dst.IsXMM():
		a.modRM(encoding{opcode: 0x0f10, prefix: scalarPrefix(size)}, dst.number(), src)
	case src.Kind == Immediate:
		a.moveImm(dst, src.Value(), size, keepFlags)
	case size < 4 && src.IsMemory():
		a.modRM(encoding{opcode: table[Movzx8].opcode + uint32(size) - 1}, dst.number(), src)
	default:
		a.modRM(encoding{opcode: 0x8b, wide: size == 8}, dst.number(), src)
	}
}

func (a *Assembler) moveImm(dst Reg, n int64, size uint8, keepFlags bool) {
	switch {
	case n == 0 && !keepFlags:
		a.modRM(encoding{opcode: table[Xor].opcode}, dst.number(), R(dst))
	case size == 1:
		a.inOpcode(encoding{opcode: 0xb0, byteRM: true}, dst)
		a.immediate(int32(n), 1)
	case size < 8 || n == int64(uint32(n)):
		a.inOpcode(encoding{opcode: 0xb8}, dst)
		a.immediate(int32(n), 4)
	case FitsInt32(n):
		a.withImm(encoding{opcode: 0xc7, wide: true}, 0, R(dst), int32(n), 4)
	default:
		a.inOpcode(encoding{opcode: 0xb8, wide: true}, dst)
		a.Code = binary.LittleEndian.AppendUint64(a.Code, uint64(n))
	}
}

// Store writes the low bytes of a register to memory.
func (a *Assembler) Store(to Operand, src Reg, size uint8) {
	if src.IsXMM() {
		a.modRM(encoding{opcode: 0x0f11, prefix: scalarPrefix(size)}, src.number(), to)
	} else {
		a.modRM(table[Store].encoding(table[Store].opcode, size), src.number(), to)
	}
}

// Push pushes a general register.
func (a *Assembler) Push(r Reg) { a.inOpcode(encoding{opcode: 0x50}, r) }

// Pop pops a general register.
func (a *Assembler) Pop(r Reg) { a.inOpcode(encoding{opcode: 0x58}, r) }

// The lengths of jumps.
const (
	ShortJump  = 2
	LongJump   = 5
	LongBranch = 6
)

// AppendJump appends a jump of the given length, over distance bytes from its end.
func AppendJump(code []byte, length uint8, distance int32) []byte {
	if length == ShortJump {
		return append(code, 0xeb, byte(distance))
	}
	return binary.LittleEndian.AppendUint32(append(code, 0xe9), uint32(distance))
}

// AppendBranch is like [AppendJump], for a jump that is taken if c holds.
func AppendBranch(code []byte, c Cond, length uint8, distance int32) []byte {
	if length == ShortJump {
		return append(code, 0x70+byte(c), byte(distance))
	}
	return binary.LittleEndian.AppendUint32(append(code, 0x0f, 0x80+byte(c)), uint32(distance))
}
