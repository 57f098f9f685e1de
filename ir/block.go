package ir

import "iter"

// A Block is a basic block of one [Func]. The zero Block is none.
type Block uint32

type block struct {
	first, last  Value
	prev, next   Block
	preds, succs edgeList
	name         span
	records      recordID // debug records that await the next instruction appended
	placed       bool
	addressTaken bool
}

// Entry returns the first block.
func (f *Func) Entry() Block { return f.first }

// NumBlocks returns the length of a table indexed by Block.
func (f *Func) NumBlocks() int { return len(f.blocks) }

// HasBlock reports whether b is in the function: placed, and not erased since.
func (f *Func) HasBlock(b Block) bool { return f.blocks[b].placed }

// NextBlock returns the block that is written after b, or 0.
func (f *Func) NextBlock(b Block) Block { return f.blocks[b].next }

// Blocks yields the blocks in the order in which they are written.
// The loop may erase any block.
func (f *Func) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for b := f.first; b != 0; b = f.blocks[b].next {
			if f.blocks[b].placed && !yield(b) {
				return
			}
		}
	}
}

// ReserveBlock returns an empty block that edges may lead to, and that
// [Func.MoveBlockAfter] or [Func.MoveBlockToEnd] must place later.
func (f *Func) ReserveBlock() Block {
	f.flowEdits++
	f.blocks = append(f.blocks, block{})
	return Block(len(f.blocks) - 1)
}

// NewBlock adds an empty block at the end of the function.
func (f *Func) NewBlock() Block { return f.NewBlockAfter(f.last) }

// NewBlockAfter adds an empty block after prev, or as the entry if prev is 0.
func (f *Func) NewBlockAfter(prev Block) Block {
	b := f.ReserveBlock()
	f.MoveBlockAfter(b, prev)
	return b
}

// MoveBlockToEnd places b last.
func (f *Func) MoveBlockToEnd(b Block) { f.MoveBlockAfter(b, f.last) }

// MoveBlockAfter places b after prev, or as the entry if prev is 0.
func (f *Func) MoveBlockAfter(b, prev Block) {
	if b == prev {
		return
	}
	f.unplaceBlock(b)
	next := *f.afterBlock(prev)
	f.blocks[b].prev, f.blocks[b].next, f.blocks[b].placed = prev, next, true
	*f.afterBlock(prev), *f.beforeBlock(next) = b, b
}

// unplaceBlock keeps b's own links, so that a loop that is at b can go on.
func (f *Func) unplaceBlock(b Block) {
	f.flowEdits++
	if blk := &f.blocks[b]; blk.placed {
		*f.afterBlock(blk.prev), *f.beforeBlock(blk.next) = blk.next, blk.prev
		blk.placed = false
	}
}

func (f *Func) afterBlock(b Block) *Block {
	if b == 0 {
		return &f.first
	}
	return &f.blocks[b].next
}

func (f *Func) beforeBlock(b Block) *Block {
	if b == 0 {
		return &f.last
	}
	return &f.blocks[b].prev
}

// BlockOf returns the block of an instruction, and 0 for any other value.
func (f *Func) BlockOf(v Value) Block { return f.nodes[v].block }

// First returns the first instruction of b, or 0.
func (f *Func) First(b Block) Value { return f.blocks[b].first }

// Last returns the last instruction of b: in a finished block, its terminator.
func (f *Func) Last(b Block) Value { return f.blocks[b].last }

// Next returns the instruction after v in its block, or 0.
func (f *Func) Next(v Value) Value { return f.nodes[v].next }

// Prev returns the instruction before v in its block, or 0.
func (f *Func) Prev(v Value) Value { return f.nodes[v].prev }

// FirstNonPhi returns the first instruction of b that is not a phi.
func (f *Func) FirstNonPhi(b Block) Value {
	v := f.First(b)
	for f.Op(v) == OpPhi {
		v = f.Next(v)
	}
	return v
}

// IsPadBlock reports whether only unwinding enters b.
func (f *Func) IsPadBlock(b Block) bool { return f.Op(f.FirstNonPhi(b)).IsPad() }

// Insts yields the instructions of b. The loop may erase any of them, and move
// the one that it is at. It does not see what it inserts right after that one.
func (f *Func) Insts(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := f.blocks[b].first; v != 0; {
			next := f.nodes[v].next
			if f.nodes[v].op != OpErased && !yield(v) {
				return
			}
			v = next
		}
	}
}

