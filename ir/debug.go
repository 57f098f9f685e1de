package ir

import "iter"

// A debug record is kept as its text, cut at each value that it names. It
// stands before an instruction, and passes to the next when that one leaves.
type record struct {
	pieces span
	next   recordID // the lists are rings, held by their last record
}

type recordID uint32

type piece struct {
	text  span
	value Value
}

// A DebugPiece is a stretch of a debug record's text, and the value that
// follows it, if any. The last piece of a record has none.
type DebugPiece struct {
	Text  []byte
	Value Value
}

// AppendDebugRecord adds a record before the next instruction appended to b.
func (f *Func) AppendDebugRecord(b Block, pieces []DebugPiece) {
	id := recordID(len(f.records))
	f.records = append(f.records, record{span{uint32(len(f.pieces)), uint32(len(pieces))}, id})
	for _, p := range pieces {
		f.pieces = append(f.pieces, piece{span{uint32(len(f.text)), uint32(len(p.Text))}, p.Value})
		f.text = append(f.text, p.Text...)
	}
	f.moveRecords(&f.blocks[b].records, &id)
	f.blocks[b].records = id
}

// moveRecords puts the list from at the front of the list to.
func (f *Func) moveRecords(from, to *recordID) {
	switch {
	case *from == 0:
	case *to == 0:
		*to = *from
	default:
		a, b := &f.records[*from], &f.records[*to]
		a.next, b.next = b.next, a.next
	}
	*from = 0
}

// HasDebugRecords reports whether any record stands before v.
func (f *Func) HasDebugRecords(v Value) bool { return f.cold[v].records != 0 }

// DebugPieces yields the pieces of the records before v. A value that was
// replaced comes as its replacement, and one that is gone has [OpErased].
func (f *Func) DebugPieces(v Value) iter.Seq[DebugPiece] {
	return func(yield func(DebugPiece) bool) {
		last := f.cold[v].records
		for id := last; id != 0; {
			id = f.records[id].next
			s := f.records[id].pieces
			for _, p := range f.pieces[s.start : s.start+s.len] {
				if !yield(DebugPiece{f.textAt(p.text), f.survivor(p.value)}) {
					return
				}
			}
			if id == last {
				return
			}
		}
	}
}

// maxForwards bounds the search for a replacement, which keeps printing linear.
const maxForwards = 64

func (f *Func) survivor(v Value) Value {
	for range maxForwards {
		if f.Op(v) != OpErased || f.cold[v].forward == 0 {
			break
		}
		v = f.cold[v].forward
	}
	return v
}

// Location returns the !dbg of an instruction, or 0.
func (f *Func) Location(v Value) MD { return f.cold[v].location }

// SetLocation sets the !dbg of an instruction.
func (f *Func) SetLocation(v Value, location MD) { f.cold[v].location = location }
