package interp

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// A word is a pointer's worth of aligned memory. Its masks have a bit for each byte.
type word struct {
	address    uint64
	generation uint32 // which contents of its object it belongs to
	object     objectID
	bits, open uint64
	from       [8]choiceID // by the byte at which a value starts

	// Bytes that nothing has looked at yet stand for those of a word of the
	// world. They survive a copy, so the type that reads them in the end decides.
	source      uint64
	sourceEpoch uint32
	unread      uint8
	layout      ir.Builtin // of the object that it was in

	marks    [2]mark // of the values of four bytes in its halves
	wide     bool    // the first is of a value of eight
	poison   uint8
	undef    uint8 // in a replay
	written  bool
	next     int32 // the object's previous written word
	accesses int32
	compared int32 // at which event, plus one
}

// setMark notes the mark of a value that is stored. One of less than four bytes loses it.
func (w *word) setMark(start, size uint64, k mark) {
	if w.wide || start < 4 {
		w.marks[0] = 0
	}
	if start+size > 4 {
		w.marks[1] = 0
	}
	w.wide = size == 8
	if size >= 4 && start&3 == 0 {
		w.marks[start>>2&1] = k
	}
}

func (w *word) setUndef(bytes uint8, undef bool) {
	if w.undef &^= bytes; undef {
		w.undef |= bytes
	}
}

func (w *word) markAt(start, size uint64) mark {
	if size < 4 || start&3 != 0 || w.wide != (size == 8) {
		return 0
	}
	return w.marks[start>>2&1]
}

// A wordTable is sparse memory. Index 0 means none.
type wordTable struct {
	list  []word
	slots []int32
}

func (t *wordTable) reset() {
	t.list = append(t.list[:0], word{})
	t.slots = reuse.Zeroed(t.slots, 64)
}

func (t *wordTable) slot(address uint64, generation uint32) *int32 {
	mask := uint64(len(t.slots) - 1)
	for i := (address ^ address>>29 + uint64(generation)<<13) * 0x9E3779B97F4A7C15 >> 36; ; i++ {
		slot := &t.slots[i&mask]
		if w := &t.list[*slot]; *slot == 0 || w.address == address && w.generation == generation {
			return slot
		}
	}
}

func (t *wordTable) find(address uint64, generation uint32) int32 {
	return *t.slot(address, generation)
}

// get adds the word if it is missing, which may move all the others.
func (t *wordTable) get(address uint64, generation uint32) (index int32, added bool) {
	slot := t.slot(address, generation)
	if *slot != 0 {
		return *slot, false
	}
	index = int32(len(t.list))
	*slot = index
	t.list = append(t.list, word{address: address, generation: generation})
	if 2*len(t.list) > len(t.slots) {
		t.slots = reuse.Zeroed(t.slots, 4*len(t.slots))
		for i := 1; i < len(t.list); i++ {
			*t.slot(t.list[i].address, t.list[i].generation) = int32(i)
		}
	}
	return index, true
}

// byteMask has a bit for each of size bytes from start.
func byteMask(start, size uint64) uint8 { return uint8((1<<size - 1) << start) }

// bitsOfBytes widens a mask of bytes to a mask of bits.
var bitsOfBytes = func() (table [256]uint64) {
	for bytes := range table {
		for i := range 8 {
			table[bytes] |= uint64(bytes>>i&1) * 0xFF << (8 * i)
		}
	}
	return table
}()
