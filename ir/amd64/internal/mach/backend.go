package mach

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A Backend assembles functions. The zero Backend is ready, and keeps its
// memory between them.
type Backend struct {
	f     *Func
	regs  []virtual
	frame Frame

	liveness
	allocator
	rewriter
	linker
}

// virtual is what is known of one virtual register.
type virtual struct {
	uses    int32
	def     int32   // while folding: one more than the index of its plain definition
	ranges  int32   // the head of its list of spans
	related int32   // the head of its list of relations
	web     x86.Reg // the register that stands for all that it is coalesced with
	next    x86.Reg // the next member of that web
	tried   x86.Reg // the last web that it interfered with
	home    int32   // the stack slot, if it is spilled
	reg     uint8   // the physical register, if it is not
	hint    uint8   // a physical register that it is copied to or from
	width   uint8   // the most bytes that anything reads of it
	global  bool    // live in more than one block
	vague   bool    // its range is an outer bound
}

// Output is an assembled function. It is valid until the next one is assembled.
type Output struct {
	Code   []byte
	Relocs []x86.Reloc
	Calls  []CallSite // those that may unwind to a landing pad, in order
	Frame  Frame
	Spills int // values that live on the stack for want of a register
}

// A CallSite is a call whose Imm is not zero, with that number as its tag.
type CallSite struct {
	Start, End uint32
	Tag        int32
}

// Assemble turns f, which it changes, into code. It fails if the frame is too
// large to address.
func (b *Backend) Assemble(f *Func) (out Output, ok bool) {
	f.endBlock()
	b.f, b.regs = f, reuse.Zeroed(b.regs, len(f.classes))
	b.countUses()
	b.removeDead()
	b.foldMemory()
	b.findLiveRanges()
	b.coalesce()
	b.allocate()
	if !b.layOutFrame() {
		return Output{}, false
	}
	b.rewrite()
	b.link()
	return Output{b.code, b.relocs, b.calls, b.frame, b.spills}, true
}

// Offset returns where a block that is entered by address starts, in the last function assembled.
func (b *Backend) Offset(l Label) uint32 { return uint32(b.pieces[b.pieces[l].forward].offset) }
