// Package mach takes a function from selected instructions to bytes.
//
// The selector fills a [Func] with three-address instructions over virtual
// registers, and a [Backend] then runs these steps, each in about linear time:
//
//	peephole.go   drop what is unused, and fold loads into their users
//	liveness.go   find each register's live ranges, with holes
//	coalesce.go   join copies that do not interfere into webs
//	allocate.go   give each web a register or a stack slot, by priority
//	frame.go      lay out the stack
//	rewrite.go    encode, with spill code and two-address fix-ups
//	moves.go      order the moves that happen at once
//	branches.go   thread jumps, fall through, and choose jump lengths
//
// Physical registers appear only in parallel moves next to the instruction
// that needs them, so the allocator sees a constraint as a register that is
// busy at one position.
package mach

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A Label names a block of a [Func]. The zero Label is none.
type Label uint32

// A Class is a bank of registers.
type Class uint8

// The classes.
const (
	General Class = iota
	SSE
)

type block struct {
	first, end int32 // in Insts
	// Control goes to taken if there is one and cond holds, and otherwise to next if there is one.
	taken, next Label
	cond        x86.Cond
	pinned      bool // entered by address
}

type edge struct{ from, to Label }

type slot struct {
	size, align int64
	offset      int64 // from the stack pointer, once laid out
	uses        int32
	incoming    bool // offset counts from the caller's first stack argument
}

// A Func is a function of machine instructions. It must be Reset before use.
type Func struct {
	Insts []x86.Inst

	Exit         Label // the block that only returns, if there is one
	Outgoing     int64 // bytes of stack arguments that its calls need
	FramePointer bool  // the stack pointer moves, so rbp must hold the frame
	ReturnsTwice bool  // it calls setjmp or the like, so stack slots cannot be shared
	NoRedZone    bool  // an interrupt may overwrite what lies below the stack pointer

	blocks  []block
	order   []Label
	edges   []edge
	classes []Class
	slots   []slot
	moves   int32
}

// AboveArguments is the lowest address that calls leave alone, wherever the stack pointer is.
var AboveArguments = x86.Operand{Kind: x86.Slot}

// Reset empties f, and keeps its memory.
func (f *Func) Reset() {
	*f = Func{
		Insts: f.Insts[:0], order: f.order[:0], edges: f.edges[:0],
		blocks: reuse.Zeroed(f.blocks, 1), slots: reuse.Zeroed(f.slots, 1), classes: reuse.Zeroed(f.classes, int(x86.FirstVirtual)),
	}
}

// NewReg returns a virtual register.
func (f *Func) NewReg(c Class) x86.Reg {
	f.classes = append(f.classes, c)
	return x86.Reg(len(f.classes) - 1)
}

// NewSlot returns the address of new stack space, aligned to at most 16 bytes.
// It takes no room unless an instruction uses it.
func (f *Func) NewSlot(size, align int64) x86.Operand {
	return f.addSlot(slot{size: size, align: align})
}

// Incoming returns the address of the stack argument at an offset.
func (f *Func) Incoming(offset int64) x86.Operand {
	return f.addSlot(slot{offset: offset, incoming: true})
}

func (f *Func) addSlot(s slot) x86.Operand {
	f.slots = append(f.slots, s)
	return x86.Operand{Kind: x86.Slot, ID: uint32(len(f.slots) - 1)}
}

// NewLabel returns a block for [Func.Start] to place later.
func (f *Func) NewLabel() Label {
	f.blocks = append(f.blocks, block{})
	return Label(len(f.blocks) - 1)
}

// Start ends the current block, and makes l the one that instructions are added to.
func (f *Func) Start(l Label) {
	f.endBlock()
	f.blocks[l].first = int32(len(f.Insts))
	f.order = append(f.order, l)
}

func (f *Func) endBlock() {
	if len(f.order) > 0 {
		f.blocks[f.current()].end = int32(len(f.Insts))
	}
}

func (f *Func) current() Label { return f.order[len(f.order)-1] }

// Jump makes the current block go on to l.
func (f *Func) Jump(l Label) {
	f.blocks[f.current()].next = l
	f.edges = append(f.edges, edge{f.current(), l})
}

// Branch makes the current block go to taken if c holds, and otherwise to next.
func (f *Func) Branch(c x86.Cond, taken, next Label) {
	b := &f.blocks[f.current()]
	b.cond, b.taken = c, taken
	f.edges = append(f.edges, edge{f.current(), taken})
	f.Jump(next)
}

// MayEnter records that the current block can reach l through its address: by
// a computed jump, or by unwinding.
func (f *Func) MayEnter(l Label) {
	f.blocks[l].pinned = true
	f.edges = append(f.edges, edge{f.current(), l})
}

// BeginMoves starts a group of moves that read all their sources before they write.
func (f *Func) BeginMoves() { f.moves++ }

// Move adds a Mov or a Lea to the current group. An address must have no registers in it.
func (f *Func) Move(op x86.Op, size uint8, dst x86.Reg, src x86.Operand) {
	f.Insts = append(f.Insts, x86.Inst{Op: op, Size: size, Flags: x86.Parallel, Dst: dst, RM: src, Imm: f.moves})
}

// groupEnd returns the end of the group of moves that starts at i.
func (f *Func) groupEnd(i, limit int32) int32 {
	group := f.Insts[i].Imm
	for i < limit && f.Insts[i].Has(x86.Parallel) && f.Insts[i].Imm == group {
		i++
	}
	return i
}
