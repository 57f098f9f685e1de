package compare

import (
	"strings"

	"github.com/optbench/optbench/internal/irtext"
)

// A body is what netting needs of a listing.
type body struct {
	opcodes map[string]int64
	callees []*Function // those of one side only that it refers to, each once for every reference
}

// readBody finds the references to some functions in a listing of IR, or else of machine code.
func readBody(listing string, isIR bool, callees map[string]*Function) body {
	b := body{opcodes: map[string]int64{}}
	for line := range strings.Lines(listing) {
		if isIR {
			b.readIR(line, callees)
		} else {
			b.readCode(line, callees)
		}
	}
	delete(b.opcodes, "")
	return b
}

func (b *body) readIR(line string, callees map[string]*Function) {
	b.opcodes[irtext.Opcode(line)]++
	for token := range irtext.Tokens(line, "@") {
		if callee := callees[token.Name()]; callee != nil {
			b.callees = append(b.callees, callee)
		}
	}
}

func (b *body) readCode(line string, callees map[string]*Function) {
	words := strings.Fields(line)
	if len(words) == 0 || strings.HasSuffix(words[len(words)-1], ":") { // a label
		return
	}
	b.opcodes[words[0]]++
	operands := strings.Join(words[1:], " ")
	if callee := named(operands, callees); callee != nil { // whose name may have spaces and commas
		b.callees = append(b.callees, callee)
		return
	}
	for operand := range strings.FieldsFuncSeq(operands, func(c rune) bool { return c == ' ' || c == ',' }) {
		if callee := named(operand, callees); callee != nil {
			b.callees = append(b.callees, callee)
		}
	}
}

// named returns the function that an operand names, even as a clone or with a relocation: f.isra, $f, f@plt or f(%rip).
func named(operand string, callees map[string]*Function) *Function {
	for name := operand; ; {
		if callee := callees[name]; callee != nil {
			return callee
		}
		if callee := callees[strings.TrimLeft(name, "$*")]; callee != nil {
			return callee
		}
		suffix := strings.LastIndexAny(name, ".@(+#")
		if suffix <= 0 {
			return nil
		}
		name = name[:suffix]
	}
}
