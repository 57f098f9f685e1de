package isa

import (
	"encoding/binary"

	"golang.org/x/arch/arm/armasm"
)

// The two instruction sets of 32-bit Arm. Thumb is counted, and printed as bytes.
var (
	ARM   = &Arch{decode: decodeARM, format: formatARM}
	Thumb = &Arch{decode: decodeThumb, format: noText}
)

func decodeARM(code []byte) Inst {
	const always, unconditional = 14, 15
	w := binary.LittleEndian.Uint32(code)
	distance := signed(w, 24)*4 + 8
	isBranch, bit24 := w>>25&7 == 5, w>>24&1
	switch {
	case isBranch && w>>28 == unconditional: // BLX
		return relative(4, Call, distance+int64(bit24)*2, 0x01ffffff)
	case isBranch && w>>28 == always:
		return relative(4, callOr(Leave, bit24 == 1), distance, 0x00ffffff)
	case isBranch:
		return relative(4, callOr(Branch, bit24 == 1), distance, 0x00ffffff)
	case w&0xfffffff0 == 0xe12fff10, w&0xffff8000 == 0xe8bd8000: // BX, and POP of the PC
		return Inst{Len: 4, Flow: Leave}
	case w == 0xe320f000, w == 0xe1a00000:
		return Inst{Len: 4, Filler: Nop}
	}
	return Inst{Len: 4}
}

func formatARM(code []byte, _ Inst, symbolic Symbolic) string {
	decoded, err := armasm.Decode(code, armasm.ModeARM)
	if err != nil {
		return ""
	}
	return withTarget(armasm.GNUSyntax(decoded), symbolic)
}

func decodeThumb(code []byte) Inst {
	first := uint32(binary.LittleEndian.Uint16(code))
	switch {
	case first >= 0xe800:
		return decodeWideThumb(first, uint32(binary.LittleEndian.Uint16(code[2:])))
	case first >= 0xe000: // B
		return relative(2, Leave, signed(first, 11)*2+4, 0x07ff)
	case first >= 0xd000 && first < 0xde00: // B with a condition
		return relative(2, Branch, signed(first, 8)*2+4, 0x00ff)
	case first&0xf500 == 0xb100: // CBZ, CBNZ
		return relative(2, Branch, int64(first>>3&0x1f|first>>4&0x20)*2+4, 0x02f8)
	case first&0xff87 == 0x4700, first&0xff00 == 0xbd00: // BX, and POP of the PC
		return Inst{Len: 2, Flow: Leave}
	case first == 0xbf00, first == 0x46c0:
		return Inst{Len: 2, Filler: Nop}
	}
	return Inst{Len: 2}
}

func decodeWideThumb(first, second uint32) Inst {
	if first&0xf800 != 0xf000 || second&0x8000 == 0 {
		return Inst{Len: 4}
	}
	sign, j1, j2 := first>>10&1, second>>13&1, second>>11&1
	links, isLong := second&0x4000 != 0, second&0x5000 != 0
	switch {
	case isLong: // B.W, BL, BLX
		i1, i2 := 1^j1^sign, 1^j2^sign
		halfwords := sign<<23 | i1<<22 | i2<<21 | first&0x3ff<<11 | second&0x7ff
		return relative(4, callOr(Leave, links), signed(halfwords, 24)*2+4, 0x2fff07ff)
	case first>>7&7 != 7: // B.W with a condition
		halfwords := sign<<19 | j2<<18 | j1<<17 | first&0x3f<<11 | second&0x7ff
		return relative(4, Branch, signed(halfwords, 20)*2+4, 0x2fff043f)
	}
	return Inst{Len: 4}
}
