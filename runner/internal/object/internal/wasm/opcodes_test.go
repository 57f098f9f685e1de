package wasm

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

// zeroImmediates are the shortest immediates of each kind.
func zeroImmediates(kinds string) (code []byte) {
	lengths := map[rune]int{'4': 4, '8': 8, 'V': 16, 'm': 2, 'U': 2}
	for _, kind := range kinds {
		code = append(code, make([]byte, max(1, lengths[kind]))...)
	}
	return code
}

func TestOpcodesAgreeWithLLVM(t *testing.T) {
	// LLVM has older names for these, or gives them a type.
	renamed := strings.NewReplacer("v128.load8x8", "i16x8.load8x8", "v128.load16x4", "i32x4.load16x4", "v128.load32x2", "i64x2.load32x2")
	var input strings.Builder
	var want []string
	add := func(code []byte, op opcode) {
		// Control needs matching blocks, and LLVM lacks most operations on references.
		if op.name == "" || strings.ContainsAny(op.immediates, "bhcv") || !strings.Contains(op.name, ".") || lacks[op.name] {
			return
		}
		for _, b := range append(code, zeroImmediates(op.immediates)...) {
			fmt.Fprintf(&input, "%#x ", b)
		}
		want = append(want, renamed.Replace(op.name))
	}
	for number, op := range plainOpcodes {
		add([]byte{byte(number)}, op)
	}
	for _, prefix := range []byte{0xfc, 0xfd, 0xfe} {
		opcodes := prefixedOpcodes[prefix]
		for number, op := range opcodes[:min(len(opcodes), 256)] { // its disassembler goes no further
			add(binary.AppendUvarint([]byte{prefix}, uint64(number)), op)
		}
	}
	listing := testenv.Run(t, []byte(input.String()), testenv.LLVM(t, "llvm-mc"), "--disassemble", "-triple=wasm32")
	lines := strings.Split(strings.TrimSpace(string(listing)), "\n")
	if len(lines) != len(want) {
		t.Errorf("LLVM reads %d instructions, and not %d", len(lines), len(want))
	}
	for i := range min(len(lines), len(want)) {
		if got := strings.Fields(lines[i])[0]; got != want[i] {
			t.Fatalf("LLVM reads %s as %s", want[i], got)
		}
	}
}

var lacks = map[string]bool{"ref.eq": true, "ref.as_non_null": true, "table.init": true, "elem.drop": true, "memory.discard": true}
