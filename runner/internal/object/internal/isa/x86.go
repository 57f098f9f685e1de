package isa

import "encoding/binary"

// The two modes of x86.
var (
	AMD64 = newX86(64)
	I386  = newX86(32)
)

func newX86(mode int) *Arch {
	return &Arch{
		RelativeToEnd: true,
		decode: func(code []byte) Inst {
			e := x86Encoding{mode: mode}
			e.parse(code)
			return e.inst(code)
		},
		format: func(code []byte, inst Inst, symbolic Symbolic) string { return formatX86(mode, code, inst, symbolic) },
	}
}

// What follows each opcode, in the order of the opcode maps in Intel's manual.
//
//	. nothing      m ModRM            p this is a prefix
//	b imm8         B ModRM, imm8      t ModRM, and imm8 for TEST
//	z imm16 or 32  Z ModRM, the same  T ModRM, and imm16 or 32 for TEST
//	w imm16        v imm16, 32 or 64  e imm16, imm8
//	r rel8         R rel32            o an address     f a far pointer
const (
	oneByteForms = "" +
		"mmmmbz..mmmmbz.." + "mmmmbz..mmmmbz.." + "mmmmbzp.mmmmbzp." + "mmmmbzp.mmmmbzp." +
		"................" + "................" + "..mmppppzZbB...." + "rrrrrrrrrrrrrrrr" +
		"BZBBmmmmmmmmmmmm" + "..........f....." + "oooo....bz......" + "bbbbbbbbvvvvvvvv" +
		"BBw.mmBZe.w..b.." + "mmmmbb..mmmmmmmm" + "rrrrbbbbRRfr...." + "p.pp..tT......mm"
	twoByteForms = "" +
		"mmmm.........m.B" + "mmmmmmmmmmmmmmmm" + "mmmm....mmmmmmmm" + "................" +
		"mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "BBBBmmm.mmmmmmmm" +
		"RRRRRRRRRRRRRRRR" + "mmmmmmmmmmmmmmmm" + "...mBmmm...mBmmm" + "mmmmmmmmmmBmmmmm" +
		"mmBmBBBm........" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm"
)

// Opcode maps, by the numbers that VEX, EVEX and XOP give them.
const (
	mapOneByte, map0F, map0F38, map0F3A = 0, 1, 2, 3
	mapAPX, mapMSR, mapXOP8, mapXOPA    = 4, 7, 8, 10
)

// An x86Encoding is the layout of one instruction.
type x86Encoding struct {
	mode      int
	length    int
	opcodeMap byte
	opcode    byte
	form      byte

	operandPrefix, addressPrefix bool
	repeatPrefix                 byte
	rex                          byte
	extended                     bool // by VEX, EVEX, XOP or REX2

	hasModRM      bool
	mod, reg, rm  byte
	base          byte
	ripRelative   bool
	dispAt, immAt int
	dispLen       int
	immLen        int
}

const rexW, rexB = 8, 1

func (e *x86Encoding) parse(code []byte) {
	e.parsePrefixes(code)
	e.parseOpcode(code)
	switch e.form {
	case 'm', 'B', 'Z', 't', 'T':
		e.parseModRM(code)
	}
	e.dispAt = e.length
	e.immAt = e.dispAt + e.dispLen
	e.immLen = e.immediateLen()
	e.length = e.immAt + e.immLen
}

func (e *x86Encoding) next(code []byte) byte {
	e.length++
	return code[e.length-1]
}

func (e *x86Encoding) parsePrefixes(code []byte) {
	for ; e.length < maxLen; e.length++ {
		b := code[e.length]
		if e.mode == 64 && b&0xf0 == 0x40 {
			e.rex = b
			continue
		}
		if oneByteForms[b] != 'p' {
			return
		}
		e.rex = 0 // it counts only as the last prefix
		switch b {
		case 0x66:
			e.operandPrefix = true
		case 0x67:
			e.addressPrefix = true
		case 0xf2, 0xf3:
			e.repeatPrefix = b
		}
	}
}

func (e *x86Encoding) parseOpcode(code []byte) {
	first := e.next(code)
	second := code[e.length]
	vector := e.mode == 64 || second >= 0xc0 // otherwise these are LDS, LES and BOUND
	switch {
	case first == 0x0f && second == 0x38:
		e.opcodeMap = map0F38
		e.length++
	case first == 0x0f && second == 0x3a:
		e.opcodeMap = map0F3A
		e.length++
	case first == 0x0f:
		e.opcodeMap = map0F
	case first == 0xc5 && vector:
		e.extend(map0F, 1)
	case first == 0xc4 && vector, first == 0x8f && second&0x1f >= mapXOP8:
		e.extend(second&0x1f, 2)
	case first == 0x62 && vector:
		e.operandPrefix = code[e.length+1]&3 == 1
		e.rex = code[e.length+1] >> 7 * rexW
		e.extend(second&7, 3)
	case first == 0xd5 && e.mode == 64:
		e.rex = second & 0x0f
		e.extend(second>>7, 1)
	default:
		e.length--
	}
	e.opcode = e.next(code)
	e.form = e.formOfOpcode()
}