// InstsBackward is [Func.Insts] from the terminator up.
func (f *Func) InstsBackward(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := f.blocks[b].last; v != 0; {
			prev := f.nodes[v].prev
			if f.nodes[v].op != OpErased && !yield(v) {
				return
			}
			v = prev
		}
	}
}

// Phis yields the phis of b, under the rule of [Func.Insts].
func (f *Func) Phis(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := f.blocks[b].first; v != 0; {
			op, next := f.nodes[v].op, f.nodes[v].next
			if op != OpErased && (op != OpPhi || !yield(v)) {
				return
			}
			v = next
		}
	}
}

// Append puts v at the end of b, taking it from where it was.
func (f *Func) Append(b Block, v Value) { f.insert(v, b, 0) }

// Prepend puts v at the start of b, taking it from where it was.
func (f *Func) Prepend(b Block, v Value) { f.insert(v, b, f.First(b)) }

// InsertBefore puts v before the instruction next, taking it from where it was.
func (f *Func) InsertBefore(v, next Value) { f.insert(v, f.BlockOf(next), next) }

// InsertAfter puts v after the instruction prev, taking it from where it was.
func (f *Func) InsertAfter(v, prev Value) { f.insert(v, f.BlockOf(prev), f.Next(prev)) }

func (f *Func) insert(v Value, b Block, next Value) {
	if v == next {
		return
	}
	nodes, blk := f.nodes, &f.blocks[b]
	n := &nodes[v]
	if n.block != 0 {
		f.unlink(v)
	}
	f.edits++
	prev := blk.last
	if next == 0 {
		blk.last = v
		if blk.records != 0 && n.op != OpPhi {
			f.moveRecords(&blk.records, &f.cold[v].records)
		}
	} else {
		prev, nodes[next].prev = nodes[next].prev, v
	}
	if prev == 0 {
		blk.first = v
	} else {
		nodes[prev].next = v
	}
	n.prev, n.next, n.block = prev, next, b
	if n.op < OpCall || !f.IsMarker(v) {
		f.numInsts++
	}
}

// unlink keeps v's own links, so that a loop that is at v can go on.
func (f *Func) unlink(v Value) {
	f.edits++
	nodes := f.nodes
	n := &nodes[v]
	blk := &f.blocks[n.block]
	if n.prev == 0 {
		blk.first = n.next
	} else {
		nodes[n.prev].next = n.next
	}
	if n.next == 0 {
		blk.last = n.prev
	} else {
		nodes[n.next].prev = n.prev
	}
	if len(f.records) > 1 {
		heir := &blk.records
		if n.next != 0 {
			heir = &f.cold[n.next].records
		}
		f.moveRecords(&f.cold[v].records, heir)
	}
	n.block = 0
	if n.op < OpCall || !f.IsMarker(v) {
		f.numInsts--
	}
}

// Erase deletes the instruction v. Any uses that remain become poison.
// Erasing a terminator leaves the block's edges for the next one to take over.
func (f *Func) Erase(v Value) {
	s := f.nodes[v].operands
	for u := range s.len {
		f.dropUse(Use(s.start + u))
	}
	if f.IsUsed(v) {
		f.ReplaceUses(v, f.Poison(f.Type(v)))
	}
	n := &f.nodes[v]
	if n.block != 0 {
		f.unlink(v)
	}
	typ, place := n.typ, n.link
	*n = node{}
	n.op, n.typ, n.link = OpErased, typ, place
}

// A label ties the name in a blockaddress constant to its block.
type label struct {
	name  span
	block Block
}

// SetLabel records that blockaddress constants call b by this name.
func (f *Func) SetLabel(b Block, name string) {
	f.blocks[b].addressTaken = true
	f.labels = append(f.labels, label{f.addText(name), b})
}

// LabelBlock returns the block that a blockaddress constant names, or 0.
func (f *Func) LabelBlock(name string) Block {
	for _, l := range f.labels {
		if string(f.textAt(l.name)) == name {
			return l.block
		}
	}
	return 0
}

// AddressTaken reports whether a blockaddress constant names b. Such a block
// must stay in the function, even if nothing reaches it.
func (f *Func) AddressTaken(b Block) bool { return f.blocks[b].addressTaken }
