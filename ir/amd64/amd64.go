// Package amd64 turns IR into machine code for x86-64 System V.
//
// It exists so that a code size is a count of real bytes: [Generator.Compile]
// gives the code of one function, and [WriteObject] puts the same code in an
// object file that links and runs.
//
// This package selects instructions. It walks a function once, and keeps each
// value as a list of parts: registers, constants, or addresses that are not
// computed until something needs them. Aggregates and wide integers are just
// longer lists. Package mach then allocates registers and encodes.
package amd64

import (
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
)

// A Generator compiles functions. The zero Generator is ready, keeps its
// memory from one function to the next, and belongs to one goroutine.
type Generator struct {
	queries  queryFolder
	selector selector
	backend  mach.Backend
}

// Code is one compiled function. It is valid until the next call of Compile.
type Code struct {
	// Bytes is the machine code, with zeros where the linker puts addresses.
	// Jump tables and floating-point constants are data, and are not in it.
	Bytes []byte

	Spills     int // values that live on the stack for want of a register
	FrameBytes int // stack used below the return address
}

// An UnsupportedError reports valid IR that the generator has no code for.
type UnsupportedError struct {
	Reason string // short, and the same for the same kind of thing
}

func (e *UnsupportedError) Error() string { return "unsupported on x86-64: " + e.Reason }

// Compile returns the code for f, whose runtime operations must have been
// lowered. It may rewrite f. Every error is an [*UnsupportedError].
func (g *Generator) Compile(f *ir.Func) (Code, error) {
	out, err := g.compile(f)
	return Code{out.Code, out.Spills, out.Frame.Bytes}, err
}

func (g *Generator) compile(f *ir.Func) (out mach.Output, err error) {
	defer catchUnsupported(&err)
	g.selector.run(g.queries.fold(f))
	out, ok := g.backend.Assemble(&g.selector.out)
	if !ok {
		unsupported(hugeFrame)
	}
	return out, nil
}

const hugeFrame = "stack frame over 1 GiB"

// unsupported abandons the work in hand, as far as catchUnsupported.
func unsupported(reason string) { panic(&UnsupportedError{reason}) }

func catchUnsupported(err *error) {
	switch r := recover().(type) {
	case nil:
	case *UnsupportedError:
		*err = r
	default:
		panic(r)
	}
}

// checkTarget accepts x86-64 with the System V convention, and a module that names no target.
func checkTarget(m *ir.Module) {
	arch, system, _ := strings.Cut(m.Triple, "-")
	if arch != "" && arch != "x86_64" && arch != "x86_64h" && arch != "amd64" {
		unsupported("target " + arch)
	}
	for _, name := range [...]string{"windows", "mingw", "cygwin", "uefi"} {
		if strings.Contains(system, name) {
			unsupported("target " + name)
		}
	}
	if m.BigEndian() || m.BitSize(ir.Ptr) != 64 {
		unsupported("data layout without 64-bit little-endian pointers")
	}
}
