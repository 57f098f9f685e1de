package isa

import (
	"encoding/binary"

	"golang.org/x/arch/loong64/loong64asm"
)

// Loong64 is LoongArch.
var Loong64 = &Arch{decode: decodeLoong64, format: formatLoong64}

func decodeLoong64(code []byte) Inst {
	const beqz, bceqz, jirl, b, bl, beq, bgeu = 0x10, 0x12, 0x13, 0x14, 0x15, 0x16, 0x1b
	const nop = 0x03400000
	w := binary.LittleEndian.Uint32(code)
	low := w >> 10 & 0xffff // longer distances have their high bits below these
	switch op := w >> 26; {
	case op >= beqz && op <= bceqz:
		return relative(4, Branch, signed(w<<16|low, 21)*4, 0x03fffc1f)
	case op == b, op == bl:
		return relative(4, callOr(Leave, op == bl), signed(w<<16|low, 26)*4, 0x03ffffff)
	case op >= beq && op <= bgeu:
		return relative(4, Branch, signed(low, 16)*4, 0x03fffc00)
	case op == jirl:
		return Inst{Len: 4, Flow: callOr(Leave, w&31 != 0)}
	case w == nop:
		return Inst{Len: 4, Filler: Nop}
	}
	return Inst{Len: 4}
}

func formatLoong64(code []byte, _ Inst, symbolic Symbolic) string {
	decoded, err := loong64asm.Decode(code)
	if err != nil {
		return ""
	}
	return withTarget(loong64asm.GNUSyntax(decoded), symbolic)
}
