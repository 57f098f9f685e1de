package isa

import (
	"encoding/binary"

	"golang.org/x/arch/s390x/s390xasm"
)

// S390X is IBM's z/Architecture.
var S390X = &Arch{decode: decodeS390X, format: formatS390X}

func decodeS390X(code []byte) Inst {
	const always = 15
	length := [4]int{2, 4, 4, 6}[code[0]>>6]
	op, condition, extension := code[0], code[1]>>4, code[1]&15
	conditional := Branch
	if condition == always {
		conditional = Leave
	}
	switch {
	case op == 0xa7 && extension == 4: // BRC
		return s390xRelative(code, length, conditional, 2)
	case op == 0xa7 && extension >= 5 && extension <= 7: // BRAS, BRCT, BRCTG
		return s390xRelative(code, length, callOr(Branch, extension == 5), 2)
	case op == 0x84, op == 0x85, op == 0xec && isS390XCompareAndBranch(code[5]):
		return s390xRelative(code, length, Branch, 2)
	case op == 0xc0 && extension == 4, op == 0xcc && extension == 6: // BRCL, BRCTH
		return s390xRelative(code, length, conditional, 4)
	case op == 0xc0 && extension == 5: // BRASL
		return s390xRelative(code, length, Call, 4)
	case op == 0xc0 && extension == 0, op == 0xc4, op == 0xc6: // LARL, and relative accesses
		return s390xRelative(code, length, Next, 4)
	case op == 0x07 && condition == 0: // BCR that is never taken
		return Inst{Len: length, Filler: Nop}
	case op == 0x07 && condition == always && extension != 0:
		return Inst{Len: length, Flow: Leave}
	}
	return Inst{Len: length}
}

func isS390XCompareAndBranch(extension byte) bool {
	switch extension {
	case 0x44, 0x45, 0x64, 0x65, 0x76, 0x77, 0x7c, 0x7d, 0x7e, 0x7f:
		return true
	}
	return false
}

// s390xRelative reads a count of halfwords, which always starts at the third byte.
func s390xRelative(code []byte, length int, flow Flow, fieldLen int) Inst {
	unused := 32 - 8*fieldLen
	halfwords := int32(binary.BigEndian.Uint32(code[2:])) >> unused
	inst := relative(length, flow, int64(halfwords)*2, ^uint32(0)>>unused)
	inst.Operands[0].Offset = 2
	return inst
}

func formatS390X(code []byte, _ Inst, symbolic Symbolic) string {
	decoded, err := s390xasm.Decode(code)
	if err != nil || decoded.Op == 0 {
		return ""
	}
	return withTarget(s390xasm.GNUSyntax(decoded, 0), symbolic)
}
