package edit

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// CopyIncoming gives the phis at the end of the edge to what they get over
// the edge from. Both edges are seen from their sources, and lead to one block.
func CopyIncoming(f *ir.Func, to, from ir.Edge) {
	for phi := range f.Phis(to.Block) {
		f.SetArg(phi, int(to.Index), f.Arg(phi, int(from.Index)))
	}
}

// SameIncoming reports whether two edges, seen from their sources, lead to one
// block and bring its phis the same values.
func SameIncoming(f *ir.Func, x, y ir.Edge) bool {
	if x.Block != y.Block {
		return false
	}
	for phi := range f.Phis(x.Block) {
		if f.Arg(phi, int(x.Index)) != f.Arg(phi, int(y.Index)) {
			return false
		}
	}
	return true
}

// CanRedirect reports whether the edges out of b may be sent to other blocks.
// They may not if the terminator picks among addresses.
func CanRedirect(f *ir.Func, b ir.Block) bool {
	op := f.Op(f.Last(b))
	return op != ir.OpIndirectBr && op != ir.OpCallBr
}

// IsPlainBranch reports whether the terminator of b does nothing, and has no two edges to one block.
func IsPlainBranch(f *ir.Func, b ir.Block) bool {
	op := f.Op(f.Last(b))
	return op == ir.OpBr || op == ir.OpCondBr && f.Succ(b, 0) != f.Succ(b, 1)
}

// IsPrivate reports whether b is entered over one edge, and in no other way.
func IsPrivate(f *ir.Func, b ir.Block) bool { return len(f.Preds(b)) == 1 && !f.AddressTaken(b) }

// A Walk orders the reachable blocks, for passes that change edges too often
// to keep a dominator tree. The zero Walk is ready.
type Walk struct {
	f      *ir.Func
	edits  uint64
	order  []ir.Block
	blocks []walkBlock
	stack  scratch.Stack[ir.Block]
}

type walkBlock struct {
	next               int32 // the successor to look at
	seen, done, header bool
}

// ReversePostorder returns the reachable blocks, each before its successors
// except over an edge that closes a cycle. The slice must not be modified.
func (w *Walk) ReversePostorder(f *ir.Func) []ir.Block {
	if w.f == f && w.edits == f.FlowEdits() {
		return w.order
	}
	w.f, w.edits, w.order, w.blocks = f, f.FlowEdits(), w.order[:0], reuse.Zeroed(w.blocks, f.NumBlocks())
	w.blocks[f.Entry()].seen = true
	for w.stack.Push(f.Entry()); len(w.stack) > 0; {
		b := w.stack[len(w.stack)-1]
		info, succs := &w.blocks[b], f.Succs(b)
		if int(info.next) == len(succs) {
			info.done, w.order = true, append(w.order, w.stack.Pop())
			continue
		}
		info.next++
		succ := succs[len(succs)-int(info.next)].Block
		if to := &w.blocks[succ]; !to.seen {
			to.seen = true
			w.stack.Push(succ)
		} else if !to.done {
			to.header = true
		}
	}
	slices.Reverse(w.order)
	return w.order
}

// IsHeader reports whether an edge into b closed a cycle in the latest walk.
func (w *Walk) IsHeader(b ir.Block) bool { return int(b) < len(w.blocks) && w.blocks[b].header }
