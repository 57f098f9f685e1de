// Package listing splits the lines of a stored listing into tokens, and says what part each plays.
//
// It knows LLVM IR well enough to tell an operand from a type and from a flag.
// Of any other text, be it machine code or a compiler's own dump, it assumes only
// that the first word of a line is the operation, and that a label ends in a colon.
package listing

import "strings"

// A Syntax is the language of a listing.
type Syntax int

// The syntaxes.
const (
	Other Syntax = iota
	IR
)

// SyntaxOf tells the syntax from the start of a listing.
func SyntaxOf(text string) Syntax {
	if strings.HasPrefix(text, "define ") {
		return IR
	}
	return Other
}

// A Class is the part that a token plays.
type Class uint8

// The classes. Only IR has the last three.
const (
	Punctuation Class = iota
	Operation         // of the line, or of a constant expression in it
	Local             // the number of a value or a block, without its %
	Name              // a global, a register or a label
	Literal
	Type
	Predicate
	Qualifier // a flag, an attribute or a kind of metadata, with its arguments
)

// A Token is a piece of a line.
type Token struct {
	Class Class
	Start int
	Text  string
}

// The operations of lines that are no instructions.
const (
	Label  = "block"
	Header = "define"
	Clause = "clause" // a further line of a switch, an invoke or a landing pad
)

// Padding is the operation of every machine instruction that does nothing, whatever its length and its prefixes.
const Padding = "nop"

// A Line is what one line says.
type Line struct {
	Tokens      []Token
	Operation   string // for the call of an intrinsic, its name without types; empty if the line has no word
	Instruction bool   // as the metric counts them
	Defines     int    // how many of its locals, from the first, the line defines
}

// Parse reads a line. Its tokens overwrite those of reuse, which may be nil.
func (s Syntax) Parse(text string, reuse []Token) Line {
	l := Line{Tokens: s.scan(text, reuse[:0])}
	if len(l.Tokens) == 0 {
		return l
	}
	first := l.Tokens[0]
	switch {
	case first.Start == 0 && strings.HasSuffix(text, ":"):
		l.Operation = Label
		if first.Class == Local {
			l.Defines = 1
		}
	case s == IR && (strings.HasPrefix(text, "    ") || first.Text == "]"):
		l.Operation = Clause
	case s == IR && first.Text == Header:
		l.Operation = Header
		l.Defines = len(l.Locals())
	default:
		l.Operation = l.operation()
		l.Instruction = isCounted(l.Operation)
		if first.Class == Local && len(l.Tokens) > 1 && l.Tokens[1].Text == "=" {
			l.Defines = 1
		}
	}
	return l
}

func (l Line) operation() string {
	if symbol := l.called(); isIntrinsic(symbol) {
		return withoutTypes(symbol[1:])
	}
	first := ""
	for _, t := range l.Tokens {
		if t.Text == "nop" || t.Text == "nopw" || t.Text == "nopl" {
			return Padding
		}
		if t.Class == Operation && first == "" {
			first = t.Text
		}
	}
	return first
}

// withoutTypes cuts the types off the name of an intrinsic: they are the parts from the first such as i32, p0 or v4f32.
func withoutTypes(name string) string {
	for i := 0; i+2 < len(name); i++ {
		if name[i] == '.' && isDigit(name[i+2]) {
			return name[:i]
		}
	}
	return name
}

// isIntrinsic reports whether a call of the symbol is an operation of its own, of LLVM or of a managed language.
func isIntrinsic(symbol string) bool {
	return strings.HasPrefix(symbol, "@llvm.") || strings.HasPrefix(symbol, "@rt.")
}

// isCounted reports whether an operation counts as an instruction, which neither a directive nor a marker does.
func isCounted(operation string) bool {
	switch operation {
	case "", "llvm.lifetime.start", "llvm.lifetime.end", "llvm.assume", "llvm.experimental.noalias.scope.decl", "rt.unchecked":
		return false
	}
	return operation[0] != '.' && !strings.HasPrefix(operation, "rt.use")
}

// Callee returns the function that a line of IR calls by name, or "". An intrinsic is none.
func (l Line) Callee() string {
	if symbol := l.called(); !isIntrinsic(symbol) {
		return symbol
	}
	return ""
}

func (l Line) called() string {
	for i, t := range l.Tokens {
		if t.Class == Name && t.Text[0] == '@' && i+1 < len(l.Tokens) && l.Tokens[i+1].Text == "(" {
			return t.Text
		}
	}
	return ""
}

// Locals returns the numbers of the values and blocks that the line defines, and then of those that it uses.
func (l Line) Locals() (numbers []string) {
	for _, t := range l.Tokens {
		if t.Class == Local {
			numbers = append(numbers, t.Text)
		}
	}
	return numbers
}
