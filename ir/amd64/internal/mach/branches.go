package mach

import "github.com/optbench/optbench/ir/amd64/internal/x86"

// A piece is the encoded body of a block, and the jumps that follow it.
type piece struct {
	start, end int32 // of the body, in the assembler's code
	offset     int32 // in the final code
	forward    Label // where a jump to the block really goes
	branchLen  uint8
	jumpLen    uint8
	entered    bool
}

type linker struct {
	pieces []piece
	kept   []Label
	chain  []Label
	code   []byte
	relocs []x86.Reloc
}

// relaxRounds bounds the search for the shortest jumps. It seldom takes more than three.
const relaxRounds = 16

func (b *Backend) link() {
	b.threadJumps()
	b.chooseFallthroughs()
	for round, grew := 0, true; grew; round++ {
		grew = b.lengthenJumps(round >= relaxRounds)
	}
	b.join()
}

// threadJumps steps over blocks that came out empty, and drops those that nothing enters.
func (b *Backend) threadJumps() {
	f := b.f
	for _, l := range f.order {
		b.forward(l)
	}
	for _, l := range f.order {
		blk := &f.blocks[l]
		blk.taken, blk.next = b.pieces[blk.taken].forward, b.pieces[blk.next].forward
		if blk.taken == blk.next {
			blk.taken = 0
		}
		if blk.pinned {
			b.pieces[b.pieces[l].forward].entered = true
		}
		if b.pieces[l].forward == l {
			b.pieces[blk.taken].entered, b.pieces[blk.next].entered = true, true
		}
	}
	b.kept = b.kept[:0]
	for i, l := range f.order {
		if i == 0 || b.pieces[l].entered {
			b.kept = append(b.kept, l)
		}
	}
}

func (b *Backend) forward(l Label) {
	b.chain = b.chain[:0]
	for b.pieces[l].forward == 0 {
		p, blk := &b.pieces[l], &b.f.blocks[l]
		p.forward = l // which also ends an empty loop
		if p.start != p.end || blk.taken != 0 || blk.next == 0 || l == b.f.order[0] {
			break
		}
		b.chain = append(b.chain, l)
		l = blk.next
	}
	for _, skipped := range b.chain {
		b.pieces[skipped].forward = b.pieces[l].forward
	}
}

func (b *Backend) chooseFallthroughs() {
	for i, l := range b.kept {
		var following Label
		if i+1 < len(b.kept) {
			following = b.kept[i+1]
		}
		blk, p := &b.f.blocks[l], &b.pieces[l]
		if blk.taken != 0 {
			if p.branchLen = x86.ShortJump; blk.taken == following {
				blk.taken, blk.next, blk.cond = blk.next, blk.taken, blk.cond.Not()
			}
		}
		if blk.next != 0 && blk.next != following {
			p.jumpLen = x86.ShortJump
		}
	}
}

// lengthenJumps places the blocks, and reports whether any jump then had to grow.
func (b *Backend) lengthenJumps(all bool) (grew bool) {
	offset := int32(0)
	for _, l := range b.kept {
		p := &b.pieces[l]
		p.offset = offset
		offset += p.end - p.start + int32(p.branchLen+p.jumpLen)
	}
	tooFar := func(to Label, from int32) bool { return all || !x86.FitsInt8(int64(b.pieces[to].offset-from)) }
	for _, l := range b.kept {
		blk, p := &b.f.blocks[l], &b.pieces[l]
		afterBranch := p.offset + p.end - p.start + int32(p.branchLen)
		if p.branchLen == x86.ShortJump && tooFar(blk.taken, afterBranch) {
			p.branchLen, grew = x86.LongBranch, true
		}
		if p.jumpLen == x86.ShortJump && tooFar(blk.next, afterBranch+x86.ShortJump) {
			p.jumpLen, grew = x86.LongJump, true
		}
	}
	return grew
}

func (b *Backend) join() {
	code, relocs, calls := b.code[:0], b.asm.Relocs, b.calls
	b.relocs, b.calls = b.relocs[:0], b.calls[:0]
	for _, l := range b.kept {
		blk, p := &b.f.blocks[l], &b.pieces[l]
		shift := uint32(p.offset - p.start)
		for ; len(relocs) > 0 && relocs[0].Offset < uint32(p.end); relocs = relocs[1:] {
			if r := relocs[0]; r.Offset >= uint32(p.start) {
				r.Offset += shift
				b.relocs = append(b.relocs, r)
			}
		}
		for ; len(calls) > 0 && calls[0].Start < uint32(p.end); calls = calls[1:] {
			if c := calls[0]; c.Start >= uint32(p.start) {
				b.calls = append(b.calls, CallSite{c.Start + shift, c.End + shift, c.Tag})
			}
		}
		code = append(code, b.asm.Code[p.start:p.end]...)
		if p.branchLen != 0 {
			code = x86.AppendBranch(code, blk.cond, p.branchLen, b.pieces[blk.taken].offset-int32(len(code))-int32(p.branchLen))
		}
		if p.jumpLen != 0 {
			code = x86.AppendJump(code, p.jumpLen, b.pieces[blk.next].offset-int32(len(code))-int32(p.jumpLen))
		}
	}
	b.code = code
	if len(code) == 0 { // a function must have an address of its own
		trap := x86.Assembler{Code: code}
		trap.Encode(&x86.Inst{Op: x86.Ud2})
		b.code = trap.Code
	}
}
