package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// Front ends have already applied C's rules for structs. What is left is
// LLVM's convention: each leaf of an argument or result travels by itself.

var (
	argumentRegs = [...]x86.Reg{x86.RDI, x86.RSI, x86.RDX, x86.RCX, x86.R8, x86.R9}
	resultRegs   = [...]x86.Reg{x86.RAX, x86.RDX, x86.RCX}
)

const (
	sseArguments  = 8
	floatResults  = 2
	vectorResults = 4
	x87Results    = 2

	// onX87 stands for the top of the x87 stack, among the places of results.
	onX87 = x86.NoReg
)

// An arguments hands out the places of one call's arguments, in order.
type arguments struct {
	general, sse int
	stack        int64
}

// place returns the register of the next leaf, or else its offset on the stack.
func (a *arguments) place(l leaf) (x86.Reg, int32) {
	switch {
	case l.kind == boolsLeaf:
		unsupported("vector of i1 as an argument or result")
	case l.class() == mach.General && a.general < len(argumentRegs):
		a.general++
		return argumentRegs[a.general-1], 0
	case l.class() == mach.SSE && l.kind != x87Leaf && a.sse < sseArguments:
		a.sse++
		return x86.XMM0 + x86.Reg(a.sse-1), 0
	}
	size := int64(max(l.regSize(), 8))
	return x86.NoReg, a.reserve(size, size)
}

// placeAll calls visit with the place of each leaf of a t. The halves of an
// i128 stay together, though not within an aggregate.
func (a *arguments) placeAll(t ir.Type, leaves []leaf, visit func(i int, r x86.Reg, offset int32)) {
	if t == ir.I128 && a.general+2 > len(argumentRegs) {
		offset := a.reserve(16, 16)
		visit(0, x86.NoReg, offset)
		visit(1, x86.NoReg, offset+8)
		return
	}
	for i, l := range leaves {
		r, offset := a.place(l)
		visit(i, r, offset)
	}
}

func (a *arguments) reserve(size, align int64) int32 {
	offset := mach.AlignUp(a.stack, max(align, 8))
	if a.stack = offset + mach.AlignUp(size, 8); a.stack > mach.MaxFrame || size < 0 {
		unsupported(hugeFrame)
	}
	return int32(offset)
}

// reserveCopy makes room for an argument that is passed as its bytes.
func (a *arguments) reserveCopy(m *ir.Module, t ir.Type, align uint64) int32 {
	if align == 0 {
		align = m.AlignOf(t)
	}
	if align > stackAlign {
		unsupported("byval argument aligned to over 16 bytes")
	}
	return a.reserve(int64(m.SizeOf(t)), int64(align))
}

// resultPlaces holds the register of each leaf of a result.
type resultPlaces [len(resultRegs) + vectorResults + x87Results]x86.Reg

// placeResult reports false for a result that needs more registers than there
// are. The caller then passes a hidden pointer, as the first argument.
func placeResult(sh *shape, places *resultPlaces) bool {
	if sh.count > int64(len(places)) {
		return false
	}
	general, sse, x87 := 0, 0, 0
	for i, l := range sh.leaves {
		switch {
		case l.kind == boolsLeaf:
			unsupported("vector of i1 as an argument or result")
		case l.class() == mach.General && general < len(resultRegs):
			places[i] = resultRegs[general]
			general++
		case l.kind == floatLeaf && sse < floatResults || l.kind == vectorLeaf && sse < vectorResults:
			places[i] = x86.XMM0 + x86.Reg(sse)
			sse++
		case (l.kind == floatLeaf || l.kind == x87Leaf) && x87 < x87Results:
			places[i] = onX87
			x87++
		default:
			return false
		}
	}
	return true
}

func checkConvention(sig *ir.Signature) {
	switch sig.CallConv {
	case "", "ccc", "fastcc", "coldcc", "x86_64_sysvcc":
	default:
		unsupported("calling convention " + sig.CallConv)
	}
}

// checkArgument refuses the attributes that move an argument to a place of its own.
func checkArgument(attrs *ir.AttrSet) {
	for i := range attrs.List {
		switch name := attrs.List[i].Name; name {
		case "nest", "swiftself", "swiftasync", "swifterror", "inalloca", "preallocated":
			unsupported(name + " argument")
		}
	}
}
