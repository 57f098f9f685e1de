package mach

import (
	"math"
	"slices"

	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A Frame describes the stack of a function. From the top it holds the return
// address, the saved registers, the slots, and the arguments of calls.
type Frame struct {
	Saved        []Save
	FramePointer bool   // rbp is saved first, and then points to where it is saved
	Size         int32  // what the prologue subtracts from the stack pointer
	Bytes        int    // all that is used below the return address
	PrologueEnd  uint32 // in the code
}

// A Save is a push in the prologue.
type Save struct {
	Reg x86.Reg
	End uint32 // in the code
}

const (
	// MaxFrame keeps every offset within a displacement.
	MaxFrame = 1 << 30

	redZone = 128 // what a function without calls may use below the stack pointer
)

func (b *Backend) layOutFrame() bool {
	f := b.f
	saved := b.frame.Saved[:0]
	if f.FramePointer {
		saved = append(saved, Save{Reg: x86.RBP})
	}
	for p := b.used & calleeSaved; p != 0; p &= p - 1 {
		saved = append(saved, Save{Reg: p.first()})
	}
	f.Outgoing = AlignUp(f.Outgoing, 8)
	if f.FramePointer {
		f.Outgoing = AlignUp(f.Outgoing, 16)
	}
	size, align := b.placeSlots()
	if size > MaxFrame {
		return false
	}
	if b.makesCalls || f.FramePointer {
		align = 16
	}
	pushed := int64(8 * len(saved))
	size = AlignUp(size+pushed+8, align) - pushed - 8
	b.frame = Frame{Saved: saved, FramePointer: f.FramePointer, Size: int32(size), Bytes: int(size + pushed)}

	b.frameBase = x86.At(x86.RSP, 0)
	switch {
	case f.FramePointer:
		b.frameBase = x86.At(x86.RBP, int32(8-pushed-size))
	case !b.makesCalls && !f.NoRedZone && size <= redZone:
		b.frameBase.Disp, b.frame.Size = int32(-size), 0
	}
	for i := range f.slots {
		if f.slots[i].incoming {
			f.slots[i].offset += size + pushed + 8
		}
	}
	return true
}

// placeSlots puts the slots with the most uses for their size lowest, where a
// one-byte displacement reaches them.
func (b *Backend) placeSlots() (size, align int64) {
	b.queue = b.queue[:0]
	for i := 1; i < len(b.f.slots); i++ {
		if s := &b.f.slots[i]; s.uses > 0 && !s.incoming {
			density := float32(s.uses) / float32(max(s.size, 4))
			b.queue = append(b.queue, uint64(^math.Float32bits(density))<<32|uint64(i))
		}
	}
	slices.Sort(b.queue)
	size, align = b.f.Outgoing, 8
	for _, key := range b.queue {
		s := &b.f.slots[uint32(key)]
		s.offset = AlignUp(size, s.align)
		size, align = s.offset+s.size, max(align, s.align)
	}
	return size, align
}

// AlignUp rounds n up to a multiple of a power of two.
func AlignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// frameAddress turns the address of a slot into one that can be encoded.
func (b *Backend) frameAddress(o x86.Operand) x86.Operand {
	base := b.frameBase.Plus(int32(b.f.slots[o.ID].offset))
	if o.ID == AboveArguments.ID {
		base = x86.At(x86.RSP, int32(b.f.Outgoing))
	}
	base.Index, base.Shift = o.Index, o.Shift
	return base.Plus(o.Disp)
}

func (b *Backend) prologue() {
	for i := range b.frame.Saved {
		save := &b.frame.Saved[i]
		b.asm.Push(save.Reg)
		save.End = uint32(len(b.asm.Code))
		if i == 0 && b.frame.FramePointer {
			b.asm.Move(x86.RBP, x86.R(x86.RSP), 8, false)
		}
	}
	if b.frame.Size == 8 {
		b.asm.Push(x86.RAX)
	} else {
		b.adjustStack(x86.Sub)
	}
	b.frame.PrologueEnd = uint32(len(b.asm.Code))
}

func (b *Backend) epilogue() {
	switch {
	case b.frame.FramePointer:
		b.asm.Encode(&x86.Inst{Op: x86.Lea, Size: 8, Dst: x86.RSP, RM: x86.At(x86.RBP, int32(8-8*len(b.frame.Saved)))})
	case b.frame.Size == 8:
		b.asm.Pop(x86.R11)
	default:
		b.adjustStack(x86.Add)
	}
	for _, save := range slices.Backward(b.frame.Saved) {
		b.asm.Pop(save.Reg)
	}
}

func (b *Backend) adjustStack(op x86.Op) {
	if b.frame.Size != 0 {
		b.asm.Encode(&x86.Inst{Op: op, Size: 8, Flags: x86.HasImm, RM: x86.R(x86.RSP), Imm: b.frame.Size})
	}
}
