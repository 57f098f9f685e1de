package isa

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Markers are put in the displacement and the immediate, to be found again in the text.
var x86Markers = [2]uint32{0x5eed1a2b, 0x5eed3c4d}

func formatX86(mode int, code []byte, inst Inst, symbolic Symbolic) string {
	switch string(code) {
	case "\xf3\x0f\x1e\xfa":
		return "endbr64"
	case "\xf3\x0f\x1e\xfb":
		return "endbr32"
	}
	marked := append(slices.Clone(code), make([]byte, 2*maxLen)...)
	isJump := inst.Operands[1].Kind == Relative
	for i, operand := range inst.Operands {
		if symbolic[i] && !isJump {
			binary.LittleEndian.PutUint32(marked[operand.Offset:], x86Markers[i])
		}
	}
	decoded, err := x86asm.Decode(marked[:len(code)], mode)
	if err != nil || decoded.Op == 0 || decoded.Len != len(code) {
		return ""
	}
	e := x86Encoding{mode: mode}
	e.parse(marked)
	for i, arg := range decoded.Args {
		if mem, ok := arg.(x86asm.Mem); ok && e.extended && e.ripRelative { // x86asm forgets the base
			mem.Base = x86asm.RIP
			decoded.Args[i] = mem
		}
	}
	text := x86asm.GNUSyntax(decoded, 0, nil)
	if isJump {
		return withTarget(text, symbolic)
	}
	for i, marker := range x86Markers {
		if !symbolic[i] {
			continue
		}
		before, after, found := strings.Cut(text, fmt.Sprintf("%#x", marker))
		if !found {
			return ""
		}
		text = before + Holes[i] + after
	}
	switch {
	case e.extended: // x86asm leaves some of their bits out of the text
		return text + " # " + hex.EncodeToString(code)
	case e.hasShorterForm(marked):
		return fmt.Sprintf("%s # %d bytes", text, len(code))
	}
	return text
}

// hasShorterForm says whether fewer bytes could give the same text. Without
// a note of that, a compiler could change its encodings and no listing would show it.
func (e *x86Encoding) hasShorterForm(code []byte) bool {
	if e.hasLongAddress(code) {
		return true
	}
	if e.opcodeMap != mapOneByte {
		return false
	}
	imm := littleSigned(code[e.immAt:e.length])
	small := e.immLen > 1 && imm == int64(int8(imm))
	onRegister := e.hasModRM && e.mod == 3
	onAccumulator := onRegister && e.rm == 0 && e.rex&rexB == 0
	switch e.opcode {
	case 0x05, 0x0d, 0x15, 0x1d, 0x25, 0x2d, 0x35, 0x3d, 0x68, 0x69:
		return small
	case 0x80, 0x81, 0x82:
		return small || onAccumulator
	case 0xf6, 0xf7:
		return onAccumulator && e.immLen > 0
	case 0x87:
		return onAccumulator || (onRegister && e.reg == 0)
	case 0x88, 0x89, 0x8a, 0x8b:
		return e.mode == 32 && e.reg == 0 && e.mod == 0 && e.rm == 5
	case 0xc0, 0xc1:
		return imm == 1
	case 0x8f, 0xc6, 0xc7:
		return onRegister && e.rex&rexW == 0
	case 0xff:
		const inc, dec, push = 0, 1, 6
		return onRegister && (e.reg == push || (e.mode == 32 && (e.reg == inc || e.reg == dec)))
	}
	return false
}

func (e *x86Encoding) hasLongAddress(code []byte) bool {
	const framePointer = 5 // which cannot be a base without a displacement
	disp := littleSigned(code[e.dispAt:e.immAt])
	switch e.mod {
	case 1:
		return disp == 0 && e.base != framePointer
	case 2:
		return disp == int64(int8(disp))
	}
	return false
}
