package isa

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// eachX86 yields every opcode of the first two maps, with every ModRM and a few values after it.
func eachX86(yield func(code []byte) bool) {
	for _, prefix := range []string{"", "\x0f", "\x66", "\x48", "\x67"} {
		for opcode := range 256 {
			if oneByteForms[opcode] == 'p' && prefix != "\x0f" {
				continue
			}
			for modRM := range 256 {
				for _, tail := range []string{"\x00", "\x01"} {
					code := append([]byte(prefix), byte(opcode), byte(modRM))
					if !yield(append(append(code, tail...), make([]byte, 2*maxLen)...)) {
						return
					}
				}
			}
		}
	}
}

func TestX86LengthsAgreeWithXArch(t *testing.T) {
	for mode, arch := range map[int]*Arch{32: I386, 64: AMD64} {
		for code := range eachX86 {
			want, err := x86asm.Decode(code, mode)
			if err != nil || want.Op == 0 {
				continue
			}
			e := x86Encoding{mode: mode}
			e.parse(code)
			isControlMove := e.opcodeMap == map0F && e.opcode >= 0x20 && e.opcode <= 0x27 // whose ModRM always means a register
			isDisputed := e.form == 'R' && e.operandPrefix                                // Intel and AMD differ
			isUndefined := e.opcodeMap == map0F && (e.opcode == 0xb9 || e.opcode == 0xff)
			if got := arch.Decode(code).Len; got != want.Len && !isControlMove && !isDisputed && !isUndefined {
				t.Fatalf("%d bits: %x (%v) has %d bytes, not %d", mode, code[:want.Len], want, want.Len, got)
			}
		}
	}
}

func TestX86TextShowsALongerEncoding(t *testing.T) {
	for _, pair := range [][2]string{
		{"\x83\xc1\x01", "\x81\xc1\x01\x00\x00\x00"},         // add $1,%ecx
		{"\x83\xc0\x01", "\x05\x01\x00\x00\x00"},             // add $1,%eax
		{"\x05\x00\x10\x00\x00", "\x81\xc0\x00\x10\x00\x00"}, // add $0x1000,%eax
		{"\x8b\x08", "\x8b\x48\x00"},                         // mov (%rax),%ecx
		{"\x8b\x48\x08", "\x8b\x88\x08\x00\x00\x00"},         // mov 8(%rax),%ecx
		{"\xb9\x01\x00\x00\x00", "\xc7\xc1\x01\x00\x00\x00"}, // mov $1,%ecx
		{"\x89\xc1", "\x40\x89\xc1"},                         // mov %eax,%ecx
		{"\x51", "\xff\xf1"},                                 // push %rcx
		{"\xc5\xf8\x28\xc1", "\xc4\xe1\x78\x28\xc1"},         // vmovaps %xmm1,%xmm0
	} {
		var texts [2]string
		for i, code := range pair {
			inst := AMD64.Decode([]byte(code))
			texts[i] = AMD64.Text([]byte(code), &inst, Symbolic{})
		}
		if texts[0] == texts[1] {
			t.Errorf("%x and %x are both %q", pair[0], pair[1], texts[0])
		}
	}
}

// A target must be held by exactly the bits that are masked. Were there more, a change could be
// hidden, and were there fewer, a listing would change when its target moves.
func TestMaskCoversExactlyTheTarget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	archs := map[string]*Arch{
		"arm64": ARM64, "arm": ARM, "thumb": Thumb, "riscv32": RISCV32, "riscv64": RISCV64,
		"ppc64": PPC64, "ppc64le": PPC64LE, "s390x": S390X, "loong64": Loong64,
	}
	for name, arch := range archs {
		for range 20_000 {
			code := binary.LittleEndian.AppendUint64(nil, random.Uint64())
			inst := arch.Decode(code)
			operand := inst.Operands[0]
			if operand.Kind != Relative {
				continue
			}
			for bit := range 8 * inst.Len {
				code[bit/8] ^= 1 << (bit % 8)
				flipped := arch.Decode(code)
				code[bit/8] ^= 1 << (bit % 8)
				masked := operand.mask<<(8*operand.Offset)>>bit&1 == 1
				sameForm := flipped.Operands[0].mask == operand.mask && flipped.Operands[0].Kind == Relative
				if moved := flipped.Operands[0].Value != operand.Value; sameForm && moved != masked {
					t.Fatalf("%s: bit %d of %x: masked is %v, and moves the target is %v", name, bit, code[:inst.Len], masked, moved)
				}
			}
		}
	}
}
