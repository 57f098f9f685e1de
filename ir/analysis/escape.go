package analysis

import (
	"math"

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
	dom          *Dominators
	numbered     bool
	returnsTwice bool
	moments      []moment // by instruction; 0 for one that is new or unreachable
	escaped      []moment // by object; 0 until asked for
	blocks       []escapeBlock
	pointers     []ir.Value
}

type escapeBlock struct {
	start      moment
	cycle      moment // the earliest that the block leads back to, or 0
	nextHeader moment // the start of the next block that some cycle leads back to
}

func (e *escapes) number(f *ir.Func) {
	e.numbered, e.returnsTwice = true, false
	e.moments, e.escaped = zeroed(e.moments, f.NumValues()), zeroed(e.escaped, f.NumValues())
	e.blocks = zeroed(e.blocks, f.NumBlocks())
	order, now := e.dom.ReversePostorder(), always
	for _, b := range order {
		e.blocks[b].start = now + 1
		for v := f.First(b); v != 0; v = f.Next(v) {
			now++
			e.moments[v] = now
			if op := f.Op(v); op == ir.OpInvoke || op == ir.OpCall && f.Intrinsic(v) == ir.NotIntrinsic {
				e.returnsTwice = e.returnsTwice || f.CallPromises(v).Has(ir.ReturnsTwice)
			}
		}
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

// escapedBy reports whether an object may have escaped by the time that v has run.
func (a *Aliases) escapedBy(object, v ir.Value) bool {
	when := a.escapeTime(object)
	if moments := a.escapes.moments; int(v) < len(moments) && moments[v] != 0 {
		return when <= moments[v]
	}
	return when != never
}

func (a *Aliases) escapeTime(object ir.Value) moment {
	f, e := a.f, &a.escapes
	if !e.numbered {
		e.number(f)
	}
	if int(object) >= len(e.escaped) {
		return always
	}
	if e.escaped[object] == 0 {
		first := never
		e.pointers = append(e.pointers[:0], object)
		for i := 0; i < len(e.pointers); i++ {
			for use := range f.Uses(e.pointers[i]) {
				if !a.follow(object, use) {
					first = min(first, e.effectOf(f, object, f.User(use)))
				}
			}
		}
		e.escaped[object] = first
	}
	return e.escaped[object]
}

// follow reports whether a use of a pointer into an object keeps its address in sight.
func (a *Aliases) follow(object ir.Value, use ir.Use) bool {
	f, user := a.f, a.f.User(use)
	switch op := f.Op(user); {
	case op == ir.OpGEP, op == ir.OpBitcast, op == ir.OpPhi:
		if !f.Type(user).IsPtr() || a.objectOf(user) != object {
			return false
		}
		// A phi is entered from outside its cycle only, and so once.
		if op != ir.OpPhi || stripArithmetic(f, f.Arg(user, f.UseIndex(use))) != user {
			a.escapes.pointers = append(a.escapes.pointers, user)
		}
		return true
	case f.IsOrdered(user):
		return false
	case op == ir.OpLoad, op == ir.OpICmp, op == ir.OpCheckNil, f.IsLifetime(user), isBlockOp(f, user):
		return true
	case op == ir.OpStore:
		return f.UseIndex(use) == 1
	case op.IsCall() && !op.IsRuntime() && f.UseIndex(use) < len(f.CallArgs(user)):
		promises := f.ArgPromises(user, f.UseIndex(use))
		return promises.Facts&(ir.NoCapture|ir.ByVal) != 0 && !promises.Has(ir.Returned)
	}
	return false
}

// effectOf returns the first moment that can follow an escape. A cycle that
// makes the object anew does not count.
func (e *escapes) effectOf(f *ir.Func, object, escape ir.Value) moment {
	if e.returnsTwice || int(escape) >= len(e.moments) || e.moments[escape] == 0 {
		return always
	}
	if cycle := e.blocks[f.BlockOf(escape)].cycle; cycle != 0 {
		return min(e.moments[escape], max(cycle, e.blocks[f.BlockOf(object)].nextHeader))
	}
	return e.moments[escape]
}
