package isa

import (
	"encoding/binary"

	"golang.org/x/arch/riscv64/riscv64asm"
)

// RISC-V. Some compressed instructions differ at 32 bits, so those are printed as bytes there.
var (
	RISCV64 = newRISCV(64)
	RISCV32 = newRISCV(32)
)

func newRISCV(width int) *Arch {
	return &Arch{
		decode: func(code []byte) Inst {
			if code[0]&3 != 3 {
				return decodeCompressedRISCV(width, uint32(binary.LittleEndian.Uint16(code)))
			}
			return decodeRISCV(binary.LittleEndian.Uint32(code))
		},
		format: func(code []byte, _ Inst, symbolic Symbolic) string {
			decoded, err := riscv64asm.Decode(code)
			compressed := len(code) == 2
			if err != nil || (compressed && width == 32) {
				return ""
			}
			text := withTarget(riscv64asm.GNUSyntax(decoded), symbolic)
			if compressed { // x/arch prints the full instruction that it stands for
				return "c." + text
			}
			return text
		},
	}
}

func decodeRISCV(w uint32) Inst {
	const branch, jalr, jal, nop = 0x63, 0x67, 0x6f, 0x13
	links := w>>7&31 != 0
	switch {
	case w&0x7f == branch:
		distance := w>>31<<12 | w>>7&1<<11 | w>>25&0x3f<<5 | w>>8&0xf<<1
		return relative(4, Branch, signed(distance, 13), 0xfe000f80)
	case w&0x7f == jal:
		distance := w>>31<<20 | w>>12&0xff<<12 | w>>20&1<<11 | w>>21&0x3ff<<1
		return relative(4, callOr(Leave, links), signed(distance, 21), 0xfffff000)
	case w&0x7f == jalr:
		return Inst{Len: 4, Flow: callOr(Leave, links)}
	case w == nop:
		return Inst{Len: 4, Filler: Nop}
	}
	return Inst{Len: 4}
}

func decodeCompressedRISCV(width int, h uint32) Inst {
	const jal, j, beqz, bnez, nop = 0x2001, 0xa001, 0xc001, 0xe001, 0x0001
	switch op := h & 0xe003; {
	case op == j, op == jal && width == 32:
		distance := h>>12&1<<11 | h>>8&1<<10 | h>>9&3<<8 | h>>6&1<<7 | h>>7&1<<6 | h>>2&1<<5 | h>>11&1<<4 | h>>3&7<<1
		return relative(2, callOr(Leave, op == jal), signed(distance, 12), 0x1ffc)
	case op == beqz, op == bnez:
		distance := h>>12&1<<8 | h>>5&3<<6 | h>>2&1<<5 | h>>10&3<<3 | h>>3&3<<1
		return relative(2, Branch, signed(distance, 9), 0x1c7c)
	case h&0xf07f == 0x8002: // C.JR
		return Inst{Len: 2, Flow: Leave}
	case h == nop:
		return Inst{Len: 2, Filler: Nop}
	}
	return Inst{Len: 2}
}
