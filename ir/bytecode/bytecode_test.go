package bytecode_test

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/ir/bytecode"
)

func TestTextReadsBack(t *testing.T) {
	const text = "r2 = less r0 k1; branch r2 2 5; r7 = r0; set r7 k0 r1; jump 0; r1 = tuple; return k3"
	var p bytecode.Program
	if err := p.Parse(text); err != nil || p.String() != text || p.Registers != 8 {
		t.Errorf("read as %q with %d registers: %v", &p, p.Registers, err)
	}
}

func TestBadText(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "it is empty",
		"r0 = r1":                  "must jump or return",
		"jump 1":                   "no instruction 1",
		"branch r0 0 -1":           "no instruction -1",
		"k0 = r1; return r0":       "only a register",
		"r0 = add r1; return r0":   "no add with 1 operands",
		"r0 = return r1":           "no return",
		"return r0; return x":      `instruction 1, "return x"`,
		"return r32768":            "below 32768",
		"r0 = frob r1; return r0":  "no frob",
		"r0 = negate; return r0":   "no negate with 0",
		"r0 = add r1 5; return r0": "5 is not a register",
	} {
		if err := new(bytecode.Program).Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
