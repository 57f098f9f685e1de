// Package bytecode reads and writes the generic code that a failed guard
// resumes. It is a register machine whose operations are the [ir.Operator]s,
// and it lives in a module as the text of a constant Code object, so that
// hashes cover it and a pass can read it. docs/dynamic-objects.md gives the syntax.
package bytecode

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// MaxRegisters bounds the registers, and the constants, of one program.
const MaxRegisters = 1 << 15

// An Operand is a register, from 0 up, or a [Constant].
type Operand int32

// Discard is the destination of an instruction whose result is not kept.
const Discard Operand = -1 << 31

// Constant returns the operand for constant i of the Code object.
func Constant(i int) Operand { return Operand(^i) }

// IsRegister reports whether o is a register.
func (o Operand) IsRegister() bool { return o >= 0 }

// Index returns the number of a register or constant.
func (o Operand) Index() int { return int(max(o, ^o)) }

func (o Operand) String() string {
	if o.IsRegister() {
		return "r" + strconv.Itoa(o.Index())
	}
	return "k" + strconv.Itoa(o.Index())
}

// A Kind is what an instruction does.
type Kind uint8

// The kinds. The comments name the fields of [Instruction] in use.
const (
	Apply  Kind = iota // Dest = Operator Args...
	Copy               // Dest = Args[0]
	Jump               // Targets[0]
	Branch             // on the truth of Args[0], to Targets[0] or else Targets[1]
	Return             // Args[0]
)

// An Instruction is one step of a program.
type Instruction struct {
	Kind     Kind
	Operator ir.Operator
	Dest     Operand
	Args     []Operand
	Targets  [2]int
}

// Writes reports whether the instruction sets the register Dest.
func (in *Instruction) Writes() bool { return in.Kind <= Copy && in.Dest.IsRegister() }

// Jumps returns the positions that a jump or a branch may go to.
func (in *Instruction) Jumps() []int {
	switch in.Kind {
	case Jump:
		return in.Targets[:1]
	case Branch:
		return in.Targets[:]
	}
	return nil
}

// FallsThrough reports whether the next instruction runs after this one.
func (in *Instruction) FallsThrough() bool { return in.Kind <= Copy }

var keywords = [...]string{Jump: "jump", Branch: "branch", Return: "return"}

func (in *Instruction) String() string {
	var words []string
	if in.Writes() {
		words = append(words, in.Dest.String(), "=")
	}
	if in.Kind != Copy {
		words = append(words, keywords[in.Kind]+in.Operator.String())
	}
	for _, arg := range in.Args {
		words = append(words, arg.String())
	}
	for _, target := range in.Jumps() {
		words = append(words, strconv.Itoa(target))
	}
	return strings.Join(words, " ")
}

// A Program is the bytecode of one function. The zero Program is ready for [Program.Parse].
type Program struct {
	Instructions []Instruction
	Registers    int // one more than the highest that is named

	operands []Operand
	words    []string
}

func (p *Program) String() string {
	lines := make([]string, len(p.Instructions))
	for i := range lines {
		lines[i] = p.Instructions[i].String()
	}
	return strings.Join(lines, "; ")
}

// ConstantOffset returns how many bytes into a Code object the constant o lies.
func ConstantOffset(o Operand) int64 { return 8 * int64(1+o.Index()) }

// Read parses the text of a constant Code object into p.
func (p *Program) Read(m *ir.Module, code ir.Object) error {
	address, _ := m.PointerAt(code, 0)
	data, _ := m.BytesAt(address, 0)
	text, _, ended := strings.Cut(data, "\x00")
	if !ended {
		return errors.New("the text of the code is not a constant C string")
	}
	return p.Parse(text)
}

// Parse reads text into p, reusing its memory. Control cannot leave a program that it accepts but by returning.
func (p *Program) Parse(text string) error {
	p.Instructions, p.operands, p.Registers = p.Instructions[:0], p.operands[:0], 0
	count := strings.Count(text, ";") + 1
	for line := range strings.SplitSeq(text, ";") {
		p.words = p.words[:0]
		for word := range strings.FieldsSeq(line) {
			p.words = append(p.words, word)
		}
		in, err := p.instruction(p.words, count)
		if err == nil && in.FallsThrough() && len(p.Instructions) == count-1 {
			err = errors.New("the last one must jump or return")
		}
		if err != nil {
			return fmt.Errorf("bytecode instruction %d, %q: %w", len(p.Instructions), strings.TrimSpace(line), err)
		}
		p.Instructions = append(p.Instructions, in)
	}
	return nil
}

func (p *Program) instruction(words []string, count int) (in Instruction, err error) {
	in.Dest = Discard
	assigns := len(words) > 2 && words[1] == "="
	if assigns {
		if in.Dest, err = p.operand(words[0]); err != nil || !in.Dest.IsRegister() {
			return in, errors.New("only a register can be set")
		}
		words = words[2:]
	}
	if len(words) == 0 {
		return in, errors.New("it is empty")
	}
	args := words[1:]
	switch in.Operator = ir.OperatorNamed(words[0]); {
	case in.Operator.Takes(len(args)):
	case in.Operator == 0 && assigns && len(args) == 0:
		in.Kind, args = Copy, words
	case words[0] == keywords[Jump] && !assigns && len(args) == 1:
		in.Kind = Jump
	case words[0] == keywords[Branch] && !assigns && len(args) == 3:
		in.Kind = Branch
	case words[0] == keywords[Return] && !assigns && len(args) == 1:
		in.Kind = Return
	default:
		return in, fmt.Errorf("there is no %s with %d operands", words[0], len(args))
	}
	operands := len(args) - len(in.Jumps())
	for i, word := range args[operands:] {
		if in.Targets[i], err = strconv.Atoi(word); err != nil || in.Targets[i] < 0 || in.Targets[i] >= count {
			return in, fmt.Errorf("there is no instruction %s", word)
		}
	}
	start := len(p.operands)
	for _, word := range args[:operands] {
		o, err := p.operand(word)
		if err != nil {
			return in, err
		}
		p.operands = append(p.operands, o)
	}
	in.Args = p.operands[start:len(p.operands):len(p.operands)]
	return in, nil
}

func (p *Program) operand(word string) (Operand, error) {
	n, err := strconv.ParseUint(word[1:], 10, 32)
	switch {
	case err != nil || n >= MaxRegisters:
	case word[0] == 'k':
		return Constant(int(n)), nil
	case word[0] == 'r':
		p.Registers = max(p.Registers, int(n)+1)
		return Operand(n), nil
	}
	return 0, fmt.Errorf("%s is not a register or constant below %d", word, MaxRegisters)
}
