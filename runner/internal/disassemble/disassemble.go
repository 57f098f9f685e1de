// Package disassemble prints the code that the built-in generator made for an explanation.
package disassemble

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Into gives an explanation the code in a worker's, or the reason why there is none.
func Into(x *engine.Explanation, found protocol.Explanation) {
	x.Assembly, x.CodeBytes = assembly(found.Code, found.Links), len(found.Code)
	if x.Assembly == "" {
		x.NoCode = cmp.Or(found.NoCode, "the config's code generator is not the built-in one")
	}
}

// assembly names, after each instruction, the symbol that it refers to.
func assembly(code []byte, links []protocol.Link) string {
	var out strings.Builder
	slices.SortFunc(links, func(a, b protocol.Link) int { return a.Offset - b.Offset })
	for at := 0; at < len(code); {
		inst, err := x86asm.Decode(code[at:], 64)
		text := fmt.Sprintf(".byte %#02x", code[at])
		if err != nil || inst.Op == 0 {
			inst = x86asm.Inst{Len: 1}
		} else {
			text = x86asm.IntelSyntax(inst, 0, nil)
		}
		mnemonic, _, _ := strings.Cut(text, " ")
		distance, branches := inst.Args[0].(x86asm.Rel)
		if branches {
			text = fmt.Sprintf("%s %04x", mnemonic, at+inst.Len+int(distance))
		}
		for ; len(links) > 0 && links[0].Offset < at+inst.Len; links = links[1:] {
			text += "  ; "
			if branches {
				text = mnemonic + " "
			}
			text += strings.ReplaceAll(string(links[0].Symbol), "\n", `\n`)
		}
		fmt.Fprintf(&out, "%04x  %-20x  %s\n", at, code[at:at+inst.Len], text)
		at += inst.Len
	}
	return out.String()
}
