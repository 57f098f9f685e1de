package isa

import (
	"encoding/binary"

	"golang.org/x/arch/ppc64/ppc64asm"
)

// Power, in both orders of bytes. Its 32-bit form is a subset.
var (
	PPC64   = newPPC64(binary.BigEndian)
	PPC64LE = newPPC64(binary.LittleEndian)
)

func newPPC64(order binary.ByteOrder) *Arch {
	return &Arch{
		decode: func(code []byte) Inst { return decodePPC64(order, order.Uint32(code)) },
		format: func(code []byte, _ Inst, symbolic Symbolic) string {
			decoded, err := ppc64asm.Decode(code, order)
			if err != nil || decoded.Op == 0 {
				return ""
			}
			return withTarget(ppc64asm.GNUSyntax(decoded, 0), symbolic)
		},
	}
}

func decodePPC64(order binary.ByteOrder, w uint32) Inst {
	const prefix, conditional, branch = 1, 16, 18
	const blr, bctr, nop = 0x4e800020, 0x4e800420, 0x60000000
	links, isRelative := w&1 != 0, w&2 == 0
	switch op := w >> 26; {
	case op == prefix:
		return Inst{Len: 8}
	case op == branch && isRelative:
		return relative(4, callOr(Leave, links), signed(w&^3, 26), inMemory(order, 0x03fffffc))
	case op == conditional && isRelative:
		return relative(4, callOr(Branch, links), signed(w&^3, 16), inMemory(order, 0x0000fffc))
	case w == blr, w == bctr:
		return Inst{Len: 4, Flow: Leave}
	case w == nop:
		return Inst{Len: 4, Filler: Nop}
	}
	return Inst{Len: 4}
}

// inMemory turns the mask of a word into that of its bytes.
func inMemory(order binary.ByteOrder, mask uint32) uint32 {
	var word [4]byte
	order.PutUint32(word[:], mask)
	return binary.LittleEndian.Uint32(word[:])
}