func (e *x86Encoding) extend(opcodeMap byte, payload int) {
	e.extended, e.opcodeMap = true, opcodeMap
	e.length += payload
}

func (e *x86Encoding) formOfOpcode() byte {
	switch e.opcodeMap {
	case mapOneByte:
		return oneByteForms[e.opcode]
	case map0F:
		return twoByteForms[e.opcode]
	case map0F3A, mapXOP8:
		return 'B'
	case mapMSR, mapXOPA:
		return 'Z'
	case mapAPX:
		switch e.opcode {
		case 0x24, 0x2c:
			return 'B'
		case 0x69, 0x6b, 0x80, 0x81, 0x83, 0xc0, 0xc1, 0xf6, 0xf7:
			return oneByteForms[e.opcode]
		}
	}
	return 'm'
}

func (e *x86Encoding) parseModRM(code []byte) {
	modRM := e.next(code)
	e.hasModRM = true
	e.mod, e.reg, e.rm = modRM>>6, modRM>>3&7, modRM&7
	e.base = e.rm
	if e.mod == 3 {
		return
	}
	full, noBase := 4, byte(5)
	if e.mode == 32 && e.addressPrefix {
		full, noBase = 2, 6
	} else if e.rm == 4 {
		e.base = e.next(code) & 7
	}
	switch {
	case e.mod == 1:
		e.dispLen = 1
	case e.mod == 2, e.base == noBase:
		e.dispLen = full
	}
	e.ripRelative = e.mode == 64 && e.mod == 0 && e.rm == 5
}

func (e *x86Encoding) immediateLen() int {
	z := 4
	if e.operandPrefix && e.rex&rexW == 0 {
		z = 2
	}
	isTest := e.reg < 2
	switch form := e.form; {
	case form == 'b', form == 'B', form == 'r', form == 't' && isTest:
		return 1
	case form == 'v' && e.rex&rexW != 0:
		return 8
	case form == 'R' && e.mode == 64:
		return 4
	case form == 'z', form == 'Z', form == 'v', form == 'R', form == 'T' && isTest:
		return z
	case form == 'w':
		return 2
	case form == 'e':
		return 3
	case form == 'f':
		return z + 2
	case form == 'o' && e.addressPrefix:
		return e.mode / 16
	case form == 'o':
		return e.mode / 8
	case e.opcodeMap == map0F && e.opcode == 0x78 && !e.extended && (e.operandPrefix || e.repeatPrefix == 0xf2):
		return 2 // AMD's EXTRQ and INSERTQ
	}
	return 0
}

func (e *x86Encoding) inst(code []byte) Inst {
	if e.length > maxLen {
		return Inst{Len: 1}
	}
	inst := Inst{Len: e.length, Flow: e.flow(), Filler: e.filler()}
	disp, imm := &inst.Operands[0], &inst.Operands[1]
	if e.dispLen == 4 {
		*disp = field(code, e.dispAt, e.dispLen, Pointer)
		if e.ripRelative {
			disp.Kind = Relative
			disp.Value += int64(e.length)
		}
	}
	switch {
	case e.form == 'r', e.form == 'R':
		*imm = field(code, e.immAt, e.immLen, Relative)
		imm.Value += int64(e.length)
		const shortLen = 2
		inst.Wide = e.form == 'R' && inst.Flow != Call && imm.Value >= shortLen-128 && imm.Value < int64(e.length)+128
	case e.immLen != 4 && e.immLen != 8:
	case e.form == 'v', e.form == 'o', e.opcode == 0xc7, e.opcode == 0x68: // MOV and PUSH
		*imm = field(code, e.immAt, e.immLen, Pointer)
	default:
		*imm = field(code, e.immAt, e.immLen, Number)
	}
	return inst
}

func field(code []byte, at, length int, kind Kind) Operand {
	return Operand{Kind: kind, Offset: uint8(at), Value: littleSigned(code[at : at+length]), mask: ^uint64(0) >> (64 - 8*length)}
}

func littleSigned(field []byte) int64 {
	var word [8]byte
	copy(word[:], field)
	unused := 64 - 8*len(field)
	return int64(binary.LittleEndian.Uint64(word[:])) << unused >> unused
}

func (e *x86Encoding) flow() Flow {
	if e.opcodeMap == mapOneByte {
		switch op := e.opcode; {
		case op == 0xe8, op == 0xff && e.reg == 2:
			return Call
		case op == 0xe9, op == 0xeb, op == 0xc2, op == 0xc3, op == 0xff && e.reg == 4:
			return Leave
		}
	}
	switch {
	case e.form == 'r', e.form == 'R':
		return Branch
	case e.opcodeMap == map0F && e.opcode == 0x0b: // UD2
		return Leave
	}
	return Next
}

func (e *x86Encoding) filler() Filler {
	switch {
	case e.extended:
		return NoFiller
	case e.opcodeMap == map0F && e.opcode == 0x1f:
		return Nop
	case e.opcodeMap != mapOneByte:
		return NoFiller
	case e.opcode == 0x90 && e.repeatPrefix == 0 && e.rex&rexB == 0:
		return Nop
	case e.opcode == 0xcc:
		return Trap
	}
	return NoFiller
}
