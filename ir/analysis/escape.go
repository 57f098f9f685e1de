package analysis

import (
	"math"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// A moment is the place of an instruction when blocks are laid out in reverse
// postorder. Only an edge that closes a cycle leads to an earlier one.
type moment uint32

const (
	always moment = 1
	never  moment = math.MaxUint32
)

// escapes finds, for an object, the first moment at which a pointer that is not
// plainly derived from it may point to it. Until then no call can touch it.
type escapes struct {
	numbered     bool
	returnsTwice bool
	moments      []moment // by instruction; 0 for one that is new or unreachable
	escaped      []escape // by object; zero until asked for
	blocks       []escapeBlock
	pointers     []ir.Value
}

// An escape is when others may first read an object, and when they may first write it.
type escape struct{ readable, writable moment }

type escapeBlock struct {
	start, end moment
	cycle      moment // the earliest that the block leads back to, or 0
	nextHeader moment // the start of the next block that some cycle leads back to
}

func (e *escapes) number(f *ir.Func, dom *Dominators) {
	e.numbered, e.returnsTwice = true, false
	e.moments, e.escaped = reuse.Zeroed(e.moments, f.NumValues()), reuse.Zeroed(e.escaped, f.NumValues())
	e.blocks = reuse.Zeroed(e.blocks, f.NumBlocks())
	order, now := dom.ReversePostorder(), always
	for _, b := range order {
		e.blocks[b].start = now + 1
		for v := f.First(b); v != 0; v = f.Next(v) {
			now++
			e.moments[v] = now
			if op := f.Op(v); op == ir.OpInvoke || op == ir.OpCall && f.Intrinsic(v) == ir.NotIntrinsic {
				e.returnsTwice = e.returnsTwice || f.CallPromises(v).Has(ir.ReturnsTwice)
			}
		}
		e.blocks[b].end = now
	}
	e.findCycles(f, order)
}

// findCycles takes each edge that leads back as an interval of moments, and joins those that overlap.
func (e *escapes) findCycles(f *ir.Func, order []ir.Block) {
	var first, last moment
	headed := 0 // the blocks before this one know their next header
	for i, b := range order {
		info := &e.blocks[b]
		info.nextHeader = never
		if info.start > last {
			first = 0
		}
		for _, pred := range f.Preds(b) {
			if from := e.blocks[pred.Block].start; from >= info.start {
				if last = max(last, from); first == 0 {
					first = info.start
				}
				for ; headed < i; headed++ {
					e.blocks[order[headed]].nextHeader = info.start
				}
			}
		}
		info.cycle = first
	}
}

func (a *Aliases) numbered() *escapes {
	if !a.escapes.numbered {
		a.escapes.number(a.f, a.cache.Dominators(a.f))
	}
	return &a.escapes
}

// momentOf returns 0 for an instruction that has none.
func (e *escapes) momentOf(v ir.Value) moment {
	if int(v) >= len(e.moments) {
		return 0
	}
	return e.moments[v]
}

// reached reports whether a moment may have come by the time that v has run.
func (e *escapes) reached(when moment, v ir.Value) bool {
	return when != never && (e.momentOf(v) == 0 || when <= e.momentOf(v))
}

// NeverFollows reports whether the instruction v is known never to run after w has.
func (a *Aliases) NeverFollows(v, w ir.Value) bool {
	e := a.numbered()
	return e.momentOf(v) != 0 && e.momentOf(v) < e.effectOf(a.f, 0, w)
}

// escapedBy reports whether an object may have escaped by the time that v has run.
func (a *Aliases) escapedBy(object, v ir.Value) bool {
	return a.escapes.reached(a.escapeOf(object).readable, v)
}

func (a *Aliases) escapeOf(object ir.Value) escape {
	f, e := a.f, a.numbered()
	if int(object) >= len(e.escaped) {
		return escape{always, always}
	}
	if e.escaped[object].readable != 0 {
		return e.escaped[object]
	}
	first := escape{never, never}
	e.pointers = append(e.pointers[:0], object)
	for i := 0; i < len(e.pointers); i++ {
		for use := range f.Uses(e.pointers[i]) {
			if capture := CaptureBy(f, use); capture >= CapturesForReading && !a.follow(object, use) {
				when := e.effectOf(f, object, f.User(use))
				if first.readable = min(first.readable, when); capture == CapturesAll {
					first.writable = min(first.writable, when)
				}
			}
		}
	}
	e.escaped[object] = first
	return first
}

// follow lists the user of a pointer, if that is known as another pointer into the object.
func (a *Aliases) follow(object ir.Value, use ir.Use) bool {
	f, user := a.f, a.f.User(use)
	if user == object || !f.Type(user).IsPtr() || a.objectOf(user) != object {
		return false
	}
	// A phi is entered from outside its cycle only, and so once.
	if f.Op(user) != ir.OpPhi || stripArithmetic(f, f.Arg(user, f.UseIndex(use))) != user {
		a.escapes.pointers = append(a.escapes.pointers, user)
	}
	return true
}

// effectOf returns the first moment that can follow v. A cycle that makes the object anew does not count.
func (e *escapes) effectOf(f *ir.Func, object, v ir.Value) moment {
	if e.returnsTwice || e.momentOf(v) == 0 {
		return always
	}
	block := &e.blocks[f.BlockOf(v)]
	when := min(e.moments[v], block.end) // it may have been hoisted since it was numbered
	if block.cycle != 0 {
		return min(when, max(block.cycle, e.blocks[f.BlockOf(object)].nextHeader))
	}
	return when
}
