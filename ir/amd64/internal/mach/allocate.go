package mach

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

type allocator struct {
	covered []uint64 // the positions of the web that is growing
	queue   []uint64 // priority above, register below
	locals  []x86.Reg
	waiting []x86.Reg
	usable  places
	used    places
	shared  [32]int32 // the stack slot of each shared place
	spills  int
}

// shortSpan is the most positions that a temporary lives for.
const shortSpan = 12

// forTemporaries are kept from long-lived values until the temporaries have been served.
const forTemporaries places = 1<<(x86.RAX-1) | 1<<(x86.RCX-1) | 3<<(x86.XMM0-1)

// allocate serves the long-lived webs first, the most used for their length
// before the others, and then the temporaries from the last to the first, so
// that each can be computed where its user wants it.
func (b *Backend) allocate() {
	b.usable, b.used, b.spills, b.shared = (generalRegs|sseRegs)&^reserved, 0, 0, [32]int32{}
	if b.f.FramePointer {
		b.usable &^= placeOf(x86.RBP)
	}
	b.rankWebs()
	b.waiting = b.waiting[:0]
	for _, key := range b.queue {
		if r := x86.Reg(key); !b.assign(r, forTemporaries) {
			b.waiting = append(b.waiting, r)
		}
	}
	for _, r := range slices.Backward(b.locals) {
		if !b.assign(r, 0) {
			b.spill(r)
		}
	}
	for _, r := range b.waiting {
		if !b.assign(r, 0) {
			b.spill(r)
		}
	}
}

func (b *Backend) rankWebs() {
	b.queue, b.locals = b.queue[:0], b.locals[:0]
	for r := x86.FirstVirtual; int(r) < len(b.regs); r++ {
		v := &b.regs[r]
		if v.web != r {
			continue
		}
		if s := &b.spans[v.ranges]; !v.global && s.next == 0 && s.to-s.from <= shortSpan && b.callsIn(s) == 0 {
			b.locals = append(b.locals, r)
			continue
		}
		length := int32(shortSpan)
		for member := r; member != x86.NoReg; member = b.regs[member].next {
			for i := b.regs[member].ranges; i != 0; i = b.spans[i].next {
				length += b.spans[i].to - b.spans[i].from + 1
			}
		}
		priority := float32(max(v.uses, 1)) / float32(math.Sqrt(float64(length)))
		b.queue = append(b.queue, uint64(^math.Float32bits(priority))<<32|uint64(r))
	}
	slices.Sort(b.queue)
}

func (b *Backend) callsIn(s *span) int32 { return b.callsBefore[(s.to+1)/2] - b.callsBefore[s.from/2] }

// freeFor returns those of the wanted places that are free wherever a web is live.
func (b *Backend) freeFor(web x86.Reg, wanted places) places {
	for member := web; member != x86.NoReg; member = b.regs[member].next {
		for i := b.regs[member].ranges; i != 0 && wanted != 0; i = b.spans[i].next {
			wanted &^= b.busy.taken(b.spans[i].from, b.spans[i].to)
		}
	}
	return wanted
}

func (b *Backend) occupy(web x86.Reg, p places) {
	for member := web; member != x86.NoReg; member = b.regs[member].next {
		for i := b.regs[member].ranges; i != 0; i = b.spans[i].next {
			b.busy.take(b.spans[i].from, b.spans[i].to, p)
		}
	}
}

// assign gives a web a register if it can, and one of those withheld only if that saves a move.
func (b *Backend) assign(web x86.Reg, withheld places) bool {
	class := generalRegs
	if b.f.classes[web] == SSE {
		class = sseRegs
	}
	free := b.freeFor(web, class&b.usable)
	if free == 0 {
		return false
	}
	choice := b.preferred(web, free)
	if choice == 0 {
		if choice = b.cheapest(free, withheld); choice == 0 {
			return false
		}
	}
	reg := choice.first()
	b.occupy(web, placeOf(reg))
	b.used |= placeOf(reg)
	for member := web; member != x86.NoReg; member = b.regs[member].next {
		b.regs[member].reg = uint8(reg)
	}
	return true
}

// cheapest prefers registers that need no saving. The lowest need no REX prefix.
func (b *Backend) cheapest(free, withheld places) places {
	if p := free &^ withheld & callerSaved; p != 0 {
		return p
	}
	if p := free &^ withheld & b.used; p != 0 {
		return p
	}
	return free &^ withheld
}

// preferred returns free registers that would save a move, now or probably later.
func (b *Backend) preferred(web x86.Reg, free places) places {
	var fixed, certain, likely places
	for member := web; member != x86.NoReg; member = b.regs[member].next {
		v := &b.regs[member]
		fixed |= placeOf(x86.Reg(v.hint))
		for i := v.related; i != 0; i = b.relations[i].next {
			if other := &b.regs[b.relations[i].other]; other.reg != 0 {
				certain |= placeOf(x86.Reg(other.reg))
			} else {
				likely |= placeOf(x86.Reg(other.hint))
			}
		}
	}
	return cmp.Or(fixed&certain&free, fixed&free, certain&free, likely&free)
}

func (b *Backend) spill(web x86.Reg) {
	b.spills++
	v := &b.regs[web]
	var free places
	if v.width <= 8 && !b.f.ReturnsTwice {
		free = b.freeFor(web, sharedSlots)
	}
	var home int32
	if free == 0 {
		size := int64(max(v.width, 8))
		home = int32(b.f.NewSlot(size, size).ID)
	} else {
		b.occupy(web, free&-free)
		shared := &b.shared[free.first()-x86.FirstVirtual]
		if *shared == 0 {
			*shared = int32(b.f.NewSlot(8, 8).ID)
		}
		home = *shared
	}
	b.f.slots[home].uses += max(v.uses, 1)
	for member := web; member != x86.NoReg; member = b.regs[member].next {
		b.regs[member].home, b.regs[member].width = home, max(v.width, 4)
	}
}
