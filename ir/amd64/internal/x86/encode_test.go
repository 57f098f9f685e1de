package x86

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// decode insists that code is exactly one instruction.
func decode(t *testing.T, code []byte) x86asm.Inst {
	t.Helper()
	in, err := x86asm.Decode(code, 64)
	if err != nil || in.Len != len(code) {
		t.Fatalf("% x decodes as %v, %d bytes, %v", code, in, in.Len, err)
	}
	return in
}

func sizedReg(r Reg, size uint8) x86asm.Reg {
	n := x86asm.Reg(r.number())
	switch {
	case r == NoReg:
		return 0
	case size == 1 && n >= 4:
		return x86asm.SPB + n - 4
	}
	return [...]x86asm.Reg{1: x86asm.AL, 2: x86asm.AX, 4: x86asm.EAX, 8: x86asm.RAX}[size] + n
}

func randomOperand(random *rand.Rand) Operand {
	reg := func() Reg { return RAX + Reg(random.IntN(16)) }
	o := At(reg(), []int32{0, 1, 127, -128, 128, -1 << 31}[random.IntN(6)])
	switch index := reg(); random.IntN(3) {
	case 0:
		return R(index)
	case 1:
		if index != RSP {
			o.Index, o.Shift = index, uint8(random.IntN(4))
		}
	}
	return o
}

func sameOperand(got x86asm.Arg, want Operand, size uint8) bool {
	mem, isMem := got.(x86asm.Mem)
	if !isMem {
		return want.Kind == Register && got == sizedReg(want.Base, size)
	}
	return mem.Base == sizedReg(want.Base, 8) && mem.Index == sizedReg(want.Index, 8) &&
		int32(mem.Disp) == want.Disp && (want.Index == NoReg || mem.Scale == 1<<want.Shift)
}

func TestOperandsDecodeAsMeant(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ops := []Op{Add, Or, Adc, Sbb, And, Sub, Xor, Cmp, Store}
	for range 20000 {
		in := Inst{Op: ops[random.IntN(len(ops))], Size: 1 << random.IntN(4), Src: RAX + Reg(random.IntN(16)), RM: randomOperand(random)}
		in.Flags = []Flags{0, InPlace, HasImm}[random.IntN(3)]
		in.Imm = []int32{2, -128, 127, 128, -30000, 1 << 20}[random.IntN([...]int{1: 3, 2: 5, 4: 6, 8: 6}[in.Size])]
		var a Assembler
		a.Encode(&in)
		got := decode(t, a.Code)
		rm, other := got.Args[0], got.Args[1]
		if in.Flags == 0 && in.Op != Store {
			rm, other = other, rm
		}
		ok := other == sizedReg(in.Src, in.Size)
		if imm, isImm := other.(x86asm.Imm); in.Has(HasImm) {
			ok = isImm && (int64(imm)-int64(in.Imm))<<(64-8*in.Size) == 0
		}
		sized := in.RM.Kind == Register || got.MemBytes == int(in.Size)
		if !ok || !sized || !sameOperand(rm, in.RM, in.Size) || !strings.EqualFold(got.Op.String(), table[in.Op].name) {
			t.Fatalf("%+v became % x, which is %v", in, a.Code, got)
		}
	}
}

func TestEveryOpDecodesAsItsName(t *testing.T) {
	takesImm := []Op{ImulImm, Pshufd}
	for op := range numOps {
		info := table[op]
		if info.name == "" {
			continue
		}
		in := Inst{Op: op, Size: 4, Dst: R9, Src: R9, RM: At(R13, 8), Imm: 3}
		if op.Is(RegisterOnly) {
			in.RM = R(R9)
		}
		if slices.Contains(takesImm, op) {
			in.Flags = HasImm
		}
		var a, prepared Assembler
		a.Encode(&in)
		prepared.prepareDivision(&in)
		if got := decode(t, a.Code[len(prepared.Code):]); !strings.HasPrefix(strings.ToLower(got.Op.String()), info.name) {
			t.Errorf("%s became % x, which is %v", info.name, a.Code, got)
		}
	}
}

func TestShortestEncodings(t *testing.T) {
	for want, in := range map[string]Inst{
		"31c0":                 {Op: Mov, Size: 8, Dst: RAX, RM: Imm(0)},
		"b800000000":           {Op: Mov, Size: 8, Dst: RAX, RM: Imm(0), Flags: KeepFlags},
		"b9ffffffff":           {Op: Mov, Size: 8, Dst: RCX, RM: Imm(1<<32 - 1)},
		"48c7c1ffffffff":       {Op: Mov, Size: 8, Dst: RCX, RM: Imm(-1)},
		"49b80000000001000000": {Op: Mov, Size: 8, Dst: R8, RM: Imm(1 << 32)},
		"ffcb":                 {Op: Add, Size: 4, Flags: HasImm, RM: R(RBX), Imm: -1},
		"83c301":               {Op: Add, Size: 4, Flags: HasImm | KeepFlags, RM: R(RBX), Imm: 1},
		"4084f6":               {Op: Cmp, Size: 1, Flags: HasImm, RM: R(RSI)},
		"3de8030000":           {Op: Cmp, Size: 4, Flags: HasImm, RM: R(RAX), Imm: 1000},
		"48d1ea":               {Op: Shr, Size: 8, Flags: HasImm, RM: R(RDX), Imm: 1},
	} {
		var a Assembler
		if a.Encode(&in); fmt.Sprintf("%x", a.Code) != want {
			t.Errorf("%+v became %x, want %s", in, a.Code, want)
		}
	}
}
