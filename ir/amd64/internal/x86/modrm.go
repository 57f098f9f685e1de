package x86

import "encoding/binary"

// The bits of the REX prefix.
const (
	rex  = 0x40
	rexW = rex | 8
	rexR = rex | 4
	rexX = rex | 2
	rexB = rex | 1
)

// The low three bits of rsp and rbp, which in an address mean something else.
const (
	needsSIB  = 4
	needsDisp = 5
)

func (a *Assembler) head(e encoding, extension byte) {
	if e.prefix != 0 {
		a.Code = append(a.Code, e.prefix)
	}
	if e.wide {
		extension |= rexW
	}
	if extension != 0 {
		a.Code = append(a.Code, extension)
	}
	a.opcode(e.opcode)
}

func (a *Assembler) opcode(code uint32) {
	switch {
	case code <= 0xff:
		a.Code = append(a.Code, byte(code))
	case code <= 0xffff:
		a.Code = append(a.Code, byte(code>>8), byte(code))
	default:
		a.Code = append(a.Code, byte(code>>16), byte(code>>8), byte(code))
	}
}

// extend returns the REX prefix that a register needs. Without one, byte
// registers 4 to 7 would be ah, ch, dh and bh.
func extend(number, bit byte, isByte bool) byte {
	switch {
	case number >= 8:
		return bit
	case isByte && number >= 4:
		return rex
	}
	return 0
}

// inOpcode encodes an instruction whose register is added to its opcode.
func (a *Assembler) inOpcode(e encoding, r Reg) {
	e.opcode += uint32(r.number() & 7)
	a.head(e, extend(r.number(), rexB, e.byteRM))
}

func (a *Assembler) withImm(e encoding, reg byte, rm Operand, imm int32, size uint8) {
	e.byteReg, e.trailingImmBytes = false, int32(size)
	a.modRM(e, reg, rm)
	a.immediate(imm, size)
}

func (a *Assembler) immediate(n int32, size uint8) {
	a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(n))
	a.Code = a.Code[:len(a.Code)-4+int(size)]
}

func (a *Assembler) reloc(o Operand, bias int32) {
	a.Relocs = append(a.Relocs, Reloc{uint32(len(a.Code)), o.ID, o.Disp + bias})
	a.immediate(0, 4)
}

func (a *Assembler) modRM(e encoding, reg byte, rm Operand) {
	extension, field := extend(reg, rexR, e.byteReg), reg&7<<3
	switch rm.Kind {
	case Register:
		a.head(e, extension|extend(rm.Base.number(), rexB, e.byteRM))
		a.Code = append(a.Code, 0xc0|field|rm.Base.number()&7)
	case Symbol:
		a.head(e, extension)
		a.Code = append(a.Code, field|needsDisp)
		a.reloc(rm, -4-e.trailingImmBytes)
	case ThreadBase:
		a.Code = append(a.Code, 0x64)
		a.head(e, extension)
		a.Code = append(a.Code, field|needsSIB, needsSIB<<3|needsDisp, 0, 0, 0, 0)
	default:
		if rm.Base >= R8 {
			extension |= rexB
		}
		if rm.Index >= R8 {
			extension |= rexX
		}
		a.head(e, extension)
		a.address(field, rm)
	}
}

func (a *Assembler) address(field byte, rm Operand) {
	base, dispSize := rm.Base.number()&7, uint8(0)
	switch {
	case rm.Base == NoReg:
		base, dispSize = needsDisp, 4
	case rm.Kind == ThreadOffset || !FitsInt8(int64(rm.Disp)):
		field, dispSize = field|0x80, 4
	case rm.Disp != 0 || base == needsDisp:
		field, dispSize = field|0x40, 1
	}
	switch {
	case rm.Index != NoReg:
		a.Code = append(a.Code, field|needsSIB, rm.Shift<<6|rm.Index.number()&7<<3|base)
	case rm.Base == NoReg || base == needsSIB:
		a.Code = append(a.Code, field|needsSIB, needsSIB<<3|base)
	default:
		a.Code = append(a.Code, field|base)
	}
	if rm.Kind == ThreadOffset {
		a.reloc(rm, 0)
	} else {
		a.immediate(rm.Disp, dispSize)
	}
}
