package isa

import (
	"encoding/binary"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

// ARM64 is AArch64.
var ARM64 = &Arch{decode: decodeARM64, format: formatARM64}

const (
	arm64Imm26 = 0x03ffffff
	arm64Imm19 = 0x00ffffe0
	arm64Imm14 = 0x0007ffe0
	arm64Imm12 = 0x003ffc00
	arm64Imm21 = 0x60000000 | arm64Imm19

	arm64CallerSaved = 1<<19 - 1
)

func decodeARM64(code []byte) Inst {
	w := binary.LittleEndian.Uint32(code)
	inst := arm64Addresses(w)
	inst.Clobbers = arm64Clobbers(w, inst.Flow)
	return inst
}

func arm64Addresses(w uint32) Inst {
	imm19 := signed(w>>5, 19) * 4
	imm21 := imm19 | int64(w>>29&3)
	switch {
	case w&0x7c000000 == 0x14000000: // B, BL
		return relative(4, callOr(Leave, w>>31 == 1), signed(w, 26)*4, arm64Imm26)
	case w&0xff000000 == 0x54000000, w&0x7e000000 == 0x34000000: // B.cond, CBZ, CBNZ
		return relative(4, Branch, imm19, arm64Imm19)
	case w&0x7e000000 == 0x36000000: // TBZ, TBNZ
		return relative(4, Branch, signed(w>>5, 14)*4, arm64Imm14)
	case w&0x3b000000 == 0x18000000: // loads of a literal
		return relative(4, Next, imm19, arm64Imm19)
	case w&0x9f000000 == 0x10000000: // ADR
		return relative(4, Next, imm21, arm64Imm21)
	case w&0x9f000000 == 0x90000000: // ADRP
		return Inst{Len: 4, Operands: [2]Operand{{Kind: Page, Value: imm21 << 12, Register: uint8(w & 31), mask: arm64Imm21}}}
	case w&0xffc00000 == 0x91000000: // ADD of an immediate
		return arm64PageOffset(w, 0)
	case w&0x3b000000 == 0x39000000: // loads and stores with an unsigned offset
		return arm64PageOffset(w, ARM64Scale(w))
	case w&0xfe000000 == 0xd6000000: // BR, BLR, RET
		return Inst{Len: 4, Flow: callOr(Leave, w>>21&7 == 1)}
	case w == 0xd503201f:
		return Inst{Len: 4, Filler: Nop}
	}
	return Inst{Len: 4}
}

// ARM64Scale returns the base 2 logarithm of the unit of the offset in a load or a store.
func ARM64Scale(w uint32) uint32 {
	const quadword = 0x04800000
	if w&quadword == quadword {
		return 4
	}
	return w >> 30
}

func arm64PageOffset(w, scale uint32) Inst {
	offset := int64(w&arm64Imm12>>10) << scale
	return Inst{Len: 4, Operands: [2]Operand{{Kind: PageOffset, Value: offset, Register: uint8(w >> 5 & 31), mask: arm64Imm12}}}
}

// arm64Clobbers knows the usual writers of a general register. It leaves out
// the reloads of an epilogue, since the code after a return still has the old values.
func arm64Clobbers(w uint32, flow Flow) uint32 {
	const stackPointer = 31
	destination := uint32(1) << (w & 31)
	isLoad := w&0x0e000000 == 0x08000000 && w>>22&3 != 0 && (w>>28&3 == 3 || w>>22&1 == 1)
	switch {
	case flow == Call:
		return arm64CallerSaved
	case w&0x1fe00000 == 0x1a400000: // CCMP, whose low bits are flags
		return 0
	case w&0x1c000000 == 0x10000000, w&0x0e000000 == 0x0a000000: // data processing
		return destination
	case isLoad && w>>5&31 == stackPointer:
		return destination & arm64CallerSaved
	case isLoad:
		return destination
	}
	return 0
}

func formatARM64(code []byte, inst Inst, symbolic Symbolic) string {
	decoded, err := arm64asm.Decode(code)
	if err != nil {
		return ""
	}
	text := arm64asm.GNUSyntax(decoded)
	if !symbolic[0] || inst.Operands[0].Kind != PageOffset {
		return withTarget(text, symbolic)
	}
	if address, isAccess := strings.CutSuffix(text, "]"); isAccess {
		return address + ",:lo12:" + Holes[0] + "]"
	}
	return strings.TrimSuffix(text, "#0x0") + ":lo12:" + Holes[0]
}
